"""Absorbs, respins, peeks and move bonuses at work, and what a bite or a missed turn does."""

from balance.games.zombies.cells import NOTHING, CellSet, add, each_cell, has
from balance.games.zombies.charges import move_bonuses
from balance.games.zombies.decisions import PEEK_AT, SPIN_AGAIN
from balance.games.zombies.hands import discard_if_spent, spend
from balance.games.zombies.helpers import can_peek_at, charges_left
from balance.games.zombies.measures import count_effect
from balance.games.zombies.rules import (
    ABSORBED,
    ABSORBS,
    CORNERED,
    HASTENED,
    MISSED,
    PEEKED,
    PEEKS,
    RESPINS,
    RESPUN,
    RUNNER,
    SLOWED,
)
from balance.games.zombies.state import Play, Walk
from balance.games.zombies.walks import survivor_ends
from balance.native.primitives import bits, inline, read_only, seldom, tell


@inline
def take_bite(game: Play, seat: int, biter: int) -> None:
    """From a monster or a trap."""
    survivor, bite = game.state.seats[seat], game.rules.cards[biter].bite
    if bite and charges_left(game, seat, ABSORBS):
        _absorb(game, seat, biter)
    else:
        survivor.lives = max(survivor.lives - bite, 0)
        tell(game, "bite", seat, biter, survivor.lives)


@seldom
def _absorb(game: Play, seat: int, biter: int) -> None:
    card = spend(game, seat, ABSORBS)
    count_effect(game, ABSORBED)
    tell(game, "absorb", seat, biter, card)
    _tidy(game, seat, card)


def _tidy(game: Play, seat: int, card: int) -> None:
    if card != NOTHING and discard_if_spent(game.state.seats[seat], game.rules, card):
        tell(game, "discard", seat, card)


@inline
def is_void(game: Play, seat: int, monster: int, symbol: int) -> bool:
    """Whether a fight's spin comes to nothing: there is no flight, or it is taken again."""
    if game.rules.cards[monster].no_flight and symbol == RUNNER:
        count_effect(game, CORNERED)
        return True
    return charges_left(game, seat, RESPINS) > 0 and _spins_again(game, seat, symbol)


@seldom
def _spins_again(game: Play, seat: int, symbol: int) -> bool:
    game.state.symbol = symbol
    if not SPIN_AGAIN(game, seat):
        return False
    card = spend(game, seat, RESPINS)
    count_effect(game, RESPUN)
    tell(game, "respin", seat, card)
    _tidy(game, seat, card)
    return True


@seldom
def offer_peeks(game: Play, seat: int) -> None:
    while charges_left(game, seat, PEEKS) and _peeks(game, seat):
        pass


def _peeks(game: Play, seat: int) -> bool:
    state = game.state
    cell = PEEK_AT(game, seat) if _has_card_in_sight(game, seat) else NOTHING
    if cell == NOTHING:
        return False
    add(state.peeked, cell)
    state.glimpsed[cell] = game.hidden.cards[cell]
    card = spend(game, seat, PEEKS)
    count_effect(game, PEEKED)
    tell(game, "peek", seat, cell, card)
    _tidy(game, seat, card)
    return True


def _has_card_in_sight(game: Play, seat: int) -> bool:
    for cell in each_cell(game.state.face_down):
        if can_peek_at(game, seat, cell):
            return True
    return False


@seldom
def miss_turn(game: Play, seat: int) -> None:
    game.state.seats[seat].skips -= 1
    count_effect(game, MISSED)
    tell(game, "miss", seat, game.state.seats[seat].skips)


@seldom
def count_bonuses(game: Play, seat: int, end: int) -> None:
    """Of a move that has been chosen, and is about to be made."""
    state, rules, mover = read_only(game.state), game.rules, game.state.seats[seat]
    lost, added = move_bonuses(rules, read_only(mover))
    if lost and state.number > 1:
        count_effect(game, SLOWED)
    if not added:
        return
    unaided = CellSet()
    survivor_ends(rules, state, Walk(), unaided, seat, state.number, state.walk.fleeing, False)
    if not has(unaided, end):
        count_effect(game, HASTENED)
        for card in bits(mover.held & rules.paced):
            game.measures.used[card] += rules.cards[card].move_bonus > 0
