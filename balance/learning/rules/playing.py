"""Two strategies: one that notes what another chooses, and one that follows a list of rules."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from balance.core.strategy import Player
from balance.engine.guides import Asked, Binders, Guide, Guided
from balance.engine.loop import Run
from balance.engine.scenario import Scenario
from balance.learning.choices import ADVISED, Offered, offer
from balance.learning.reading import look
from balance.learning.rules.fitting import NO_END, Rule
from balance.learning.senses import Senses
from balance.native.primitives import Call, copy
from balance.native.records import Record, link, table
from balance.native.rows import Row


class Transcript(Record):
    """Once it is full, no more is noted."""

    count: int
    width: int
    """Of a row of `is_legal`, which has the choices from the lowest."""
    values: Row[int] = table(int)
    is_legal: Row[int] = table(np.int8)
    taken: Row[int] = table(int)


class Clerk(Record):
    offered: Offered = link(Offered)
    transcript: Transcript = link(Transcript)


def note(clerk: Clerk) -> int:
    offered, own = clerk.offered, clerk.transcript
    count, values = offer(offered), offered.eyes.values
    if count > 1 and own.count < len(own.taken):
        look(offered.eyes)
        copy(own.values[own.count * len(values) : (own.count + 1) * len(values)], values)
        for choice in offered.menu.choices[:count]:
            if choice - offered.least < own.width:
                own.is_legal[own.count * own.width + choice - offered.least] = 1
        own.taken[own.count] = offered.advice
        own.count += 1
    return offered.advice


class Test(Record):
    """One condition of a rule, with its choice."""

    choice: int
    source: int
    low: int
    high: int


class Follower(Record):
    offered: Offered = link(Offered)
    tests: Row[Test] = table(Test)
    """Two for each rule."""


def follow(follower: Follower) -> int:
    offered, tests = follower.offered, follower.tests
    count, values = offer(offered), offered.eyes.values
    look(offered.eyes)
    for at in range(0, len(tests), 2):
        first, second = tests[at], tests[at + 1]
        holds = first.low <= values[first.source] <= first.high
        if holds and second.low <= values[second.source] <= second.high:
            if first.choice in offered.menu.choices[:count]:
                return first.choice
    return offered.advice


Argument = Callable[[str, Offered], Record]
"""From a decision's name, and what it offers, to what a kernel is given."""


class _StandIn(Guided):
    """Has one of our kernels stand between these decisions and the player, with eyes for each."""

    def __init__(
        self,
        player: Player,
        kernel: tuple[Any, type[Record]],
        sources: Mapping[str, Sequence[str]],
        argument: Argument,
    ) -> None:
        super().__init__(player.label, base=player.strategy, params=player.values)
        self.kernel, self.sources, self.argument = kernel, sources, argument

    def guide(self, scenario: Scenario, player: Player, binders: Binders) -> Guide:
        return _StandIns(self, Senses(scenario, binders, list(self.sources)), binders)


class _StandIns(Guide):
    def __init__(self, strategy: _StandIn, senses: Senses, binders: Binders) -> None:
        self._strategy, self._senses = strategy, senses
        self._kernel = binders.of_ours(*strategy.kernel)

    def wrap(self, asked: Asked, run: Run) -> Asked:
        if asked.decision.name not in self._strategy.sources:
            return asked
        return replace(asked, attach=functools.partial(self._attach, asked))

    def _attach(self, asked: Asked, call: Call, view: Any) -> None:
        name = asked.decision.name
        seen = dict.fromkeys(self._strategy.sources[name], 0)
        offered = self._senses.offered(asked, view, seen, [ADVISED])
        call.bind(self._kernel, self._strategy.argument(name, offered))


def noted(player: Player, sources: Sequence[str], transcripts: Mapping[str, Transcript]) -> Player:
    """The same player. Its games must be played on one thread."""

    def clerk(decision: str, offered: Offered) -> Clerk:
        return Clerk(offered=offered, transcript=transcripts[decision])

    return Player(_StandIn(player, (note, Clerk), dict.fromkeys(transcripts, sources), clerk))


def following(base: Player, rules: Mapping[str, Sequence[Rule]]) -> Player:
    """`base` makes the decisions that have none."""
    sources = {
        name: list(dict.fromkeys(["round", *(c.source for rule in own for c in rule.conditions)]))
        for name, own in rules.items()
    }

    def follower(decision: str, offered: Offered) -> Follower:
        tests = []
        for rule in rules[decision]:
            for source, low, high in [*rule.conditions, *[("round", -NO_END, NO_END)] * 2][:2]:
                place = sources[decision].index(source)
                tests.append(Test(choice=rule.choice, source=place, low=low, high=high))
        return Follower(offered=offered, tests=tests)

    return Player(_StandIn(base, (follow, Follower), sources, follower))
