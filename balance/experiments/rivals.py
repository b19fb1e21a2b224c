"""`--player` in `compare` and `sweep`: each version is judged by a round robin."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

from balance import inputs
from balance.engine.builds import Builds
from balance.engine.rotation import RoundRobin
from balance.engine.scenario import Scenario
from balance.errors import UsageError
from balance.experiments import entrants
from balance.experiments.entrants import Entrant
from balance.experiments.experiment import Entry
from balance.experiments.request import Options, Request, several
from balance.inputs.names import slug, split_key
from balance.report.words.phrases import listed

Groups = Sequence[Sequence[Entry]]

BUDGET = entrants.Budget(250_000, 20_000)
_COSTS = ("cost", "price")


def with_rivals(
    request: Request, groups: Groups, player: Any, options: Options
) -> tuple[Groups, list[str]]:
    """The groups of `compare` or `sweep`, with any rivals; and the flags that name those."""
    field = named = named_rivals(request, player)
    scenarios = [entry.scenario for group in groups for entry in group]
    keeps_players = all(each.players == request.baseline.players for each in scenarios)
    if named and not keeps_players:
        raise strategies_vary()
    if not named and keeps_players and _is_about_costs(request, groups, options):
        field = usual_rivals(request)
        if len(field) > 1:
            request.note(
                "A card's cost changes, so this is judged by what that does to rival strategies: "
                f"{listed((each.name for each in field), 12)}. To choose others, give --player; "
                "to judge by the seats alone, add --goal win_rate."
            )
    if len(field) < 2:
        return groups, []
    for scenario in scenarios:
        entrants.check_has_rivals(scenario, "--player")
    companions = entrants.round_robin(request, field, options)
    joined = [
        [dataclasses.replace(each, scenario=_joined(each.scenario, companions)) for each in group]
        for group in groups
    ]
    entrants.limit_deals(
        request, [each.scenario for group in joined for each in group], options, BUDGET
    )
    return joined, entrants.flags_of(named)


def named_rivals(request: Request, player: Any) -> list[Entrant]:
    if several(player):
        entrants.check_has_rivals(request.baseline, "--player")
    return entrants.named(request.baseline, player)


def strategies_vary() -> UsageError:
    return UsageError(
        "the rivals are the same in every version, so a strategy cannot be changed as well. "
        "Give each form of it as a --player."
    )


def _joined(scenario: Scenario, companions: RoundRobin) -> Scenario:
    return dataclasses.replace(scenario, companions=companions)


def usual_rivals(request: Request) -> list[Entrant]:
    """The seats' strategies if they differ, and otherwise every written one."""
    seated = entrants.once(request.baseline.players)
    return seated if len(seated) > 1 else entrants.written(request, with_random=False)


def _is_about_costs(request: Request, groups: Groups, options: Options) -> bool:
    """Unless the user said what to judge by, or this run was begun without rivals."""
    if not request.baseline.game.competitive or options.get("goal") is not None:
        return False
    if isinstance(request.baseline.companions, Builds):
        return False
    if any(len(each.scenario.parties) < 2 for group in groups for each in group):
        return False
    changes_a_cost = any(
        _is_cost(key)
        for baseline, *others in groups
        for each in others
        for key in inputs.differences(baseline.scenario, each.scenario)
    )
    return changes_a_cost and not request.resumes_first_layout


def _is_cost(key: str) -> bool:
    path = split_key(key)
    return len(path) == 3 and path[0] == "cards" and slug(path[2]) in _COSTS
