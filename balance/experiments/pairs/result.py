"""What `impact --pairs` returns."""

from __future__ import annotations

import dataclasses
import functools
from typing import TYPE_CHECKING, Any

from balance import report
from balance.analysis.estimates import Estimate
from balance.analysis.pairs.found import Found, found_in
from balance.analysis.pairs.record import Dropped, Pair, PairsDetails
from balance.analysis.played import Played
from balance.analysis.slips import Slip, slips_after_search
from balance.analysis.verdicts import Conclusion
from balance.core.settings import card_of
from balance.experiments.result import Result, about_run, as_json
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import pairs as contents
from balance.report.words import pairs as words

if TYPE_CHECKING:
    import pandas as pd

_DROPPED = "dropped"


class Pairs(Result):
    """`pairs` has the finalists as in the JSON, those with a real link first.

    `dropped` has the rest, with the figures that they had when the search left them.
    """

    def __init__(self, played: Played) -> None:
        super().__init__(played.plan.notes)
        assert isinstance(played.plan.details, PairsDetails)
        self._played, self._details = played, played.plan.details
        self._groups = groups = found_in(played.plan, played.summaries)
        self.game, self.seed = groups[0].summary.scenario.game.name, self._details.seed
        self.pairs = as_json([_finalist(each, pair) for each in groups for pair in each.pairs])
        self.dropped = [_dropped(each, pair) for each in groups for pair in each.raced.dropped]
        self.unplayable = [dataclasses.asdict(each) for each in self._details.unplayable]

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row a pair: the finalists, those that were dropped, and any that cannot be played."""
        import pandas as pd

        rows = list(map(_row, (*self.pairs, *self.dropped)))
        for each in self._details.unplayable:
            row = {"label": each.label, "verdict": Conclusion.UNPLAYABLE.value}
            row |= {"failure": each.reason, "replay": each.replay}
            rows.append(_row(row | {"across": each.across}))
        return pd.DataFrame(rows).astype({"games": "Int64"})

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return contents.findings(self._groups, self._details, self._played.plan.names)

    @property
    def warnings(self) -> list[str]:
        found = [text for each in self._groups for text in each.summary.scenario.warnings]
        found += [text for each in self._groups for text in words.cautions(each)]
        found += report.unplayable_warnings(self._details.unplayable)
        found += report.slip_warnings(self._slips())
        return list(dict.fromkeys([*found, *self._played.warnings]))

    def _slips(self) -> list[Slip]:
        return slips_after_search(self._played.totals.tallies.values(), self._details.slips)

    def _verdict(self, across: Any) -> str:
        """On one group, for a batch's table."""
        return next(words.briefly(each) for each in self._groups if each.across == across)

    def _data(self) -> dict[str, Any]:
        fresh = self._groups[0].summary
        return {
            "game": self.game,
            "seed": self.seed,
            "fresh_seed": fresh.seed,
            "games": fresh.games,
            "games_searched": self._details.games_searched,
            "pairs_looked_at": self._played.plan.comparisons,
            "findings": self.findings,
            "groups": list(map(_group, self._groups)),
            "pairs": self.pairs,
            "dropped": self.dropped,
            "unplayable": self.unplayable,
        }

    def _gist(self) -> Gist:
        named = "; ".join(map(words.briefly, self._groups))
        return Gist(self._played.totals.descriptions[0].settings(), {"Pairs": named})

    def _contents(self, whole: bool) -> Outline:
        names = self._played.plan.names
        return contents.outline(self._groups, self._details, names, about_run(self._played))


def _group(found: Found) -> dict[str, Any]:
    return {
        **_whose(found),
        "tried_as": found.raced.way,
        "staples": list(found.raced.staples),
        "baseline": found.baseline,
        "pairs_looked_at": found.looked_at,
        "could_have_missed": found.missed,
        "could_have_missed_unexplained": found.missed_unexplained,
    }


def _whose(found: Found) -> dict[str, Any]:
    strategy, measure = found.summary.scenario.strategy_label, found.raced.judged.name
    return {"across": dict(found.across), "strategy": strategy, "measure": measure}


def _about(found: Found, pair: Pair | Dropped) -> dict[str, Any]:
    keys = found.raced.keys[pair.first], found.raced.keys[pair.second]
    ids = list(map(card_of, keys))
    return {"label": found.label(pair), "first": ids[0], "second": ids[1], **_whose(found)}


def _finalist(found: Found, pair: Pair) -> dict[str, Any]:
    own = found.pairs[pair]
    data = _about(found, pair) | {"games": own.square.games, "verdict": own.reading.value}
    figures = {"difference": own.difference, "first_alone": own.first}
    for name, each in (figures | {"second_alone": own.second, "together": own.together}).items():
        data |= {name: each.value, f"{name}_ci": _interval(each)}
    ordinary = own.ordinary if own.has_interval else None
    return data | {"linked": own.is_named, "with_no_link": ordinary}


def _interval(estimate: Estimate) -> tuple[float, float] | None:
    return (estimate.low, estimate.high) if estimate.half_width >= 0 else None


def _dropped(found: Found, pair: Dropped) -> dict[str, Any]:
    interval = None if pair.low is None else [pair.low, pair.high]
    figures = {
        "difference": pair.value,
        "difference_ci": interval,
        "looked_linked": pair.looked_linked,
    }
    return _about(found, pair) | {"games": pair.games, "verdict": _DROPPED, **figures}


def _row(data: dict[str, Any]) -> dict[str, Any]:
    """With a column for each end of a range, and for each `across` key."""
    row: dict[str, Any] = {}
    for key, value in data.items():
        if key == "across":
            is_taken = (data.keys() | {"first", "second", "games", "measure"}) - {"strategy"}
            row |= {f"{k} (setting)" if k in is_taken else k: v for k, v in value.items()}
        elif key.endswith("_ci") or key == "with_no_link":
            name = key.removesuffix("_ci")
            row[f"{name}_low"], row[f"{name}_high"] = value or (None, None)
        else:
            row[key] = value
    return row
