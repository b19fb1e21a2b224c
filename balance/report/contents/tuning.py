"""The report on `tune`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.comparison import Compared, Variant
from balance.analysis.estimates import Estimate
from balance.analysis.targets import RISING
from balance.analysis.tuning import Candidate, Check, Tuning
from balance.errors import plural
from balance.report import palette, scales
from balance.report.about import About
from balance.report.charts import Bar, Bars, Mark, Table, Text
from balance.report.contents import before_after, chosen, common, overlays, room
from balance.report.outline import Outline, Panel, Section
from balance.report.words import phrases
from balance.report.words import tuning as words

_KEY = [("before", palette.GREY), ("tuned", palette.BLUE), ("target", palette.BAND)]
_MOST_MEMBERS = 4
"""Of a family, with a row each on page one. More share a row."""


def outline(tuning: Tuning, about: About, whole: bool) -> Outline:
    scenario, groups = tuning.baseline.scenario, _groups(tuning)
    seats = [group[0].summary.scenario.seats for group in groups]
    who = f"{phrases.who_plays(scenario)}, {phrases.table_sizes(seats)}"
    searched = f"{plural(tuning.tried, 'setting')} tried in {tuning.games_searched:,} games"
    front = [before_after.versions(groups, whole)]
    if whole:
        front += [_side_by_side(tuning, groups), *overlays.curves(groups)]
    return Outline(
        title=scenario.game.title,
        kind="Tuning report",
        footer=f"{phrases.run_line(tuning.baseline)}, for the final check · {searched}",
        heading=f"{scenario.game.title}: tuned for {who}, seed {tuning.seed}",
        seats=seats,
        findings=words.tuning_findings(tuning),
        failed=not tuning.best.reached,
        sections=[
            Section("", front, front=True),
            Section("The change", list(_changes(tuning))),
            Section("Against the targets", list(_targets(tuning))),
            Section("Other ways", list(_others(tuning))),
            Section("All the results", list(_measured(tuning, groups)), may_be_cut=True),
            common.closing(about),
        ],
    )


def _groups(tuning: Tuning) -> list[list[Variant]]:
    alone = Variant("Before", {}, tuning.baseline, tuning.baseline, is_same=True)
    return list(Compared("tune", tuning.variants or [alone]).groups.values())


def _result(checks: Sequence[Check]) -> str:
    missed = sum(not check.met for check in checks)
    if 0 < missed < len(checks) and not checks[0].target.shape:
        return f"{missed} of {len(checks)} missed"
    return "missed" if missed else "met"


def _ends(checks: Sequence[Check], found: Sequence[Estimate]) -> str:
    """One value; of a rising curve, its two ends; of any other family, its least and its most."""
    target, known = checks[0].target, [each for each in found if each.known]
    if len(found) == 1 or not known:
        return wording.value(found[0], target.is_rate)
    order = found if target.shape == RISING else sorted(known)
    return " … ".join(phrases.values([order[0], order[-1]], target.is_rate))


def _rows_of(tuning: Tuning) -> list[list[Check]]:
    """The checks that share each row, with a measure's rows together."""
    families: dict[tuple[str, str, str], list[Check]] = {}
    for check in tuning.best.checks:
        name = words.measure_name(tuning, check, whole_family=True)
        families.setdefault((name, check.target.wanted, check.scenario), []).append(check)
    rows: dict[tuple[str, str], list[list[Check]]] = {}
    for (name, wanted, _), checks in families.items():
        if checks[0].target.shape == RISING or len(checks) > _MOST_MEMBERS:
            rows.setdefault((name, wanted), []).append(checks)
        else:
            for check in checks:
                rows.setdefault((check.target.measure, wanted), []).append([check])
    return [checks for alike in rows.values() for checks in alike]


