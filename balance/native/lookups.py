"""The machine-code bodies of the look-ups in dicts: global ones, and those of the settings."""

from typing import Any

from numba.core import cgutils, types
from numba.core.typing import signature

from balance.native import library, memory
from balance.native.calls import callee, passed_on, refuse
from balance.native.cards import naming
from balance.native.constants import KEY, PROBE, VALUE
from balance.native.intrinsics import body_of
from balance.native.kinds import (
    TEXT,
    WHOLE,
    WORD,
    EntriesType,
    RowType,
    in_words,
    is_word,
    unwrapped,
)
from balance.native.storage import Group, Maybe
from balance.native.words import Word


@body_of(library.find)
def _find(typing: Any, table: Any, key: Any) -> Any:
    if isinstance(key, types.Optional):
        return passed_on(typing, callee(library.search_maybe), table, key)
    probe = table.parts[PROBE]
    if isinstance(probe, Word) and is_word(key):
        if not probe.overlaps(key.kind):
            raise refuse(f"the dict has none of the words {', '.join(key.kind.words)}", True)
        return passed_on(typing, callee(library.search_words), table, key)
    held = table.part_types[KEY]
    if isinstance(held, TEXT) and key == types.int64 and not naming().has_kit:
        raise refuse("the dict's keys are texts. To look up cards by name, keep them in a Pile")
    is_alike = len(held) == len(key) if isinstance(key, types.BaseTuple) else True
    if table.is_ranked and is_alike and not isinstance(key, (*TEXT, types.NoneType)):
        return passed_on(typing, callee(library.search_ranks), table, key)
    return passed_on(typing, callee(library.search_keys), table, key)


def _show(function: Any, shown: int | tuple[int, ...]) -> None:
    """Give `function` the body that reads these parts of a dict's entries."""

    @body_of(function)
    def typer(typing: Any, table: Any) -> Any:
        row = RowType(Group(table.parts, shown=shown), "constant")
        return signature(row, table), lambda context, builder, called, values: values[0]


_show(library.keys_of, KEY)
_show(library.values_of, VALUE)
_show(library.items_of, (KEY, VALUE))
_show(library.probes_of, PROBE)


@body_of(library.slot_for)
def _slot_for(typing: Any, table: EntriesType, given: Any) -> Any:
    key = unwrapped(given)
    if not (isinstance(key, WHOLE) or (table.keys and isinstance(key, (*TEXT, types.EnumMember)))):
        raise refuse(f"this dict cannot have {in_words(key)} for a key", is_slip=True)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        if table.keys:
            return memory.position_or_none(context, builder, table.keys, values[1], key)
        return context.cast(builder, values[1], key, types.int64)

    return signature(types.int64, table, key), emit


@body_of(library.slot_count)
def _slot_count(typing: Any, table: EntriesType) -> Any:
    called = signature(types.int64, table)
    return called, lambda context, builder, _, values: memory.span(builder, values[0])[1]


def _slot(builder: Any, table: EntriesType, values: Any) -> Any:
    start, _ = memory.span(builder, values[0])
    return memory.step(builder, start, builder.mul(values[1], WORD(table.element.size)))


@body_of(library.has_entry)
def _has_entry(typing: Any, table: EntriesType, at: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        is_within = builder.icmp_unsigned("<", values[1], memory.span(builder, values[0])[1])
        found = cgutils.alloca_once_value(builder, is_within)
        if table.kind.has_gaps:
            with builder.if_then(is_within):
                flag = memory.fetch(builder, _slot(builder, table, values), WORD)
                builder.store(builder.icmp_signed("!=", flag, WORD(0)), found)
        return builder.load(found)

    return signature(types.boolean, table, types.int64), emit


@body_of(library.entry_at)
def _entry_at(typing: Any, table: EntriesType, at: Any) -> Any:
    kind, offset, held = table.element, 0, table.dtype
    if table.kind.has_gaps and isinstance(kind, Maybe):
        kind, offset, held = kind.inner, Maybe.VALUE_AT, unwrapped(held)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        pointer = memory.step(builder, _slot(builder, table, values), offset)
        return memory.read(context, builder, pointer, kind, table.access)

    return signature(held, table, types.int64), emit
