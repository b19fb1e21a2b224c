"""`--player` in `tune`: a round robin in every version, and targets by an entrant's name."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from balance.analysis import figures
from balance.analysis.league import strengths_in
from balance.engine.rotation import STRENGTH
from balance.engine.scenario import Scenario
from balance.errors import InputError, UsageError, suggestion
from balance.experiments import entrants, rivals
from balance.experiments.entrants import Entrant
from balance.experiments.request import Options, Request, several
from balance.experiments.tune.targets import band_text
from balance.inputs.names import same_name, slug, split_key
from balance.report.words.phrases import listed


def join_rivals(
    request: Request, player: Any, target: Any, varied: Sequence[str], options: Options
) -> tuple[Any, list[str]]:
    """Gives the baseline any rivals. Returns the targets by their figures' names, and the flags.

    A target on a strength brings the usual rivals, if none are named.
    """
    field = named = rivals.named_rivals(request, player)
    wanted = _pairs(target)
    if not named and any(_is_about_rivals(request.baseline, name) for name, _ in wanted):
        entrants.check_has_rivals(request.baseline, f"a target on {STRENGTH}")
        field = rivals.usual_rivals(request)
        if len(field) < 2:
            raise UsageError(f"a target on {STRENGTH} needs rivals: give each with --player")
        names = listed((each.name for each in field), 12)
        request.note(f"The rivals are {names}. To choose others, give --player.")
    if not field:
        return target, []
    if any(slug(split_key(key)[0]) == "strategy" for key in varied):
        raise rivals.strategies_vary()
    companions = entrants.round_robin(request, field, options)
    request.baseline = dataclasses.replace(request.baseline, companions=companions)
    entrants.limit_deals(request, [request.baseline], options, rivals.BUDGET)
    if (family := strengths_in(request.baseline.schema)[0].family) != STRENGTH:
        request.note(f"The game has its own measure called {STRENGTH}, so the rivals' is {family}.")
    targets = [f"{_figure(request.baseline, name, field)}={band}" for name, band in wanted]
    return targets, entrants.flags_of(named)


def _pairs(target: Any) -> list[tuple[str, str]]:
    """An entrant's name may have an `=` of its own, and a band has none."""
    if isinstance(target, Mapping):
        return [(str(name), band_text(band)) for name, band in target.items()]
    parts = [str(text).rpartition("=") for text in several(target)]
    return [(name.strip(), band) if sign else (band, "") for name, sign, band in parts]


def _is_about_rivals(scenario: Scenario, name: str) -> bool:
    """Unless the game has a measure of that name."""
    family = name.partition(".")[0].lower()
    if figures.named(scenario.schema, family):
        return False
    is_strategy = scenario.game.competitive and same_name(name, scenario.game.strategies_of())
    return family == STRENGTH or bool(is_strategy)


def _figure(scenario: Scenario, typed: str, field: Sequence[Entrant]) -> str:
    """`strength.2`, for `strength.witch` or `witch`. Any other name is left as it is."""
    if figures.named(scenario.schema, typed):
        return typed
    by_name = {}
    for entrant, statistic in zip(field, strengths_in(scenario.schema), strict=True):
        by_name[entrant.name] = by_name[entrant.player.label] = statistic.name
    family, _, member = typed.partition(".")
    is_strength = family.lower() == STRENGTH and bool(member)
    name = member if is_strength else typed
    if found := same_name(name, by_name):
        return by_name[found]
    if is_strength or same_name(name, scenario.game.strategies_of()):
        raise InputError(f"'{name}' is not among the rivals. {suggestion(name, by_name)}")
    return typed
