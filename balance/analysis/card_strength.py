"""What one seat gains by a card and loses without it, from `impact`'s trials."""

from __future__ import annotations

import enum
import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.analysis import cost_line
from balance.analysis.cost_line import Fitted, Point
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.plans import Control, Plan, Trial
from balance.analysis.summary import Summary
from balance.core.goal import Goal
from balance.core.strategy import NEVER_TAKES, STARTS_WITH
from balance.engine import holdings
from balance.engine.rotation import ROTATED, ROTATED_GOAL

_LEAST, _LEAST_FOR_A_CHOICE = 0.02, 0.05
"""In win rate, from the line. What is chosen owes something to the strategy, so it takes more."""
_SPREADS_TO_A_RATE = 2.5
"""A goal's standard deviation, times this, stands for the whole range of a win rate."""


class Use(enum.StrEnum):
    """What the strategy does with a card when it is left alone."""

    TAKEN = "taken"
    NEVER_TAKEN = "never taken"
    NEVER_OFFERED = "never on offer"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class CardStrength:
    """`gain` and `loss` are above zero if the card is good for its seat, under any goal."""

    id: str
    name: str
    cost: float | None
    use: Use
    gain: Estimate
    loss: Estimate
    on_offer: Estimate
    took: Estimate
    """Copies a game, by the seat in question when it is left alone."""
    winners_took: Estimate
    others_took: Estimate

    @property
    def loss_per_copy(self) -> Estimate:
        """A cost is paid for each copy, and a staple is missed more than a card bought once."""
        if not (self.loss.known and self.took.low > 0):
            return UNKNOWN
        ends = [loss / took for loss in self.loss[1:3] for took in self.took[1:3]]
        return Estimate(self.loss.value / self.took.value, min(ends), max(ends), self.loss.count)


@dataclass(frozen=True)
class Outlier:
    """A card that is surely far from a line: above it (`side` 1) or below (-1)."""

    card: CardStrength
    fitted: Fitted
    is_loss: bool
    expected: float
    side: int

    @property
    def worth(self) -> Estimate:
        return self.card.loss_per_copy if self.is_loss else self.card.gain

    @property
    def distance(self) -> float:
        return self.worth.value - self.expected


@dataclass(frozen=True, eq=False)
class Strengths:
    """Of the cards, under one set of `--across` values."""

    control: Control
    baseline: Summary
    across: Mapping[str, Any]
    cards: Sequence[CardStrength]
    comparisons: int

    @property
    def is_rate(self) -> bool:
        return not self.control.goal

    @property
    def level(self) -> Estimate:
        """The first player's own figure, with no favour and no ban."""
        return self.baseline.estimate(figure_of(self.control))

    @property
    def is_gift(self) -> bool:
        return self.control.favour == STARTS_WITH

    @property
    def has_costs(self) -> bool:
        return len({each.cost for each in self.cards} - {None}) > 1

    @property
    def _priced(self) -> list[CardStrength]:
        """A card that is never on offer has no price, whatever its cost says."""
        return [e for e in self.cards if not (self.has_costs and e.use is Use.NEVER_OFFERED)]

    @functools.cached_property
    def gain_line(self) -> Fitted | None:
        least = _LEAST if self.is_gift else _LEAST_FOR_A_CHOICE
        return self._fit({each.id: each.gain for each in self._priced}, least)

    @functools.cached_property
    def option_line(self) -> Fitted | None:
        """Of cards that had to be taken, with any harm counted as 0: a seat may leave those."""
        gains = {each.id: _at_least_zero(each.gain) for each in self._priced if each.gain.known}
        return None if self.is_gift else self._fit(gains, _LEAST_FOR_A_CHOICE)

    @functools.cached_property
    def loss_line(self) -> Fitted | None:
        """Of the cards that are taken, where no gift says what they are worth for their cost."""
        if self.is_gift and not self.is_loose:
            return None
        return self._fit(self._losses, _LEAST, are_gains=False)

    @property
    def _losses(self) -> dict[str, Estimate]:
        return {each.id: each.loss_per_copy for each in self.cards}

    def place_of(self, card: CardStrength) -> float | None:
        """Along the line. Without costs, all are at one place."""
        return card.cost if self.has_costs else 0.0

    def _points(self, worths: Mapping[str, Estimate]) -> dict[str, Point]:
        return {
            each.id: Point(place, worths[each.id])
            for each in self.cards
            if math.isfinite(worths.get(each.id, UNKNOWN).low)
            and (place := self.place_of(each)) is not None
        }

    def _in_own_units(self, rate: float) -> float:
        if self.is_rate:
            return rate
        values, counts = self._goal_values()
        variance = (values - self.level.value) ** 2 @ counts / max(counts.sum(), 1)
        return rate * _SPREADS_TO_A_RATE * math.sqrt(variance)

    def _fit(
        self, worths: Mapping[str, Estimate], least: float, are_gains: bool = True
    ) -> Fitted | None:
        points = self._points(worths)
        if self.is_rate and are_gains:
            return cost_line.fit(points, least, (-self.level.value, 1 - self.level.value))
        return cost_line.fit(points, self._in_own_units(least))

    def _goal_values(self) -> tuple[np.ndarray, np.ndarray]:
        """With their counts, over all the seats."""
        schema = self.baseline.schema
        names = [schema.columns[at].name for at in schema.columns_of(ROTATED_GOAL)]
        values, counts = zip(*map(self.baseline.histogram, names), strict=True)
        return np.concatenate(values), np.concatenate(counts)

    @functools.cached_property
    def outliers(self) -> dict[str, Outlier]:
        """By id, the strongest first. Only a gift can show that a card is weak."""
        found: dict[str, Outlier] = {}
        least = self._in_own_units(_LEAST_FOR_A_CHOICE)
        most_missed = cost_line.towering(self._points(self._losses), least)
        for fitted in filter(None, (self.option_line, self.gain_line, self.loss_line)):
            for card in self.cards:
                expected, side, _ = fitted.standings.get(card.id, (0.0, 0, False))
                is_useful = card.gain.low > 0 or card.loss.low > 0
                is_loss = fitted is self.loss_line
                if is_loss and card.id == most_missed and card.id in fitted.standings:
                    side = 1
                if (side > 0 and is_useful) or (side < 0 and self.is_gift and not is_loss):
                    found.setdefault(card.id, Outlier(card, fitted, is_loss, expected, side))
        return dict(sorted(found.items(), key=lambda each: -each[1].distance))

    @property
    def shown_line(self) -> Fitted | None:
        """Of the gains: the one from which cards were found to be far, if any were."""
        if any(each.fitted is self.option_line for each in self.outliers.values()):
            return self.option_line
        return self.gain_line

    @property
    def is_loose(self) -> bool:
        """Whether cost says so little of a gift's worth that no card is cleared by it."""
        return self.is_gift and self.gain_line is not None and self.gain_line.is_loose

    def side_of(self, card: CardStrength) -> int:
        return self.outliers[card.id].side if card.id in self.outliers else 0

    def is_judged(self, card: CardStrength) -> bool:
        return any(card.id in each.standings for each in (self.gain_line, self.loss_line) if each)

    def needs_more_games(self, card: CardStrength) -> bool:
        """Whether it might yet prove too strong."""
        standing = self.shown_line.standings.get(card.id) if self.shown_line else None
        is_open = standing is not None and standing.may_be_above and not standing.side
        return is_open and card.id not in self.outliers

    def verdict(self, card: CardStrength) -> str:
        if not self.is_judged(card) or self.needs_more_games(card):
            return "cannot tell"
        if self.is_loose and not self.side_of(card):
            return "cannot tell"
        return {1: "strong", -1: "weak", 0: "not seen to stand out"}[self.side_of(card)]


