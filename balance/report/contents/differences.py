"""Figures of paired differences from a baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.comparison import Comparison, Variant
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.core.schema import Statistic
from balance.report.charts import scales, style
from balance.report.charts.legend import Legend, patch
from balance.report.charts.rows import Mark, Row, Rows
from balance.report.charts.text import Remark, table
from balance.report.contents import common
from balance.report.outline import HALF, Panel
from balance.report.words import comparison as words
from balance.report.words import phrases

_COLOURS = {1: style.SKY, -1: style.ORANGE, 0: style.GREY}
_STEP_COLOURS = {1: style.ORANGE, -1: style.SKY}
_MOST_CHARTS = 8
_MOST_IN_A_CHART = 12
_MOST_DETAILED = 6
_MOST_MOVES = 12
_OWN = ("win_rate", "loss_rate", "rounds", "minutes")
"""Statistics that other figures already tell."""


def _chart(rows: Sequence[Row], is_rate: bool, title: str, headings: Sequence[str] = ()) -> Rows:
    low, high = scales.extent([0, *common.ends_of(rows)])
    if (low, high) == (0, 1) and not any(common.ends_of(rows)):
        low, high = -0.01, 0.01
    return Rows(rows, scales.Scale(low, high, is_rate, title, signed=True), False, 0, headings)


def _effect_title(variants: Sequence[Variant]) -> str:
    if variants[0].summary.scenario.game.competitive:
        return "Points off the gap between the seats"
    return "Change in win rate, points"


def _change(estimate: Estimate, is_rate: bool = True) -> str:
    return wording.change(estimate, is_rate).removesuffix(" points").replace("-", "−")


def _row(label: str, change: Estimate, is_rate: bool, colour: str) -> Row:
    interval = wording.change_interval(change, is_rate).replace("-", "−")
    return Row(label, [Mark(change, colour)], [_change(change, is_rate)], [interval])


def _effect_row(label: str, variant: Variant) -> Row:
    row = _row(label, variant.effect(), True, _COLOURS[variant.direction])
    verdict = variant.verdict if variant.direction or variant.is_same else "not clear"
    return replace(row, figures=[verdict, *row.figures])


def _largest(variants: Sequence[Variant], most: int) -> list[Variant]:
    """In their own order if they are few, and otherwise the largest effects first."""
    if len(variants) <= _MOST_IN_A_CHART:
        return list(variants)
    return sorted(variants, key=lambda each: -abs(each.effect().value))[:most]


def _intervals(variants: Sequence[Variant]) -> str:
    if variants[0].comparisons > 1:
        return (
            f"Black lines are 95% intervals, widened for {variants[0].comparisons:,} comparisons."
        )
    return common.INTERVALS


def effects(variants: Sequence[Variant], most: int, is_key: bool) -> Iterator[Panel]:
    if others := words.changed(variants):
        rows = [_effect_row(words.name_of(each), each) for each in _largest(others, most)]
        title = f"Of {len(others):,} variants, {words.tally(others)}"
        if len(others) == 1:
            title = f"“{words.name_of(others[0])}”: {others[0].verdict}"
        note = (
            f"Each against the baseline on the same games. {_intervals(others)} "
            f"One that crosses zero could be chance.{common.left_out(len(others), most)}"
        )
        yield Panel(
            "differences", title, note, _chart(rows, True, _effect_title(others)), key=is_key
        )


def tornado(variants: Sequence[Variant], most: int, is_key: bool) -> Iterator[Panel]:
    """A row for each thing moved, with a bar for one more and a bar for one fewer."""
    others = words.changed(variants)
    pairs: dict[str, dict[int, Variant]] = {}
    for each in others:
        pairs.setdefault(each.details.get("key", each.label), {})[each.details.get("step", 0)] = (
            each
        )
    if not any(-1 in pair for pair in pairs.values()):
        yield from effects(variants, most, is_key)
        return
    order = sorted(
        pairs.values(), key=lambda pair: -max(abs(v.effect().value) for v in pair.values())
    )
    chart = _chart(
        [*map(_pair, order[:most])], True, _effect_title(others), ("one more", "one fewer")
    )
    key = Legend([("one more", patch(_STEP_COLOURS[1])), ("one fewer", patch(_STEP_COLOURS[-1]))])
    note = (
        f"Against the baseline on the same games, with {phrases.who(variants[0].summary.scenario)}. "
        f"{_intervals(others)} Bold names surely matter; figures in brackets could be chance; "
        f"a dash is a change that is impossible or cannot be won.{common.left_out(len(order), most)}"
    )
    yield Panel("impact", words.biggest(others), note, replace(chart, legend=key), key=is_key)


def _pair(pair: dict[int, Variant]) -> Row:
    marks, figures = [], []
    for step, colour in _STEP_COLOURS.items():
        effect = pair[step].effect() if step in pair else UNKNOWN
        marks.append(Mark(effect, colour))
        unsure = step in pair and not pair[step].direction
        figures.append(f"({_change(effect)})" if unsure else _change(effect))
    first = next(iter(pair.values()))
    name = first.details.get("name", first.label)
    return Row(name, marks, figures, strong=any(each.direction for each in pair.values()))


def across(comparison: Comparison) -> Iterator[Panel]:
    """Each change in every group, the changes on which they disagree first."""
    by_label: dict[str, list[Variant]] = {}
    for each in words.changed(comparison.variants):
        by_label.setdefault(each.label, []).append(each)
    told = comparison.disagreements()
    disputed = {label for label in by_label if any(s.startswith(f"'{label}' ") for s in told)}
    order = sorted(
        by_label,
        key=lambda k: (k not in disputed, -max(abs(v.effect().value) for v in by_label[k])),
    )[:_MOST_CHARTS]
    rows = [
        replace(
            _effect_row(f"{words.name_of(each)}, with {each.group}", each), strong=label in disputed
        )
        for label in order
        for each in by_label[label]
    ][: common.MOST_ROWS]
    if rows:
        title = "The groups do not clearly disagree on any change"
        if disputed:
            title = f"The groups disagree on {phrases.listed((words.name_of(by_label[k][0]) for k in order if k in disputed), 9)}"
        if len(disputed) > 3:
            title = f"The groups disagree on {len(disputed):,} of the {len(by_label):,} changes"
        note = f"Each change against its own group's baseline. {_intervals(by_label[order[0]])}"
        note += " Disagreements are in bold." * bool(disputed) + common.left_out(
            len(by_label), _MOST_CHARTS
        )
        yield Panel(
            "across", title, note, _chart(rows, True, _effect_title(comparison.variants)), key=True
        )


def others(variants: Sequence[Variant], kind: str) -> Iterator[Panel]:
    """Length, timeouts and the game's headline measures; then whatever else surely moved."""
    changed = _largest(words.changed(variants), _MOST_IN_A_CHART)
    if not changed:
        return
    count, statistics = len(words.changed(variants)), variants[0].summary.schema.statistics
    charted = [
        each
        for each in statistics
        if each.name in ("turns", "timeout_rate") or (each.measure.headline and not each.label)
    ][:_MOST_CHARTS]
    for statistic in sorted(charted, key=lambda each: each.name == "timeout_rate"):
        yield _measure(changed, statistic, count, len(charted))
    if kind == "compare" and count <= _MOST_DETAILED:
        rest = [each for each in statistics if each not in charted and each.name not in _OWN]
        for variant in changed:
            yield from _moves(variant, rest, count)


