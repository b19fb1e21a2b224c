"""One whole game: its levels, and the four phases of a turn. `events` explains each `tell`."""

from typing import TypeAlias

from balance.core.chance import below, rekey
from balance.core.match import LOSS, TIMEOUT, WIN, Empty, Match, next_turn
from balance.games.dungeon.decisions import ACT, AIM, ASSIGN, KEEP_DIE, REROLL, REWARD
from balance.games.dungeon.hero import dice_of, healed, monster_at, raised, wound
from balance.games.dungeon.measures import CLEARED, KILLED, OUT_OF_TURNS
from balance.games.dungeon.monsters import (
    attackers,
    damage,
    destination,
    move,
    nearest,
    summed_attack,
)
from balance.games.dungeon.rules import (
    ATTACK,
    BARBARIAN,
    DEFENCE,
    DICE,
    HEAL,
    NO_DIE,
    PALADIN,
    RANGE,
    RANGER,
    SPEED,
    WIZARD,
    Level,
    Rules,
)
from balance.games.dungeon.state import State
from balance.games.dungeon.ways import walk_cost
from balance.native.primitives import bit, bits, copy, inline, lowest_bit, tell

Table: TypeAlias = Match[State, Empty, Rules]
HERO = 0
"""The only seat."""


def play(game: Table) -> int:
    state, rules = game.state, game.rules
    state.health = rules.health
    copy(state.skills, rules.skills)
    for number in range(rules.first_level, rules.last_level + 1):
        outcome = play_level(game, rules.levels[number])
        game.measures.level_turns[number - rules.first_level] = state.turn
        if outcome != WIN:
            return outcome
        if number < rules.last_level:
            take_reward(game)
    game.measures.ending = CLEARED
    tell(game, "win")
    return WIN


def play_level(game: Table, level: Level) -> int:
    state = game.state
    enter(game, level)
    while next_turn(game):
        state.turn += 1
        rekey(game.dice, level.number, state.turn)
        energy_phase(game)
        hero_phase(game, level)
        if not state.position.alive:
            tell(game, "cleared", level.number)
            return WIN
        monsters_move(game, level)
        monsters_attack(game, level)
        if state.health == 0:
            die(game, level)
            return LOSS
    game.measures.ending = OUT_OF_TURNS
    tell(game, "timeout")
    return TIMEOUT


def enter(game: Table, level: Level) -> None:
    state, stage = game.state, level.number - game.rules.first_level
    state.level, state.turn, state.idle_turns = level.number, 0, 0
    state.ability_used, state.kept = False, NO_DIE
    copy(state.position, level.opening)
    game.measures.level = level.number
    game.measures.entry_health[stage] = state.health
    game.measures.death_chance[stage] = 0
    tell(game, "level", level.number)


@inline
def energy_phase(game: Table) -> None:
    state, hero_class = game.state, game.rules.hero_class
    state.kept, state.aiming, state.acts = NO_DIE, False, 0
    if hero_class == PALADIN and not state.ability_used and state.turn > 1:
        state.kept = KEEP_DIE(game, HERO)
        if state.kept != NO_DIE:
            state.ability_used = True
            tell(game, "keep", state.kept, state.given[state.kept])
    roll_dice(game)
    desperate = hero_class == BARBARIAN and state.health == 1
    if (desperate or (hero_class == WIZARD and not state.ability_used)) and REROLL(game, HERO):
        state.ability_used = not desperate
        tell(game, "reroll")
        roll_dice(game)
    give_dice(game, ASSIGN(game, HERO))
    if hero_class == RANGER and not state.ability_used and AIM(game, HERO):
        state.ability_used = state.aiming = True
        state.points[SPEED] -= state.given[SPEED]
        state.points[RANGE] += state.given[SPEED]
        tell(game, "aim", state.points[SPEED], state.points[RANGE])


@inline
def roll_dice(game: Table) -> None:
    state, faces = game.state, game.rules.faces
    for at in range(DICE):
        state.dice[at] = faces[below(game.dice, len(faces))]
    if state.kept != NO_DIE:
        state.dice[state.kept] = state.given[state.kept]
    tell(game, "roll", state.dice[0], state.dice[1], state.dice[2])


@inline
def give_dice(game: Table, assignment: int) -> None:
    state, points = game.state, game.state.points
    for skill, die in enumerate(dice_of(assignment)):
        state.given[skill] = state.dice[die]
        points[skill] = state.skills[skill] + state.given[skill]
    points[RANGE] = state.skills[RANGE]
    tell(game, "totals", points[SPEED], points[ATTACK], points[DEFENCE], points[RANGE])


@inline
def hero_phase(game: Table, level: Level) -> None:
    state, position = game.state, game.state.position
    attack = state.points[ATTACK]
    while position.alive:
        cell = ACT(game, HERO)
        if cell == position.hero:
            break
        state.acts += 1
        if position.occupied & bit(cell):
            strike(game, level, monster_at(position, cell))
        else:
            walk(game, level, cell)
    state.idle_turns = state.idle_turns + 1 if state.points[ATTACK] == attack else 0


@inline
def strike(game: Table, level: Level, monster: int) -> None:
    position = game.state.position
    game.state.points[ATTACK] -= level.monsters[monster].defence
    wound(position, monster, 1)
    tell(game, "strike", monster, position.cells[monster], position.health[monster])


@inline
def walk(game: Table, level: Level, cell: int) -> None:
    position, points = game.state.position, game.state.points
    origin = position.hero
    cost = walk_cost(level.board, origin, cell, points[SPEED], position.occupied)
    points[SPEED] -= cost
    position.hero = cell
    tell(game, "walk", origin, cell, cost)


@inline
def monsters_move(game: Table, level: Level) -> None:
    position = game.state.position
    waiting = position.alive
    while waiting:
        monster = nearest(level, position, waiting)
        waiting &= ~bit(monster)
        origin = position.cells[monster]
        move(position, monster, destination(level, position, monster))
        tell(game, "monster_move", monster, origin, position.cells[monster])


@inline
def monsters_attack(game: Table, level: Level) -> None:
    state = game.state
    monsters = attackers(level, state.position)
    attack, defence = summed_attack(level, monsters), state.points[DEFENCE]
    lost = damage(attack, defence)
    state.health = max(state.health - lost, 0)
    tell(game, "attack", monsters, attack, defence, lost)


def die(game: Table, level: Level) -> None:
    """The strongest attacker is counted as the killer; of equals, the first in the line-up."""
    position = game.state.position
    monsters = attackers(level, position)
    killer = lowest_bit(monsters)
    for monster in bits(monsters):
        if level.monsters[monster].attack > level.monsters[killer].attack:
            killer = monster
    game.measures.ending = KILLED
    game.measures.killer = level.monsters[killer].kind
    game.measures.death_turn = game.turns
    game.measures.death_chance[level.number - game.rules.first_level] = 1
    game.measures.deaths[level.map][position.hero] += 1
    tell(game, "death", killer)


def take_reward(game: Table) -> None:
    state, rules = game.state, game.rules
    reward = REWARD(game, HERO)
    if reward == HEAL:
        state.health = healed(rules, state.health)
    else:
        state.skills[reward] = raised(rules, reward, state.skills[reward])
    game.measures.reward[state.level - rules.first_level] = reward
    tell(game, "reward", reward)
