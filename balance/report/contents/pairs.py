"""The report of `impact --pairs`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.pairs.found import Found
from balance.analysis.pairs.interplay import Reading
from balance.analysis.pairs.record import PairsDetails
from balance.errors import plural
from balance.report import palette, scales
from balance.report.about import About
from balance.report.charts import Bar, Bars, Mark, Table
from balance.report.contents import common, room
from balance.report.contents.differences import signed
from balance.report.outline import Outline, Panel, Section
from balance.report.words import pairs as words
from balance.report.words import phrases, trouble

_COLOURS = {Reading.ABOVE: palette.BLUE, Reading.BELOW: palette.ORANGE}
_MOST_SIDE_BY_SIDE = 8


def findings(groups: Sequence[Found], details: PairsDetails, names: Mapping[str, str]) -> list[str]:
    return [*words.findings(groups, names, details.only), *trouble.left_out(details.unplayable)]


def outline(
    groups: Sequence[Found], details: PairsDetails, names: Mapping[str, str], about: About
) -> Outline:
    scenarios = [each.summary.scenario for each in groups]
    title, seats = scenarios[0].game.title, [each.seats for each in scenarios]
    deals = f"{plural(groups[0].summary.games, 'fresh deal')}"
    players = phrases.listed(map(phrases.who_plays, scenarios))
    sections = []
    for number, found in enumerate(groups, 1):
        group = f"With {words.group_name(found, names)}" if found.across else ""
        panels = [*_differences(found, details.only), *_side_by_side(found), _table(found, group)]
        if len(groups) > 1:
            panels = [replace(p, name=f"{p.name}_{number}", key=False) for p in panels]
            panels[0] = replace(panels[0], key=number == 1)
        sections.append(Section(group, panels))
    return Outline(
        title=title,
        kind=f"{words.things(groups[0]).capitalize()} together",
        footer=f"Strategy {players} · {deals} · seed {details.seed}",
        heading=(
            f"{title}: {words.things(groups[0])} together, {phrases.table_sizes(seats)}, "
            f"seed {details.seed}"
        ),
        seats=seats,
        findings=findings(groups, details, names),
        sections=[*sections, common.closing(about)],
    )


def _unit(found: Found) -> str:
    judged = found.raced.judged
    return f"{judged.noun}, in points" if judged.is_rate else judged.noun


def _scale(found: Found, rows: Sequence[Bar], title: str) -> scales.Scale:
    ends = [*common.ends_of(rows), *(end for row in rows for end in row.band or ())]
    low, high = scales.extent([0, *ends])
    return scales.Scale(low, high, found.raced.judged.is_rate, title, signed=True)


def _widened(found: Found) -> str:
    return f"95% intervals, widened for {plural(found.comparisons, 'pair')}"


def _differences(found: Found, only: str) -> Iterator[Panel]:
    rows = [
        Bar(
            found.label(pair),
            [Mark(own.difference, _COLOURS.get(own.reading, palette.GREY))],
            [signed(own.difference, own.is_rate)],
            strong=own.is_named,
            band=own.ordinary if own.ordinary[0] < own.ordinary[1] else None,
        )
        for pair, own in found.pairs.items()
        if own.has_interval
    ]
    if rows:
        scale = _scale(found, rows, f"Together, less the sum: {_unit(found)}")
        note = f"With {phrases.who(found.summary.scenario)}. Lines are {_widened(found)}."
        if any(row.band for row in rows):
            note += " The shading is what two with no link could give, by saturation or dilution."
        note += " A name is bold if the pair surely has a link."
        chart = Bars(rows, scale, dots=True, reference=0)
        yield Panel("pairs", words.tally(found, only), note, chart, key=True)


def _side_by_side(found: Found) -> Iterator[Panel]:
    rows = [
        Bar(
            found.label(pair),
            [Mark(own.sum, palette.GREY), Mark(own.together, palette.SKY)],
            [signed(own.sum, own.is_rate), signed(own.together, own.is_rate)],
        )
        for pair in found.named[: room.most(_MOST_SIDE_BY_SIDE)]
        for own in [found.pairs[pair]]
    ]
    if rows:
        chart = Bars(
            rows,
            _scale(found, rows, f"Change in {_unit(found)}"),
            reference=0,
            headings=["sum", "together"],
            key=[("the sum of each alone", palette.GREY), ("together", palette.SKY)],
        )
        note = (
            f"Against neither, on the same games, with {phrases.who(found.summary.scenario)}. "
            f"Black lines are {_widened(found)}. They may overlap though the difference is sure."
            f"{common.left_out(len(found.named), len(rows))}"
        )
        yield Panel("sum_and_together", "What the linked pairs do", note, chart)


def _table(found: Found, group: str) -> Panel:
    is_rate = found.raced.judged.is_rate
    known = [each.together for each in found.pairs.values() if each.has_interval]
    widest = max(known, key=lambda each: each.half_width, default=UNKNOWN)

    def change(estimate: Estimate) -> str:
        """All to the same number of places."""
        return signed(widest._replace(value=estimate.value), is_rate)

    rows = [
        [
            found.label(pair),
            *map(change, (own.first, own.second, own.together)),
            signed(own.difference, is_rate),
            wording.change_interval(own.difference, is_rate).replace("-", "−"),
            own.reading.value,
        ]
        for pair, own in found.pairs.items()
    ]
    headings = ["Pair", "First", "Second", "Together", "Difference", "95% interval", "Verdict"]
    title = f"Changes in {_unit(found)}: {phrases.who_plays(found.summary.scenario)}"
    note = (
        "The difference is what they do together, less the sum of what each does alone. "
        f"The intervals are widened to allow for {plural(found.comparisons, 'pair')}."
    )
    if found.raced.dropped:
        note += " --csv and --json list the dropped ones too."
    title = f"{group}. {title}" if group else title
    return Panel("pairs_table", title, note, Table(headings, rows), brief=True)
