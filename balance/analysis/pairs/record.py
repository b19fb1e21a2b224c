"""What the search for pairs leaves in the plan. The names of these fields are saved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from balance.analysis.slips import Slip
from balance.analysis.unplayable import Unplayable

ONE_MORE_COPY, ONE_MORE_POINT = "one_more_copy", "one_more_point"
"""Ways to try a thing, beside the favours `STARTS_WITH` and `TAKES_ONE`."""


@dataclass(frozen=True)
class Judged:
    """The figure in which pairs are worth something."""

    name: str
    noun: str
    """For the middle of a sentence."""
    is_rate: bool
    is_low: bool


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    """Places among the `keys`."""
    dilution: float
    """The most of its effect that either may lose, just by the other's being in the deck too."""


@dataclass(frozen=True)
class Dropped:
    """A pair as the search left it. A figure that is not known is None."""

    first: int
    second: int
    games: int
    value: float | None
    low: float | None
    high: float | None
    unexplained: float | None
    """The most that may lie beyond saturation and dilution."""
    looked_linked: bool
    """If so, it gave way only to larger ones."""


@dataclass(frozen=True)
class Raced:
    """A scenario of `impact --pairs`: one baseline, with its finalists as companions."""

    way: str
    judged: Judged
    keys: Sequence[str]
    titles: Sequence[str]
    finalists: Sequence[Pair]
    dropped: Sequence[Dropped]
    withholds: bool = False
    """Whether the seat could take neither card of a pair for itself."""
    staples: Sequence[str] = ()
    """The titles of those that it could take all the same, as it can hardly win without them."""

    @staticmethod
    def restored(judged: Any, finalists: Any, dropped: Any, **others: Any) -> Raced:
        return Raced(
            judged=Judged(**judged),
            finalists=[Pair(**each) for each in finalists],
            dropped=[Dropped(**each) for each in dropped],
            **others,
        )


@dataclass(frozen=True)
class PairsDetails:
    seed: int
    """As it was typed."""
    only: str
    """The name of the card whose pairs were asked for, if any."""
    games_searched: int
    unplayable: Sequence[Unplayable] = ()
    slips: Sequence[Slip] = ()
    """Those of the search's games."""

    @staticmethod
    def restored(unplayable: Any = (), slips: Any = (), **others: Any) -> PairsDetails:
        return PairsDetails(
            unplayable=[Unplayable(**each) for each in unplayable],
            slips=[Slip(**each) for each in slips],
            **others,
        )
