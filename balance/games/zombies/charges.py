"""What a survivor has from their character and hand together: absorbs, respins, peeks, steps."""

from balance.games.zombies.cells import NOTHING
from balance.games.zombies.rules import ABSORBS, GEAR, RESPINS, CardRules, CharacterRules, Rules
from balance.games.zombies.state import Seat
from balance.native.primitives import bits, inline, seldom


@inline
def figure(owner: CardRules | CharacterRules, charge: int) -> int:
    if charge == ABSORBS:
        return owner.absorbs
    return owner.respins if charge == RESPINS else owner.peeks


@inline
def own_left(rules: Rules, holder: Seat, charge: int) -> int:
    return figure(rules.characters[holder.character], charge) - holder.own_spent[charge]


@inline
def left_on(rules: Rules, holder: Seat, charge: int, card: int) -> int:
    return holder.hand[card] * figure(rules.cards[card], charge) - holder.spent[charge][card]


def left_in_hand(rules: Rules, holder: Seat, charge: int) -> int:
    left = 0
    for card in bits(holder.held & rules.charged[charge]):
        left += left_on(rules, holder, charge, card)
    return left


@seldom
def all_left(rules: Rules, holder: Seat, charge: int) -> int:
    return own_left(rules, holder, charge) + left_in_hand(rules, holder, charge)


@seldom
def cover_of(rules: Rules, holder: Seat) -> int:
    return all_left(rules, holder, ABSORBS) + all_left(rules, holder, RESPINS)


def next_to_spend(rules: Rules, holder: Seat, charge: int) -> int:
    """The card whose charge goes next, gear before any other; NOTHING for the character's own."""
    if own_left(rules, holder, charge):
        return NOTHING
    cards = holder.held & rules.charged[charge]
    for among in (cards & rules.of_kind[GEAR], cards):
        for card in bits(among):
            if left_on(rules, holder, charge, card):
                return card
    return NOTHING


def move_bonuses(rules: Rules, holder: Seat) -> tuple[int, int]:
    """The steps that must be lost, and those that may be added."""
    own = rules.characters[holder.character].move_bonus
    lost, added = max(-own, 0), max(own, 0)
    for card in bits(holder.held & rules.paced):
        steps = holder.hand[card] * rules.cards[card].move_bonus
        lost, added = lost + max(-steps, 0), added + max(steps, 0)
    return lost, added
