"""The end of a summary under `--watch`: what moved since the last run."""

import dataclasses
from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.figures import is_length
from balance.analysis.moves import Figure, Move, Moved
from balance.analysis.standings import BETWEEN
from balance.analysis.summary import Summary
from balance.errors import plural
from balance.report.charts import Table, Text
from balance.report.contents.common import brief
from balance.report.outline import Outline, Panel, Section
from balance.report.words import chosen, goals, phrases

_TITLE = "Since the last run"
_MOST_SCENARIOS = 8
_MOST_SETTINGS = 8
_COLUMNS = ("Before", "Now", "Change", "95% interval")


def added_to(outline: Outline, moved: Moved) -> Outline:
    if outline.printout:  # which is a file's text, and must stay that
        return dataclasses.replace(outline, notes=[*outline.notes, *findings(moved)])
    panels = [brief(Text(findings(moved)), _TITLE), *_tables(moved.moves)]
    return dataclasses.replace(outline, sections=[*outline.sections, Section(_TITLE, panels)])


def findings(moved: Moved) -> list[str]:
    found = [f"Changed: {phrases.listed(moved.files)}." if moved.files else "No file changed."]
    if moved.settings:
        found.append(f"Settings: {phrases.listed(moved.settings, _MOST_SETTINGS)}.")
    for name, (before, now) in moved.facts.items():
        change = f"{now}, as before" if before == now else f"{before} → {now}"
        found.append(f"{name}: {change}.")
    if moved.added:
        found.append(f"New, so with nothing to compare: {phrases.listed(moved.added)}.")
    if moved.gone:
        found.append(f"No longer among the results: {phrases.listed(moved.gone)}.")
    if moved.moves:
        found += [_verdict(moved), *_cautions(moved.moves)]
    return found


def _verdict(moved: Moved) -> str:
    moves = moved.moves
    changed = [each for each in moves if not each.is_same]
    if not changed:
        if others := [name for each in moves for name in each.others()]:
            return f"The main figures did not move, but these did: {phrases.listed(others)}."
        if moved.added or moved.gone:
            return "Nothing else moved."
        return "Nothing moved: every figure is as it was."
    pair = changed[0].pair
    if all(each.pair and each.pair.is_same for each in changed):
        return "The main figures did not move, but a measure that was asked for did."
    if pair is None:
        return "The two runs cannot be paired, so here are the figures before and now."
    if len(moves) > 1:
        clear = sum(bool(each.pair and each.pair.direction) for each in changed)
        same = len(moves) - len(changed)
        what = "the win rate" if pair.criterion.is_usual else pair.criterion.noun
        what = "the fairness" if pair.judges_fairness else what
        rest = f"; in {same:,} the main figures are as they were" if same else ""
        among = plural(len(moves), "scenario")
        if not clear:
            return f"No clear change was seen in {what} of any of {among}{rest}."
        return f"{phrases.capital(what)} clearly moved in {clear:,} of {among}{rest}."
    if not pair.direction:
        return f"{phrases.capital(str(pair.verdict))}."
    by, change = pair.criterion, pair.effect()
    what = "the win rate" if by.is_usual else by.noun
    if pair.judges_fairness:  # which is gained as the gap shrinks
        what = f"the gap between {BETWEEN[pair.gain.by]}"
        change = change._replace(value=-change.value, low=-change.high, high=-change.low)
    verdict = phrases.capital(pair.verdict.briefly_told)
    return f"{verdict}: {what} moved by {phrases.change_with_interval(change, by.is_rate)}."


