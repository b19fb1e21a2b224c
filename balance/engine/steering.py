"""What stands between a decision and its strategy, for a seat that is handicapped or watched.

It knows no game. `engine/handicaps` lays its records out.
"""

import numpy as np

from balance.core.chance import below
from balance.core.decision import Slot
from balance.core.hands import Hand
from balance.core.match import View
from balance.core.piles import Deck
from balance.engine.limits import NOTHING, Limits, Once, Probe, is_banned, is_urging, kind_of
from balance.native.primitives import Call, copy, invoke
from balance.native.records import Record, link, table
from balance.native.rows import Row

PRICE, CELL, HAND, PILE = range(4)
"""How a `Veil` hides a card."""


class Opening(Record):
    once: Once = link(Once)
    gifts: Row[Call] = table(Call)


class Sight(Record):
    """A view, with the strategy and the decision's rule both bound to it."""

    shown: View = link(View)
    probe: Probe = link(Probe)
    allows: Call
    decide: Call


class Veil(Record):
    """One way in which the banned cards might be put out of the strategy's reach for a moment."""

    kind: int
    sight: Sight = link(Sight)
    hidden: Row[int] = table(int)
    """The cards; or for `CELL`, the bytes of `memory` that are theirs."""
    hand: Hand = link(Hand)
    pile: Deck = link(Deck)
    memory: Row[int] = table(np.uint8)
    """All that hiding the cards changes."""
    saved: Row[int] = table(np.uint8)


class Steering(Record):
    """Of one seat's one decision."""

    slot: Slot = link(Slot)
    sight: Sight = link(Sight)
    opens: bool
    """Whether the gifts wait for a decision, in a game that has no turns."""
    opening: Opening = link(Opening)
    choices: Row[int] = table(int)
    """All that may stand in for a banned one."""
    passing: int
    wanted: Row[int] = table(int)
    """Each is taken at the first chance; of two at once, the earlier."""
    limits: Limits = link(Limits)
    """A card that is both banned and wanted is taken just once."""
    veils: Row[Veil] = table(Veil)
    memory: Row[int] = table(np.uint8)
    """The strategy's own, which must not remember a choice that it was not allowed."""
    saved: Row[int] = table(np.uint8)
    watched: Row[int] = table(int)
    """The choice that each place of `offered` and `taken` stands for."""
    offered: Row[int] = table(int)
    taken: Row[int] = table(int)


def open_game(opening: Opening) -> int:
    if not opening.once.is_done:
        opening.once.is_done = True
        for gift in opening.gifts:
            invoke(gift)
    return 0


def steer(steering: Steering) -> int:
    """The choice that the game is given."""
    slot, limits = steering.slot, steering.limits
    if steering.opens:
        open_game(steering.opening)
    is_due = limits.once.has_taken < (1 << len(steering.wanted)) - 1
    if is_due or is_urging(limits) or len(limits.banned) > 0:
        copy(steering.saved, steering.memory)
    choice = invoke(slot.at_random if slot.slipped else slot.decide)
    wanted = _take_wanted(steering) if is_due else NOTHING
    if wanted == NOTHING and is_urging(limits):
        wanted = _take_urged(steering, choice)
    if wanted != NOTHING:
        if choice != wanted:
            copy(steering.memory, steering.saved)
        choice = wanted
    elif _is_banned(steering, choice) and _allows(steering.sight, choice):
        choice = _instead(steering, choice)
    for place, watched in enumerate(steering.watched):
        if choice == watched:
            steering.taken[place] += 1
        if not steering.offered[place] and _allows(steering.sight, watched):
            steering.offered[place] = 1
    return choice


def _take_wanted(steering: Steering) -> int:
    once = steering.limits.once
    for place, wanted in enumerate(steering.wanted):
        if not once.has_taken >> place & 1 and _allows(steering.sight, wanted):
            once.has_taken |= 1 << place
            return wanted
    return NOTHING


def _take_urged(steering: Steering, own: int) -> int:
    """The strategy's own choice if it is of that kind, or else any that is."""
    limits, chosen, seen = steering.limits, own, 0
    if kind_of(limits, own) != limits.urged:
        chosen = NOTHING
        for choice in steering.choices:
            if kind_of(limits, choice) == limits.urged and _allows(steering.sight, choice):
                seen += 1
                if seen == 1 or below(steering.sight.shown.random, seen) == 0:
                    chosen = choice
    if chosen != NOTHING:
        limits.once.urged += 1
    return chosen


def _allows(sight: Sight, choice: int) -> bool:
    if choice == NOTHING:
        return False
    sight.probe.choice = choice
    return invoke(sight.allows) != 0


def _is_banned(steering: Steering, choice: int) -> bool:
    return is_banned(steering.limits, choice)


def _count_others(steering: Steering, sight: Sight) -> int:
    count = 0
    for choice in steering.choices:
        if not _is_banned(steering, choice) and _allows(sight, choice):
            count += 1
    return count


def _allows_banned(steering: Steering, sight: Sight) -> bool:
    for choice in steering.limits.banned:
        if _allows(sight, choice):
            return True
    return False


def _instead(steering: Steering, refused: int) -> int:
    """The strategy's own next choice, if it can be had; else a pass, or any other at random."""
    others = _count_others(steering, steering.sight)
    if not others:
        return refused
    copy(steering.memory, steering.saved)
    if steering.slot.slipped:
        return _any_other(steering)
    passing = steering.passing
    may_pass = not _is_banned(steering, passing) and _allows(steering.sight, passing)
    if may_pass and others == 1:
        return passing
    for veil in steering.veils:
        choice = _behind(veil, steering, others, refused)
        if not _is_banned(steering, choice):
            return choice
        copy(steering.memory, steering.saved)
    return passing if may_pass else _any_other(steering)


def _behind(veil: Veil, steering: Steering, others: int, refused: int) -> int:
    """What the strategy chooses, if the veil rules out the banned choices and no other."""
    sight, choice = veil.sight, refused
    sight.shown.round = steering.sight.shown.round
    copy(veil.saved, veil.memory)
    for hidden in veil.hidden:
        _hide(veil, hidden)
    if not _allows_banned(steering, sight) and _count_others(steering, sight) == others:
        choice = invoke(sight.decide)
    copy(veil.memory, veil.saved)
    return choice


def _hide(veil: Veil, hidden: int) -> None:
    if veil.kind == CELL:
        veil.memory[hidden] = 0
    elif veil.kind == HAND:
        while veil.hand.count(hidden):
            veil.hand.remove(hidden)
    elif veil.kind == PILE:
        while veil.pile.count(hidden):
            veil.pile.remove(hidden)


def _any_other(steering: Steering) -> int:
    chosen, seen = NOTHING, 0
    for choice in steering.choices:
        if not _is_banned(steering, choice) and _allows(steering.sight, choice):
            seen += 1
            if below(steering.sight.shown.random, seen) == 0:
                chosen = choice
    return chosen
