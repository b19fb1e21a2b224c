"""A whole game, turn by turn: the survivors', and those of the players who have been eaten."""

from balance.core.match import LOSS, TIMEOUT, WIN, next_turn
from balance.games.zombies import endings, measures
from balance.games.zombies.actions import FOR_MONSTERS, TO_BREAK, move, offer_kits, spin, try_planks
from balance.games.zombies.cells import NOTHING, has
from balance.games.zombies.decisions import (
    BLAST,
    BREAK_PLANKS,
    GIVE,
    MONSTER_BREAK,
    MONSTER_MOVE,
    VICTIM,
    WHICH_MONSTER,
)
from balance.games.zombies.effects import miss_turn, offer_peeks
from balance.games.zombies.fights import FLED, arrive, fight, lift_monster, place_monster
from balance.games.zombies.hands import pass_on, use
from balance.games.zombies.helpers import (
    can_break_planks,
    hits_on,
    holds,
    monster_cells,
    next_to,
    planks_beside,
)
from balance.games.zombies.rules import CAN, GRENADE, KEY, PEEKS, TEETH
from balance.games.zombies.setup import set_up
from balance.games.zombies.state import Play
from balance.games.zombies.walks import monster_ends
from balance.native.primitives import bit, bits, inline, read_only, tell


def play(game: Play) -> int:
    set_up(game)
    state, won = game.state, False
    while not won and state.survivors and not state.stalled and next_turn(game):
        won = take_turn(game, game.seat)
    return finish(game, won)


@inline
def take_turn(game: Play, seat: int) -> bool:
    """Play one turn, and say whether it wins the game for the survivors."""
    game.state.spins = 0
    if game.state.seats[seat].lives:
        return _survivor_turn(game, seat)
    attacked = _move_a_monster(game, seat)
    if endings.check_win(game):  # it may have just left a holder's cell
        return True
    if attacked == NOTHING:
        return False
    _attack(game, seat, attacked)
    return not game.state.stalled and endings.check_win(game)


@inline
def _survivor_turn(game: Play, seat: int) -> bool:
    game.state.seats[seat].sheltered = False
    if game.state.seats[seat].skips:
        miss_turn(game, seat)
        return False
    if _free_actions(game, seat):
        return True
    if game.rules.in_play[PEEKS]:
        offer_peeks(game, seat)
    goes_on = _break_planks(game, seat) or not move(game, seat, False) or arrive(game, seat)
    if not game.state.stalled and endings.check_win(game):
        return True
    return goes_on and _free_actions(game, seat)


@inline
def _free_actions(game: Play, seat: int) -> bool:
    """Use kits and hand cards over. True if a hand-over wins the game."""
    state, giver = game.state, game.state.seats[seat]
    if not giver.held:
        return False
    offer_kits(game, seat)
    cell = giver.cell
    for other in bits(state.survivors & ~bit(seat)):
        if next_to(game, cell, state.seats[other].cell) and _hand_over(game, seat, other):
            return True
    return False


def _hand_over(game: Play, seat: int, receiver: int) -> bool:
    state, given = game.state, False
    state.receiver = receiver
    while state.seats[seat].held:
        card = GIVE(game, seat)
        if card == NOTHING:
            break
        pass_on(state.seats[seat], state.seats[receiver], game.rules, card)
        tell(game, "give", seat, receiver, card)
        given = True
    return given and endings.check_win(game)


@inline
def _break_planks(game: Play, seat: int) -> bool:
    """True if the survivor spends the turn on planks."""
    state = game.state
    if not state.planks_down or planks_beside(game, state.seats[seat].cell) == NOTHING:
        return False
    opening = BREAK_PLANKS(game, seat) if can_break_planks(game, seat) else NOTHING
    if opening == NOTHING:
        return False
    state.opening = opening
    grenade = BLAST(game, seat) if holds(game, seat, GRENADE) else NOTHING
    if grenade != NOTHING:
        use(game, seat, grenade)
        tell(game, "blast", seat, opening, grenade)
    broken = grenade != NOTHING or hits_on(game, seat, spin(game, seat, TO_BREAK))
    try_planks(game, seat, opening, broken)
    return True


def _move_a_monster(game: Play, seat: int) -> int:
    """An eaten player's go. Returns the cell on which survivors are attacked, or NOTHING."""
    state = game.state
    opening = MONSTER_BREAK(game, seat) if state.planks_down and _at_planks(game) else NOTHING
    if opening != NOTHING:
        try_planks(game, seat, opening, spin(game, seat, TO_BREAK) == TEETH)
        return NOTHING
    spin(game, seat, FOR_MONSTERS)
    origin, cell = WHICH_MONSTER(game, seat) if state.monsters_up else NOTHING, NOTHING
    if origin != NOTHING:
        shown = read_only(state)
        if monster_ends(game.rules, shown, state.walk, state.moves, origin, state.number):
            cell = MONSTER_MOVE(game, seat)
    if cell == NOTHING:
        tell(game, "pass", seat)
        return NOTHING
    monster, lives = state.monster[origin], state.monster_lives[origin]
    lift_monster(state, origin)
    place_monster(state, cell, monster, lives)
    tell(game, "monster_move", seat, monster, origin, cell)
    return cell if has(state.walk.stops, cell) else NOTHING


def _at_planks(game: Play) -> bool:
    for cell in monster_cells(game):
        if planks_beside(game, cell) != NOTHING:
            return True
    return False


def _attack(game: Play, seat: int, cell: int) -> None:
    """The victim takes nothing from the cell, even on winning; a flight is an ordinary arrival."""
    state, victim, crowd = game.state, NOTHING, 0
    for other in bits(state.survivors):
        if state.seats[other].cell == cell:
            victim, crowd = other, crowd + 1
    if crowd > 1:
        state.attacked = cell
        victim = VICTIM(game, seat)
    if fight(game, victim) == FLED:
        arrive(game, victim)


def finish(game: Play, won: bool) -> int:
    """Record how the game ended, and return its outcome."""
    state, kinds = game.state, game.rules.of_kind
    drove_off = won and endings.can_drive_off(game)
    measures.count_end(game, won, drove_off)
    if drove_off:
        everyone = 0 not in game.measures.escape_chance
        outcome, ending = WIN, endings.EVERYONE_ESCAPED if everyone else endings.SOME_ESCAPED
    elif won:
        outcome, ending = WIN, endings.MONSTERS_KILLED
    elif state.survivors:
        outcome, ending = TIMEOUT, endings.why_stalled(game)
    else:
        found = state.seen & kinds[KEY] != 0 and state.seen & kinds[CAN] != 0
        outcome, ending = LOSS, endings.EATEN_AFTER_FINDING if found else endings.EATEN_SEARCHING
    game.measures.ending = ending
    tell(game, "end", ending)
    return outcome