def _cautions(moves: Sequence[Move]) -> Iterator[str]:
    first = moves[0]
    seats = first.before.scenario.seats, first.now.scenario.seats
    if seats[0] != seats[1]:
        yield f"There were {plural(seats[0], 'seat')}, and are now {seats[1]}."
    old, new = _measures(first.before), _measures(first.now)
    if fresh := [name for name in new if old.get(name) != new[name]]:
        yield f"New measures, which cannot be paired: {phrases.listed(fresh)}."
    if gone := [name for name in old if name not in new]:
        yield f"No longer measured: {phrases.listed(gone)}."
    games = [each.pair.summary.games for each in moves if each.pair]
    if games and min(games) < max(first.before.games, first.now.games):
        counts = phrases.listed((f"{count:,}" for count in sorted(games, reverse=True)), last="or")
        yield f"Only the first {counts} games of each run are compared."


def _measures(summary: Summary) -> dict[str, bool]:
    return {each.family: each.is_rate for each in summary.schema.statistics}


def _tables(moves: Sequence[Move]) -> Iterator[Panel]:
    changed = [each for each in moves if not each.is_same]
    if not changed:
        return
    if len(moves) > 1:
        for criterion in dict.fromkeys(each.criterion for each in changed):
            yield brief(_main_table([each for each in changed if each.criterion == criterion]))
        yield from map(brief, _chosen_tables(changed))
    first = changed[0]
    rows = [[_title(each, first), *_cells(each)] for each in first.figures()]
    yield brief(Table([first.label if len(moves) > 1 else "", *_COLUMNS], rows))
    notes = ["Changes are paired: the two runs played the same seeds."] if first.pair else []
    if any(not each.change.known for each in first.figures()):
        notes.append(f"A figure with {wording.NOTHING} for its change could not be paired.")
    if len(changed) > 1:
        notes.append(f"The intervals are widened to allow for {len(changed):,} scenarios.")
    if len(changed) > _MOST_SCENARIOS:
        notes.append(f"The {_MOST_SCENARIOS} that moved most are shown.")
    yield brief(Text([" ".join(notes)]))


def _main_table(changed: Sequence[Move]) -> Table:
    """They are all judged by the same thing."""

    def size(move: Move) -> float:
        return move.pair.effect_size() if move.pair else 0

    def cells(move: Move) -> list[str]:
        if not move.now.has(by.name):
            return [wording.NOTHING] * len(_COLUMNS)
        return _cells(move.figure(by.name))

    by, largest = changed[0].criterion, sorted(changed, key=size, reverse=True)[:_MOST_SCENARIOS]
    rows = [
        [each.label, *cells(each), each.pair.verdict.briefly_told if each.pair else ""]
        for each in sorted(largest, key=changed.index)
    ]
    return Table([goals.title(by, *(each.now for each in changed)), *_COLUMNS, "Verdict"], rows)


def _chosen_tables(changed: Sequence[Move]) -> Iterator[Table]:
    """The first scenario's table, which follows, has every one that was asked for."""
    for statistic in chosen.told(changed[0].now, changed[0].criterion.name):
        moves = [each for each in changed if each.now.has(statistic.name)]
        figures = [(each.label, each.figure(statistic.name)) for each in moves]
        largest = sorted(figures, key=lambda pair: not pair[1].change.excludes_zero)
        rows = [[label, *_cells(figure)] for label, figure in largest[:_MOST_SCENARIOS]]
        yield Table([phrases.title_of(statistic, *(each.now for each in moves)), *_COLUMNS], rows)


def _title(figure: Figure, move: Move) -> str:
    statistic = figure.statistic
    if is_length(statistic) and phrases.any_timed_out(move.before, move.now):
        return phrases.title_of(statistic, move.before, move.now)
    return f"{statistic.title} {statistic.label}".strip()


def _cells(figure: Figure) -> list[str]:
    is_rate = figure.statistic.is_rate
    before, now = phrases.values([figure.before, figure.now], is_rate)
    if figure.was_rate != is_rate:
        before, now = wording.value(figure.before, not is_rate), wording.value(figure.now, is_rate)
    change = wording.change(figure.change, is_rate)
    return [before, now, change, wording.change_interval(figure.change, is_rate)]
