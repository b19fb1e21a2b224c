"""How long the records that a function makes must last, found from its typed form.

One that is dead before its line runs again, and never leaves the function, goes on the stack. Any
other is taken from the thread's lasting records, which are given back once nothing can reach them.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from numba.core import ir, types

from balance.native.calls import MakerType, MethodType
from balance.native.forms import alive_after, names_read
from balance.native.kinds import RecordType, RowIterator, RowType, Walker

_MOST_ON_THE_STACK = 64 << 10
_INNER = (
    *("dtype", "type", "yield_type", "first_type", "this", "key_type", "value_type"),
    *("source_type", "source_types", "container", "parent", "iterable"),
)
"""Where numba's types keep the types of what they hold or loop over."""
_COLLECTIONS = (types.List, types.Set, types.DictType, types.ListType)


def _parts(kind: Any) -> list[Any]:
    if isinstance(kind, types.BaseTuple):
        return list(kind)
    held = [getattr(kind, name, None) for name in _INNER]
    inner = [part for each in held for part in (each if isinstance(each, tuple) else (each,))]
    return [each for each in inner if isinstance(each, types.Type) and each != kind]


def holds_records(kind: Any) -> bool:
    """Whether a value of this type might point into a record that compiled code has made."""
    if isinstance(kind, RecordType | RowType):
        return kind.access == "write"
    if isinstance(kind, Walker):
        return holds_records(kind.record)
    if isinstance(kind, RowIterator | MethodType):
        return holds_records(kind.row if isinstance(kind, RowIterator) else kind.owner)
    return isinstance(kind, types.Generator) or any(map(holds_records, _parts(kind)))


def collects_records(kind: Any) -> bool:
    """Whether one might be put into it, as into a list."""
    if isinstance(kind, _COLLECTIONS):
        return holds_records(kind)
    return not isinstance(kind, RecordType | RowType) and any(map(collects_records, _parts(kind)))


def _may_keep_making(kind: Any) -> bool:
    return isinstance(kind, types.Generator) or any(map(_may_keep_making, _parts(kind)))


@dataclass
class Lifetimes:
    """Statements are known by their `id`."""

    lasting: set[int] = field(default_factory=set)
    """Those that make a lasting record, or call a function that may leave one."""
    fresh: set[int] = field(default_factory=set)
    """Those of them before which none of the function's lasting records is in use."""
    leaves_records: bool = False
    """Whether some may outlast the function."""


def lifetimes_of(function: Any, description: Any, may_leave: Callable[[Any], bool]) -> Lifetimes:
    """`may_leave` says whether an assignment runs a function that may leave records behind."""
    typemap = description.typemap
    body = [statement for block in function.blocks.values() for statement in block.body]
    steps = [s for s in body if isinstance(s, ir.Assign) and isinstance(s.value, ir.Expr)]
    makers = [each for each in steps if made_by(each.value, typemap)]
    lasting = [each for each in steps if may_leave(each)]
    if not makers and not lasting:
        return Lifetimes()
    holders = {name for name, kind in typemap.items() if holds_records(kind)}
    collectors = {name for name in holders if collects_records(typemap[name])}
    alive = {
        id(statement): (names - {statement.target.name}) | names_read(statement)
        for statement, names in alive_after(function.blocks)
        if isinstance(statement, ir.Assign)
    }
    returned = {each.value.name for each in body if isinstance(each, ir.Return)}
    for maker in makers:
        reaching = _reaching([maker], body, holders, collectors)
        is_large = made_by(maker.value, typemap).layout.size > _MOST_ON_THE_STACK
        if (
            reaching & (collectors | returned | alive[id(maker)])
            or is_large
            or function.is_generator
        ):
            lasting.append(maker)
    if not lasting:
        return Lifetimes()
    reaching = _reaching(lasting, body, holders, collectors)
    given = description.argtypes
    is_open = function.is_generator or any(
        collects_records(t) or _may_keep_making(t) for t in given
    )
    fresh = [each for each in lasting if not (is_open or reaching & alive[id(each)])]
    leaves = is_open or bool(reaching & returned)
    return Lifetimes(set(map(id, lasting)), set(map(id, fresh)), leaves)


def made_by(expression: Any, typemap: Any) -> Any:
    """The type of the record that an expression makes, if it makes one."""
    called = typemap[expression.func.name] if expression.op == "call" else None
    return called.record if isinstance(called, MakerType) else None


def _reaching(
    sources: list[Any], body: list[Any], holders: set[str], collectors: set[str]
) -> set[str]:
    """The variables that may come to point into what these statements give."""

    def given(statement: Any) -> set[str]:
        target = {statement.target.name} if isinstance(statement, ir.Assign) else set()
        return (target & holders) | (names_read(statement) & collectors)

    reaching: set[str] = set().union(*map(given, sources))
    links = [(names_read(each) | (given(each) & collectors), given(each)) for each in body]
    while more := [to for read, to in links if read & reaching and not to <= reaching]:
        reaching = reaching.union(*more)
    return reaching
