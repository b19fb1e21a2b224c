"""The report on a log of playtests."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.fitting.fitted import Candidate, Figure, Fitted
from balance.errors import plural
from balance.report import palette, scales
from balance.report.about import About
from balance.report.charts import Bar, Bars, Headlines, Mark, Table, Text
from balance.report.contents import common, room
from balance.report.outline import Outline, Panel, Section
from balance.report.words import fit as words
from balance.report.words import phrases

_LIKELIEST_SHOWN = 6
_SIDE_BY_SIDE = 3


def outline(fitted: Fitted, command: str | None, about: About) -> Outline:
    summaries = list(fitted.best.summaries.values())
    first, log = summaries[0], fitted.log
    title, logged = first.scenario.game.title, plural(log.games, "logged game")
    tried = plural(len(fitted.candidates), "candidate") + phrases.sides([first.scenario])
    each = "each" if len(summaries) == 1 else "for each table size"
    played = f"{plural(first.games, 'game')} {each}"
    shown = _shown(fitted)
    answer = [*_command(fitted, command), *_side_by_side(fitted), *_win_rates(fitted, shown)]
    sections = [Section("", answer)]
    if fitted.has_evidence or fitted.pace.known:
        sections.append(Section("The candidates", list(_tables(fitted, shown))))
    return Outline(
        title=title,
        kind="Fit to playtests",
        footer=f"{logged} with {words.players(fitted)} · {tried} · {played} · seed {first.seed}",
        heading=f"{title}: {logged}; {tried}, {played}, seed {first.seed}",
        headlines=_headlines(fitted),
        findings=words.findings(fitted),
        sections=[*sections, common.closing(about)],
    )


def _headlines(fitted: Fitted) -> Headlines:
    figures = [("Games in the log", f"{fitted.log.games:,}", f"with {words.players(fitted)}")]
    fitting = f"{len(fitted.plausible):,} of {len(fitted.candidates):,}"
    remark = words.likeliest(fitted)
    if fitted.has_evidence and fitted.plausible:
        remark = f"likeliest: {remark}"
    figures.append(("Candidates that fit", fitting, remark))
    if (pace := fitted.pace).known:
        figures.append(("Seconds a turn", words.rounded(pace.value), words.pace_interval(pace)))
    return Headlines(figures)


def _shown(fitted: Fitted) -> list[Candidate]:
    """The likeliest few, and the likeliest form of every strategy."""
    if len(fitted.candidates) <= room.most(2 * _LIKELIEST_SHOWN):
        return fitted.candidates
    chosen = [*fitted.plausible[:_LIKELIEST_SHOWN], *(f[0] for f in fitted.families.values())]
    return [each for each in fitted.candidates if each in chosen]


def _command(fitted: Fitted, command: str | None) -> Iterator[Panel]:
    if command:
        title = "To play as the likeliest strategy does"
        note = "The same options work on compare, sweep, impact and tune."
        if not fitted.has_evidence:
            title = "To have this strategy's games last as long as yours"
        yield Panel("", title, note, Text([command], is_code=True), key=True, brief=True)


def _side_by_side(fitted: Fitted) -> Iterator[Panel]:
    leaders = [forms[0] for forms in fitted.families.values()]
    shown = ([each for each in leaders if each.is_plausible] or leaders)[:_SIDE_BY_SIDE]
    figures = list(fitted.figures(shown))
    if not figures:
        return

    def row(figure: Figure) -> list[str]:
        text = wording.percent if figure.is_rate else wording.number
        title = figure.title
        if title == "Wins" and words.is_competitive(fitted):
            title = "Seat 1 wins"
        return [title, f"{figure.games:,}", *map(text, (figure.logged, *figure.played))]

    note = "Averages. The fit also weighs how widely the games vary."
    if not fitted.log.columns:
        note = ""
    elif any(None in column for column in fitted.log.playtests.values.values()):
        note += " Where a column has blanks, it is set beside games that ended in the same way."
    headings = ["", "Games logged", "The log", *(each.label for each in shown)]
    title = f"The log beside the {'likeliest' if fitted.plausible else 'nearest'} strategies"
    table = Table(headings, list(map(row, figures)))
    yield Panel("log", title, note, table, key=True, brief=True)


def _win_rates(fitted: Fitted, shown: Sequence[Candidate]) -> Iterator[Panel]:
    logged = fitted.logged_win_rate
    if not logged.known:
        return
    band = logged.low, logged.high
    rows = [
        Bar("The log", [Mark(logged, palette.INK)], [phrases.share(logged.value), ""], band=band)
    ]
    for each in shown:
        mark = Mark(each.win_rate, palette.BLUE if each.is_plausible else palette.GREY)
        figures = [phrases.share(each.win_rate.value), "yes" if each.is_plausible else "no"]
        rows.append(Bar(each.label, [mark], figures, band=band))
    what = phrases.win_title(next(iter(fitted.best.summaries.values())))
    chart = Bars(rows, scales.Scale(0, 1, True, what), dots=True, headings=["Wins", "Fits"])
    note = "The band is the 95% interval of the log's own win rate."
    if fitted.log.columns:
        note += " All its columns count: a strategy within may fail, and one just outside may fit."
    title = f"By its wins alone, the log points to {' to '.join(map(phrases.share, band))}"
    yield Panel("win_rates", title, note, chart, key=True)


def _tables(fitted: Fitted, shown: Sequence[Candidate]) -> Iterator[Panel]:
    has_own_pace = fitted.pace.known and not fitted.is_counted
    wins = "Seat 1 wins" if words.is_competitive(fitted) else "Wins"

    def table(candidates: Sequence[Candidate]) -> Table:
        headings, rows = ["Strategy", "Fits", wins, "95% interval"], []
        if has_own_pace:
            headings.append("Seconds a turn")
        for each in candidates:
            row = [each.label, "yes" if each.is_plausible else "no"]
            row.append(wording.percent(each.win_rate.value))
            row.append(" to ".join(map(wording.percent, each.win_rate[1:3])))
            if has_own_pace:
                row.append(wording.number(fitted.pace_of(each).value))
            rows.append(row)
        return Table(headings, rows)

    title = "The likeliest first" if fitted.has_evidence else "Any of these could have played it"
    others = [each for each in fitted.candidates if each not in shown]
    note = f"--csv and --json list all {len(fitted.candidates):,}." if others else ""
    yield Panel("candidates", title, note, table(shown), brief=True)
    if others:
        yield Panel("other_candidates", "The others tried", "", table(others))
