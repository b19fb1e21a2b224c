"""A turn planned in one go, and carried out one decision at a time.

A strategy keeps a `Plan` in its memory. In `assign` it calls `begin`, and then `add` for each walk
and strike. In `act` it plans afresh from the points left unless the plan `holds`, which it does not
after a mistake or a choice made by another strategy, and then returns `next_act`.
"""

import numpy as np

from balance.games.dungeon.helpers import Seen
from balance.games.dungeon.rules import MOST_POINTS
from balance.native.primitives import inline
from balance.native.records import Record, row
from balance.native.rows import Row

MOST_ACTS = 2 * MOST_POINTS
"""Each walk and each strike costs at least one point."""


class Plan(Record):
    round: int
    """The turn of the game for which it was made."""
    aim: bool
    """Whether it needs a ranger's speed die on range."""
    next: int
    end: int
    acts: Row[int] = row(np.int8, MOST_ACTS)
    """The answers to `act`, each at the value that `state.acts` will then have."""


@inline
def begin(view: Seen, plan: Plan, aim: bool) -> None:
    """Start a plan for the rest of this turn."""
    plan.round, plan.aim = view.round, aim
    plan.next = plan.end = view.state.acts


@inline
def add(plan: Plan, cell: int) -> None:
    """Add one strike at the monster on `cell`, or a walk to it. Never add the hero's own cell."""
    plan.acts[plan.end] = cell
    plan.end += 1


@inline
def is_current(view: Seen, plan: Plan) -> bool:
    """Whether the plan was made for this turn: enough for the decision `aim` to follow it."""
    return plan.round == view.round


@inline
def holds(view: Seen, plan: Plan) -> bool:
    """Whether the turn has gone as planned so far."""
    state = view.state
    return is_current(view, plan) and plan.next == state.acts and plan.aim == state.aiming


@inline
def next_act(view: Seen, plan: Plan) -> int:
    """The next planned cell, or the hero's own when the plan is done."""
    if plan.next == plan.end:
        return view.state.position.hero
    plan.next += 1
    return plan.acts[plan.next - 1]
