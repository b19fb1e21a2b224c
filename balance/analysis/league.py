"""Who beats whom in one scenario's round robin. Entrants are counted from 0."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance.analysis import mixture, naming
from balance.analysis.estimates import Estimate
from balance.analysis.summary import Summary
from balance.core.goal import Goal
from balance.core.measures import Measure, Number, Share
from balance.engine.rotation import MATCHUP, MATCHUP_GOAL
from balance.engine.schema import Schema, Statistic

EVEN = 0.5
_ENOUGH_TO_SAY_ALIKE = 200


def strengths_in(schema: Schema) -> list[Statistic]:
    """One for each entrant; none without a round robin."""
    return _overall(schema, MATCHUP.name, Share)


def _overall(schema: Schema, name: str, kind: type[Measure]) -> list[Statistic]:
    """Those that pool an entrant's columns of this measure, over all its rivals."""
    return [
        each
        for each in schema.statistics
        if each.measure.name == name != each.family and isinstance(each.measure, kind)
    ]


def matchup_name(entrant: int, rival: int) -> str:
    return f"{MATCHUP.name}.{entrant + 1}.{rival + 1}"


@dataclass(frozen=True)
class Mixture:
    """How often to play each entrant, so that none of them can take more than half."""

    weights: Sequence[float]
    ranges: Sequence[tuple[float, float]]
    """Of each weight, over every table that lies within the intervals."""
    guarantee: float
    """The least that these very weights take from any entrant, over the same tables."""


