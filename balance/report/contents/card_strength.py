"""The part of `impact`'s report that asks whether a card is too strong."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from balance.analysis import naming, wording
from balance.analysis.card_strength import CardStrength, Strengths, Use
from balance.analysis.cost_line import Fitted
from balance.analysis.estimates import Estimate
from balance.report import palette, scales
from balance.report.charts import Chart, Dot, Scatter, Text
from balance.report.contents import common, differences, room
from balance.report.outline import Outline, Panel, Section
from balance.report.words import card_strength as words
from balance.report.words import phrases

_MOST_GROUPS_DRAWN = 8
_COLOURS = {1: palette.BLUE, -1: palette.ORANGE, 0: palette.GREY}
_OFTEN = 0.9
_POINTS_OF_A_LINE = 60


def leading(copies: Outline, groups: Sequence[Strengths], names: Mapping[str, str]) -> Outline:
    """`copies` is the report on a copy more and fewer, which then follows."""
    if not groups:
        return copies
    sections = []
    for at, group in enumerate(groups):
        where = f", with {naming.values_in_words(group.across, names)}" if group.across else ""
        heading = f"Is any card too strong{where}?"
        drawn = _charts(group, is_key=at == 0) if at < room.most(_MOST_GROUPS_DRAWN) else []
        tables = [_table(group, where), common.brief(Text(list(words.method(group))))]
        sections.append(Section(heading, [*drawn, *tables, *_holdings(group)], may_be_cut=True))
    title = "One copy more or fewer, for the whole table"
    rest = [replace(s, panels=[replace(p, key=False) for p in s.panels]) for s in copies.sections]
    told = Section("The deck's counts", [common.brief(Text(copies.findings), title)])
    findings = words.findings(groups, names)
    return replace(copies, findings=findings, sections=[*sections, told, *rest])


def _ranked(group: Strengths) -> list[CardStrength]:
    def worth(card: CardStrength) -> tuple[float, ...]:
        return tuple(each.value if each.known else -math.inf for each in (card.gain, card.loss))

    return sorted(group.cards, key=worth, reverse=True)


def _charts(group: Strengths, is_key: bool) -> list[Panel]:
    """The one that shows why cards were named comes first, under what was found."""
    intervals = f"Black lines are 95% intervals, widened for {group.comparisons:,} comparisons."
    note = f"With {words.who(group)}, seats rotated. {intervals}"
    panels = [*_gains(group, note), *_losses(group, note)]
    if group.outliers and all(each.is_loss for each in group.outliers.values()):
        panels.reverse()
    if panels:
        first = panels[0]
        panels[0] = replace(first, title=words.headline(group), note=f"{first.title}. {first.note}")
    return [replace(each, key=is_key) for each in panels]


def _gains(group: Strengths, note: str) -> Iterator[Panel]:
    gains = {each.id: each.gain for each in group.cards}
    if chart := _chart(group, gains, group.shown_line, "Gain"):
        note += _about_the_line(chart)
        if isinstance(chart, Scatter) and group.shown_line is group.option_line:
            note += " It counts a loss as 0, since a seat is free to leave that card."
        yield Panel("card_gain", f"The gain to {words.favoured(group, 'a card')}", note, chart)


def _losses(group: Strengths, note: str) -> Iterator[Panel]:
    losses, what = {each.id: each.loss for each in group.cards}, "Loss"
    if group.loss_line and (group.has_costs or any(e.is_loss for e in group.outliers.values())):
        losses, what = {each.id: each.loss_per_copy for each in group.cards}, "Loss for each copy"
    if not group.control.only and (chart := _chart(group, losses, group.loss_line, what)):
        note = f"Only the cards that it takes. {note}{_about_the_line(chart)}"
        yield Panel("card_loss", "The loss to a seat that alone may not take a card", note, chart)


def _about_the_line(chart: Chart) -> str:
    has_line = isinstance(chart, Scatter) and chart.line
    return " The line follows the bulk of the cards, and not the far ones." if has_line else ""


def _chart(
    group: Strengths, worths: Mapping[str, Estimate], fitted: Fitted | None, what: str
) -> Chart | None:
    cards = [each for each in group.cards if worths[each.id].known]
    cards.sort(key=lambda each: -worths[each.id].value)
    far = {
        key: e.side for key, e in group.outliers.items() if e.is_loss == (fitted is group.loss_line)
    }
    sides = {each.id: far.get(each.id, 0) for each in cards}
    title = f"{what}, in {words.unit(group)}"
    if group.has_costs and fitted:
        dots = [
            Dot(
                each.name, each.cost, worths[each.id], _COLOURS[sides[each.id]], sides[each.id] != 0
            )
            for each in cards
            if each.cost is not None and each.id in fitted.standings
        ]
        return _scatter(group, dots, fitted, title)
    rows = [
        differences.change_row(each.name, worths[each.id], group.is_rate, _COLOURS[sides[each.id]])
        for each in cards[: common.most_rows()]
    ]
    return differences.change_chart(rows, group.is_rate, title) if rows else None


def _scatter(group: Strengths, dots: Sequence[Dot], fitted: Fitted, title: str) -> Scatter:
    costs = [each.x for each in dots]
    low, high = min(costs), max(costs)
    line = [(x, fitted.line.at(x)) for x in np.linspace(low, high, _POINTS_OF_A_LINE).tolist()]
    ends = [0, *(end for each in dots for end in each.estimate[:3]), *(y for _, y in line)]
    spare, is_whole = (high - low) or 1, all(cost == int(cost) for cost in costs)
    name = phrases.capital(group.control.cost_field.replace("_", " "))
    x = scales.Scale(low - 0.04 * spare, high + 0.14 * spare, title=name, whole=is_whole)
    margin = 0.06 * ((max(ends) - min(ends)) or 1)
    y = scales.Scale(min(ends) - margin, max(ends) + margin, group.is_rate, title, signed=True)
    return Scatter(dots, x, y, line)


def _table(group: Strengths, where: str) -> Panel:
    def cells(change: Estimate) -> tuple[str, str]:
        if not change.known:
            return "", ""
        interval = wording.change_interval(change, group.is_rate).replace("-", "−")
        return differences.signed(change, group.is_rate), interval

    rows = [
        (
            card.name,
            "" if card.cost is None else f"{card.cost:g}",
            *cells(card.gain),
            *cells(card.loss),
            _remarks(group, card),
        )
        for card in _ranked(group)
    ]
    gain = "Gain, starting with one" if group.is_gift else "Gain, taking one"
    headings = ("Card", "Cost", gain, "95% interval", "Loss, if banned", "95% interval", "Remarks")
    title = f"What each card is worth to one seat{where}"
    return common.brief(common.table(headings, rows, words=1), title, "cards")


def _remarks(group: Strengths, card: CardStrength) -> str:
    remarks = []
    if side := group.side_of(card):
        remarks.append(f"{'strong' if side > 0 else 'weak'} {words.beside(group)}")
    if card.use in (Use.NEVER_TAKEN, Use.NEVER_OFFERED):
        remarks.append(card.use.value)
    if 0 < card.on_offer.value < _OFTEN:
        remarks.append(f"within reach in {wording.spoken(card.on_offer.value, True)} of games")
    return "; ".join(remarks)


def _holdings(group: Strengths) -> Iterator[Panel]:
    cards = [each for each in group.cards if each.winners_took.value + each.others_took.value > 0]
    cards.sort(key=lambda each: each.others_took.value - each.winners_took.value)
    rows = [
        (each.name, *(_copies(took) for took in (each.winners_took, each.others_took)))
        for each in cards
    ]
    if rows:
        table = common.table(("Card", "Copies a winner took", "Copies another took"), rows, words=1)
        note = f"With {phrases.who(group.baseline.scenario)}. {words.NO_PROOF}"
        yield Panel("winners_held", "What winners held", note, table, brief=True)


def _copies(took: Estimate) -> str:
    margin = f" ±{took.half_width:.2f}" if math.isfinite(took.half_width) else ""
    return f"{took.value:.2f}{margin}"
