"""Watches some games, to find which numbers of a view vary, and over what range."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from balance.core.strategy import Player
from balance.engine.guides import Asked, Binders, Guide, Guided
from balance.engine.loop import Run
from balance.engine.restrictions import restrictions_in
from balance.engine.scenario import Scenario
from balance.learning.choices import Offered, describe, offer
from balance.learning.reading import look
from balance.learning.senses import Senses
from balance.learning.sources import sources_of
from balance.learning.traits import traits_of
from balance.native.primitives import Call, copy, mix, scale
from balance.native.records import Record, link, table
from balance.native.rows import Row

_MOST_KEPT, _MOST_NUMBERS = 4000, 4_000_000


class Notes(Record):
    """Of many rows of numbers: each one's ends, the first row, and a fair sample."""

    count: int
    room: int
    least: Row[int] = table(int)
    most: Row[int] = table(int)
    first: Row[int] = table(int)
    kept: Row[int] = table(int)

    def add(self, values: Row[int]) -> None:
        width = len(values)
        if self.count == 0:
            copy(self.least, values)
            copy(self.most, values)
            copy(self.first, values)
        for at in range(width):
            self.least[at] = min(self.least[at], values[at])
            self.most[at] = max(self.most[at], values[at])
        place = self.count if self.count < self.room else scale(mix(0, self.count), self.count + 1)
        if place < self.room:
            copy(self.kept[place * width : (place + 1) * width], values)
        self.count += 1


class Watcher(Record):
    offered: Offered = link(Offered)
    seen: Notes = link(Notes)
    traits: Notes = link(Notes)
    asked: Row[int] = table(int)


def watch(watcher: Watcher) -> int:
    """Leaves the choice to the strategy that is watched."""
    offered = watcher.offered
    count = offer(offered)
    if count > 1:
        watcher.asked[0] += 1
        look(offered.eyes)
        watcher.seen.add(offered.eyes.values)
        for at in range(count):
            describe(offered, offered.menu.choices[at])
            watcher.traits.add(offered.values)
    return offered.advice


def new_notes(width: int) -> Notes:
    room = min(_MOST_KEPT, _MOST_NUMBERS // width)
    ends = {name: np.zeros(width, np.int64) for name in ("least", "most", "first")}
    return Notes(room=room, kept=np.zeros(room * width, np.int64), **ends)


def sample_of(notes: Notes) -> np.ndarray:
    """`[row, number]`"""
    return notes.kept.array.reshape(notes.room, -1)[: notes.count]


class Survey:
    """What has been seen so far, of the decisions in which there was a choice."""

    def __init__(self, scenario: Scenario, decisions: Sequence[str]) -> None:
        self.scenario, self.sources = scenario, list(sources_of(scenario, 0).values())
        self.seen = new_notes(len(self.sources))
        self.decisions = {each.name: each for each in scenario.game.decisions}
        self.trait_sources = {name: traits_of(scenario, self.decisions[name]) for name in decisions}
        self.traits = {name: new_notes(len(own)) for name, own in self.trait_sources.items()}
        self.asked = {name: np.zeros(1, np.int64) for name in decisions}
        self.games = 0

    def of(self, player: Player) -> Player:
        """The same player, watched. Its games must be played on one thread."""
        limits = restrictions_in(self.scenario.game, player)
        own = {name: value for name, value in player.values.items() if name not in limits}
        return Player(_Watched(self, replace(player, values=own)), limits)


class _Watched(Guided):
    def __init__(self, survey: Survey, player: Player) -> None:
        super().__init__(player.label, base=player.strategy, params=player.values)
        self._survey = survey

    def guide(self, scenario: Scenario, player: Player, binders: Binders) -> Guide:
        return _Watchers(self._survey, scenario, binders)


class _Watchers(Guide):
    def __init__(self, survey: Survey, scenario: Scenario, binders: Binders) -> None:
        self._survey, self._senses = survey, Senses(scenario, binders, list(survey.traits))
        self._watch = binders.of_ours(watch, Watcher)

    def wrap(self, asked: Asked, run: Run) -> Asked:
        if asked.decision.name not in self._survey.traits:
            return asked
        return replace(asked, attach=functools.partial(self._attach, asked))

    def _attach(self, asked: Asked, call: Call, view: Any) -> None:
        survey = self._survey
        watcher = Watcher(seen=survey.seen, traits=survey.traits[asked.decision.name])
        watcher.asked = survey.asked[asked.decision.name]  # type: ignore[assignment]
        seen, traits = {each.name: 0 for each in survey.sources}, survey.trait_sources
        watcher.offered = self._senses.offered(asked, view, seen, list(traits[asked.decision.name]))
        call.bind(self._watch, watcher)