def _target_row(tuning: Tuning, checks: Sequence[Check]) -> list[str]:
    first = checks[0]
    name = words.measure_name(tuning, first, whole_family=len(checks) > 1)
    if len(checks) > 1:
        name += " (first … last)" if first.target.shape == RISING else " (least … most)"
    after = _ends(checks, [check.got for check in checks]) if tuning.best.changes else ""
    whole = checks
    if first.target.shape:
        whole = next(each for each in words.targets_of(tuning.best) if first in each)
    interval = wording.interval(first.got, first.target.is_rate) if len(checks) == 1 else ""
    before, group = (
        _ends(checks, [c.before for c in checks]),
        words.group_name(tuning, first.scenario),
    )
    return [name, group, before, after, interval, first.target.wanted, _result(whole)]


def _side_by_side(tuning: Tuning, groups: Sequence[Sequence[Variant]]) -> Panel:
    """The targets; and then the win rate, any ties and timeouts, and what else was asked for."""
    rows = [_target_row(tuning, checks) for checks in _rows_of(tuning)]
    variants = [each for group in groups for each in group]
    targeted = {check.target.measure for check in tuning.best.checks}
    for each in before_after.statistics(variants, with_headlines=False):
        name = phrases.title_of(each, *(variant.summary for variant in variants))
        for group in groups:
            if each.name not in targeted and group[-1].summary.has(each.name):
                before, after = (phrases.figures(v.summary, each) for v in (group[0], group[-1]))
                both = [before[0], after[0] if len(group) > 1 else ""]
                rows.append([name, group[0].group_name, *both, after[1], "", ""])
    for row, above in reversed(list(zip(rows[1:], rows, strict=False))):
        if row[0] == above[0]:
            row[0] = room.ditto(row[0])
    names = groups[0][0].name, groups[0][-1].name
    headings = ["Measure", "With", *names, "95% interval", "Wanted", "Target"]
    chart = common.table(headings, rows[: room.most(before_after.MOST_ROWS)])
    chart = replace(chart, words=[*chart.words, len(chart.headings) - 2])
    note = common.left_out(len(rows), len(chart.rows)).strip()
    return Panel("side_by_side", "Side by side", note, chart, key=True)


def _measured(tuning: Tuning, groups: Sequence[Sequence[Variant]]) -> Iterator[Panel]:
    rows = [
        [
            name if check is candidate.checks[0] else "",
            words.target_name(tuning, [check]),
            check.target.wanted if check is checks[0] else "",
            wording.value(check.before, check.target.is_rate),
            wording.value(check.got, check.target.is_rate),
            wording.interval(check.got, check.target.is_rate),
            _result(checks) if check is checks[0] else "",
        ]
        for name, candidate in tuning.candidates()
        for checks in words.targets_of(candidate)
        for check in checks
    ]
    headings = ["", "Measure", "Wanted", "Before", "After", "95% interval", ""]
    yield common.brief(Table(headings, rows, words=[2]))
    for group in groups:
        where = group[0].group and f", with {group[0].group_name}"
        names, goal = [each.name for each in group], group[0].criterion
        is_target = any(check.target.measure == goal.name for check in tuning.best.checks)
        also = goal.name if goal.is_measure and not is_target else ""
        yield from chosen.of_group(group, names, where, also)
    fresh = tuning.baseline
    remarks = [
        f"Searched {tuning.tried:,} settings in {tuning.games_searched:,} games, then measured "
        f"each of these in {fresh.games:,} games of seed {fresh.seed}."
    ]
    if not tuning.best.reached:
        remarks.append(
            f"Wider ranges might do it, or a setting with finer steps. "
            f"The search sampled these: {' '.join(tuning.ranges)}"
        )
    remarks += [f"To play it: {command}" for command in tuning.commands]
    for scenario, command in tuning.set_up_commands.items():
        remarks.append(f"To play the set-up for {words.group_name(tuning, scenario)}: {command}")
    yield common.brief(Text(remarks))


