"""The report on `tune`."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.tuning import Candidate, Check, Tuning
from balance.errors import plural
from balance.report import palette, scales
from balance.report.about import About
from balance.report.charts import (
    Bar,
    Bars,
    Mark,
    Table,
    Text,
)
from balance.report.contents import common
from balance.report.outline import Outline, Panel, Section
from balance.report.words import phrases
from balance.report.words import tuning as words

_KEY = [("before", palette.GREY), ("tuned", palette.BLUE), ("target", palette.BAND)]


def outline(tuning: Tuning, about: About) -> Outline:
    scenario = tuning.baseline.scenario
    who = phrases.who_plays(scenario)
    searched = f"{plural(tuning.tried, 'setting')} tried in {tuning.games_searched:,} games"
    return Outline(
        title=scenario.game.title,
        kind="Tuning report",
        footer=f"{phrases.run_line(tuning.baseline)}, for the final check · {searched}",
        heading=f"{scenario.game.title}: tuned for {who}, seed {tuning.seed}",
        findings=words.tuning_findings(tuning),
        failed=not tuning.best.reached,
        sections=[
            Section("The change", list(_changes(tuning))),
            Section("Against the targets", list(_targets(tuning))),
            Section("Other ways", list(_others(tuning))),
            Section("All the results", _measured(tuning), may_be_cut=True),
            common.closing(about),
        ],
    )


def _measured(tuning: Tuning) -> list[Panel]:
    rows = [
        [
            name if check is candidate.checks[0] else "",
            f"{check.target.measure} {check.scenario}".strip(),
            check.target.wanted,
            wording.value(check.before, check.target.is_rate),
            wording.value(check.got, check.target.is_rate),
            wording.interval(check.got, check.target.is_rate),
            "met" if check.met else "missed",
        ]
        for name, candidate in tuning.candidates()
        for check in candidate.checks
    ]
    table = Table(["", "Measure", "Wanted", "Before", "After", "95% interval", ""], rows)
    fresh = tuning.baseline
    remarks = [
        f"Searched {tuning.tried:,} settings in {tuning.games_searched:,} games, then measured "
        f"each of these in {fresh.games:,} games of seed {fresh.seed}."
    ]
    if not tuning.best.reached:
        remarks.append(f"Wider ranges might do it. These were tried: {' '.join(tuning.ranges)}")
    remarks += [f"To play it: {command}" for command in tuning.commands]
    return [common.brief(table), common.brief(Text(remarks))]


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
        if not tuning.best.reached:
            title += ", to come as near as was found"
        chart = Table(("What", "Setting", "Before", "Tuned", "Change"), rows)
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
        chart = Bars(rows, scale, True, None, ("before", "tuned", "wanted", ""), _KEY)
        result = "on target" if met == len(checks) else "off target"
        if 0 < met < len(checks):
            result += f" in {len(checks) - met} of {len(checks)} cases"
        note = f"Measured on fresh games. {common.INTERVALS}{common.left_out(len(checks))}"
        yield Panel(family, f"{name}: {result}", note, chart, key=True)


def _row(tuning: Tuning, check: Check) -> Bar:
    target, summary = check.target, tuning.baseline
    position = (
        summary.statistic(target.measure).label
        if target.measure in summary.schema.positions
        else ""
    )
    label = ", ".join(filter(None, [position, check.scenario])) or words.measure_name(tuning, check)
    figures = [wording.value(each, target.is_rate) for each in (check.before, check.got)]
    return Bar(
        label,
        [Mark(check.before, palette.GREY), Mark(check.got, palette.BLUE)],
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
        chart = Table(("With", "Further change", "Result", "Targets"), rows)
        title = "No one game found meets the targets everywhere, so change the set-up too"
        yield Panel("set_ups", title, "", chart, key=True)
    if others := tuning.alternatives:
        chart = Table(("Change", "Result", "Targets"), list(map(cells, others)))
        title = f"{plural(sum(each.reached for each in others), 'other change')} would also do"
        yield Panel("alternatives", title, "", chart, key=True)
