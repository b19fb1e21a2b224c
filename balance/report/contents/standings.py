"""Tables and figures of who wins a competitive game: by turn order, by character and by place."""

import math
from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.estimates import UNKNOWN, Estimate, wilson, z_score
from balance.analysis.standings import Record
from balance.analysis.summary import Summary
from balance.core.measures import Measure
from balance.engine import scoring
from balance.report.charts import HeatMap, HeatRow, Table
from balance.report.contents import common, distributions, room
from balance.report.outline import FULL, HALF, Panel, Section
from balance.report.scales import Scale
from balance.report.words import contrast, phrases
from balance.report.words import standings as words

_MOST_IN_A_TABLE = 8
_MOST_IN_A_GRID = 30
_MOST_IN_HALF_THE_WIDTH = 4


def shows(summary: Summary, measure: Measure) -> bool:
    """Whether this is an author's own count of the characters' wins, which is drawn here."""
    if not summary.scenario.game.competitive or "character" not in summary.standings.ways():
        return False
    return measure.name == summary.standings.character_measure


def tables(summary: Summary) -> Iterator[Table]:
    if not summary.scenario.game.competitive:
        return
    standings = summary.standings
    if standings.is_by_lot:
        yield _table("Turn order", standings.by_order.records)
    if "character" in standings.ways():
        yield _table("Character", standings.by_character.records)
        if 2 < len(_played(summary)) <= _MOST_IN_A_TABLE:
            grid = _matchups(summary)
            rows = [[row.label, *row.texts] for row in grid.rows]
            yield Table(["Wins against", *grid.columns], rows)
    if words.has_scores(summary):
        grid = _places(summary)
        yield Table(["Place", *grid.columns], [[row.label, *row.texts] for row in grid.rows])


def _table(heading: str, records: Sequence[Record]) -> Table:
    rows = [
        [
            each.label,
            f"{each.games:,}",
            wording.value(each.rate(), True),
            wording.interval(each.rate(), True),
        ]
        for each in records
        if each.games
    ]
    return Table([heading, "Games", "Wins", "95% interval"], rows)


def sections(summary: Summary) -> Iterator[Section]:
    if not summary.scenario.game.competitive:
        return
    standings = summary.standings
    if standings.is_by_lot:
        panel = _bars(
            summary, "win_rate_by_order", standings.by_order.records, "place in the order"
        )
        yield Section("By turn order", [panel])
    if "character" in standings.ways():
        records = standings.by_character.records
        panels = [_bars(summary, standings.character_measure, records, "character")]
        if len(_played(summary)) > 2:
            panels.append(_matchup_panel(summary))
        yield Section("By character", panels)
    if words.has_scores(summary) and summary.estimate(f"{scoring.PLACE.name}.1").known:
        margin = distributions.singles(summary, [summary.measure(scoring.MARGIN)])
        yield Section("The finish", [_place_panel(summary), *margin])


def _bars(summary: Summary, name: str, records: Sequence[Record], noun: str) -> Panel:
    found = words.readings([each for each in records if each.games])
    title, strong = f"No {noun} stands out", []
    if first := contrast.leader(found):
        title, strong = f"{first.label} wins most often: {first.text}", [found.index(first)]
    elif gap := contrast.widest_gap(found):
        title = f"{gap[0].label} wins more often than {gap[1].label}"
    chart = common.bars([each.label for each in found], [e.estimate for e in found], True, strong)
    note = f"Wins of each {noun}, with {phrases.who(summary.scenario)}. {common.INTERVALS}"
    return Panel(name, title, note, chart, HALF, key=True, halved=True)


def _played(summary: Summary) -> list[int]:
    return sorted({a for a, _ in summary.standings.matchups})


def _matchups(summary: Summary) -> HeatMap:
    standings, shown = summary.standings, _played(summary)[: room.most(_MOST_IN_A_GRID)]
    labels = [standings.by_character.records[at].label for at in shown]
    rows = []
    for a, label in zip(shown, labels, strict=True):
        pairs = (standings.matchups.get((a, b)) for b in shown)
        found = [each.rate() if each else UNKNOWN for each in pairs]
        values = [each.value for each in found]
        texts = [wording.NOTHING if math.isnan(v) else phrases.share(v) for v in values]
        rows.append(HeatRow(label, values, texts, found))
    return HeatMap(rows, labels, Scale(0, 1, True))


def _matchup_panel(summary: Summary) -> Panel:
    widest = max(each.rate().half_width for each in summary.standings.matchups.values())
    note = (
        "The row's share of the games in which both played and just one of them won. "
        f"Good to ±{100 * widest:.2g} points."
    ) + common.left_out(len(_played(summary)), room.most(_MOST_IN_A_GRID))
    span = HALF if len(_played(summary)) <= _MOST_IN_HALF_THE_WIDTH else FULL
    return Panel("matchups", "Who beats whom", note, _matchups(summary), span, key=True)


def _places(summary: Summary) -> HeatMap:
    teams = {team[0]: team for team in summary.scenario.teams}
    partners = {seat for team in teams.values() for seat in team[1:]}
    seats = [seat for seat in range(summary.scenario.seats) if seat not in partners]
    columns = summary.schema.columns_of(scoring.PLACE.name)
    rows = []
    for seat in seats:
        values, counts = summary.histogram(summary.schema.columns[columns[seat]].name)
        found = dict(zip(values, counts / max(counts.sum(), 1), strict=True))
        shares = [float(found.get(place + 1, 0)) for place in range(len(seats))]
        label = words.seats_named(teams.get(seat, (seat,)))
        games, z = max(int(counts.sum()), 1), z_score()
        estimates = [Estimate(each, *wilson(each, games, z), games) for each in shares]
        rows.append(HeatRow(label, shares, [phrases.share(each) for each in shares], estimates))
    darkest = max(value for row in rows for value in row.values)
    return HeatMap(
        rows, [_ordinal(place + 1) for place in range(len(seats))], Scale(0, darkest, True)
    )


def _ordinal(place: int) -> str:
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


def _place_panel(summary: Summary) -> Panel:
    note = "Share of finished games in each place. Those who are level share the higher one."
    grid = _places(summary)
    span = HALF if len(grid.columns) <= _MOST_IN_HALF_THE_WIDTH else FULL
    return Panel(scoring.PLACE.name, "Where each finishes", note, grid, span)
