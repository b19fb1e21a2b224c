"""Seats an onlooker at a table: to survey it, to forecast its games, or to make them fork."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from balance.core.chance import Stream
from balance.core.measures import decimals_of
from balance.engine.guides import Binders
from balance.engine.observing import Attach, Table
from balance.engine.scenario import Scenario
from balance.engine.schema import OWN_MEASURES
from balance.learning import reading
from balance.learning.choices import CHOICE, Offered
from balance.learning.deciding import SCORE_BITS
from balance.learning.forecast import turns
from balance.learning.forecast.outcomes import as_seen_from
from balance.learning.forecast.turns import Fork, Glance, Onlooker, Seer, Trail
from balance.learning.minds import Seated
from balance.learning.network import Feature, Network
from balance.learning.reading import Eyes
from balance.learning.senses import Senses
from balance.learning.sources import Source, sources_of
from balance.learning.survey import Notes
from balance.native.primitives import Call
from balance.native.records import Record
from balance.native.rows import Row

OUTCOME = "outcome"
"""A forecast's network has this in place of a decision."""
_NO_SCORE = -(1 << 30)


def sources_in_sight(scenario: Scenario, seat: int, has_features: bool = True) -> dict[str, Source]:
    """What this seat sees, the other seats' private records, and the measures so far."""
    seats, size = scenario.settings.seat_count(), 8 * scenario.game.private._layout.size
    own = sources_of(scenario, seat).values()
    found = [each for each in own if has_features or each.how != reading.OWN]
    for step in range(1, seats):
        other = (seat + step) % seats
        private = (each for each in sources_of(scenario, other).values() if each.is_private)
        found += (_moved(each, f"@{step}", (other - seat) * size) for each in private)
    return {each.name: each for each in (*found, *_measures(scenario, seat))}


def _measures(scenario: Scenario, seat: int) -> Iterator[Source]:
    """Many a game keeps its score there. Their `index` is as yet among the run's `sources`."""
    seats = scenario.settings.seat_count()
    for measure in scenario.game.measures:
        columns = scenario.written.columns_of(measure.name)
        is_by_seat = measure.axis == "seat" and len(columns) == seats
        if measure.axis is None or is_by_seat:
            family = f"measures.{measure.name}"
            how = reading.FRACTION_MEASURE if decimals_of(measure) else reading.MEASURE
            for step in range(len(columns)):
                index = columns[(seat + step) % len(columns)] - len(OWN_MEASURES)
                yield Source(f"{family}.@{step}", family, how, index=index)


def _moved(source: Source, prefix: str, bits: int) -> Source:
    return source._replace(
        name=prefix + source.name,
        family=prefix + source.family,
        bit=source.bit + bits,
        size_bit=source.size_bit + bits,
        row=source.row and (prefix + source.row[0], source.row[1]),
        pile=source.pile and prefix + source.pile,
    )


def _turned(scenario: Scenario, outcomes: Sequence[int]) -> np.ndarray:
    """`[seat, outcome]`: a number for each, that is the same for those that look alike."""
    seats = range(scenario.settings.seat_count())
    seen = [[as_seen_from(scenario, each, seat) for each in outcomes] for seat in seats]
    return np.unique(np.ravel(seen), return_inverse=True)[1].reshape(len(seats), -1)


def traits_of(scenario: Scenario, outcomes: Sequence[int]) -> tuple[Feature, Feature]:
    turned = Feature("turned", "label", 0, int(_turned(scenario, outcomes).max()))
    return Feature(CHOICE, "label", 0, len(outcomes) - 1), turned


def trait_rows(scenario: Scenario, network: Network, outcomes: Sequence[int]) -> np.ndarray:
    """`[seat, outcome, trait]`, among the network's outputs."""
    (_, first), (_, second) = network.encoding.spans(OUTCOME)
    turned = _turned(scenario, outcomes)
    own = np.broadcast_to(np.arange(len(outcomes)), turned.shape)
    return np.stack([first + own, second + turned], axis=-1).astype(np.int32)


