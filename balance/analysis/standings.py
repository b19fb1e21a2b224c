"""Who wins a competitive game: by seat, by place in the turn order, by character and by team."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from balance.analysis import estimates
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.engine import characters, winners
from balance.engine.schema import Schema
from balance.running import standings as groups
from balance.running.tally import Tally

By = Literal["seat", "order", "character"]
BY_SEAT, BY_ORDER = "win_rate_by_seat", "win_rate_by_order"
BETWEEN: dict[By, str] = {
    "seat": "seats",
    "order": "turn orders",
    "character": "characters",
}
"""What each gap is between."""
_ORDINALS = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth")


def order_label(place: int) -> str:
    """From 0."""
    return f"{_ORDINALS[place] if place < len(_ORDINALS) else f'{place + 1}th'} to play"


class Record(NamedTuple):
    """The wins of one seat, place or character."""

    name: str
    """Of its figure."""
    label: str
    wins: int
    games: int
    by_training: Sequence[float] = ()
    """If trained players shared the games, the wins that each would have had in them all."""

    def rate(self, comparisons: int = 1) -> Estimate:
        if not self.games:
            return UNKNOWN
        share, z = self.wins / self.games, estimates.z_score(comparisons)
        found = Estimate(share, *estimates.wilson(share, self.games, z), self.games)
        margin = estimates.margin_among(self.by_training, z) / self.games
        return estimates.at_least(found, margin, 0, 1)


def _with_trainings(records: list[Record], trainings: Sequence[Sequence[Record]]) -> list[Record]:
    return [
        own._replace(by_training=[e.wins / e.games * own.games for e in parts if e.games])
        for own, *parts in zip(records, *trainings, strict=True)
    ]


@dataclass(frozen=True)
class Wins:
    """One way of telling the players apart."""

    by: By
    records: Sequence[Record]
    decided: float
    """The share of their games that somebody won."""

    def ends(self) -> tuple[Record, Record]:
        """The best and the worst."""
        played = [each for each in self.records if each.games] or self.records
        order = sorted(played, key=lambda each: each.wins / max(each.games, 1))
        return order[-1], order[0]

    def gap(self, comparisons: int = 1) -> Estimate:
        """Among more than two, the interval allows for any of them being the best or the worst."""
        if len(self.records) > 2:
            comparisons *= len(self.records)
        rates = [each.rate(comparisons) for each in self.records if each.games]
        if not rates:
            return UNKNOWN
        values, lows, highs, counts = zip(*rates, strict=True)
        low = max(max(lows) - min(highs), 0.0)
        high = max(
            (one - other for a, one in enumerate(highs) for b, other in enumerate(lows) if a != b),
            default=0.0,
        )
        return Estimate(max(values) - min(values), low, high, min(counts))

    def among_decided(self) -> Wins:
        def without_the_rest(record: Record) -> Record:
            return record._replace(games=max(round(record.games * self.decided), record.wins))

        return Wins(self.by, list(map(without_the_rest, self.records)), 1.0)


@dataclass(frozen=True, eq=False)
class Standings:
    """Of one scenario."""

    schema: Schema
    tally: Tally

    def _records(self, family: str) -> list[Record]:
        records = [
            Record(each.name, each.label, int(self.tally.sums[at][0]), int(self.tally.sums[at][1]))
            for at, each in enumerate(self.schema.statistics)
            if each.family == family
        ]
        return _with_trainings(records, [each._records(family) for each in self._trainings])

    @functools.cached_property
    def _trainings(self) -> list[Standings]:
        return [Standings(self.schema, each) for each in self.tally.trainings.values()]

    def _counts(self, group: int) -> dict[int, int]:
        values, counts = self.tally.standings.of(group)
        return dict(zip(values.tolist(), counts.tolist(), strict=True))

    @functools.cached_property
    def decided_games(self) -> int:
        places = (self.schema.positions[name] for name in ("tie_rate", "timeout_rate"))
        return self.tally.games - sum(int(self.tally.sums[at][0]) for at in places)

    @functools.cached_property
    def by_seat(self) -> Wins:
        return Wins("seat", self._records(BY_SEAT), self.decided_games / self.tally.games)

    @property
    def is_by_lot(self) -> bool:
        """Whether it is not always the same seat that begins."""
        return len(self._counts(groups.STARTERS)) > 1

    @functools.cached_property
    def by_order(self) -> Wins:
        counts = self._counts(groups.BY_ORDER)
        games = sum(counts.values())
        records = [
            Record(
                f"{BY_ORDER}.{place + 1}",
                order_label(place),
                sum(count for mask, count in counts.items() if mask >> place & 1),
                games,
            )
            for place in range(self.schema.rival_seats)
        ]
        records = _with_trainings(records, [each.by_order.records for each in self._trainings])
        return Wins("order", records, 1 - counts.get(0, 0) / max(games, 1))

    @functools.cached_property
    def shared(self) -> Mapping[tuple[int, ...], int]:
        """The games that each set of seats, from 0, won together."""
        counts = self._counts(groups.SHARED)
        return {tuple(winners.seats_in(mask)): count for mask, count in counts.items()}

    @property
    def teams(self) -> list[tuple[int, ...]]:
        """The sets of seats that won only ever together."""
        wins = [each.wins for each in self.by_seat.records]
        found = (seats for seats, n in self.shared.items() if all(wins[at] == n for at in seats))
        return sorted(found)

    @property
    def line_ups_did_nothing(self) -> bool:
        """Whether the settings that are said to seat the characters changed no game."""
        return any(not each.wins for each in self._records(characters.MATTERED.name))

    @functools.cached_property
    def character_measure(self) -> str:
        """The one that balance adds, or else an author's own that records each one's wins."""
        candidates = groups.may_be_characters(self.schema)
        if characters.WINS.name in candidates and not self.line_ups_did_nothing:
            return characters.WINS.name
        own = (name for name in candidates if name != characters.WINS.name)
        return next(filter(self._counts_wins, own), "")

    def _counts_wins(self, measure: str) -> bool:
        """Whether it is 1 as often as there is a winner, and 0 for no more than the losers."""
        records, seats = self._records(measure), self.by_seat.records
        wins, games = sum(each.wins for each in records), sum(each.games for each in records)
        is_won_as_often = wins == sum(each.wins for each in seats)
        return is_won_as_often and 0 < wins < games <= len(seats) * self.tally.games

    @functools.cached_property
    def by_character(self) -> Wins:
        """With no records, if the game has none."""
        records = self._records(self.character_measure) if self.character_measure else []
        has_undecided = sum(r.games for r in records) > self.schema.rival_seats * self.decided_games
        if self.character_measure != characters.WINS.name and has_undecided:
            return Wins("character", records, self.by_seat.decided)
        return Wins("character", records, 1.0)

    @property
    def characters_keep_seats(self) -> bool:
        """Whether their wins are the seats' under other names."""
        played = sorted(each.wins for each in self.by_character.records if each.games)
        return played == sorted(each.wins for each in self.by_seat.records)

    @property
    def characters_are_set(self) -> bool:
        """Whether the seats' wins are those of the characters that sit there."""
        has_line_ups = characters.MATTERED.name in self.schema.positions
        return (has_line_ups and not self.line_ups_did_nothing) or self.characters_keep_seats

    @functools.cached_property
    def matchups(self) -> dict[tuple[int, int], Record]:
        """By two characters' places: the first's wins, of those that one took from the other."""
        if not self.character_measure:
            return {}
        first = self.schema.columns_of(self.character_measure)[0]
        counts = self._counts(groups.FIRST_MATCHUPS + first)
        beats = {divmod(key, groups.MOST_CHARACTERS): count for key, count in counts.items()}
        records, found = self.by_character.records, {}
        for a, b in sorted({*beats, *((b, a) for a, b in beats)}):
            won, lost = beats.get((a, b), 0), beats.get((b, a), 0)
            found[a, b] = Record(
                "", f"{records[a].label} against {records[b].label}", won, won + lost
            )
        return found

    def wins(self, by: By) -> Wins:
        return {"seat": self.by_seat, "order": self.by_order, "character": self.by_character}[by]

    def ways(self) -> list[By]:
        """Those that say something that the seats do not, after the seats."""
        found: list[By] = ["seat"]
        if self.is_by_lot:
            found.append("order")
        if self.by_character.records and not self.characters_keep_seats:
            found.append("character")
        return found
