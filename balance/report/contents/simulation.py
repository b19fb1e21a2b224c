"""The report on one scenario."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.criterion import Criterion, outcomes_differ
from balance.analysis.summary import Summary
from balance.core.measures import Category, Cells, Measure, Number, Stage, Time
from balance.engine.schema import OUTCOMES
from balance.errors import plural
from balance.report import palette
from balance.report.about import About
from balance.report.charts import (
    Counts,
    Headlines,
    Histogram,
    Mark,
    Stack,
    Text,
)
from balance.report.contents import (
    boards,
    breakdowns,
    chosen,
    common,
    distributions,
    main_figures,
    standings,
)
from balance.report.outline import Outline, Panel, Section
from balance.report.words import contrast, goals, phrases, titles
from balance.report.words.simulation import findings
from balance.report.words.standings import parties, readings

_NAMES = {"win": "Won", "loss": "Lost", "tie": "Tied", "timeout": "Timed out"}
_COLOURS = {
    "win": palette.SKY,
    "loss": palette.ORANGE,
    "tie": palette.MUTED,
    "timeout": palette.INK,
}
_FINISHED = ("win", "loss", "tie")
_UNDECIDED = ("tie", "timeout")
_DEATHS = ("death_turn", "first_death", "time_out_of_play", "player_death", "killer")
"""The roles of the section on deaths, in its order."""
_POOLED = _DEATHS[:3]
"""Roles whose values are drawn all together, whatever their axis."""
_OPENING, _DYING, _BOARD, _OTHER = "Outcome and length", "Deaths", "On the board", "Other measures"


def outline(
    summary: Summary, about: About, whole: bool, criterion: Criterion | None = None
) -> Outline:
    scenario, criterion = summary.scenario, criterion or Criterion.usual(summary)
    has_winners = not criterion.is_measure or outcomes_differ([summary])
    size = f"{plural(summary.games, 'game')}, {plural(scenario.seats, 'player')}"
    played = f"{size}, {phrases.who_plays(scenario)}, seed {summary.seed}"
    panels = [common.brief(table) for table in main_figures.tables(summary, criterion)]
    if about.replay and not whole:  # which ends with their commands
        examples = _examples(summary, has_winners)
        typical = [f"{name}: {about.replay} --index {at}" for name, at in examples]
        panels.append(common.brief(Text(typical)))
    sections = [Section("The main figures", panels, may_be_cut=True)]
    if whole:
        sections = [
            *_sections(summary, criterion, has_winners),
            *sections,
            common.closing(about, [_replays(summary, about, has_winners)]),
        ]
    if summary.chosen:
        sections.insert(0, Section("", list(chosen.of_one(summary)), may_be_cut=True))
    return Outline(
        title=scenario.game.title,
        kind="Simulation report",
        footer=phrases.run_line(summary),
        heading=f"{scenario.game.title}: {played}",
        headlines=_headlines(summary, criterion),
        findings=findings(summary, criterion),
        seats=[scenario.seats],
        sections=sections,
    )


def _headlines(summary: Summary, criterion: Criterion) -> Headlines:
    level, is_rate = criterion.estimate(summary), criterion.is_rate
    title = goals.title(criterion, summary)
    main = title, wording.value(level, is_rate), wording.interval(level, is_rate)
    if not summary.estimate("turns").known:
        return Headlines([main, ("Typical length", "None", "no game finished"), _timeouts(summary)])
    turns, minutes = (summary.quantile(name, 0.5) for name in ("turns", "minutes"))
    rounds = phrases.counted(summary.quantile("rounds", 0.5), "round")
    seconds = summary.scenario.seconds_per_turn
    seats = summary.scenario.seats
    beneath = rounds if seats > 1 else "the median"
    if phrases.any_timed_out(summary):
        beneath = "of finished games"
    figures = [
        main,
        ("Typical length", phrases.counted(turns, "turn"), beneath),
        (
            "Minutes (estimate)",
            f"{minutes:,.0f}" if minutes >= 1 else "under 1",
            f"at {seconds:g} seconds a turn",
        ),
        _timeouts(summary),
    ]
    return Headlines(figures if seconds else [*figures[:2], figures[3]])


def _timeouts(summary: Summary) -> tuple[str, str, str]:
    rate, count = summary.estimate("timeout_rate"), summary.outcome_count("timeout")
    if summary.cut_off:
        return "Met the turn limit", f"{count + summary.cut_off:,}", f"{count:,} as timeouts"
    shown = wording.value(rate, True) if count else "None"
    return "Timeouts", shown, f"{count:,} of {summary.games:,}"


def _sections(summary: Summary, criterion: Criterion, has_winners: bool) -> Iterator[Section]:
    """A goal's own figures come first."""
    measures = sorted(summary.scenario.game.measures, key=_rank)
    if criterion.is_measure and summary.has(criterion.name):
        goal = summary.statistic(criterion.name).measure
        own = [each for each in measures if each.name == goal.name]
        measures = [each for each in measures if each.name != goal.name]
        yield Section("The goal", [replace(each, key=True) for each in _panels(summary, own)])
    grouped: dict[str, list[Measure]] = {_OPENING: []}
    for measure in measures:
        if not standings.shows(summary, measure):
            grouped.setdefault(_heading(measure), []).append(measure)
    for heading, members in grouped.items():
        opening = []
        if heading == _OPENING:
            opening = [*([_outcome(summary)] if has_winners else []), _length(summary, has_winners)]
        yield Section(heading, [*opening, *_panels(summary, members)])
        if heading == _OPENING and has_winners:
            yield from standings.sections(summary)


