"""Measures that a scenario has only when they are asked for: a forecast's, and the builds'."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from balance.analysis import figures, forecasts
from balance.analysis.choices.counts import Counts, for_builds
from balance.analysis.choices.record import Asked
from balance.analysis.figures import BUILD_GAP
from balance.core.decision import Decision
from balance.core.strategy import PLAYERS
from balance.engine.builds import BUILD_COST, BUILD_VALUE, Builds
from balance.engine.counting import Counting, counted_seats
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.errors import InputError, UsageError, suggestion
from balance.learning.forecast.observer import Forecasting

_OF_BUILDS = (BUILD_GAP, BUILD_VALUE, BUILD_COST)
NAMES = (*forecasts.NAMES, BUILD_GAP)
_GAMES_TO_LOOK = 500


def is_extra(scenario: Scenario, typed: object) -> bool:
    """Whether it names one of those, and no measure of the game's own."""
    family = _family(typed)
    return family in (*NAMES, *_OF_BUILDS) and not figures.named(scenario.alone.schema, family)


def _family(typed: object) -> str:
    return str(typed).strip().lower().partition(":")[0].partition(".")[0]


def with_measures(scenario: Scenario, asked: Sequence[object], aim: str, compile: bool) -> Scenario:
    """So that it has those among these. `aim` is what its players play for."""
    extra = [str(each).strip() for each in asked if is_extra(scenario, each)]
    if any(_family(each) in forecasts.NAMES for each in extra):
        scenario = replace(scenario, observer=Forecasting(aim))
    if of_builds := [each for each in extra if _family(each) in _OF_BUILDS]:
        gaps = (each.partition(":")[0] for each in of_builds if _family(each) == BUILD_GAP)
        names = {each.partition(".")[2] for each in gaps} - {""}
        if isinstance(scenario.companions, Builds):
            names.add(scenario.companions.decision)
        if len(names) > 1:
            raise UsageError(f"{BUILD_GAP} is for one decision at a time: keep {min(names)}")
        scenario = replace(
            scenario, companions=_builds(scenario, min(names, default=""), aim, compile)
        )
    return scenario


def decision_for_builds(scenario: Scenario, name: str) -> Decision:
    known = {each.name: each for each in scenario.game.decisions if each.side == PLAYERS}
    if name not in known:
        raise InputError(f"the players have no decision '{name}'. {suggestion(name, known)}")
    if len(scenario.labels(known[name])) < 2:
        raise InputError(f"'{name}' has no builds, as its choices have no labels: give it `labels`")
    return known[name]


def _builds(scenario: Scenario, name: str, aim: str, compile: bool) -> Builds:
    """The decision and its options are found by playing a few games, which are always the same."""
    decisions = [decision_for_builds(scenario, name)] if name else scenario.game.decisions
    engine = Engine(replace(scenario.alone, observer=Counting()), compile_users=compile)
    cells = engine.play(0, 0, _GAMES_TO_LOOK).cells
    counts = [Counts.of(Asked.of(scenario, each), cells, _GAMES_TO_LOOK) for each in decisions]
    found = counts[0] if name else for_builds(counts, len(counted_seats(scenario)))
    if found is None or len(found.builds) < 2:
        others = [each.name for each in counts if each.is_players and len(each.builds) > 1]
        hint = f" To name one all the same: {BUILD_GAP}.{others[0]}" if others else ""
        raise InputError(
            f"{scenario.game.name} has no builds to compare: that takes a decision which offers "
            f"two labelled options or more, and is not asked all the time.{hint}"
        )
    left_out = tuple(id for id, each in found.by_label.items() if each not in found.builds)
    return Builds(found.name, left_out, aim)
