"""Seats networks at a scenario's decisions."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.core.decision import Decision
from balance.core.strategy import PLAYERS, Player
from balance.engine.guides import Asked, Binders, Guide, Guided
from balance.engine.loop import Run
from balance.engine.scenario import Scenario
from balance.learning import deciding
from balance.learning.choices import MOST_CHOICES
from balance.learning.deciding import Journal, Mind, Narrow, Scale, Turns, Wide
from balance.learning.network import Feature, Network
from balance.learning.senses import Senses, records_over
from balance.learning.sources import sources_of
from balance.learning.traits import is_row, traits_of
from balance.native.primitives import Call
from balance.native.rows import Row


def learnable(scenario: Scenario) -> list[Decision]:
    return [
        each
        for each in scenario.game.decisions
        if each.side == PLAYERS and len(each.choices) <= MOST_CHOICES
    ]


def fitted(network: Network, scenario: Scenario) -> Network:
    """With its rows in the order of this scenario's cards and options."""
    traits = {each.name: traits_of(scenario, each) for each in learnable(scenario)}
    return network.recoded(network.encoding.relabelled(sources_of(scenario, 0), traits))


class Networked(Guided):
    """Plays by one network, whose weights may change between games. Its base does the rest."""

    def __init__(
        self, name: str, base: Player, network: Network, mixes: bool, journal: Journal | None = None
    ) -> None:
        super().__init__(name, base=base.strategy, params=base.values)
        self.base_player = base
        self.network, self.mixes, self._journal = network, mixes, journal

    def guide(self, scenario: Scenario, player: Player, binders: Binders) -> Guide:
        return Minds(scenario, binders, [self.network], self.mixes, self._journal)


@dataclass(frozen=True)
class Seated:
    network: Network
    usual: Mapping[str, int]
    """Of each source that it reads."""
    scales: np.ndarray

    @staticmethod
    def of(network: Network) -> Seated:
        encoding = network.encoding
        usual = {each.source: each.usual for each in encoding.read}
        spans = list(zip(encoding.seen, encoding.input_starts, strict=False))
        return Seated(network, usual, _scales(spans, list(usual)))

    def mind(self, run: Run) -> Any:
        """With the network's layers, and as yet nothing to look at."""
        network, mind = self.network, Mind(run=run)
        mind.inputs = records_over(Wide, network.inputs)
        mind.middle = records_over(Narrow, network.middle)
        mind.outputs = records_over(Narrow, network.outputs)
        mind.seen_scales = records_over(Scale, self.scales)
        mind.seen = Row.zeros(np.int32, 1 + len(network.encoding.seen))
        return mind


class Minds(Guide):
    """With several networks, they take turns by `training_of`."""

    def __init__(
        self,
        scenario: Scenario,
        binders: Binders,
        networks: Sequence[Network],
        mixes: bool,
        journal: Journal | None = None,
    ) -> None:
        self._scenario, self._mixes, self._journal = scenario, mixes, journal or Journal()
        self._seated = [Seated.of(fitted(each, scenario)) for each in networks]
        learned = {name for each in networks for name in each.encoding.traits}
        self._decisions = [each.name for each in learnable(scenario) if each.name in learned]
        self._senses = Senses(scenario, binders, self._decisions)
        self._decide = binders.of_ours(deciding.decide, Mind)
        if len(networks) > 1:
            self._take_turns = binders.of_ours(deciding.take_turns, Turns)

    def wrap(self, asked: Asked, run: Run) -> Asked:
        if asked.decision.name not in self._decisions:
            return asked
        return replace(asked, attach=functools.partial(self._attach, asked, run))

    def _attach(self, asked: Asked, run: Run, call: Call, view: Any) -> None:
        calls = Row.zeros(Call, len(self._seated))
        if len(calls) > 1:
            call.bind(self._take_turns, Turns(run=run, players=calls))
        for own, seated in zip(calls if len(calls) > 1 else [call], self._seated, strict=True):
            if asked.decision.name in seated.network.encoding.traits:
                own.bind(self._decide, self._mind(seated, asked, run, view))
            else:
                asked.attach(own, view)

    def _mind(self, seated: Seated, asked: Asked, run: Run, view: Any) -> Mind:
        network, decision = seated.network, asked.decision
        known = list(traits_of(self._scenario, decision))
        spans = [each for each in network.encoding.spans(decision.name) if each[0].source in known]
        mind = seated.mind(run)
        mind.journal, mind.mixes, mind.odds = self._journal, self._mixes, deciding.ODDS
        own = list(dict.fromkeys(each.source for each, _ in spans))
        mind.offered = self._senses.offered(asked, view, seated.usual, own)
        known = [each for each in known if not is_row(each)] + list(filter(is_row, own))
        mind.trait_scales = records_over(Scale, _scales(spans, known))
        mind.seen[0] = list(network.encoding.traits).index(decision.name)
        mind.traits = np.zeros(len(decision.choices) * len(spans), np.int32)
        mind.scores = np.zeros(len(decision.choices), np.int64)
        return mind


def _scales(spans: Sequence[tuple[Feature, int]], sources: Sequence[str]) -> np.ndarray:
    places = {name: at for at, name in enumerate(sources)}
    rows = []
    for feature, start in spans:
        for each, after in itertools.zip_longest(feature.read, feature.read[1:]):
            offset, times = (0, after.rows) if after else (start, 0)
            own = each.low, each.high, each.shift, each.mask
            rows.append((places[each.source], *own, offset - each.first, times))
    return np.array(rows, np.int64)