def _changes(tuning: Tuning) -> Iterator[Panel]:
    names = {**tuning.names, **(tuning.variants[0].setting_names if tuning.variants else {})}
    rows = []
    for key, value in tuning.best.changes.items():
        before, name = tuning.present.get(key), names.get(key, key)
        numbers = all(type(each) in (int, float) for each in (before, value))
        step = f"{value - before:+.6g}" if numbers else wording.NOTHING
        rows.append((phrases.capital(name), *map(phrases.setting_text, (before, value)), step))
    if rows:
        title = f"{plural(len(rows), 'setting')} to change"
        if not tuning.best.reached:
            title += ", to come as near as was found"
        yield Panel("changes", title, "", Table(("What", "Before", "Tuned", "Change"), rows))


def _targets(tuning: Tuning) -> Iterator[Panel]:
    families: dict[tuple[str, str], list[Check]] = {}
    for check in tuning.best.checks:
        statistic = words.statistic_of(tuning, check)
        family = statistic.family if statistic else check.target.measure.partition(".")[0]
        families.setdefault((family, check.target.shape), []).append(check)
    for (family, shape), checks in families.items():
        rows = [_row(tuning, check) for check in checks[: common.most_rows()]]
        is_rate, met = checks[0].target.is_rate, sum(check.met for check in checks)
        bands = [end for check in checks for end in (check.target.low, check.target.high)]
        name = words.measure_name(tuning, checks[0], whole_family=True)
        low, high = scales.extent([*common.ends_of(rows), *bands], 0.12)
        scale = (
            scales.Scale(max(low, 0), min(high, 1), True, name)
            if is_rate
            else scales.Scale(low, high, title=name)
        )
        headings = ("before", "tuned") if shape else ("before", "tuned", "wanted", "")
        result = "on target" if met == len(checks) else "off target"
        note = f"Measured on fresh games. {common.INTERVALS}{common.left_out(len(checks))}"
        if shape:
            result += f" ({checks[0].target.wanted})"
            note += " Shaded: where each had to lie, given the others. Those in bold do not."
        elif 0 < met < len(checks):
            result += f" in {len(checks) - met} of {len(checks)} cases"
        yield Panel(
            family, f"{name}: {result}", note, Bars(rows, scale, True, None, headings, _KEY)
        )


def _row(tuning: Tuning, check: Check) -> Bar:
    target = check.target
    place = [words.member_name(tuning, check), words.group_name(tuning, check.scenario)]
    figures = [wording.value(each, target.is_rate) for each in (check.before, check.got)]
    return Bar(
        ", ".join(filter(None, place)) or words.measure_name(tuning, check),
        [Mark(check.before, palette.GREY), Mark(check.got, palette.BLUE)],
        figures if target.shape else [*figures, target.wanted, _result([check])],
        strong=not check.met,
        band=(target.low, target.high) if target.low <= target.high else None,
    )


def _results(tuning: Tuning, candidate: Candidate) -> str:
    return phrases.listed(
        f"{words.target_name(tuning, checks)}: {_ends(checks, [each.got for each in checks])}"
        for checks in words.targets_of(candidate)
    )


def _others(tuning: Tuning) -> Iterator[Panel]:
    def cells(candidate: Candidate) -> Sequence[str]:
        change = phrases.capital(words.change_of(candidate) or "no change")
        return change, _results(tuning, candidate), "met" if candidate.reached else "missed"

    if tuning.set_ups:
        rows = [(words.group_name(tuning, at), *cells(each)) for at, each in tuning.set_ups.items()]
        chart = Table(("With", "Further change", "Result", "Targets"), rows, words=[1])
        title = "No one game found meets the targets everywhere, so change the set-up too"
        yield Panel("set_ups", title, "", chart, key=True)
    if others := tuning.alternatives:
        chart = Table(("Change", "Result", "Targets"), list(map(cells, others)))
        title = f"{plural(sum(each.reached for each in others), 'other change')} would also do"
        yield Panel("alternatives", title, "", chart)
