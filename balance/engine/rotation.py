"""Companions that move strategies round the table, so that no seat's advantage is theirs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from balance.core.goal import Goal
from balance.core.measures import ABSENT, LARGEST_VALUE, Number, Share, decimals_of
from balance.core.strategy import PLAYERS, Player
from balance.engine import scoring, winners
from balance.engine.added import Added
from balance.engine.scenario import Companions, Scenario
from balance.engine.schema import OUTCOME_ROW, OUTCOMES, WINNER_ROW

ROTATED = Share("rotated_win_rate", "Wins, seats rotated")
ROTATED_GOAL = "rotated_goal"
MATCHUP = Share("matchup", "Share taken")
STRENGTH = "strength"
MATCHUP_GOAL, MEAN_GOAL = "matchup_goal", "mean_goal"
_WHOLE = 10**ROTATED.decimals
_TIED, _TIMED_OUT = OUTCOMES.index("tie"), OUTCOMES.index("timeout")


@dataclass(frozen=True)
class Rotation(Companions):
    """The scenario's players, moved round so that the first sits in each seat in turn."""

    goal: str = ""
    """A measure by seat, whose mean for that player is wanted too."""

    def scenarios(self, main: Scenario) -> list[Scenario]:
        seats, plain = main.settings.seat_count(), main.alone
        if all(each == main.players[0] for each in main.players):
            return [plain] * seats
        moved = [
            tuple(main.player(PLAYERS, (seat - step) % seats) for seat in range(seats))
            for step in range(1, seats)
        ]
        return [plain, *(replace(plain, players=players) for players in moved)]

    def lay_out(self, added: Added, main: Scenario) -> None:
        measures: list[Number] = [ROTATED]
        if self.goal:
            measures.append(_goal_measure(main, self.goal, ROTATED_GOAL))
        for measure in measures:
            first = added.width
            for id, label in main.game.axis("seat", main.settings).items():
                added.column(measure, id, label)
            added.statistic(measure.name, first)

    def rows(self, main: Scenario, played: Sequence[np.ndarray]) -> list[np.ndarray]:
        found = [_finished(rows, _results(main, rows)[seat]) for seat, rows in enumerate(played)]
        if self.goal:
            places = main.alone.schema.columns_of(Goal.read(self.goal).measure)
            found += [_finished(rows, rows[at]) for at, rows in zip(places, played, strict=True)]
        return found

    def stored(self) -> dict[str, Any]:
        return {"goal": self.goal}

    @classmethod
    def restored(cls, data: Mapping[str, Any], players: Sequence[Player]) -> Self:
        return cls(data["goal"])


@dataclass(frozen=True)
class RoundRobin(Companions):
    """Each pair of entrants, in seatings that give either one every seat as often."""

    entrants: tuple[Player, ...]
    goal: str = ""
    """A measure by seat. With one, a game goes to whoever has the best of it."""

    @property
    def players(self) -> tuple[Player, ...]:
        return self.entrants

    def _pairs(self) -> list[tuple[int, int]]:
        return list(itertools.combinations(range(len(self.entrants)), 2))

    def scenarios(self, main: Scenario) -> list[Scenario]:
        return [
            replace(main.alone, players=tuple(self.entrants[i if own else j] for own in seating))
            for i, j in self._pairs()
            for seating in seatings(main)
        ]

    def _rivals(self, i: int) -> list[int]:
        return [j for j in range(len(self.entrants)) if j != i]

    def lay_out(self, added: Added, main: Scenario) -> None:
        kinds: list[tuple[Number, str, str, float]] = [(MATCHUP, STRENGTH, "Strength", 1.0)]
        if self.goal:
            measure = _goal_measure(main, self.goal, MATCHUP_GOAL)
            kinds.append((measure, MEAN_GOAL, measure.title, 2 / main.settings.seat_count()))
        for measure, overall, title, scale in kinds:
            if any(each.name == overall for each in main.game.measures):  # an author's own
                overall = f"rival_{overall}"
            for i, entrant in enumerate(self.entrants):
                start = added.width
                for j in self._rivals(i):
                    first, pair = added.width, f"{i + 1}.{j + 1}"
                    for number in range(len(seatings(main))):
                        added.column(measure, f"{pair}.{number + 1}")
                    label = f"{entrant.label} against {self.entrants[j].label}"
                    added.statistic(f"{measure.name}.{pair}", first, label=label, scale=scale)
                name = f"{overall}.{i + 1}"
                added.statistic(name, start, title=title, label=entrant.label, scale=scale)

    def rows(self, main: Scenario, played: Sequence[np.ndarray]) -> list[np.ndarray]:
        shares: dict[tuple[int, int], list[np.ndarray]] = {}
        goals: dict[tuple[int, int], list[np.ndarray]] = {}
        tables = itertools.product(self._pairs(), seatings(main))
        for ((i, j), seating), rows in zip(tables, played, strict=True):
            own, best = np.array(seating), best_seats(main, rows, self.goal)
            share = np.rint(_WHOLE * best[own].sum(axis=0) / best.sum(axis=0).clip(1))
            for pair, seats, taken in ((i, j), own, share), ((j, i), ~own, _WHOLE - share):
                shares.setdefault(pair, []).append(_finished(rows, taken))
                if self.goal:
                    goals.setdefault(pair, []).append(_goal_of(main, rows, self.goal, seats))
        return [row for found in (shares, goals) for pair in sorted(found) for row in found[pair]]

    def stored(self) -> dict[str, Any]:
        return {"goal": self.goal}

    @classmethod
    def restored(cls, data: Mapping[str, Any], players: Sequence[Player]) -> Self:
        return cls(tuple(players), data["goal"])