def _at_least_zero(gain: Estimate) -> Estimate:
    return Estimate(max(gain.value, 0.0), max(gain.low, 0.0), max(gain.high, 0.0), gain.count)


def figure_of(control: Control) -> str:
    return ROTATED_GOAL if control.goal else ROTATED.name


def changes_in(
    plan: Plan, summaries: Mapping[int, Summary], baselines: Sequence[int]
) -> dict[int, Estimate]:
    """Each trial's figure less its control's, by position. All the intervals hold together."""
    trials = [at for at in summaries if isinstance(plan.entries[at].details, Trial)]
    found = {}
    for at in trials:
        control = plan.entries[baselines[at]].details
        assert isinstance(control, Control)
        found[at] = summaries[at].difference(
            summaries[baselines[at]], figure_of(control), len(trials)
        )
    return found


def strengths_of(
    plan: Plan, summaries: Mapping[int, Summary], baselines: Sequence[int]
) -> list[Strengths]:
    changes, found = changes_in(plan, summaries, baselines), []
    for first, baseline in summaries.items():
        control = plan.entries[first].details
        if not isinstance(control, Control):
            continue
        sign = -1 if control.goal and Goal.read(control.goal).is_low else 1
        names, gains, losses = {}, {}, {}
        for at, entry in enumerate(plan.entries):
            if baselines[at] == first and isinstance(trial := entry.details, Trial):
                names[trial.card] = trial
                if trial.handicap == NEVER_TAKES:
                    losses[trial.card] = _times(-sign, changes.get(at, UNKNOWN))
                else:
                    gains[trial.card] = _times(sign, changes.get(at, UNKNOWN))
        cards = [
            _card(each, control, baseline, gains.get(key, UNKNOWN), losses.get(key, UNKNOWN))
            for key, each in names.items()
        ]
        found.append(Strengths(control, baseline, plan.entries[first].across, cards, len(changes)))
    return found


def _times(sign: int, change: Estimate) -> Estimate:
    if sign > 0:
        return change
    return Estimate(0.0 - change.value, -change.high, -change.low, change.count)


def _card(
    trial: Trial, control: Control, baseline: Summary, gain: Estimate, loss: Estimate
) -> CardStrength:
    names = [
        f"{each.name}.{trial.card}"
        for each in (holdings.ON_OFFER, holdings.TOOK, holdings.WINNERS_TOOK, holdings.OTHERS_TOOK)
    ]
    on_offer, took, winners, others = (
        baseline.estimate(name) if baseline.has(name) else UNKNOWN for name in names
    )
    use = Use.UNKNOWN
    if on_offer.known:
        use = Use.TAKEN if took.value else Use.NEVER_TAKEN if on_offer.value else Use.NEVER_OFFERED
    if use is not Use.TAKEN:
        loss = UNKNOWN
    if use is Use.NEVER_OFFERED and control.favour != STARTS_WITH:
        gain = UNKNOWN
    return CardStrength(
        trial.card, trial.name, trial.cost, use, gain, loss, on_offer, took, winners, others
    )
