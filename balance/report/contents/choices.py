"""The report on choices: the decisions, the builds, and then each decision's options or cells."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.choices.builds import Builds
from balance.analysis.choices.trials import Trials
from balance.analysis.choices.verdicts import DecisionFound, Found, Kind, OptionFound, Use
from balance.analysis.estimates import Estimate
from balance.core.measures import Cells
from balance.engine.counting import sums_name
from balance.report import palette, scales
from balance.report.about import About
from balance.report.charts import Bar, Bars, Mark, Text
from balance.report.contents import boards, chosen, common
from balance.report.outline import Outline, Panel, Section
from balance.report.words import builds as build_words
from balance.report.words import choices as words
from balance.report.words import phrases
from balance.report.words.builds import quoted

_TOGETHER = "The intervals are widened so that all hold together."
_NEXT_BEST = (
    "Refused an option, a written strategy may pass or pick at random, and so lose more than a "
    "person who took the next best."
)


def outline(found: Found, findings: Sequence[str], about: About) -> Outline:
    summary, title = found.trials.summary, found.trials.summary.scenario.game.title
    asked = [each for each in found.decisions if each.kind is not Kind.UNASKED]
    of_builds = [panel for each in found.builds for panel in _builds(each)]
    sections = [
        Section("", [*_worth(found.trials, asked), *_decisions(found.trials, asked)]),
        Section("Ways of playing", [*of_builds, *_rules(found.trials)]),
        Section("The options", [panel for each in asked for panel in _options(each)]),
        Section("On the board", [panel for each in asked for panel in _cells(each)]),
        Section("", list(chosen.of_one(summary))),
    ]
    who = phrases.who_plays(summary.scenario)
    return Outline(
        title=title,
        kind="Choices",
        footer=phrases.run_line(summary),
        heading=f"{title}: {summary.games:,} games for each trial, {who}, seed {summary.seed}",
        seats=[summary.scenario.seats],
        findings=findings,
        sections=[*(each for each in sections if each.panels), common.closing(about)],
    )


def _unit(trials: Trials) -> str:
    by = trials.criterion
    return f"In {by.noun}" if by.is_measure else "In points of the win rate"


def _loss(trials: Trials, loss: Estimate) -> list[str]:
    """For a table: without a sign unless it is a gain, and then its interval."""
    is_rate = trials.criterion.is_rate
    texts = wording.change(loss, is_rate), wording.change_interval(loss, is_rate)
    return [each.removesuffix(" points").replace("+", "") for each in texts]


def _bars(trials: Trials, rows: Sequence[tuple[str, Estimate]]) -> Bars:
    bars = []
    for label, loss in rows[: common.most_rows()]:
        value, interval = _loss(trials, loss)
        colour = palette.MARKED if loss.low > 0 else palette.SKY
        bars.append(Bar(label, [Mark(loss, colour)], [value], [interval]))
    scale = scales.Scale(*scales.extent([0, *common.ends_of(bars)]), trials.criterion.is_rate)
    return Bars(bars, scale, reference=0)


def _name(decision: DecisionFound) -> str:
    counts = decision.counts
    return counts.name if counts.is_players else f"{counts.name} ({counts.decision.side})"


def _times(per_game: float) -> str:
    return wording.spoken(per_game, False)


def _worth(trials: Trials, decisions: Sequence[DecisionFound]) -> Iterator[Panel]:
    known = [each for each in decisions if each.counts.has_choice and each.worth.known]
    if known:
        rows = [(_name(each), each.worth) for each in sorted(known, key=lambda e: -e.worth.value)]
        note = f"{_unit(trials)}, on the same games. {common.INTERVALS} {_TOGETHER}"
        title = "What is lost by making each decision at random"
        yield Panel("decisions", title, note, _bars(trials, rows), key=True)


def _decisions(trials: Trials, decisions: Sequence[DecisionFound]) -> Iterator[Panel]:
    rows = []
    for each in decisions:
        counts = each.counts
        forced = "" if math.isnan(counts.forced) else wording.spoken(counts.forced, True)
        loss = _loss(trials, each.worth) if counts.has_choice else ["", ""]
        own = [_times(counts.per_game), wording.number(counts.options), forced, *loss]
        rows.append([_name(each), *own, each.kind.value])
    headings = [
        "Decision",
        "A game",
        "Options",
        "Forced",
        "Lost at random",
        "95% interval",
        "Verdict",
    ]
    note = f"{_unit(trials)}. It is forced when only one answer is legal."
    if trials.details.seats > 1:
        note += f" Times a game are for {trials.details.seats} seats together."
    if rows:
        table = common.table(headings, rows, 1)
        yield Panel("decision_table", "The decisions", note, table, brief=True)


def _option_row(decision: DecisionFound, found: OptionFound) -> list[str]:
    trials, option, verdict = decision.trials, found.option, found.use.value
    loss = _loss(trials, found.worth)
    if not option.taken:
        loss = [wording.NOTHING, "never taken"]
        verdict = ": ".join(filter(None, [verdict, words.evidence(trials, found)]))
    elif found.use is Use.REPLACEABLE and decision.stand_in:
        verdict += f": always taking {quoted(decision.stand_in.label.title)} loses nothing"
    elif found.is_essential:
        verdict = "needed: the game cannot be played without it"
    return [option.label.title, _times(option.offered), _times(option.taken), *loss, verdict]


def _options(decision: DecisionFound) -> Iterator[Panel]:
    name = decision.counts.name
    offered = [each for each in decision.options if each.use is not Use.UNOFFERED]
    if not offered or not decision.counts.has_choice:
        return
    rows = [_option_row(decision, each) for each in offered]
    headings = ["Option", "Offered", "Taken", "Lost without", "95% interval", "Verdict"]
    title = f"{quoted(name)}: times a game, and what is lost by never taking each"
    table = common.table(headings, rows, 1)
    note = _NEXT_BEST if len(rows) > 2 else ""
    yield Panel(f"options_{name}", title, note, replace(table, words=[0, 5]), brief=True)


def _cells(decision: DecisionFound) -> Iterator[Panel]:
    summary, name = decision.trials.summary, decision.counts.name
    key = sums_name("board", name)
    if key in summary.tally.cells and summary.tally.cells[key].any():
        panel = boards.heat(summary, Cells(key, f"Cells chosen in {quoted(name)}"))
        yield replace(panel, name=f"board_{name}")


def _builds(builds: Builds) -> Iterator[Panel]:
    trials, name, is_rate = builds.trials, builds.counts.name, builds.trials.criterion.is_rate
    (best, _), *others = builds.compared
    who = words.subject(trials)
    if builds.is_adapted:
        who = "a player that has learned this decision afresh for each"
    how = f"{build_words.WHAT_A_BUILD_IS}. What it gives up is for {who}"
    plain = f"As {words.subject(trials)}"
    if trials.summary.scenario.game.competitive:
        plain = f"Against {words.subject(trials)}"
        how += f", when the other seats play {quoted(best.title)} first"
    rows = [(label.title, each.loss) for label, each in others]
    title = f"What each build in {quoted(name)} gives up, against {quoted(best.title)} first"
    note = f"{how}. {_unit(trials)}. {common.INTERVALS}"
    yield Panel(f"builds_{name}", title, note, _bars(trials, rows), key=True)

    cells = []
    for each in builds.all:
        own = ["", "", ""]
        if each.trial:
            adapted = wording.value(each.trial.level, is_rate) if builds.is_adapted else ""
            loss = ["", ""] if each.trial.variant.is_baseline else _loss(trials, each.trial.loss)
            own = [adapted, *loss]
        cells.append([f"{each.label.title} first", wording.value(each.plain, is_rate), *own])
    headings = ["Build", plain, "Adapted", "Gives up", "95% interval"]
    gap = trials.criterion.amount(builds.gap.value)
    note = f"{how}. {plain}, with no other change, the best two are {gap} apart (build_gap)."
    table = common.table(headings, cells, 1)
    yield Panel(f"build_table_{name}", f"The builds in {quoted(name)}", note, table, brief=True)


def _rules(trials: Trials) -> Iterator[Panel]:
    for described in trials.details.described:
        if not described.keeps_most:
            continue
        for name, rules in described.rules.items():
            note = (
                "Use the first that applies, and whose option is on offer. Played, these keep "
                f"{build_words.kept(described)} of the learned player's gain on {described.base}."
            )
            lines = Text([f"{number}. {rule}" for number, rule in enumerate(rules, 1)])
            title = f"What a learned player does in {quoted(name)}"
            yield Panel("", title, note, lines, brief=True)
