"""The first thing that differs between a game played compiled and the same game played plain."""

import math
from collections.abc import Iterator
from typing import Any

from balance.core.game import Event
from balance.core.measures import ABSENT, from_steps
from balance.engine.playing import Log
from balance.engine.scenario import Scenario
from balance.engine.schema import OUTCOME, OUTCOMES
from balance.native.cards import using
from balance.native.primitives import UNWORDED
from balance.native.records import Record
from balance.native.rows import Row

_ROUNDING = 1e-6
"""NumPy and compiled code may add fractions in different orders, even in 32 bits."""


def first_difference(scenario: Scenario, compiled: Log, plain: Log) -> str | None:
    with using(scenario.game._in_play(scenario.settings)):
        return next(_differences(scenario, compiled, plain), None)


def _differences(scenario: Scenario, compiled: Log, plain: Log) -> Iterator[str]:
    when = "in the set-up"
    for one, other in zip(compiled.events, plain.events, strict=False):
        for field in _fields(one, other):
            yield f"{when}, just before {_told(scenario, other)}, {field}"
        if one.name != UNWORDED and one[:2] != other[:2]:
            yield f"{when}, {_pair('the next event', _told(scenario, one), _told(scenario, other))}"
        if other.name == "begin_turn":
            when = f"in turn {other.values[0]}"
    shared = min(len(compiled.events), len(plain.events))
    if len(compiled.events) != len(plain.events):
        nexts = (each.events[shared:] for each in (compiled, plain))
        told = [_told(scenario, each[0]) if each else "the game's end" for each in nexts]
        yield f"{when}, {_pair('the next event', *told)}"
    for field in _fields(compiled.last, plain.last):
        yield f"at the end, {field}"
    if compiled.chunk and plain.chunk:
        rows = (compiled.chunk.rows[:, 0].tolist(), plain.chunk.rows[:, 0].tolist())
        for column, *values in zip(scenario.alone.schema.columns, *rows, strict=True):
            if values[0] != values[1]:
                shown = [_measured(column.measure, value) for value in values]
                yield f"at the end, {_pair(f'the measure {column.name}', *shown)}"
        for name, counts in compiled.chunk.cells.items():
            if (counts != plain.chunk.cells[name]).any():
                yield f"at the end, the measure {name} has other counts"


def _pair(what: str, compiled: Any, plain: Any) -> str:
    return f"{what} is {compiled} compiled, and {plain} in plain Python"


def _measured(measure: Any, value: int) -> str:
    if measure is OUTCOME:
        return f"a {OUTCOMES[value]}"
    return "absent" if value == ABSENT else str(from_steps(measure, value))


def _told(scenario: Scenario, event: Event) -> str:
    if event.name == "begin_turn":
        return f"the start of turn {event.values[0]}"
    if event.name == "decide":
        position, seat, choice = event.values
        label, name = (
            scenario.choice_label(position, choice),
            scenario.game.decisions[position].name,
        )
        return f"seat {seat + 1}'s choice of {label} for '{name}'"
    if event.name == UNWORDED:
        return "a `tell`"
    values = f" with {', '.join(map(str, event.values))}" if event.values else ""
    return f"the telling of {event.name!r}{values}"


def _fields(one: Event, other: Event) -> Iterator[str]:
    for name in ("state", "hidden", "private"):
        yield from _parts(name, getattr(one, name), getattr(other, name))


def _parts(path: str, one: Any, other: Any) -> Iterator[str]:
    if isinstance(one, Record | Row) and isinstance(other, Record | Row):
        if one._bytes == other._bytes:
            return
        if isinstance(one, Row):
            for at, (mine, theirs) in enumerate(zip(one, other, strict=True)):  # type: ignore[arg-type]
                yield from _parts(f"{path}[{at}]", mine, theirs)
            return
        for name, field in one._layout.fields.items():
            if not field.kind.has_pointers:
                yield from _parts(f"{path}.{name}", getattr(one, name), getattr(other, name))
    elif isinstance(one, float) and isinstance(other, float):
        is_close = math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=1e-12)
        if not (is_close or (math.isnan(one) and math.isnan(other))):
            yield _pair(path, one, other)
    elif one != other:
        yield _pair(path, f"{one}", f"{other}")
