"""The report on a tournament: a ranking and a heat map, for each set of `--across` values."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.estimates import UNKNOWN
from balance.analysis.league import EVEN, League
from balance.errors import plural
from balance.report import scales
from balance.report.about import About
from balance.report.charts import HeatMap, HeatRow, Table
from balance.report.contents import common
from balance.report.outline import Outline, Panel, Section
from balance.report.words import league as words
from balance.report.words import phrases

_ROOM_FOR_NAMES = 80
"""Letters, over all the columns. Beyond that the columns are numbered."""
_LEAST_REACH = 0.05
"""Of the heat map's colours to each side of a half, so that noise is not drawn as a lead."""


def outline(groups: Mapping[str, League], findings: Sequence[str], about: About) -> Outline:
    """`groups` are by their names, to follow "with"; one that is alone has none."""
    first = next(iter(groups.values()))
    summary, seats = first.summary, [each.summary.scenario.seats for each in groups.values()]
    title, entrants = summary.scenario.game.title, plural(len(first.names), "entrant")
    entrants += phrases.sides([summary.scenario])
    deals = f"{plural(summary.games, 'deal')} for each pair"
    sections = [
        Section("", list(_panels(each, f"With {name}: " if name else "", is_key=each is first)))
        for name, each in groups.items()
    ]
    return Outline(
        title=title,
        kind="Tournament",
        footer=f"{entrants} · {deals} · seed {summary.seed}",
        heading=f"{title}: {entrants}, {deals}, {phrases.table_sizes(seats)}, seed {summary.seed}",
        seats=seats,
        findings=findings,
        sections=[*sections, common.closing(about)],
    )


def _panels(league: League, where: str, is_key: bool) -> Iterator[Panel]:
    by = f"“{league.goal_title}”" if league.goals else "share of the wins"
    note = f"Each against all the others. {common.INTERVALS}"
    found, order = league.goals or league.strengths, league.ranking
    chart = common.bars(
        [league.names[at] for at in order],
        [found[at] for at in order],
        not league.goals,
        [place for place, at in enumerate(order) if at == league.champion],
    )
    if not league.goals:
        chart = replace(chart, scale=scales.Scale(0, 1, True), reference=EVEN)
    title = phrases.capital(f"{where}the entrants by {by}")
    yield Panel("ranking", title, note, chart, key=is_key)
    title = phrases.capital(f"{where}who beats whom")
    yield Panel("matchups", title, how_to_read(league), heat_map(league), key=is_key, brief=True)
    note = "The intervals are widened so that they all hold together."
    if league.mixture:
        note += " The mixture is how often to play each, so that none of these can exploit it."
    yield Panel("table", phrases.capital(f"{where}the ranking"), note, _table(league), brief=True)


def how_to_read(league: League) -> str:
    seatings = league.games_a_deal
    how = "Each deal is played from both seats."
    if league.summary.scenario.seats > 2:
        how = (
            f"The two fill the table between them, and play each deal in {seatings} seatings that "
            "favour neither."
        )
    return (
        f"The share of the {words.prize(league)} that the row takes from the column, with ties "
        f"split. {how} A lead in brackets could be chance."
    )


def heat_map(league: League) -> HeatMap:
    order = league.ranking
    names = columns = [league.names[at] for at in order]
    if len("".join(names)) > _ROOM_FOR_NAMES:
        columns = [str(place) for place in range(1, len(order) + 1)]
        names = [f"{place}. {name}" for place, name in zip(columns, names, strict=True)]
    rows = [
        HeatRow(
            name,
            [math.nan if own == rival else league.matrix[own][rival].value for rival in order],
            [_cell(league, own, rival) for rival in order],
            [UNKNOWN if own == rival else league.matrix[own][rival] for rival in order],
        )
        for name, own in zip(names, order, strict=True)
    ]
    leads = [value - EVEN for row in rows for value in row.values if not math.isnan(value)]
    reach = max([_LEAST_REACH, *leads])
    return HeatMap(rows, columns, scales.Scale(EVEN - reach, EVEN + reach, True))


def _cell(league: League, own: int, rival: int) -> str:
    if own == rival:
        return ""
    share = league.matrix[own][rival]
    is_sure = league.beats(own, rival) or league.beats(rival, own)
    text = wording.percent(share.value)
    return text if is_sure or not share.known else f"({text})"


def _table(league: League) -> Table:
    headings = ["Entrant", "Share", "95% interval", "Beats", "Loses to"]
    if league.goals:
        headings[1:1] = [league.goal_title, "95% interval"]
    if league.mixture:
        headings += ["Mixture", "Could be"]
    return Table(headings, [_row(league, at) for at in league.ranking])


def _row(league: League, own: int) -> list[str]:
    row, share = [league.names[own]], league.strengths[own]
    if league.goals:
        goal = league.goals[own]
        row += [wording.value(goal, False), wording.interval(goal, False)]
    row += [wording.percent(share.value), wording.interval(share, True)]
    row.append(str(sum(league.beats(own, rival) for rival in league.entrants)))
    row.append(str(sum(league.beats(rival, own) for rival in league.entrants)))
    if mixture := league.mixture:
        least, most = map(phrases.share, mixture.ranges[own])
        row.append(phrases.share(round(mixture.weights[own], 6)))
        row.append(f"{least} to {most}" if least != most else least)
    return row
