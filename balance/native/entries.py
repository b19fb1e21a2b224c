"""Entry points: compiled functions that Python, or other compiled code, can call."""

import contextlib
import contextvars
import functools
import hashlib
import logging
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numpy as np

from balance import progress
from balance.native import store
from balance.native.arguments import Care, RecordArgument, argument_for
from balance.native.endings import ending_of
from balance.native.fingerprint import reach
from balance.native.places import is_users
from balance.native.primitives import position_among, whole_number
from balance.native.records import Access, Record
from balance.native.watch import this_thread
from balance.native.watchdog import watching

F = TypeVar("F", bound=Callable[..., Any])
Chore = Callable[[], None]

_lock = threading.RLock()


@dataclass(frozen=True)
class EntryPoint:
    """Loaded machine code: its address, and the Python function that calls it, if it has one."""

    address: int
    call: Callable[..., Any]


class _NotKept(Exception):
    """Code was wanted that is not in the cache."""


_loaded: dict[str, EntryPoint] = {}
_is_only_loading = contextvars.ContextVar("is_only_loading", default=False)
_chores: contextvars.ContextVar[list[Chore] | None] = contextvars.ContextVar("chores", default=None)


def compiled(function: F, *, checked: bool = False) -> F:
    """`function` as machine code that releases the GIL, compiled at its first call.

    Arguments are positional: records, C-ordered NumPy arrays and numbers. `checked` makes a bad
    index, an overflowing field or a division by zero an exception, in every function reached,
    and holds users' functions to what they mean in Python.
    """
    by_arguments: dict[tuple[Any, ...], EntryPoint] = {}
    is_watched = checked or is_users(function.__code__)

    @functools.wraps(function)
    def call(*values: Any) -> Any:
        arguments = tuple(map(argument_for, values))
        if arguments not in by_arguments:
            by_arguments[arguments] = _entry(function, arguments, Care(checked))  # type: ignore[arg-type]
        if not is_watched:
            this_thread()
            return by_arguments[arguments].call(*values)
        with watching():
            return by_arguments[arguments].call(*values)

    return call  # type: ignore[return-value]


@functools.lru_cache(maxsize=1024)
def _fixed_address(function: FunctionType, argument: RecordArgument) -> int:
    return _address(function, argument, Care())


def address_of(function: Any, cls: type[Record], access: Access, care: Care) -> int:
    """The address of `function(record) -> int`, for `Call.bind`. Call it inside `watching`."""
    argument = RecordArgument(cls._layout, access)
    if care.checked:  # in a notebook, a helper or a constant may have changed since the last run
        return _address(function, argument, care)
    return _fixed_address(function, argument)


def _address(function: Any, argument: RecordArgument, care: Care) -> int:
    def entry(record: Record) -> int:
        return whole_number(function(record))

    def chooser(record: Record) -> int:
        return position_among(first, function(record))

    def game(record: Record) -> int:
        return ending_of(function(record))

    if care.is_play:
        return _entry(game, (argument,), care, function).address  # type: ignore[arg-type]
    if care.options:
        first = care.options.values[0]
        return _entry(chooser, (argument,), care, function).address  # type: ignore[arg-type]
    return _entry(entry, (argument,), care, function).address  # type: ignore[arg-type]


def _entry(
    function: FunctionType, arguments: tuple[Any, ...], care: Care, named: Any = None
) -> EntryPoint:
    from balance.native import machine

    found = reach(function, [each.layout for each in arguments if isinstance(each, RecordArgument)])
    described = (_toolchain(), machine.identity(), found.digest, arguments, care)
    key = hashlib.sha256(repr(described).encode()).hexdigest()[:40]
    with _lock:
        if key not in _loaded:
            machine.provide(found, care.traced)
            if kept := store.fetch(key):
                _loaded[key] = EntryPoint(*machine.load(kept))
                if named and found.functions and (chores := _chores.get()) is not None:
                    chores.append(functools.partial(_translate, named, arguments, care))
            elif _is_only_loading.get():
                raise _NotKept
            else:
                _loaded[key] = _build(function, arguments, care, key, named or function)
        return _loaded[key]


def _build(
    function: FunctionType, arguments: tuple[Any, ...], care: Care, key: str, named: Any
) -> EntryPoint:
    progress.checkpoint()
    _announce()
    from balance.native import compiler, machine

    with store.claim(key):
        if kept := store.fetch(key):  # another process was already at it
            return EntryPoint(*machine.load(kept))
        code = compiler.build(function, arguments, care, key, named)
        if not code.library.has_dynamic_globals:  # such as a C function's address
            store.keep(key, machine.serialize(code))
    return EntryPoint(*machine.activate(code))


def needs_compiling(work: Callable[[], object]) -> bool:
    """Do `work` as far as it can go with the code that is already compiled; True if it stops."""
    if not _loaded and store.is_empty():  # which is known without the wait for numba to load
        return True
    token = _is_only_loading.set(True)
    try:
        work()
    except _NotKept:
        return True
    finally:
        _is_only_loading.reset(token)
    return False


@contextlib.contextmanager
def noting_chores() -> Iterator[list[Chore]]:
    """Gives what could be done in idle time, to compile the next edit to users' code sooner.

    Code that comes from the cache brings no helpers, so an edit would translate them all.
    """
    chores: list[Chore] = []
    token = _chores.set(chores)
    try:
        yield chores
    finally:
        _chores.reset(token)


def _translate(function: FunctionType, arguments: tuple[Any, ...], care: Care) -> None:
    from balance.native import compiler

    with _lock:
        compiler.translate(function, arguments, care)


@functools.cache
def _toolchain() -> str:
    """A digest of the code that decides how everything else is compiled."""
    sources = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources + f"{sys.version} {np.__version__}".encode()).hexdigest()


@functools.cache
def _announce() -> None:
    logging.getLogger("balance").warning(
        "Compiling: this takes up to a minute the first time, and is remembered."
    )