class Steps(NamedTuple):
    """One for each turn of some games, in order."""

    games: np.ndarray
    """From 0, for the first of those games."""
    seats: np.ndarray
    chances: np.ndarray
    """`[step, outcome]`"""
    seen: np.ndarray


def new_trail(steps: int, outcomes: int, inputs: int = 0) -> Trail:
    return Trail(
        width=outcomes,
        games=np.zeros(steps, np.int32),
        seats=np.zeros(steps, np.int8),
        scores=np.full(steps * outcomes, _NO_SCORE, np.int32),
        seen=np.zeros(steps * inputs, np.int32),
    )


def steps_of(trail: Trail) -> Steps:
    room = len(trail.games)
    count = min(trail.count, room)
    scores = trail.scores.array.reshape(room, -1)[:count] / (1 << SCORE_BITS - 1)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    seen = trail.seen.array.reshape(room, len(trail.seen) // room)[:count]
    chances = odds / odds.sum(axis=1, keepdims=True)
    return Steps(trail.games.array[:count], trail.seats.array[:count], chances, seen)


class Onlookers:
    """For one scenario."""

    def __init__(self, scenario: Scenario, binders: Binders) -> None:
        self._scenario, self._binders = scenario, binders
        self._senses = Senses(scenario, binders, [])
        self._seats = range(scenario.settings.seat_count())
        self._sources = [sources_in_sight(scenario, seat) for seat in self._seats]
        self._before_turn = binders.of_ours(turns.before_turn, Onlooker)
        self._foresee = binders.of_ours(turns.foresee, Seer)
        self._fork = binders.of_ours(turns.fork, Fork)

    def surveying(self, sources: Sequence[str], seen: Notes) -> Attach:
        glance = self._binders.of_ours(turns.glance, Glance)

        def attach(table: Table) -> None:
            eyes = (self._eyes(table, seat, dict.fromkeys(sources, 0)) for seat in self._seats)
            self._seat(table, glance, [Glance(run=table.run, eyes=e, seen=seen) for e in eyes])

        return attach

    def forecasting(
        self, networks: Sequence[tuple[Network, Sequence[int]]], trail: Trail
    ) -> Attach:
        """Each network comes with its outcomes. They take turns, by `training_of`."""

        def attach(table: Table) -> None:
            seers = []
            for network, outcomes in networks:
                seated, rows = Seated.of(network), trait_rows(self._scenario, network, outcomes)
                for seat in self._seats:
                    mind = seated.mind(table.run)
                    mind.offered = Offered(eyes=self._eyes(table, seat, seated.usual))
                    mind.traits = rows[seat].ravel()
                    seers.append(Seer(mind=mind, trail=trail))
            self._seat(table, self._foresee, seers)

        return attach

    def forking(self, after: np.ndarray) -> Attach:
        """`after` so many turns of each game."""

        def attach(table: Table) -> None:
            fork = Fork(run=table.run, turns=after.astype(np.int64))
            self._seat(table, self._fork, [fork] * len(self._seats))

        return attach

    def _eyes(self, table: Table, seat: int, usual: Mapping[str, int]) -> Eyes:
        game, match = self._scenario.game, table.match
        shown = {"state": match.state, "private": match.private[seat], "rules": match.rules}
        shown |= {"_order": match._order, "_cards": game._in_play(self._scenario.settings).cards}
        view = game.view_class(seat=seat, seats=match.seats, random=Stream(), **shown)
        known = dict(self._sources[seat])
        for each in _measures(self._scenario, seat):
            known[each.name] = each._replace(index=table.run.sources[each.index].at)
        eyes = self._senses.eyes(view, known, usual)
        eyes.measures, eyes.fractions = table.run.values, table.run.fractions
        return eyes

    def _seat(self, table: Table, function: Any, arguments: Sequence[Record]) -> None:
        match, onlooker = table.match, Onlooker(run=table.run)
        onlooker.calls = Row.zeros(Call, len(arguments))
        for call, argument in zip(onlooker.calls, arguments, strict=True):
            call.bind(function, argument)
        if match._is_watched:
            onlooker.has_opening = True
            onlooker.opening.bind(*match._before_turn.bound())
        match._is_watched = True
        match._before_turn.bind(self._before_turn, onlooker)
