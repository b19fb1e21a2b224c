"""The report on `tune`."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.tuning import Candidate, Check, Tuning
from balance.errors import plural
from balance.report.about import About
from balance.report.charts import scales, style
from balance.report.charts.legend import Legend, patch
from balance.report.charts.rows import Mark, Row, Rows
from balance.report.charts.text import table
from balance.report.contents import common
from balance.report.outline import Outline, Panel, Section
from balance.report.words import phrases
from balance.report.words import tuning as words

_KEY = Legend(
    [("before", patch(style.GREY)), ("tuned", patch(style.BLUE)), ("target", patch(style.BAND))]
)


def outline(tuning: Tuning, about: About) -> Outline:
    found, missed = words.tuning_findings(tuning), not tuning.best.reached
    lead = [*common.lead((), found[:missed]), *common.lead(found[missed:], about.warnings)]
    searched = f"{plural(tuning.tried, 'setting')} tried in {tuning.games_searched:,} games"
    sections = [
        Section("The change", list(_changes(tuning))),
        Section("Against the targets", list(_targets(tuning))),
        Section("Other ways", list(_others(tuning))),
        common.closing(about),
    ]
    footer = f"{phrases.run_line(tuning.baseline)}, for the final check · {searched}"
    return Outline(tuning.baseline.scenario.game.title, "Tuning report", footer, lead, sections)


def _changes(tuning: Tuning) -> Iterator[Panel]:
    rows = []
    for key, value in tuning.best.changes.items():
        before = tuning.present.get(key)
        numbers = all(type(each) in (int, float) for each in (before, value))
        step = f"{value - before:+.6g}" if numbers else wording.NOTHING
        rows.append(
            (tuning.names.get(key, key), key, *map(phrases.setting_text, (before, value)), step)
        )
    if rows:
        title = f"{plural(len(rows), 'setting')} to change"
        title += ", to come as near as was found" * (not tuning.best.reached)
        chart = table(("What", "Setting", "Before", "Tuned", "Change"), rows, common.WIDTH)
        yield Panel("changes", title, "", chart, key=True)


def _targets(tuning: Tuning) -> Iterator[Panel]:
    families: dict[str, list[Check]] = {}
    for check in tuning.best.checks:
        families.setdefault(check.target.measure.partition(".")[0], []).append(check)
    for family, checks in families.items():
        rows = [_row(tuning, check) for check in checks[: common.MOST_ROWS]]
        is_rate, met = checks[0].target.is_rate, sum(check.met for check in checks)
        bands = [end for check in checks for end in (check.target.low, check.target.high)]
        name = words.measure_name(tuning, checks[0], whole_family=True)
        low, high = scales.extent([*common.ends_of(rows), *bands], 0.12)
        scale = (
            scales.Scale(max(low, 0), min(high, 1), True, name)
            if is_rate
            else scales.Scale(low, high, title=name)
        )
        chart = Rows(rows, scale, True, None, ("before", "tuned", "wanted", ""), _KEY)
        result = "on target" if met == len(checks) else "off target"
        result += f" in {len(checks) - met} of {len(checks)} cases" * (0 < met < len(checks))
        note = f"Measured on fresh games. {common.INTERVALS}{common.left_out(len(checks))}"
        yield Panel(family, f"{name}: {result}", note, chart, key=True)


def _row(tuning: Tuning, check: Check) -> Row:
    target, summary = check.target, tuning.baseline
    position = (
        summary.statistic(target.measure).label
        if target.measure in summary.schema.positions
        else ""
    )
    label = ", ".join(filter(None, [position, check.scenario])) or words.measure_name(tuning, check)
    figures = [wording.value(each, target.is_rate) for each in (check.before, check.got)]
    return Row(
        label,
        [Mark(check.before, style.GREY), Mark(check.got, style.BLUE)],
        [*figures, target.wanted, "met" if check.met else "missed"],
        strong=not check.met,
        band=(target.low, target.high),
    )


def _results(tuning: Tuning, candidate: Candidate) -> str:
    return phrases.listed(
        f"{words.target_name(tuning, check)} {wording.value(check.got, check.target.is_rate)}"
        for check in candidate.checks
    )


def _others(tuning: Tuning) -> Iterator[Panel]:
    def cells(candidate: Candidate) -> Sequence[str]:
        change = words.change_of(candidate) or "no change"
        return change, _results(tuning, candidate), "met" if candidate.reached else "missed"

    if tuning.set_ups:
        rows = [(scenario, *cells(each)) for scenario, each in tuning.set_ups.items()]
        chart = table(("With", "Further change", "Result", "Targets"), rows, common.WIDTH)
        title = "No one game found meets the targets everywhere, so change the set-up too"
        yield Panel("set_ups", title, "", chart, key=True)
    if others := tuning.alternatives:
        chart = table(("Change", "Result", "Targets"), list(map(cells, others)), common.WIDTH)
        title = f"{plural(sum(each.reached for each in others), 'other change')} would also do"
        yield Panel("alternatives", title, "", chart, key=True)