def _panels(summary: Summary, measures: Sequence[Measure]) -> Iterator[Panel]:
    """Each measure by its kind; those with one value a game come last, and share figures."""
    single = []
    for measure in measures:
        if isinstance(measure, Cells):
            yield boards.heat(summary, measure)
        elif isinstance(measure, Stage):
            yield breakdowns.reach(summary, measure)
        elif isinstance(measure, Category):
            yield from breakdowns.category(summary, measure)
        elif measure.role in _POOLED and isinstance(measure, Time | Number):
            yield distributions.histogram(summary, measure)
            if measure.role == "death_turn" and isinstance(measure, Time):
                yield from distributions.survival(summary, measure)
        elif not measure.axis:
            single.append(measure)
        elif not contrast.is_in_every_game(summary, measure):
            yield breakdowns.across(summary, measure)
    yield from distributions.singles(summary, single)


def _rank(measure: Measure) -> tuple[int, int]:
    """Stages, then deaths, the board, each further axis, and the rest."""
    if isinstance(measure, Stage) or measure.role == "stage_death":
        return 0, not isinstance(measure, Stage)
    if measure.role in _DEATHS:
        return 1, _DEATHS.index(measure.role)
    return 2 if isinstance(measure, Cells) else 3 if measure.axis else 4, 0


def _heading(measure: Measure) -> str:
    if measure.role == "ending" and isinstance(measure, Category):
        return _OPENING
    if isinstance(measure, Cells):
        return _BOARD
    if measure.role in _DEATHS and not (measure.role == "player_death" and measure.axis):
        return _DYING
    axis = measure.name if isinstance(measure, Stage) else measure.axis
    return f"By {axis.replace('_', ' ')}" if axis else _OTHER


def _outcome(summary: Summary) -> Panel:
    seats = readings(parties(summary))
    first = contrast.leader(seats)
    shown = [(s.label, s.estimate, palette.MARKED if s is first else palette.SKY) for s in seats]
    for outcome in _UNDECIDED if seats else OUTCOMES:
        if outcome != "tie" or summary.outcome_count(outcome):
            colour = palette.GREY if outcome in _UNDECIDED else _COLOURS[outcome]
            shown.append((_NAMES[outcome], summary.estimate(f"{outcome}_rate"), colour))
    labels, found, colours = zip(*shown, strict=True)
    chart = common.bars(labels, found, True)
    marked = zip(chart.rows, found, colours, strict=True)
    chart = replace(chart, rows=[replace(row, marks=[Mark(*mark)]) for row, *mark in marked])
    note = f"Share of games, with {phrases.who(summary.scenario)}. {common.INTERVALS}"
    if seats and (unwon := 1 - sum(each.value for each in found)) > 0.5 / summary.games:
        note += f" Everyone loses the other {wording.percent(unwon)}."
    return Panel("outcome", titles.outcome(summary), note, chart, key=True)


def _length(summary: Summary, has_winners: bool) -> Panel:
    names = _NAMES
    if summary.scenario.game.competitive:
        names = names | {"win": "Won by seat 1", "loss": "Not won by seat 1"}
    colours = _COLOURS
    if not has_winners:
        names = names | dict.fromkeys(_FINISHED, "Finished")
        colours = colours | dict.fromkeys(_FINISHED, palette.SKY)
    layers = [
        Counts(names[outcome], colours[outcome], *summary.lengths(outcome), outcome == "timeout")
        for outcome in OUTCOMES
        if summary.outcome_count(outcome)
    ]
    marks, note = {}, "Share of games by length."
    if summary.estimate("turns").known:
        marks = {"half": summary.quantile("turns", 0.5)}
        if (long := summary.quantile("turns", 0.9)) > marks["half"]:
            marks["nine in ten"] = long
        note += f" {_averages(summary)}"
    if summary.outcome_count("timeout"):
        note += " Timeouts are drawn where they were cut off, but are in no figure of length."
    chart = Histogram(layers, "Turns in the game", marks)
    return Panel("length", titles.length(summary), note, chart, key=True)


def _averages(summary: Summary) -> str:
    turns, rounds, minutes = (summary.estimate(name) for name in ("turns", "rounds", "minutes"))
    means = [f"{phrases.about(turns, False)} turns"]
    if rounds.value != turns.value:
        means.append(f"{wording.spoken(rounds.value, False)} rounds")
    if minutes.value:
        means.append(f"an estimated {wording.spoken(minutes.value, False)} minutes")
    return f"The average is {phrases.listed(means, last='or')}."


def _examples(summary: Summary, has_winners: bool) -> list[tuple[str, int]]:
    names = {outcome: f"A typical {outcome}" for outcome in OUTCOMES}
    if summary.scenario.game.competitive:
        names |= {"win": "A typical win for seat 1", "loss": "A typical loss for seat 1"}
    if not has_winners:
        names |= dict.fromkeys(_FINISHED, "A game of typical length")
    return [(names[outcome], index) for outcome, index in summary.examples().items()]


def _replays(summary: Summary, about: About, has_winners: bool) -> Panel:
    parts = []
    for name, index in _examples(summary, has_winners):
        parts.append(Text([f"{name} is game {index}."]))
        if about.replay:
            parts.append(Text([f"{about.replay} --index {index}"], is_code=True))
    return Panel("", "Games to replay, turn by turn", "", Stack(parts))
