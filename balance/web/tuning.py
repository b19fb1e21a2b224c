"""The question that the page puts to `tune`, and its answer."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import balance
from balance.errors import InputError
from balance.inputs.dials import STRATEGIES, Dial
from balance.inputs.names import join_key, split_key
from balance.report.contents.glance import Aim
from balance.web.asked import field
from balance.web.bench import TABLE_SIZE, Bench
from balance.web.design import Design

_MOST_ROWS, _LONGEST = 40, 300
_ROWS = {"targets": ("measure", "low", "high"), "vary": ("key", "low", "high")}


def question_of(asked: Any) -> dict[str, Any]:
    """As it was typed, and no more: it may not yet make sense."""
    question: dict[str, Any] = {"keep": field(asked, "keep", bool)}
    for name, columns in _ROWS.items():
        rows = field(asked, name, list)[:_MOST_ROWS]
        question[name] = [{at: field(row, at, str)[:_LONGEST] for at in columns} for row in rows]
    return question


def knobs_of(dials: Sequence[Dial], main_keys: Iterable[str]) -> dict[str, str]:
    """What `tune` may be told to vary, with the words for each: families first, and main ones."""
    main = set(main_keys)
    numbers = [
        each
        for each in sorted(dials, key=lambda dial: dial.key not in main)
        if each.kind in ("whole", "number") and each.group != STRATEGIES and each.key != TABLE_SIZE
    ]
    families: Counter[tuple[str, str]] = Counter()
    for dial in numbers:
        first, *rest = split_key(dial.key)
        if dial.is_count:
            families["deck.*", "Deck: every card's copies"] += 1
        elif dial.entry and len(rest) > 1:
            pattern = f"{join_key((first,))}.*.{join_key(tuple(rest[1:]))}"
            families[pattern, f"{dial.group}: every one's {dial.label.lower()}"] += 1
    found = {pattern: words for (pattern, words), count in families.items() if count > 1}
    return found | {
        each.key: f"{each.group}: {', '.join(filter(None, (each.entry, each.label)))}"
        for each in numbers
    }


def aim_id(aim: Aim) -> str:
    return f"{aim.name}={aim.shape}" if aim.shape else aim.name


def _number(text: str, what: str) -> str:
    number = text.strip().removesuffix("%").strip().replace(",", ".").replace("−", "-")
    if number and not re.fullmatch(r"-?\d+(\.\d+)?", number):
        raise InputError(f"{what}: “{text}” is not a number.")
    return number


def _band(row: dict[str, str], aim: Aim) -> str:
    if aim.shape:
        return aim.shape
    ends = [_number(row[end], aim.title) for end in ("low", "high")]
    if not any(ends):
        raise InputError(f"{aim.title}: give the least that you want, the most, or both.")
    return "..".join(f"{end}%" if end and aim.is_rate else end for end in ends)


def arguments(
    question: dict[str, Any], aims: Sequence[Aim], knobs: dict[str, str]
) -> dict[str, Any]:
    """Made only of names that the page offered, and of numbers."""
    known, target, vary = {aim_id(each): each for each in aims}, [], []
    for row in question["targets"]:
        if row["measure"] not in known:
            raise InputError("Choose a figure for each target.")
        target.append(f"{known[row['measure']].name}={_band(row, known[row['measure']])}")
    for row in question["vary"]:
        if row["key"] not in knobs:
            raise InputError("Choose what may change, in each row.")
        low, high = (_number(row[end], knobs[row["key"]]) for end in ("low", "high"))
        if bool(low) != bool(high):
            raise InputError(f"{knobs[row['key']]}: give both ends of the range, or neither.")
        vary.append(f"{row['key']}={low}..{high}" if low else row["key"])
    if not (target and vary):
        raise InputError("Give at least one target, and something that may change.")
    keeps = question["keep"] and any(each.startswith("deck.") for each in vary)
    return {"target": target, "vary": vary, "keep": "deck_size" if keeps else None}


def tuned(bench: Bench, design: Design, asked: dict[str, Any]) -> Any:
    return balance.tune(bench.game, **asked, **bench.options(design, design.now))
