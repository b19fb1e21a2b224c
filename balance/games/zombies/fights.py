"""Fights, flight and death; and what a survivor meets on a cell."""

from balance.games.zombies import measures
from balance.games.zombies.actions import TO_FIGHT, move, offer_kits, spin
from balance.games.zombies.cells import NOTHING, add, has, remove
from balance.games.zombies.decisions import FRIEND, THROW
from balance.games.zombies.effects import is_void, take_bite
from balance.games.zombies.hands import gain, pass_on, use
from balance.games.zombies.helpers import explosive_for, hits_on, is_among
from balance.games.zombies.rules import (
    BOSS,
    FIRST_FRIEND,
    MELEE_AND_FIREARM,
    MONSTER,
    RUNNER,
    SPRUNG,
    TEETH,
    TRAP,
)
from balance.games.zombies.state import Play, State
from balance.native.primitives import bit, bits, clear, count_bits, inline, lowest_bit, seldom, tell

KILLED, FLED, DIED, STALLED = range(4)
"""How a fight ends."""


@inline
def arrive(game: Play, seat: int) -> bool:
    """Meet all that is on the survivor's cell, and on any cell fled to. False if the turn is over.

    The monster comes first, then belongings, then the face-down card.
    """
    state = game.state
    while True:
        cell = state.seats[seat].cell
        if state.monster_lives[cell]:
            outcome = fight(game, seat)
            if outcome == DIED or outcome == STALLED:
                return False
        elif has(state.belongings, cell):
            _collect(game, seat, cell)
        elif has(state.face_down, cell):
            if not _reveal(game, seat, cell):
                return False
        else:
            return True


def _collect(game: Play, seat: int, cell: int) -> None:
    state = game.state
    for eaten in state.seats:
        if eaten.lives == 0 and eaten.cell == cell:
            for card in bits(eaten.held):
                while eaten.hand[card]:
                    pass_on(eaten, state.seats[seat], game.rules, card)
    remove(state.belongings, cell)
    tell(game, "collect", seat, cell)


@inline
def _reveal(game: Play, seat: int, cell: int) -> bool:
    """False if it is a trap that kills."""
    state, card = game.state, game.hidden.cards[cell]
    remove(state.face_down, cell)
    remove(state.peeked, cell)
    if card >= FIRST_FRIEND:
        state.seats[seat].friends |= bit(card - FIRST_FRIEND)
        tell(game, "rescue", seat, cell, card - FIRST_FRIEND)
        return True
    is_trap = is_among(game.rules.of_kind[TRAP], card)
    if is_among(game.rules.of_kind[MONSTER] | game.rules.of_kind[BOSS], card):
        place_monster(state, cell, card, game.rules.cards[card].lives)
    elif not is_trap:
        gain(state.seats[seat], card)
    state.found[card] += 1
    state.seen |= bit(card)
    measures.count_find(game, card)
    tell(game, "reveal", seat, cell, card)
    return not is_trap or _survives_trap(game, seat, card)


@seldom
def _survives_trap(game: Play, seat: int, trap: int) -> bool:
    survivor, figures = game.state.seats[seat], game.rules.cards[trap]
    game.measures.used[trap] += 1
    measures.count_effect(game, SPRUNG)
    if figures.bite:
        take_bite(game, seat, trap)
    if survivor.lives == 0:
        _die(game, seat, trap)
        return False
    if figures.skips:
        survivor.skips += figures.skips
        tell(game, "caught", seat, trap, survivor.skips)
    return True


@inline
def place_monster(state: State, cell: int, card: int, lives: int) -> None:
    add(state.monsters, cell)
    state.monster[cell], state.monster_lives[cell] = card, lives
    state.monster_cells[state.monsters_up], state.monster_place[cell] = cell, state.monsters_up
    state.monsters_up += 1


@inline
def lift_monster(state: State, cell: int) -> None:
    remove(state.monsters, cell)
    state.monster_lives[cell] = 0
    state.monsters_up -= 1
    last, place = state.monster_cells[state.monsters_up], state.monster_place[cell]
    state.monster_cells[place], state.monster_place[last] = last, place


def fight(game: Play, seat: int) -> int:
    """Fight the monster on the survivor's cell, and return how that ends."""
    state, survivor = game.state, game.state.seats[seat]
    cell = survivor.cell
    monster = state.monster[cell]
    measures.count_fight(game, cell, monster)
    tell(game, "fight", seat, cell, monster)
    while state.spins < game.rules.max_spins:
        offer_kits(game, seat)
        explosive = NOTHING if explosive_for(game, seat, monster) == NOTHING else THROW(game, seat)
        if explosive != NOTHING:
            _kill(game, seat, cell, explosive)
            return KILLED
        symbol = spin(game, seat, TO_FIGHT)
        if is_void(game, seat, monster, symbol):
            continue
        if symbol == RUNNER:
            if move(game, seat, True):
                return FLED
        elif symbol == TEETH:
            take_bite(game, seat, monster)
            if survivor.lives == 0:
                _die(game, seat, monster)
                return DIED
        elif game.rules.cards[monster].kind == MONSTER and hits_on(game, seat, symbol):
            if state.monster_lives[cell] == 1:
                _kill(game, seat, cell, _weapon(game, seat, symbol))
                return KILLED
            state.monster_lives[cell] -= 1
            tell(game, "wound", seat, monster, state.monster_lives[cell])
    state.stalled = True
    return STALLED


@inline
def _weapon(game: Play, seat: int, symbol: int) -> int:
    """The card that makes a kill: none if a built-in weapon can; else the one least missed.

    Equals take it in turns, or a report would show the axe as more useful than the knife.
    """
    survivor, rules = game.state.seats[seat], game.rules
    if rules.characters[survivor.character].built_in_weapon[symbol]:
        return NOTHING
    fitting = survivor.held & rules.weapons[symbol]
    equals = fitting & rules.lasting or fitting & ~rules.of_kind[MELEE_AND_FIREARM] or fitting
    for _ in range(game.state.monsters_left % count_bits(equals)):
        equals ^= bit(lowest_bit(equals))
    return lowest_bit(equals)


def _kill(game: Play, seat: int, cell: int, weapon: int) -> None:
    monster = game.state.monster[cell]
    lift_monster(game.state, cell)
    game.state.monsters_left -= 1
    if weapon != NOTHING:
        use(game, seat, weapon)
    tell(game, "kill", seat, monster, weapon)


def _die(game: Play, seat: int, killer: int) -> None:
    state, player = game.state, game.state.seats[seat]
    player.skips = 0
    measures.count_death(game, player.cell)
    tell(game, "death", seat, player.character, killer)
    if player.friends:
        _take_over(game, seat)
        return
    state.survivors &= ~bit(seat)
    player.died_on = game.turns
    if player.held:
        add(state.belongings, player.cell)
    measures.count_elimination(game, seat, killer)
    tell(game, "change_sides", seat, player.cell)


def _take_over(game: Play, seat: int) -> None:
    player = game.state.seats[seat]
    friend = FRIEND(game, seat) if count_bits(player.friends) > 1 else lowest_bit(player.friends)
    player.friends &= ~bit(friend)
    player.character, player.sheltered = friend, True
    clear(player.own_spent)
    player.lives = game.rules.characters[friend].lives_when_rescued
    tell(game, "take_over", seat, friend, player.lives)
