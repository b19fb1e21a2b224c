"""Page one of `compare` and `tune`: the versions, and their figures side by side.

`groups` has, for each set of `--across` values, the baseline and then the other versions.
"""

from collections.abc import Iterator, Sequence

from balance.analysis.comparison import Variant, gaps_beside_seats
from balance.analysis.criterion import WIN_RATE, outcomes_differ
from balance.engine.schema import Statistic
from balance.report.charts import MOST_CURVES, Table
from balance.report.contents import chosen, common, room
from balance.report.outline import Panel
from balance.report.words import phrases

Groups = Sequence[Sequence[Variant]]

MOST_ROWS = 16
"""Of the table of figures, so that the page has room for the curves."""
_ROOM_FOR_WORDS = 1000
"""Letters, shared among the versions."""
_ROOM_FOR_THE_BASELINE = 200
_MOST_HEADLINES = 3
_MOST_COLUMNS = 5


def _changes(groups: Groups) -> list[tuple[Variant, str, Sequence[str]]]:
    """Each version and its name; once for each group, if what it changes differs among them."""
    by_label: dict[str, list[Variant]] = {}
    for each in (variant for group in groups for variant in group):
        by_label.setdefault(each.label, []).append(each)
    found = []
    for first, *rest in by_label.values():
        if all(each.words == first.words for each in rest):
            found.append((first, first.name, _words(first)))
        else:
            found += [(v, f"{v.name}, with {v.group_name}", _words(v)) for v in (first, *rest)]
    return found


def _words(variant: Variant) -> Sequence[str]:
    """A run that was saved without them has only its keys."""
    if variant.words or variant.setting_names:
        return variant.words
    changes = variant.summary.scenario.changes() if variant.is_baseline else variant.changes
    return [phrases.settings_text({k: v}) for k, v in changes.items() if k not in variant.across]


def _said(variant: Variant, words: Sequence[str], letters: float) -> str:
    kept = list(words)
    while len(kept) > 1 and len("; ".join(kept)) > letters:
        kept.pop()
    text = "; ".join(kept)
    if left := len(words) - len(kept):
        text += f"; and {left:,} more, listed further on"
    if variant.is_baseline:
        return f"The standard game, but for: {text}" if text else "The standard game"
    return phrases.capital(text) or "No change"


def _versions(groups: Groups, is_whole: bool) -> list[tuple[str, str]]:
    """Less those that are named by what they change, where there are many."""
    found = _changes(groups)
    if len(found) > MOST_CURVES:
        found = [each for each in found if each[1] != "; ".join(each[2])]
    if is_whole or room.is_screen():
        return [(name, _said(each, words, float("inf"))) for each, name, words in found]
    found = found[: MOST_CURVES + 2]
    share = _ROOM_FOR_WORDS / max(len(found) - 1, 1)
    return [
        (name, _said(each, words, _ROOM_FOR_THE_BASELINE if each.is_baseline else share))
        for each, name, words in found
    ]


def versions(groups: Groups, on_paper: bool) -> Panel:
    rows = _versions(groups, is_whole=not on_paper)
    left = len(_versions(groups, is_whole=True)) - len(rows)
    note = f"The other {left:,} are listed further on." if left else ""
    chart = Table(("Version", "How it differs"), rows, words=[1])
    return Panel("versions", "What changes", note, chart, key=True, brief=True)


def all_versions(groups: Groups) -> Iterator[Panel]:
    """In full, if page one had no room for that."""
    rows = _versions(groups, is_whole=True)
    if rows != _versions(groups, is_whole=False):
        rows = [(name, part) for name, text in rows for part in _in_parts(text)]
        chart = Table(("Version", "How it differs"), rows[: common.most_rows()], words=[1])
        yield Panel("", "", common.left_out(len(rows)).strip(), chart)


def _in_parts(text: str) -> list[str]:
    """A table's cell holds only so many lines."""
    parts = [""]
    for words in text.split("; "):
        if parts[-1] and len(parts[-1]) + len(words) > _ROOM_FOR_WORDS / 2:
            parts.append("")
        parts[-1] += f"; {words}" if parts[-1] else words
    return parts