def _measure(variants: Sequence[Variant], statistic: Statistic, count: int, charts: int) -> Panel:
    name, is_rate, baseline = statistic.name, statistic.is_rate, variants[0].baseline
    before = baseline.estimate(name)
    if name == "timeout_rate" and not any(
        s.sums(name).x for s in (baseline, *(v.summary for v in variants))
    ):
        return Panel(
            name, "No timeouts", "", Remark("None of these games reached the limit on turns."), HALF
        )
    changes = [words.change_in(each, name, count * charts) for each in variants]
    if not any(change.known for change in changes):
        return Panel(
            name,
            f"{statistic.title}: never came up",
            "",
            Remark("There is nothing to compare."),
            HALF,
        )
    rows = [
        _row(
            words.name_of(each), change, is_rate, style.SKY if change.excludes_zero else style.GREY
        )
        for each, change in zip(variants, changes, strict=True)
    ]
    title = f"{statistic.title}: no clear change"
    if sure := [pair for pair in zip(changes, variants, strict=True) if pair[0].excludes_zero]:
        change, variant = max(sure, key=lambda pair: abs(pair[0].value))
        title = (
            f"{statistic.title}: {wording.change(change, is_rate)} with {words.name_of(variant)}"
        )
    note = f"Against the baseline's {wording.value(before, is_rate)}. Grey bars could be chance."
    note += common.left_out(count, len(variants))
    return Panel(name, title, note, _chart(rows, is_rate, "Change" + ", points" * is_rate), HALF)


def _moves(variant: Variant, statistics: Sequence[Statistic], count: int) -> Iterator[Panel]:
    moved = []
    for each in statistics:
        change = words.change_in(variant, each.name, count * len(statistics))
        if change.excludes_zero:
            before, after = (s.estimate(each.name) for s in (variant.baseline, variant.summary))
            size = abs(change.value) / (
                0.2 if each.is_rate else max(abs(before.value), abs(after.value), 1)
            )
            if size >= 0.05:
                values = [wording.value(estimate, each.is_rate) for estimate in (before, after)]
                moved.append(
                    (
                        size,
                        (
                            phrases.title_of(each),
                            *values,
                            phrases.change_with_interval(change, each.is_rate),
                        ),
                    )
                )
    if moved:
        rows = [row for _, row in sorted(moved, reverse=True)[:_MOST_MOVES]]
        title = (
            f"“{words.name_of(variant)}” clearly moves {len(moved):,} more of the game's figures"
        )
        note = f"Largest first, of {len(statistics):,} looked at; the intervals allow for that."
        chart = table(("Measure", "Baseline", "Variant", "Change"), rows, common.WIDTH)
        yield Panel("other_changes", title, note + common.left_out(len(moved), _MOST_MOVES), chart)