@dataclass(frozen=True, eq=False)
class League:
    summary: Summary
    goal: str = ""
    """The experiment's, if it has one."""
    typed: Sequence[str] = ()
    """The entrants as the user gave them, if that is known."""

    @functools.cached_property
    def statistics(self) -> list[Statistic]:
        """Of each entrant's strength."""
        return strengths_in(self.summary.schema)

    @functools.cached_property
    def goal_statistics(self) -> list[Statistic]:
        return _overall(self.summary.schema, MATCHUP_GOAL, Number)

    @functools.cached_property
    def labels(self) -> list[str]:
        return [each.label for each in self.statistics]

    @functools.cached_property
    def names(self) -> list[str]:
        """What a report calls them. No two are the same."""
        return naming.distinct(list(self.typed or self.labels))

    @property
    def entrants(self) -> range:
        return range(len(self.labels))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(itertools.combinations(self.entrants, 2))

    @functools.cached_property
    def matrix(self) -> list[list[Estimate]]:
        """The share that each takes from each. The intervals all hold together."""
        even = Estimate(EVEN, EVEN, EVEN, self.summary.games)
        rows = [[even for _ in self.entrants] for _ in self.entrants]
        for first, second in self.pairs:
            share = self.summary.estimate(matchup_name(first, second), len(self.pairs))
            rows[first][second] = share
            rows[second][first] = Estimate(
                1 - share.value, 1 - share.high, 1 - share.low, share.count
            )
        return rows

    @property
    def comparisons(self) -> int:
        """Of two entrants' strengths, each is the rest of the other."""
        return min(len(self.entrants), len(self.pairs))

    @functools.cached_property
    def strengths(self) -> list[Estimate]:
        """Each one's share against all the others. The intervals all hold together."""
        return [self.summary.estimate(each.name, self.comparisons) for each in self.statistics]

    @functools.cached_property
    def goals(self) -> list[Estimate]:
        """Each one's mean of the goal; none, unless that is what the games are judged by."""
        found = self.goal_statistics
        return [self.summary.estimate(each.name, len(found)) for each in found]

    @property
    def goal_title(self) -> str:
        return self.goal_statistics[0].title.removesuffix(", seats rotated")

    @property
    def is_low(self) -> bool:
        return bool(self.goals) and Goal.read(self.goal).is_low

    @property
    def games_a_deal(self) -> int:
        """Those that one pair plays: one for each seating."""
        return self.summary.statistic(matchup_name(0, 1)).width

    @property
    def games_a_pair(self) -> int:
        return self.summary.games * self.games_a_deal

    def timeouts(self, entrant: int, rival: int) -> int:
        return self.games_a_pair - self.summary.sums(matchup_name(entrant, rival)).p

    @property
    def all_timeouts(self) -> int:
        return sum(self.timeouts(*pair) for pair in self.pairs)

    @functools.cached_property
    def decided(self) -> float:
        """The share of all the games that one of a pair took whole: no tie, and no timeout."""
        whole = 0
        for pair in self.pairs:
            first = self.summary.statistic(matchup_name(*pair)).column
            for column in range(first, first + self.games_a_deal):
                shares, counts = self.summary.tally.values.of(column)
                whole += int(counts[shares % 10**MATCHUP.decimals == 0].sum())
        return whole / (self.games_a_pair * len(self.pairs))

    @functools.cached_property
    def ranking(self) -> list[int]:
        """The strongest first; and last, any that finished no game."""
        found, sign = self.goals or self.strengths, 1 if self.is_low else -1
        return sorted(
            self.entrants, key=lambda at: sign * found[at].value if found[at].known else math.inf
        )

    def beats(self, entrant: int, rival: int) -> bool:
        return self.matrix[entrant][rival].low > EVEN

    @functools.cached_property
    def alike(self) -> list[list[int]]:
        """The entrants in groups that these games do not tell apart at all; most are alone."""
        groups: list[list[int]] = []
        for entrant in self.entrants:
            group = next((each for each in groups if self._are_twins(each[0], entrant)), None)
            if group is None:
                groups.append([entrant])
            else:
                group.append(entrant)
        return groups

    def _are_twins(self, first: int, second: int) -> bool:
        """They split every deal, and did exactly as well against each of the others."""
        between = self.summary.sums(matchup_name(first, second))
        fewest = 1 if self.labels[first] == self.labels[second] else _ENOUGH_TO_SAY_ALIKE
        if not between.p or between.variance or self.summary.games < fewest:
            return False
        rows = zip(self.matrix[first], self.matrix[second], strict=True)
        return all(
            math.isclose(own.value, other.value, abs_tol=1e-12) or not (own.known or other.known)
            for own, other in rows
        )

    @functools.cached_property
    def distinct(self) -> list[int]:
        """The first of each group that is alike, the strongest first."""
        firsts = {group[0] for group in self.alike}
        return [at for at in self.ranking if at in firsts]

    def rivals_of(self, entrant: int) -> list[int]:
        return [at for at in self.distinct if at != entrant]

    @property
    def champion(self) -> int | None:
        """The one that surely beats all the rest."""
        for entrant in self.distinct:
            rivals = self.rivals_of(entrant)
            if rivals and all(self.beats(entrant, rival) for rival in rivals):
                return entrant
        return None

    @property
    def unbeaten(self) -> list[int]:
        return [at for at in self.distinct if not any(self.beats(x, at) for x in self.entrants)]

    @property
    def undecided(self) -> list[tuple[int, int]]:
        """The pairs that were measured, of which neither surely beats the other."""
        return [
            (first, second)
            for first, second in itertools.combinations(self.distinct, 2)
            if self.matrix[first][second].known
            and not (self.beats(first, second) or self.beats(second, first))
        ]

    @functools.cached_property
    def circles(self) -> list[list[int]]:
        """In each, one surely beats the next, and the last the first. No two share an entrant."""
        found, left = [], list(self.distinct)
        while circle := self._plainest_circle(left):
            found.append(circle)
            left = [at for at in left if at not in circle]
        return found

    def _plainest_circle(self, among: Sequence[int]) -> list[int]:
        """The one whose smallest lead is the largest; empty if there is none."""
        wins = [pair for pair in itertools.permutations(among, 2) if self.beats(*pair)]
        beaten: dict[int, list[int]] = {at: [] for at in among}
        for own, rival in sorted(wins, key=lambda pair: -self.matrix[pair[0]][pair[1]].low):
            if circle := _path(beaten, rival, own):
                start = circle.index(min(circle))
                return circle[start:] + circle[:start]
            beaten[own].append(rival)
        return []

    @functools.cached_property
    def mixture(self) -> Mixture | None:
        """For two seats, if every pair finished games. Entrants that are alike share a weight."""
        rows = [[self.matrix[own[0]][other[0]] for other in self.alike] for own in self.alike]
        if self.summary.scenario.seats != 2 or not all(e.known for row in rows for e in row):
            return None
        found = mixture.unexploitable([[each.value for each in row] for row in rows])
        ranges = mixture.weight_ranges([[each.high for each in row] for row in rows])
        guarantee = min(
            sum(weight * each.low for weight, each in zip(found, against, strict=True))
            for against in zip(*rows, strict=True)
        )
        weights, spans = [0.0 for _ in self.entrants], [(0.0, 0.0) for _ in self.entrants]
        for group, weight, (least, most) in zip(self.alike, found, ranges, strict=True):
            for entrant in group:
                weights[entrant] = weight / len(group)
                spans[entrant] = least / len(group), most / len(group)
        return Mixture(weights, spans, guarantee)


def _path(beaten: Mapping[int, Sequence[int]], start: int, end: int) -> list[int]:
    """The shortest in which each beats the next; empty if there is none."""
    paths, seen = [[start]], {start}
    for path in paths:
        if path[-1] == end:
            return path
        paths += [[*path, at] for at in beaten[path[-1]] if at not in seen]
        seen.update(beaten[path[-1]])
    return []