def statistics(variants: Sequence[Variant], with_headlines: bool = True) -> list[Statistic]:
    """Any goal, who wins, and any ties and timeouts; then those asked for, or the main ones."""
    summaries = [each.summary for each in variants]
    widest = max(summaries, key=lambda each: each.scenario.seats)
    shown = widest.family("win_rate_by_seat") or [widest.statistic(WIN_RATE)]
    if widest.scenario.seats > 2 and len(shown) > 1 and widest.chosen:
        shown = shown[:1]
    outcomes = ["tie", "timeout"]
    if variants[0].criterion.is_measure and not outcomes_differ(summaries):
        shown, outcomes = [], ["timeout"]
    judged = dict.fromkeys(each.criterion.name for each in variants if not each.criterion.is_usual)
    shown = [*(widest.statistic(name) for name in judged if widest.has(name)), *shown]
    if variants[0].judges_fairness:
        shown += gaps_beside_seats(widest)
    for outcome in outcomes:
        if any(each.outcome_count(outcome) for each in summaries):
            shown.append(widest.statistic(f"{outcome}_rate"))
    more = chosen.among(variants)
    if not more and with_headlines:
        headlines = [s for s in widest.schema.statistics if s.measure.headline and not s.label]
        length = widest.statistic("minutes" if widest.scenario.seconds_per_turn else "turns")
        more = [length, *headlines[:_MOST_HEADLINES]]
    return list({each.name: each for each in (*shown, *more)}.values())


def _values(group: Sequence[Variant], statistic: Statistic) -> list[str]:
    found = [phrases.estimate_in(each.summary, statistic.name) for each in group]
    return phrases.values(found, statistic.is_rate)


def _with_changes(group: Sequence[Variant], statistic: Statistic) -> list[str]:
    """Each value; and in brackets its change, where that is beyond chance."""
    cells = _values(group, statistic)
    for at, each in enumerate(group):
        if each.summary.has(statistic.name) and each.difference(statistic.name).excludes_zero:
            cells[at] += f" ({chosen.change(each, statistic)[0].removesuffix(' points')})"
    return cells


def _pair(group: Sequence[Variant], statistic: Statistic) -> list[str]:
    before, after = group
    is_clear = after.summary.has(statistic.name) and after.difference(statistic.name).excludes_zero
    doubt = "" if is_clear else "no clear change"
    if not all(phrases.estimate_in(each.summary, statistic.name).known for each in group):
        doubt = phrases.unmeasured(statistic) if before.summary.has(statistic.name) else ""
    elif not is_clear:
        doubt = phrases.doubt(after.summary, statistic) or doubt
    return [*_values(group, statistic), *chosen.change(after, statistic), doubt]


def side_by_side(groups: Groups) -> Panel:
    variants = [each for group in groups for each in group]
    summaries, shown = [each.summary for each in variants], statistics(variants)
    titles = [phrases.title_of(each, *summaries) for each in shown]
    names = [each.name for each in groups[0]]
    note = "In brackets, the change where it is beyond chance; for a rate, in points."
    rows: list[list[str]] = []
    if len(names) > MOST_CURVES:
        most = room.most(_MOST_COLUMNS)
        headings = ["With", "Version", *titles[:most]]
        for group in groups:
            columns = [_with_changes(group, each) for each in shown[:most]]
            rows += [[v.group_name, v.name, *row] for v, *row in zip(group, *columns, strict=True)]
    else:
        headings, cells = ["Measure", "With", *names], _with_changes
        if len(names) == 2:
            headings, cells, note = [*headings, "Change", "95% interval", ""], _pair, ""
        for title, each in zip(titles, shown, strict=True):
            having = [group for group in groups if any(v.summary.has(each.name) for v in group)]
            rows += [
                [room.ditto(title) if at else title, group[0].group_name, *cells(group, each)]
                for at, group in enumerate(having)
            ]
    note = (note + common.left_out(len(rows), room.most(MOST_ROWS))).strip()
    chart = common.table(headings, rows[: room.most(MOST_ROWS)])
    return Panel("side_by_side", "Side by side", note, chart, key=True)
