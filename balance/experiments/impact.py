"""`impact`: what one copy of each card, or one point of each figure, does to the game."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, Unpack, overload

from balance import files, inputs
from balance.analysis.plans import ImpactDetails, Step
from balance.core.settings import DeckSettings, card_of, deck_key
from balance.engine.scenario import Scenario
from balance.errors import InputError, suggestion
from balance.experiments import card_trials
from balance.experiments.card_impact import impact_result
from balance.experiments.experiment import (
    Entry,
    Experiment,
    axes_of,
    axis_flags,
    baselines_across,
    job_of,
)
from balance.experiments.pairs import Pairs, plan_pairs
from balance.experiments.request import GameName, Options, Request
from balance.experiments.variants import Comparison

DECK = "deck."


@overload
def impact(
    game: GameName,
    *,
    card: str | None = None,
    instead_of: str | None = None,
    pairs: Literal[False] = False,
    across: Any = None,
    **options: Unpack[Options],
) -> Comparison: ...
@overload
def impact(
    game: GameName,
    *,
    card: str | None = None,
    pairs: Literal[True],
    across: Any = None,
    **options: Unpack[Options],
) -> Pairs: ...
@files.command
def impact(
    game: GameName,
    *,
    card: str | None = None,
    instead_of: str | None = None,
    pairs: bool = False,
    across: Any = None,
    **options: Unpack[Options],
) -> Comparison | Pairs:
    """One copy more and one fewer of every card; in a game without a deck, one point of a figure.

    `card` asks what that card is worth in a familiar one. With `instead_of`, each card added takes
    the place of one copy of that card, so the deck keeps its size.

    In a competitive game with cards, the result's `cards` also has what one seat gains when it
    alone starts with each card, and loses when it alone may not take it.

    With `pairs`, it finds the pairs that are worth more or less together than their sum, and `card`
    narrows that to one card's. `games` is then the size of the last measurement.
    """
    own: Any = {"card": card, "instead_of": instead_of, "pairs": pairs, "across": across}
    return plan_impact(game, **own, **options).run()


def plan_impact(
    game: GameName,
    *,
    card: str | None = None,
    instead_of: str | None = None,
    pairs: bool = False,
    across: Any = None,
    **options: Unpack[Options],
) -> Experiment[Any]:
    request = Request(game, **options)
    axes = axes_of(request.baseline, across)
    added, removed = (_card_key(request.baseline, name) for name in (card, instead_of))
    if pairs and removed:
        raise InputError("--pairs adds each card to the deck as it is: leave out --instead-of")
    if pairs:
        flags = ["--pairs", *(["--card", card] if card else []), *axis_flags("--across", axes)]
        return plan_pairs(request, axes, card_of(added), flags, options.get("games") is not None)
    if added and added == removed:
        raise InputError("--card and --instead-of name the same card")
    groups, skipped = [], []
    for baseline in baselines_across(request, axes):
        groups.append([baseline])
        for key, step in _steps(baseline.scenario, added, removed):
            try:
                groups[-1].append(_entry(baseline, key, step, removed))
            except InputError as error:
                if (key, step) == (added, 1):
                    raise
                skipped.append(f"Not tried: {_label(baseline.scenario, key, step)} ({error}).")
    request.note(*skipped)
    tried = sum(not entry.scenario.settings.unwinnable() for group in groups for entry in group[1:])
    if all(len(group) == 1 for group in groups):
        raise InputError(f"{request.baseline.game.name} has no cards or figures to move by one")
    flags = ["--card", card] if card else []
    flags += (["--instead-of", instead_of] if instead_of else []) + axis_flags("--across", axes)
    details = ImpactDetails(added, _familiar(request.baseline)) if added else None
    only = card_of(added)
    trials = [card_trials.trials_of(request, group[0], only) for group in groups]
    if any(trials) and options.get("games") is None and not request.precision:
        request.games = card_trials.DEFAULT_GAMES
    groups += filter(None, trials)
    job = job_of(request, "impact", groups, flags, details=details, comparisons=tried or 1)
    return Experiment(request, lambda runner: runner.play(job), impact_result)


def _card_key(baseline: Scenario, name: str | None) -> str:
    if name is None:
        return ""
    if not isinstance(baseline.settings, DeckSettings):
        raise InputError(f"{baseline.game.name} has no deck: leave out --card and --instead-of")
    try:
        return inputs.canonical_key(baseline, deck_key(card_of(name)))
    except InputError:
        hint = suggestion(name, baseline.settings.card_names().values())
        raise InputError(
            f"there is no card '{name}'. {hint} A new one needs --add-cards."
        ) from None


def _steps(baseline: Scenario, added: str, removed: str) -> Iterator[tuple[str, int]]:
    """With a card in question, the others are tried only as yardsticks: one more of each."""
    if removed and not inputs.value_of(baseline, removed):
        raise InputError(f"the deck has no {name_of(baseline, removed)} to take out")
    keys = [key for key in baseline.settings.impact_keys() if key not in (added, removed)]
    if added:
        keys.insert(0, added)
    for key in keys:
        yield key, 1
        low, _ = inputs.limits_of(baseline, key)
        can_fall = low is None or inputs.value_of(baseline, key) > low
        if can_fall and not removed and added in ("", key):
            yield key, -1


def _entry(baseline: Entry, key: str, step: int, removed: str) -> Entry:
    scenario, label = baseline.scenario, _label(baseline.scenario, key, step)
    changes = {key: inputs.value_of(scenario, key) + step}
    role = Step(key, name_of(scenario, key), step, name_of(scenario, removed))
    if removed:
        changes[removed] = inputs.value_of(scenario, removed) - 1
        label = f"{role.name} instead of {role.instead_of}"
    return Entry(label, inputs.change(scenario, changes), baseline.across, role)


def _label(scenario: Scenario, key: str, step: int) -> str:
    return f"{name_of(scenario, key)} {step:+}"


def name_of(scenario: Scenario, key: str) -> str:
    """A key as a designer would call it: a card's name, or the key itself."""
    settings = scenario.settings
    if isinstance(settings, DeckSettings) and key.startswith(DECK):
        return settings.card_names()[card_of(key)]
    return key


def _familiar(baseline: Scenario) -> list[str]:
    """The published cards that the game can do without: a second key is no yardstick."""
    published = inputs.published(baseline)
    keys = [key for key in published.settings.impact_keys() if inputs.value_of(published, key)]
    return [key for key in keys if not is_essential(published, key)]


def is_essential(scenario: Scenario, key: str) -> bool:
    """Whether a winnable game would be unwinnable, or refused, with none of this card."""
    try:
        without = inputs.change(scenario, {key: 0})
    except InputError:
        return True
    return bool(without.settings.unwinnable()) and not scenario.settings.unwinnable()
