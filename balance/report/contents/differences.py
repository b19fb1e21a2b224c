"""Figures of paired differences in whatever the variants are judged by."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import naming, wording
from balance.analysis.comparison import Compared, Variant, differ_in_size, disagree
from balance.analysis.criterion import Criterion
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.report import palette, scales
from balance.report.charts import (
    Bar,
    Bars,
    Mark,
)
from balance.report.contents import common, room
from balance.report.outline import Panel
from balance.report.words import comparison as words
from balance.report.words import phrases

MOST_ACROSS = 8
"""Changes that are shown in every group together."""
_COLOURS = {1: palette.SKY, -1: palette.ORANGE, 0: palette.GREY}
_STEPS = {1: ("one more", palette.ORANGE), -1: ("one fewer", palette.SKY)}
_SMALLEST_SCALE = 0.01


def signed(estimate: Estimate, is_rate: bool = True) -> str:
    """A change without its unit, for a column."""
    return wording.change(estimate, is_rate).removesuffix(" points").replace("-", "−")


def change_row(label: str, change: Estimate, is_rate: bool, colour: str) -> Bar:
    interval = wording.change_interval(change, is_rate).replace("-", "−")
    return Bar(label, [Mark(change, colour)], [signed(change, is_rate)], [interval])


def change_chart(rows: Sequence[Bar], is_rate: bool, title: str) -> Bars:
    ends = common.ends_of(rows)
    low, high = scales.extent([0, *ends] if any(ends) else [-_SMALLEST_SCALE, _SMALLEST_SCALE])
    return Bars(rows, scales.Scale(low, high, is_rate, title, signed=True), reference=0)


def _effect_chart(rows: Sequence[Bar], variant: Variant) -> Bars:
    by = variant.criterion
    if variant.judges_fairness:
        return change_chart(rows, True, "Points off the gap between the best and the worst")
    what = "win rate" if by.is_usual else by.noun
    title = f"Change in {what}, points" if by.is_rate else f"Change in {what}"
    if by.is_low:
        title += " (lower is better)"
    return change_chart(rows, by.is_rate, title)


def _effect_row(label: str, variant: Variant) -> Bar:
    by = variant.criterion
    row = change_row(label, variant.effect(), by.is_rate, _COLOURS[by.sign * variant.direction])
    verdict = variant.verdict.briefly_told if variant.direction or variant.is_same else "not clear"
    return replace(row, figures=[verdict, *row.figures])


def _size(*variants: Variant) -> float:
    return max(each.effect_size() for each in variants)


def _intervals(variant: Variant) -> str:
    if variant.comparisons > 1:
        return f"Black lines are 95% intervals, widened for {variant.comparisons:,} comparisons."
    return common.INTERVALS


def effects(variants: Sequence[Variant], most: int, is_key: bool) -> Iterator[Panel]:
    """In the order given."""
    others = words.changed(variants)
    if not others:
        return
    chart = _effect_chart([_effect_row(each.name, each) for each in others[:most]], others[0])
    title = f"Of {len(others):,} variants, {words.tally(others)}"
    if len(others) == 1:
        title = f"{phrases.capital(words.quoted(others[0]))}: {others[0].verdict.told}"
    note = (
        f"Each against the baseline on the same games. {_intervals(others[0])} "
        f"One that crosses zero could be chance.{common.left_out(len(others), most)}"
    )
    yield Panel("differences", title, note, chart, key=is_key)


def tornado(variants: Sequence[Variant], most: int, is_key: bool) -> Iterator[Panel]:
    """A row for each thing moved, with a bar for one more and a bar for one fewer."""
    others = words.changed(variants)
    if not others:
        return
    pairs: dict[str, dict[int, Variant]] = {}
    for each in others:
        pairs.setdefault(each.step.key, {})[each.step.step] = each
    steps = [step for step in _STEPS if any(step in pair for pair in pairs.values())]
    order = sorted(pairs.values(), key=lambda pair: _size(*pair.values()), reverse=True)
    swap = others[0].step.instead_of
    instead = f", in place of {swap}" if swap else ""
    names = {step: _STEPS[step][0] + instead for step in steps}
    chart = replace(
        _effect_chart([_pair(pair, steps) for pair in order[:most]], others[0]),
        headings=[_STEPS[step][0] for step in steps],
        key=[(names[step], _STEPS[step][1]) for step in steps],
    )
    note = (
        f"Against the baseline on the same games, with {phrases.who(variants[0].summary.scenario)}."
        f" {_intervals(others[0])} Bold names surely matter; figures in brackets could be chance."
    )
    if any(len(pair) < len(steps) for pair in order):
        note += " A dash was not tried, or cannot be won or played."
    note += common.left_out(len(order), most)
    yield Panel("impact", words.biggest(others), note, chart, key=is_key)


def _pair(pair: dict[int, Variant], steps: Sequence[int]) -> Bar:
    marks, figures, first = [], [], next(iter(pair.values()))
    for step in steps:
        effect = pair[step].effect() if step in pair else UNKNOWN
        marks.append(Mark(effect, _STEPS[step][1]))
        unsure = step in pair and not pair[step].direction
        shown = signed(effect, first.criterion.is_rate)
        figures.append(f"({shown})" if unsure and effect.known else shown)
    name = naming.step_name(first.step, first.setting_names)
    return Bar(name, marks, figures, strong=any(each.direction for each in pair.values()))


def across(comparison: Compared) -> Iterator[Panel]:
    """Each change in every group: versions in the order given, and otherwise the disputed first."""
    alike: dict[Criterion, list[list[Variant]]] = {}
    for own in comparison.in_each_group:
        for criterion in dict.fromkeys(each.criterion for each in own):
            part = [each for each in own if each.criterion == criterion]
            alike.setdefault(criterion, []).append(part)
    for changes in alike.values():
        yield _across(changes, keeps_order=comparison.kind == "compare")


def _across(changes: list[list[Variant]], keeps_order: bool) -> Panel:
    disputed, uneven = list(filter(disagree, changes)), list(filter(differ_in_size, changes))
    marked = {own[0].label for own in (*disputed, *uneven)}
    order = sorted(changes, key=lambda own: (own[0].label not in marked, -_size(*own)))
    order = order[: room.most(MOST_ACROSS)]
    if keeps_order:
        order.sort(key=changes.index)
    shown = [each for own in order for each in own][: common.most_rows()]
    rows = [
        replace(
            _effect_row(f"{each.name}, with {each.group_name}", each), strong=each.label in marked
        )
        for each in shown
    ]
    names = phrases.listed((words.quoted(own[0]) for own in disputed or uneven), most=4)
    title = "These games show no clear difference between the groups"
    note = f"Each change against its own group's baseline. {_intervals(shown[0])}"
    if disputed:
        title = f"The groups disagree on {names}"
    elif uneven:
        title = f"The size of the effect differs between the groups for {names}"
    if marked:
        note += " Changes on which they differ are in bold."
    note += common.left_out(sum(map(len, changes)), len(shown))
    return Panel("across", title, note, _effect_chart(rows, shown[0]), key=True)
