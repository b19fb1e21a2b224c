"""Lists a decision's legal choices, and what can be known of each. It knows no game."""

from balance.core.match import View
from balance.core.measures import ABSENT
from balance.engine.limits import Limits, Probe, narrow
from balance.learning.reading import Eyes, Reading, read
from balance.native.primitives import Call, inline, invoke
from balance.native.records import Record, link, table
from balance.native.rows import Row

CHOICE, ADVISED = "choice", "advised"
"""The first two traits of a choice: which it is, and whether the base strategy would make it."""
MOST_CHOICES = 5000
"""A decision that has more is not learned."""


class Menu(Record):
    choices: Row[int] = table(int)


class Offered(Record):
    shown: View = link(View)
    menu: Menu = link(Menu)
    list_legal: Call
    is_limited: bool
    limits: Limits = link(Limits)
    is_of_seats: bool
    is_advised: bool
    advise: Call
    advice: int
    probe: Probe = link(Probe)
    own: Row[Call] = table(Call)
    eyes: Eyes = link(Eyes)
    least: int
    indexed: int
    readings: Row[Reading] = table(Reading)
    """For each choice from `least` up, its place in each of so many rows that it indexes."""
    values: Row[int] = table(int)
    """The traits of one choice."""


@inline
def offer(offered: Offered) -> int:
    """How many choices are open. The base is asked even if one is, as it may be remembering."""
    offered.advice = invoke(offered.advise) if offered.is_advised else ABSENT
    count = invoke(offered.list_legal)
    return narrow(offered.limits, offered.menu.choices, count) if offered.is_limited else count


@inline
def describe(offered: Offered, choice: int) -> None:
    values = offered.values
    values[0], values[1] = choice, int(choice == offered.advice)
    if offered.is_of_seats and choice >= 0:
        values[0] = (choice - offered.shown.seat) % offered.shown.seats
    offered.probe.choice = choice
    for at, call in enumerate(offered.own):
        values[2 + at] = invoke(call)
    first = (values[0] - offered.least) * offered.indexed
    for at in range(offered.indexed):
        values[2 + len(offered.own) + at] = read(offered.eyes, offered.readings[first + at])
