"""What each thread keeps beside the code that it runs: where that failed, its records, its slips.

Machine code finds its thread's `Watch` through Python's thread-specific storage, and the clock
through a named symbol, so that it holds no address.
"""

from __future__ import annotations

import ctypes
import sys
import threading
from typing import Any

import numpy as np

from balance.native import places
from balance.native.errors import Line
from balance.native.records import Record, row, table
from balance.native.rows import Row
from balance.native.storage import Block, Scalar
from balance.native.words import Word

RECORD_BYTES = 256 << 20
"""For the records that outlast the function or the round of a loop that made them."""
_OUR_RECORD_BYTES = 1 << 20
_MOST_SLIPS = 16

CLOCK = ctypes.c_int64(1)
"""Ticks while any game is watched. A loop that sees it move looks at its watch."""


class Slip(Record):
    """Something that runs, but that its author is unlikely to have meant."""

    kind: int
    place: int
    games: int
    last_game: int


class Watch(Record):
    game: int
    """1 + the index of the game being played."""
    place: int
    """Where the exception that is on its way out arose."""
    halted: bool
    """Whether that exception is a `Halt`."""
    stop: Row[bool] = table(bool)
    stale: int
    """A loop that began before this tick is endless."""
    spent: bool
    """Whether a recursion is endless too."""
    stack_top: int
    stack_room: int
    free: int
    """The address of the next lasting record."""
    end: int
    unclaimed: int
    """A slip made in one of our functions, until the user's line that called it is known."""
    missed_in: int
    """The last game in which -1 was given out for "there is none"."""
    cards: int
    seats: int
    """How many the game has."""
    lent: int
    """The address of the record that the engine has lent to the game's code."""
    slips: Row[Slip] = row(Slip, _MOST_SLIPS)


def note_slip(watch: Watch, kind: int, place: int) -> None:
    for slip in watch.slips:
        if slip.kind == 0 or (slip.kind == kind and slip.place == place):
            if slip.kind == 0 or slip.last_game != watch.game:
                slip.games += 1
            slip.kind, slip.place, slip.last_game = kind, place, watch.game
            return


_slip_texts: dict[int, str] = {}


def slip_kind(text: str) -> int:
    """The number by which `slip` knows a warning."""
    kind = int.from_bytes(text.encode()) % ((1 << 61) - 1)
    _slip_texts[kind] = text
    return kind


MISSING_AS_INDEX = slip_kind(
    "NO_CARD, from an empty deck, is -1, and as an index it took the last item of a list."
)
SET_ORDER = slip_kind(
    "a set has no fixed order, and compiled code goes through it in another than plain Python. "
    "Write sorted(...) round it."
)


def slips_of(watch: Watch) -> dict[tuple[Line | None, str], int]:
    """The games in which each slip was made, by its line and its text."""
    noted = (slip for slip in watch.slips if slip.kind)
    return {(places.line_at(each.place), _slip_texts[each.kind]): each.games for each in noted}


def note_plain_slip(kind: int, depth: int) -> None:
    """Note a slip if the function `depth` calls above this one's caller is a user's."""
    frame = sys._getframe(depth + 1)
    if places.is_played(frame.f_code):
        note_slip(this_thread(), kind, places.origin_of(frame.f_code) + frame.f_lineno)


class Kept(Scalar):
    """A whole number that is ours to write. For a user's code to write it is a slip."""

    def __init__(self, slip: int) -> None:
        super().__init__(int)
        self.slip = slip
        self.key, self.takes = f"kept_{slip}", None

    def write(self, block: Block, offset: int, value: Any) -> None:
        note_plain_slip(self.slip, depth=2)
        super().write(block, offset, value)


FIRST_WORD_FALSE = slip_kind(
    "the first word of a setting's Literal is also the number 0, so it counted as false here. "
    "Compare it with a word."
)


class Numbered(Word):
    """The words of a setting or a parameter, which are as true or false as their positions."""

    def __init__(self, words: tuple[str, ...]) -> None:
        super().__init__(words)
        self.key = f"numbered_{self.key}"

    def truth(self, position: int) -> bool:
        if position == 0:
            note_plain_slip(FIRST_WORD_FALSE, depth=2)
        return position != 0


def _python_api(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))


_key = _python_api("PyThread_tss_alloc", ctypes.c_void_p)()
_python_api("PyThread_tss_create", ctypes.c_int, ctypes.c_void_p)(_key)
_set = _python_api("PyThread_tss_set", ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_local = threading.local()

CLOCK_SYMBOL, KEY_SYMBOL, GET_SYMBOL = "balance_clock", "balance_watch_key", "balance_watch_get"
SLIPPED_SYMBOL = "balance_has_slipped"
_has_slipped = ctypes.c_int64(0)
SYMBOLS = {
    SLIPPED_SYMBOL: ctypes.addressof(_has_slipped),
    CLOCK_SYMBOL: ctypes.addressof(CLOCK),
    KEY_SYMBOL: _key,
    GET_SYMBOL: ctypes.cast(ctypes.pythonapi.PyThread_tss_get, ctypes.c_void_p).value,
}


def this_thread() -> Watch:
    if not hasattr(_local, "watch"):
        _local.watch = Watch()
        _set(_key, _local.watch._address)
        reset(None, for_users=False)
    return _local.watch


def reset(stop: np.ndarray | None, for_users: bool) -> Watch:
    """This thread's watch, as new. Its code will stop once `stop[0]` is true."""
    watch = this_thread()
    watch._bytes[:] = bytes(Watch._layout.size)
    watch.stop = [False] if stop is None else stop  # type: ignore[assignment]
    size = RECORD_BYTES if for_users else _OUR_RECORD_BYTES
    if len(getattr(_local, "records", ())) < size // 8:
        _local.records = np.empty(size // 8, np.int64)  # costs nothing until written to
    watch.free = _local.records.ctypes.data
    watch.end = watch.free + size
    watch.stack_room = _stack_room()
    return watch


def lend(record: Record, cards: int, seats: int) -> None:
    """Until the next `reset`, this is what `lent` gives in this thread."""
    watch, _local.lent = this_thread(), record
    watch.lent, watch.cards, watch.seats = record._address, cards, seats


def lent_record() -> Any:
    return _local.lent


def _stack_room() -> int:
    """The bytes that a recursion may take: half the least stack that a thread can have here."""
    if sys.platform == "win32":
        return 1 << 20
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_STACK)
    if limit == resource.RLIM_INFINITY:
        return 1 << 20  # threads then get 2 MB
    return min(limit, 8 << 20) // 2
