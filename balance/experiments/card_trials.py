"""The scenarios with which `impact` asks, in a competitive game, whether a card is too strong."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from balance.analysis.plans import Control, Trial
from balance.core.costs import cost_field, costs_of
from balance.core.settings import DeckSettings
from balance.core.strategy import HANDICAPS, NEVER_TAKES, PLAYERS, STARTS_WITH, TAKES_ONE
from balance.core.taking import HOW_TO_DECLARE, takings_of
from balance.engine import gifts
from balance.engine.bases import lineage
from balance.engine.holdings import Holdings
from balance.engine.rotation import Rotation
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.experiments.experiment import Entry
from balance.experiments.request import Request
from balance.running.saved.folder import read_manifest

DEFAULT_GAMES = 20_000
"""Each trial is played in every seat, so this takes about as long as the usual number without."""
_NOT_ASKED = "No card was tried for one seat alone"


def trials_of(request: Request, baseline: Entry, only: str = "") -> list[Entry]:
    """A control and then its trials, or nothing. With `only`, other cards are just yardsticks."""
    scenario, game, settings = baseline.scenario, baseline.scenario.game, baseline.scenario.settings
    if not (game.competitive and isinstance(settings, DeckSettings) and settings.seat_count() > 1):
        return []
    if reason := _why_not(request, scenario):
        request.note(f"{_NOT_ASKED}: {reason}.")
        return []
    takings = takings_of(game.decisions, settings)
    takeable = {card for each in takings for card in each.choices}
    control = Control(
        favour=STARTS_WITH if gifts.can_give(game, settings) else TAKES_ONE,
        is_own_gift=game.give is not None,
        decisions=[each.decision.name for each in takings],
        is_declared=any(each.decision.takes_card for each in takings),
        cost_field=cost_field(settings),
        goal=_goal_by_seat(request),
        only=only,
    )
    goal = control.goal.partition(":")[0]

    def trials() -> Iterator[Trial]:
        costs = costs_of(settings)
        for card, name in settings.card_names().items():
            if not settings.deck.get(card) and card != only:  # it has been taken out of the game
                continue
            if control.favour == STARTS_WITH or card in takeable:
                yield Trial(control.favour, card, name, costs.get(card))
            if card in takeable and only in ("", card):
                yield Trial(NEVER_TAKES, card, name, costs.get(card))

    watched = replace(scenario, companions=Holdings(goal) if takings else Rotation(goal))
    entries = [Entry("no favour or ban", watched, baseline.across, control)]
    for trial in trials():
        label = f"{trial.handicap.replace('_', ' ')} {trial.name}"
        entries.append(Entry(label, _with(trial, scenario, goal), baseline.across, trial))
    return entries


def _why_not(request: Request, scenario: Scenario) -> str:
    game, settings, first = scenario.game, scenario.settings, scenario.players[0]
    if not (takings_of(game.decisions, settings) or gifts.can_give(game, settings)):
        ways = [gifts.HOW_TO_GIVE, f"Or: {HOW_TO_DECLARE}"][: 1 + bool(game.decisions)]
        return ". ".join(["balance cannot tell how a seat gets a card", *ways])
    for name in HANDICAPS:
        if name in first.values or name in lineage(game, first.strategy).params:
            return f"the strategy '{first.label}' has a '{name}' of its own"
    if _resumes_a_run_without_trials(request):
        return f"the run in {request.out} was begun without that"
    return ""


def _resumes_a_run_without_trials(request: Request) -> bool:
    with contextlib.suppress(InputError):  # the run will say what is wrong with the folder
        manifest = read_manifest(request.out) if request.out else None
        plan = manifest.get("plan", {}) if manifest else {}
        if plan.get("kind") == "impact":
            return not any("favour" in each["details"] for each in plan["entries"])
    return False


def _goal_by_seat(request: Request) -> str:
    """Any other goal is the same for all the seats, so none of them can gain by it."""
    goal, measures = request.goal, request.baseline.game.measures
    if goal and any(each.name == goal.measure and each.axis == "seat" for each in measures):
        return str(goal)
    if goal and not goal.measure.startswith("win_rate"):
        request.note(
            f"The goal {goal.measure} has no figure for each seat, so what a card is worth to one "
            "seat is measured in wins."
        )
    return ""


def _with(trial: Trial, scenario: Scenario, goal: str) -> Scenario:
    first, *others = (
        scenario.player(PLAYERS, seat) for seat in range(scenario.settings.seat_count())
    )
    first = replace(first, values={**first.values, trial.handicap: trial.card})
    return replace(scenario, players=(first, *others), companions=Rotation(goal))
