"""What the browser may do to the design. Each takes little time, and plays no game."""

import re
from dataclasses import replace
from typing import Any

from balance.errors import InputError
from balance.inputs.names import tidy
from balance.web.asked import field
from balance.web.bench import Bench
from balance.web.design import History, Version

_MOST_NAMED, _LONGEST_NAME, _LONGEST_VALUE, _MOST_REFUSED = 20, 60, 20_000, 50


def turn(bench: Bench, history: History, asked: Any) -> None:
    """Values that were refused are tried again with it, as two settings may have to agree."""
    key, text = field(asked, "key", str), field(asked, "value", str)
    if len(text) > _LONGEST_VALUE or len(history.refused) > _MOST_REFUSED:
        raise InputError("that is too much for a setting")
    shown = {each.key for each in bench.dials(bench.scenario(history.design))}
    if key not in shown:
        raise InputError(f"there is no dial '{key}'")
    others = {k: each[0] for k, each in history.refused.items() if k != key and k in shown}
    for typed in (others | {key: text}, {key: text}) if others else ({key: text},):
        try:
            design = bench.turned(history.design, typed)
        except InputError as error:
            reason = _beside_its_dial(str(error), key)
        else:
            history.go_to(design)
            history.refused = {k: history.refused[k] for k in others if k not in typed}
            return
    history.refused = history.refused | {key: [text, reason]}


def _beside_its_dial(message: str, key: str) -> str:
    """Which need not be named again."""
    rest = re.sub(rf"^{re.escape(key)}:? ", "", message)
    return message if rest == message else rest[:1].upper() + rest[1:]


def undo(bench: Bench, history: History, asked: Any) -> None:
    history.undo()


def redo(bench: Bench, history: History, asked: Any) -> None:
    history.redo()


def name(bench: Bench, history: History, asked: Any) -> None:
    design, given = history.design, tidy(field(asked, "name", str))
    if not 0 < len(given) <= _LONGEST_NAME:
        raise InputError(f"Give the version a name of up to {_LONGEST_NAME} letters.")
    if given in design.named:
        raise InputError(f"There is a version called “{given}” already. Choose another name.")
    if len(design.named) >= _MOST_NAMED:
        raise InputError(f"There is room for {_MOST_NAMED} versions: remove one first.")
    history.go_to(replace(design, named=design.named | {given: design.now}))


def restore(bench: Bench, history: History, asked: Any) -> None:
    """A named version; with no name, the baseline."""
    design, given = history.design, field(asked, "name", str)
    if given and given not in design.named:
        raise InputError(f"There is no version called “{given}”.")
    history.go_to(replace(design, now=design.named.get(given, Version())))
    history.refused = {}


def remove(bench: Bench, history: History, asked: Any) -> None:
    design, given = history.design, field(asked, "name", str)
    kept = {key: each for key, each in design.named.items() if key != given}
    history.go_to(replace(design, named=kept))


EDITS = {each.__name__: each for each in (turn, undo, redo, name, restore, remove)}
