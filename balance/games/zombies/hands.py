"""Cards entering and leaving a hand. Copies of one card in one hand pool their uses."""

from balance.games.zombies.cells import NOTHING
from balance.games.zombies.charges import figure, left_on, next_to_spend
from balance.games.zombies.helpers import is_among
from balance.games.zombies.rules import ABSORBS, PEEKS, RESPINS, Rules
from balance.games.zombies.state import Play, Seat
from balance.native.primitives import bit, inline, seldom


@inline
def gain(holder: Seat, card: int) -> None:
    holder.hand[card] += 1
    holder.held |= bit(card)


@inline
def _lose(holder: Seat, card: int) -> None:
    holder.hand[card] -= 1
    if holder.hand[card] == 0:
        holder.held &= ~bit(card)


@inline
def discard(holder: Seat, rules: Rules, card: int) -> None:
    """The most used copy goes."""
    _lose(holder, card)
    if is_among(rules.helpful, card):
        _forget_spent(holder, rules, card)


@seldom
def _forget_spent(holder: Seat, rules: Rules, card: int) -> None:
    for charge in (ABSORBS, RESPINS, PEEKS):
        spent = holder.spent[charge][card] - figure(rules.cards[card], charge)
        holder.spent[charge][card] = max(spent, 0)


@inline
def _wear(holder: Seat, rules: Rules, card: int, uses: int) -> None:
    holder.worn[card] += uses
    if 0 < rules.cards[card].uses <= holder.worn[card]:
        holder.worn[card] -= rules.cards[card].uses
        discard(holder, rules, card)


def use(game: Play, seat: int, card: int) -> None:
    """Use a card once, and discard it if that was its last use."""
    game.measures.used[card] += 1
    if game.rules.cards[card].uses:
        _wear(game.state.seats[seat], game.rules, card, 1)


def spend(game: Play, seat: int, charge: int) -> int:
    """Use up one absorb, respin or peek. Returns its card, or NOTHING for the character's own."""
    holder = game.state.seats[seat]
    card = next_to_spend(game.rules, holder, charge)
    if card == NOTHING:
        holder.own_spent[charge] += 1
        return NOTHING
    game.measures.used[card] += 1
    holder.spent[charge][card] += 1
    return card


@seldom
def discard_if_spent(holder: Seat, rules: Rules, card: int) -> bool:
    if not (is_among(rules.perishable, card) and holder.hand[card]):
        return False
    for charge in (ABSORBS, RESPINS, PEEKS):
        if holder.spent[charge][card] < figure(rules.cards[card], charge):
            return False
    discard(holder, rules, card)
    holder.worn[card] = 0
    return True


def pass_on(giver: Seat, receiver: Seat, rules: Rules, card: int) -> None:
    """Move one copy from hand to hand. A partly used copy goes last."""
    _lose(giver, card)
    gain(receiver, card)
    has_charges = is_among(rules.helpful, card)
    if has_charges:
        _pass_on_spent(giver, receiver, rules, card)
    if giver.hand[card] == 0:
        _wear(receiver, rules, card, giver.worn[card])
        giver.worn[card] = 0
    if has_charges:
        discard_if_spent(receiver, rules, card)


@seldom
def _pass_on_spent(giver: Seat, receiver: Seat, rules: Rules, card: int) -> None:
    """What has been spent beyond the copies that stay goes with the one that leaves."""
    for charge in (ABSORBS, RESPINS, PEEKS):
        beyond = max(-left_on(rules, giver, charge, card), 0)
        giver.spent[charge][card] -= beyond
        receiver.spent[charge][card] += beyond
