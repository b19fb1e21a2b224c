"""The result of `impact` where it has also tried each card for one seat alone."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from balance import report
from balance.analysis.card_strength import CardStrength, Strengths, strengths_of
from balance.analysis.plans import Control
from balance.analysis.played import Played
from balance.core.settings import deck_key
from balance.experiments.variants import Comparison
from balance.report import Outline
from balance.report.contents import card_strength as contents
from balance.report.words import card_strength as words

if TYPE_CHECKING:
    import pandas as pd

_FIGURES = ("gain", "loss", "winners_took", "others_took")


def impact_result(played: Played) -> Comparison:
    roles = [each.details for each in played.plan.entries]
    controls = [at for at, role in enumerate(roles) if isinstance(role, Control)]
    return CardImpact(played, controls[0]) if controls else Comparison(played)


class CardImpact(Comparison):
    """`cards` says what each card is worth to one seat; `variants` has a copy more and fewer."""

    def __init__(self, played: Played, first_control: int) -> None:
        super().__init__(_up_to(played, first_control))
        self._whole = played
        self._groups = strengths_of(played.plan, played.summaries, played.totals.schedule.baselines)
        self._failed = [each for at, each in played.unplayable.items() if at >= first_control]

    @functools.cached_property
    def cards(self) -> pd.DataFrame:
        """One row a card, in each `across` group. A figure that was not measured is NaN."""
        import pandas as pd

        return pd.DataFrame(
            {"card": card.id, "name": card.name, **group.across}
            | {"strategy": group.baseline.scenario.strategy_label, **_columns(group, card)}
            for group in self._groups
            for card in group.cards
        )

    def _row(self, variant: Any) -> dict[str, Any]:
        """A card's own figures stand beside one copy more of it."""
        row = super()._row(variant)
        if variant.is_baseline or variant.step.step < 0:
            return row
        for group in self._groups:
            for card in group.cards:
                if (group.across, deck_key(card.id)) == (variant.across, variant.step.key):
                    row |= {f"card_{name}": each for name, each in _columns(group, card).items()}
        return row

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return [*words.findings(self._groups, self._played.plan.names), *super().findings]

    @property
    def warnings(self) -> list[str]:
        """The trials may be what ran out of games, so that is told of the whole run."""
        own = [each for each in super().warnings if each not in self._played.warnings]
        return [*own, *report.unplayable_warnings(self._failed), *self._whole.warnings]

    def _verdict(self, across: Mapping[str, Any]) -> str:
        """For one cell of a table."""
        return next((words.headline(each) for each in self._groups if each.across == across), "")

    def _data(self) -> dict[str, Any]:
        cards = [_about(group, card) for group in self._groups for card in group.cards]
        return {**super()._data(), "cards": cards}

    def _contents(self, whole: bool) -> Outline:
        return contents.leading(super()._contents(whole), self._groups, self._played.plan.names)


def _up_to(played: Played, count: int) -> Played:
    totals = played.totals
    return Played(
        replace(
            totals,
            descriptions=totals.descriptions[:count],
            schedule=replace(totals.schedule, baselines=totals.schedule.baselines[:count]),
            plan={**totals.plan, "entries": totals.plan["entries"][:count]},
            results=totals.results[:count],
            scenarios=totals.scenarios[:count],
            kept=totals.kept[:count],
        )
    )


def _expected(group: Strengths, card: CardStrength) -> float | None:
    standing = group.shown_line.standings.get(card.id) if group.shown_line else None
    return standing.expected if standing else None


def _columns(group: Strengths, card: CardStrength) -> dict[str, Any]:
    row: dict[str, Any] = {"cost": card.cost, "favour": group.control.favour}
    for name in _FIGURES:
        row |= zip((name, f"{name}_low", f"{name}_high"), getattr(card, name), strict=False)
    row |= {"line": _expected(group, card), "use": card.use.value}
    return row | {"verdict": group.verdict(card)}


def _about(group: Strengths, card: CardStrength) -> dict[str, Any]:
    data: dict[str, Any] = {"card": card.id, "name": card.name, "across": group.across}
    data |= {"cost": card.cost}
    data |= {"strategy": group.baseline.scenario.strategy_label, "favour": group.control.favour}
    data |= {"measure": group.control.goal or "win_rate", "decisions": group.control.decisions}
    for name in _FIGURES:
        figure = getattr(card, name)
        data |= {name: figure.value, f"{name}_ci": figure[1:3] if figure.known else None}
    data |= {"on_offer": card.on_offer.value, "use": card.use.value}
    return data | {"line": _expected(group, card), "verdict": group.verdict(card)}
