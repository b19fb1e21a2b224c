"""One whole game: its levels, and the four phases of a turn. `events` explains each `tell`."""

from typing import TypeAlias

from balance.core.chance import below, rekey
from balance.core.match import LOSS, TIMEOUT, WIN, Empty, Match, next_turn
from balance.games.dungeon.decisions import ACT, AIM, ASSIGN, KEEP_DIE, REROLL, REWARD
from balance.games.dungeon.endings import CLEARED, KILLED, why_stalled
from balance.games.dungeon.hero import dice_of, healed, monster_at, raised, wound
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
from balance.games.dungeon.sections import MOST_DICE
from balance.games.dungeon.state import State
from balance.games.dungeon.ways import walk_cost
from balance.native.primitives import bit, bits, copy, inline, lowest_bit, seldom, tell
from balance.native.records import Record, row
from balance.native.rows import Row

Table: TypeAlias = Match[State, Empty, Rules]
HERO = 0
"""The only seat."""


class Throw(Record):
    dice: Row[int] = row(int, MOST_DICE)
    """In the order rolled, with NO_DIE in place of any that is not there."""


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
    cause = why_stalled(game.rules, level, state)
    game.measures.ending = cause
    tell(game, "timeout", cause)
    return TIMEOUT


def enter(game: Table, level: Level) -> None:
    state, stage = game.state, level.number - game.rules.first_level
    state.level, state.turn, state.idle_turns = level.number, 0, 0
    state.ability_used, state.kept = False, NO_DIE
    renew_uses(game)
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
            spend_use(game)
            tell(game, "keep", state.kept, state.given[state.kept])
    roll_dice(game)
    if hero_class == BARBARIAN:
        renew_uses(game)
        if state.health == 1:
            offer_rerolls(game)
    elif hero_class == WIZARD and not state.ability_used:
        offer_rerolls(game)
    give_dice(game, ASSIGN(game, HERO))
    if hero_class == RANGER and not state.ability_used and AIM(game, HERO):
        spend_use(game)
        state.aiming = True
        state.points[SPEED] -= state.given[SPEED]
        state.points[RANGE] += state.given[SPEED]
        tell(game, "aim", state.points[SPEED], state.points[RANGE])


@inline
def renew_uses(game: Table) -> None:
    game.state.spare_uses = max(game.rules.uses - 1, 0)


@inline
def spend_use(game: Table) -> None:
    if game.state.spare_uses:
        game.state.spare_uses -= 1
    elif game.rules.hero_class != BARBARIAN:
        game.state.ability_used = True


@seldom
def offer_rerolls(game: Table) -> None:
    for _ in range(1 + game.state.spare_uses):
        if not REROLL(game, HERO):
            break
        spend_use(game)
        tell(game, "reroll")
        roll_dice(game)


@inline
def roll_dice(game: Table) -> None:
    state, faces = game.state, game.rules.faces
    if game.rules.dice_count == DICE:
        for at in range(DICE):
            state.dice[at] = faces[below(game.dice, len(faces))]
    else:
        keep_highest(game)
    if state.kept != NO_DIE:
        state.dice[state.kept] = state.given[state.kept]
    tell(game, "roll", state.dice[0], state.dice[1], state.dice[2])


@seldom
def keep_highest(game: Table) -> None:
    """Roll more than three dice. A paladin's kept die takes the place of one, and is never lost."""
    state, faces, count = game.state, game.rules.faces, game.rules.dice_count
    dice, rolled = Throw().dice, 0
    for at in range(count):
        die = faces[below(game.dice, len(faces))]
        if at != state.kept:  # drawn all the same, so that the others are those of any other hero
            dice[rolled] = die
            rolled += 1
    for at in range(rolled, MOST_DICE):
        dice[at] = NO_DIE
    tell(game, "throw", dice[0], dice[1], dice[2], dice[3], dice[4], dice[5])
    for _ in range(count - DICE):
        drop_lowest(dice, rolled)
        rolled -= 1
    taken = 0
    for at in range(DICE):
        if at != state.kept:
            state.dice[at] = dice[taken]
            taken += 1


@inline
def drop_lowest(dice: Row[int], count: int) -> None:
    """Take the lowest of the first `count` out, the last of equals, and close the gap."""
    lowest = 0
    for at in range(1, count):
        if dice[at] <= dice[lowest]:
            lowest = at
    for at in range(lowest, count - 1):
        dice[at] = dice[at + 1]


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
