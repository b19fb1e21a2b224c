"""What one seat may choose in one decision, if it is handicapped. It knows no game.

`steering` holds any strategy to its limits. A learned player also reads them, so that it chooses
among what is left, and can be trained under them.
"""

from balance.core.measures import ABSENT
from balance.native.primitives import Call, invoke
from balance.native.records import Record, link, table
from balance.native.rows import Row

NOTHING = ABSENT
"""In place of a choice, or of its kind."""


class Once(Record):
    """Lies in the memory that each game starts afresh."""

    is_done: bool
    has_taken: int
    """A bit for each of a seat's wanted cards."""
    urged: int
    """How often it has made the choice that it must."""


class Probe(Record):
    choice: int


class Limits(Record):
    """They go by a choice's kind: see `core/labels`."""

    once: Once = link(Once)
    banned: Row[int] = table(int)
    urged: int
    times: int
    """That kind is taken at the first so many chances."""
    has_kinds: bool
    probe: Probe = link(Probe)
    kind_of: Call


def kind_of(limits: Limits, choice: int) -> int:
    if not limits.has_kinds:
        return choice
    limits.probe.choice = choice
    return invoke(limits.kind_of)


def is_banned(limits: Limits, choice: int) -> bool:
    return len(limits.banned) > 0 and kind_of(limits, choice) in limits.banned


def is_urging(limits: Limits) -> bool:
    return limits.once.urged < limits.times


def narrow(limits: Limits, choices: Row[int], count: int) -> int:
    """Keep those of the first `count` choices that the limits leave, and say how many they are."""
    kept = 0
    if is_urging(limits):
        for at in range(count):
            if kind_of(limits, choices[at]) == limits.urged:
                choices[kept] = choices[at]
                kept += 1
    if kept == 0:
        for at in range(count):
            if not is_banned(limits, choices[at]):
                choices[kept] = choices[at]
                kept += 1
    return kept if kept else count
