"""Cards entering and leaving a hand. Copies of one card in one hand pool their uses."""

from balance.games.zombies.rules import Rules
from balance.games.zombies.state import Play, Seat
from balance.native.primitives import bit, inline


@inline
def gain(holder: Seat, card: int) -> None:
    holder.hand[card] += 1
    holder.held |= bit(card)


@inline
def lose(holder: Seat, card: int) -> None:
    holder.hand[card] -= 1
    if holder.hand[card] == 0:
        holder.held &= ~bit(card)


@inline
def _wear(holder: Seat, rules: Rules, card: int, uses: int) -> None:
    holder.worn[card] += uses
    if 0 < rules.cards[card].uses <= holder.worn[card]:
        holder.worn[card] -= rules.cards[card].uses
        lose(holder, card)


def use(game: Play, seat: int, card: int) -> None:
    """Use a card once, and discard it if that was its last use."""
    game.measures.used[card] += 1
    if game.rules.cards[card].uses:
        _wear(game.state.seats[seat], game.rules, card, 1)


def pass_on(giver: Seat, receiver: Seat, rules: Rules, card: int) -> None:
    """Move one copy from hand to hand. A partly used copy goes last."""
    lose(giver, card)
    gain(receiver, card)
    if giver.hand[card] == 0:
        _wear(receiver, rules, card, giver.worn[card])
        giver.worn[card] = 0
