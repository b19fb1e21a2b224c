"""The scenarios with which `impact` asks, in a competitive game, whether a card is too strong."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from balance.analysis.plans import Control, Trial
from balance.core.costs import cost_field, costs_of
from balance.core.settings import DeckSettings
from balance.core.strategy import HANDICAPS, NEVER_TAKES, PLAYERS, STARTS_WITH, TAKES_ONE
from balance.core.taking import HOW_TO_DECLARE, takings_of
from balance.engine import gifts
from balance.engine.bases import lineage
from balance.engine.goal_values import is_by_seat
from balance.engine.holdings import Holdings
from balance.engine.pairings import version_of
from balance.engine.rotation import Rotation
from balance.engine.scenario import Scenario
from balance.experiments.experiment import Entry
from balance.experiments.request import Request
from balance.running.saved.folder import has_impact_without_trials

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
    game, settings = scenario.game, scenario.settings
    if not (takings_of(game.decisions, settings) or gifts.can_give(game, settings)):
        reason = f"balance cannot tell how a seat gets a card. {gifts.HOW_TO_GIVE}"
        return f"{reason}. Or: {HOW_TO_DECLARE}" if game.decisions else reason
    if reason := handicap_of_its_own(scenario):
        return reason
    if request.out and has_impact_without_trials(request.out):
        return f"the run in {request.out} was begun without that"
    return ""


def handicap_of_its_own(scenario: Scenario) -> str:
    """Why the first player can be given none, or nothing if it can."""
    first = scenario.players[0]
    for name in HANDICAPS:
        if name in first.values or name in lineage(scenario.game, first.strategy).params:
            return f"the strategy '{first.label}' has a '{name}' of its own"
    return ""


def _goal_by_seat(request: Request) -> str:
    """Any other goal is the same for all the seats, so none of them can gain by it."""
    goal = request.goal
    if goal and is_by_seat(request.baseline, goal):
        return str(goal)
    if goal and not goal.measure.startswith("win_rate"):
        request.note(
            f"The goal {goal.measure} has no figure for each seat, so what a card is worth to one "
            "seat is measured in wins."
        )
    return ""


def _with(trial: Trial, scenario: Scenario, goal: str) -> Scenario:
    first = scenario.player(PLAYERS, 0)
    first = replace(first, values={**first.values, trial.handicap: trial.card})
    return version_of(scenario, first, Rotation(goal))