def seatings(scenario: Scenario) -> list[tuple[bool, ...]]:
    """For a pair, whether each seat is the first's. Partners go together.

    The two take turns round the table, or sit in two blocks; each is moved round and swapped.
    """
    parties = scenario.parties
    count = len(parties)
    patterns = [[at % 2 == 0 for at in range(count)], [2 * at < count for at in range(count)]]

    def turned() -> Iterator[tuple[bool, ...]]:
        for pattern, step in itertools.product(patterns, range(count)):
            own = scoring.by_seat(np.roll(pattern, step), parties)
            yield tuple(own.tolist())
            yield tuple((~own).tolist())

    return list(dict.fromkeys(turned()))


def _goal_measure(scenario: Scenario, goal: str, name: str) -> Number:
    own = next(each for each in scenario.game.measures if each.name == Goal.read(goal).measure)
    return Number(name, f"{own.title}, seats rotated", decimals=decimals_of(own), optional=True)


def _finished(rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.where(rows[OUTCOME_ROW] == _TIMED_OUT, ABSENT, values)


def best_seats(scenario: Scenario, rows: np.ndarray, goal: str = "") -> np.ndarray:
    """`[seat, game]`: the winners; in a tie those who are level in first place, or else all."""
    schema, parties = scenario.alone.schema, scenario.parties
    if goal:
        places = scoring.places_by([scoring.totals(schema, rows, Goal.read(goal), parties)])
        return scoring.by_seat(places == 1, parties)
    is_level = rows[OUTCOME_ROW] == _TIED
    if scenario.game._scores:
        keys = [scoring.totals(schema, rows, score, parties) for score in scenario.game._scores]
        is_first = scoring.places_by(keys) == 1
        is_level = is_level & scoring.by_seat(is_first | (is_first.sum(axis=0) == 1), parties)
    return winners.won(rows[WINNER_ROW], scenario.settings.seat_count()) | is_level


def shares(scenario: Scenario, rows: np.ndarray) -> np.ndarray:
    """`[seat, game]`: 1 for a win, a part of that for a tie, and 0 for a loss or a timeout."""
    return _results(scenario, rows) / _WHOLE


def _results(scenario: Scenario, rows: np.ndarray) -> np.ndarray:
    """`[seat, game]`: a whole for a win, shared or not, and an equal part of one for a tie."""
    best = best_seats(scenario, rows)
    level = best[[party[0] for party in scenario.parties]].sum(axis=0).clip(1)
    return np.rint(_WHOLE * best / np.where(rows[OUTCOME_ROW] == _TIED, level, 1))


def _goal_of(scenario: Scenario, rows: np.ndarray, goal: str, seats: np.ndarray) -> np.ndarray:
    """The sum for these seats; absent if any of them has none."""
    values = rows[scenario.alone.schema.columns_of(Goal.read(goal).measure)][seats]
    total = values.sum(axis=0).clip(-LARGEST_VALUE, LARGEST_VALUE)
    return _finished(rows, np.where((values == ABSENT).any(axis=0), ABSENT, total))
