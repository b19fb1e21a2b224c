"""How a game is won, and why one that is neither won nor lost has stalled."""

from balance.games.zombies.cells import NOTHING, CellSet, has
from balance.games.zombies.hands import discard
from balance.games.zombies.helpers import (
    card_of,
    could_leave_with,
    dropped_at,
    monster_cells,
    ready_to_leave,
    team_has,
)
from balance.games.zombies.rules import BOSS, CAN, FIRST_FRIEND, KEY
from balance.games.zombies.state import Play
from balance.games.zombies.ways import flood
from balance.native.primitives import bit, bits, inline, read_only, tell

ENDINGS = {
    "everyone_escaped": "Won: every player escaped",
    "some_escaped": "Won: some were eaten or left behind",
    "monsters_killed": "Won: every monster killed",
    "eaten_searching": "Lost: key or can never found",
    "eaten_after_finding": "Lost: after finding key and can",
    "blocked_by_boss": "Stalled: the boss in the way",
    "sealed_in": "Stalled: sealed in by planks",
    "endless_fight": "Stalled: an endless fight",
    "out_of_time": "Stalled: out of rounds",
}
(
    EVERYONE_ESCAPED,
    SOME_ESCAPED,
    MONSTERS_KILLED,
    EATEN_SEARCHING,
    EATEN_AFTER_FINDING,
    BLOCKED_BY_BOSS,
    SEALED_IN,
    ENDLESS_FIGHT,
    OUT_OF_TIME,
) = range(len(ENDINGS))


@inline
def check_win(game: Play) -> bool:
    """Leave at the truck whatever may be left there, and say whether the survivors have won."""
    if game.rules.leave_at_truck:
        _deliver(game)
    return all_killed(game) or (could_leave_with(game, game.state.seen) and can_drive_off(game))


@inline
def all_killed(game: Play) -> bool:
    return game.rules.killing_all_wins and game.state.monsters_left == 0


@inline
def is_aboard(game: Play, seat: int) -> bool:
    """Whether a survivor stands on a truck cell that has no monster and no face-down card."""
    state, cell = game.state, game.state.seats[seat].cell
    on_truck = has(game.rules.board.truck, cell)
    return on_truck and not (state.monster_lives[cell] or has(state.face_down, cell))


def can_drive_off(game: Play) -> bool:
    cards = game.state.delivered
    for seat in bits(game.state.survivors):
        if is_aboard(game, seat):
            cards |= game.state.seats[seat].held
    return could_leave_with(game, cards)


def _deliver(game: Play) -> None:
    state = game.state
    for seat in bits(state.survivors):
        for kind in (KEY, CAN):
            card, wanted = card_of(game, seat, kind), not state.delivered & game.rules.of_kind[kind]
            if wanted and card != NOTHING and is_aboard(game, seat):
                discard(state.seats[seat], game.rules, card)
                state.delivered |= bit(card)
                tell(game, "deliver", seat, card)


def why_stalled(game: Play) -> int:
    if game.state.stalled:
        return ENDLESS_FIGHT
    for cell in monster_cells(game):
        if game.rules.cards[game.state.monster[cell]].kind == BOSS and _is_in_the_way(game, cell):
            return BLOCKED_BY_BOSS
    joined = CellSet()
    flood(game.rules, read_only(game.state), game.rules.board.truck, joined)
    for seat in bits(game.state.survivors):
        if not has(joined, game.state.seats[seat].cell):
            return SEALED_IN
    return OUT_OF_TIME


def _is_in_the_way(game: Play, cell: int) -> bool:
    """Whether a monster on this cell keeps the survivors from something that they need."""
    if game.rules.must_kill_all or (ready_to_leave(game) and game.rules.board.tiles[cell].truck):
        return True
    card = game.hidden.cards[cell]
    covered = has(game.state.face_down, cell) and card < FIRST_FRIEND
    for kind in (KEY, CAN):
        lies_here = dropped_at(game, cell, kind) or (
            covered and game.rules.cards[card].kind == kind
        )
        if lies_here and not team_has(game, kind):
            return True
    return False
