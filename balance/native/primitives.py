"""The few operations that have two bodies: plain Python here, machine code in `native`.

Bit masks are signed 64-bit integers in both, so `bit(63)` is negative. Combine masks with
`& | ^ ~` and test them against 0; use these functions in place of shifts and subtraction.
"""

import ctypes
import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from balance.native.cards import IN_PLAY, CardValue, card_value, naming
from balance.native.records import Record, row
from balance.native.rows import Row
from balance.native.watch import Kept, lent_record, note_plain_slip
from balance.native.words import WordValue

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound=Record)
Memory = TypeVar("Memory", bound=Record | Row[Any])

ALL_BITS = (1 << 64) - 1
MIX_STEP = 0x9E3779B97F4A7C15
MIX_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
MIX_LAST_SHIFT = 31
MOST_TOLD_VALUES = 8
NO_ANSWER = "a decision must return a whole number or a truth value, and `play` an outcome"
UNWORDED = "a text that only plain Python can put together"
"""What compiled code tells in place of an f-string."""
C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64)
NO_CHOICE = "one of the decision's choices must be returned, or PASS if it has may_pass"
LANES = 32


def inline(function: F) -> F:
    """Have the compiler copy a small, hot function into its callers."""
    function._inline = True  # type: ignore[attr-defined]
    return function


def seldom(function: F) -> F:
    """Have the compiler keep a function that is seldom called out of the way of its hot callers."""
    function._seldom = True  # type: ignore[attr-defined]
    return function


def in_range(function: F) -> F:
    """Have the compiler leave a hot function's indices unchecked, as none can be out of range."""
    function._in_range = True  # type: ignore[attr-defined]
    return function


def shortcut(attempt: Callable[..., bool]) -> Callable[[F], F]:
    """Have plain Python try `attempt` first; the compiler sees only the function itself.

    `attempt` has the same parameters, and does the same by means that are quicker in Python. If
    anything is unusual it changes nothing and gives False, so every error is the function's own.
    """

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def plain(*arguments: Any, **named: Any) -> None:
            if named or len(arguments) != count or not attempt(*arguments):
                function(*arguments, **named)

        count = function.__code__.co_argcount
        plain.py_func = function  # type: ignore[attr-defined]
        return plain

    return decorate


def signed(value: int) -> int:
    """The low 64 bits of `value`, as compiled code holds them."""
    return ((value + (1 << 63)) & ALL_BITS) - (1 << 63)


def mix(key: int, counter: int) -> int:
    """64 random-looking bits: output `counter` of the SplitMix64 generator seeded with `key`."""
    value = (key + counter * MIX_STEP) & ALL_BITS
    for shift, factor in MIX_ROUNDS:
        value = ((value ^ (value >> shift)) * factor) & ALL_BITS
    value ^= value >> MIX_LAST_SHIFT
    return value if value < 1 << 63 else value - (1 << 64)


def scale(random_bits: int, size: int) -> int:
    """Map 64 random bits evenly on to `0..size - 1`."""
    return ((random_bits & ALL_BITS) * size) >> 64


def bit(index: int) -> int:
    """The mask with only bit `index` (0 to 63) set."""
    if not 0 <= index < 64:
        raise IndexError(f"bit {index} is outside 0..63")
    return signed(1 << index)


def shift_up(mask: int, places: int) -> int:
    """Move every bit up by 0 to 63 places; those past bit 63 fall off."""
    return signed(mask << places)


def shift_down(mask: int, places: int) -> int:
    """Move every bit down by 0 to 63 places, with zeros coming in at the top."""
    return signed((mask & ALL_BITS) >> places)


def count_bits(mask: int) -> int:
    """How many bits are set."""
    return (mask & ALL_BITS).bit_count()


def lowest_bit(mask: int) -> int:
    """The index of the lowest set bit, or 64 if there is none."""
    return (mask & -mask).bit_length() - 1 if mask else 64


def highest_bit(mask: int) -> int:
    """The index of the highest set bit, or -1 if there is none."""
    return (mask & ALL_BITS).bit_length() - 1


def bits(mask: int) -> Iterator[int]:
    """The indices of the set bits, lowest first."""
    mask &= ALL_BITS
    while mask:
        yield lowest_bit(mask)
        mask &= mask - 1


Wide = int
"""A mask of several words, held as one value, for the built-in games' boards.

It takes `&`, `|`, `& ~`, a test of truth, and shifts of 1 to 63 places that keep every bit within
its breadth. Masks that are combined have one breadth.
"""
Breadth = tuple[int, ...]
"""A zero for each word of a wide mask: the compiler knows a tuple's length from its type."""


def no_bits(breadth: Breadth) -> Wide:
    """The empty wide mask."""
    return 0


def wide_bit(breadth: Breadth, index: int) -> Wide:
    """The wide mask with only bit `index` set."""
    return 1 << int(index)  # NumPy's numbers would overflow


def read_wide(breadth: Breadth, record: Any) -> Wide:
    """The start of a record's row `words` as one mask, the lowest bits first."""
    return int.from_bytes(record.words._bytes[: 8 * len(breadth)], "little")


def write_wide(breadth: Breadth, record: Any, mask: Wide) -> None:
    """Overwrite the start of a record's row `words` with a mask."""
    size = 8 * len(breadth)
    _writable_bytes(record.words)[:size] = mask.to_bytes(size, "little")


def count_below(numbers: Row[int], start: int, limit: int) -> int:
    """How many of `LANES` 32-bit numbers, from `start` on, are less. The row must have them all."""
    return sum(each < limit for each in numbers[start : start + LANES])


Lanes = np.ndarray
"""A row of 32-bit numbers, whole or not, held as one value. Its length is a power of two.

It takes `+` and `*`, and `>>` or `/`, with other lanes or with a number on the right. Whole ones
come out the same on every machine.
"""


def lanes_of(record: Any) -> Lanes:
    """A record's row `values`."""
    values = record.values.array
    return values.astype(np.int32 if values.dtype.kind == "i" else np.float32)


def set_lanes(record: Any, lanes: Lanes) -> None:
    record.values.array[:] = lanes


def clipped(lanes: Lanes, low: float, high: float) -> Lanes:
    return lanes.clip(low, high)


def where_positive(gate: Lanes, lanes: Lanes) -> Lanes:
    """These lanes where the gate's are above zero, and zero elsewhere."""
    return np.where(gate > 0, lanes, 0)


def square_roots(lanes: Lanes) -> Lanes:
    return np.sqrt(lanes)


def lane_sum(lanes: Lanes) -> Any:
    return lanes.sum(dtype=lanes.dtype).item()


def field_or(record: Record, name: str, otherwise: int) -> int:
    """The record's whole number of this name, if it has one. `name` is written out in the call."""
    return getattr(record, name) if record._layout.has_whole_number(name) else otherwise


def read_only(record: R) -> R:
    """The record as a strategy has it. A helper that both are given is then compiled only once."""
    return record


def clear(target: Record | Row[Any]) -> None:
    """Set a whole record or row to zero."""
    memory = _writable_bytes(target)
    memory[:] = bytes(len(memory))


def copy(target: Memory, source: Memory) -> None:
    """Overwrite a record with another of its class, or a row with another of its length."""
    memory = _writable_bytes(target)
    if len(memory) != len(source._bytes):
        raise IndexError("copy needs two rows of one length")
    memory[:] = source._bytes


def _writable_bytes(target: Record | Row[Any]) -> memoryview:
    if not target._writable:
        raise TypeError("this is read-only here")
    return target._bytes


class Call(Record):
    """A function with the record it is to be given, both as addresses."""

    function: int
    argument: int

    def bind(self, function: int | Callable[[Any], Any], argument: Record) -> None:
        """Point at compiled code by its address, or at a plain function."""
        self._block.targets[self._offset] = (function, argument)
        if isinstance(function, int):
            self.function, self.argument = function, argument._address

    def bound(self) -> tuple[int | Callable[[Any], Any], Record]:
        """What it was last given, so that another call can take its place."""
        return self._block.targets[self._offset]


def invoke(call: Call) -> int:
    """Call a bound function and return its whole number. Exceptions pass through."""
    function, argument = call._block.targets[call._offset]
    return whole_number(function(argument))


def call_c(address: int) -> int:
    """Call the `C_FUNCTION` at this address: `int64_t function(void)`."""
    return C_FUNCTION(address)()


def whole_number(value: Any) -> int:
    """What a game or a decision returned, which must be an integer or a truth value."""
    if type(value) is int:
        return value
    if isinstance(value, str) and naming().ids:
        return naming().names.position(value)
    if not hasattr(value, "__index__") and type(value).__name__ != "bool":
        raise TypeError(f"{NO_ANSWER}, not {value!r}")
    return int(value)


def card_number(card: int | str) -> int:
    """The position of a card that is given by its id, or as that position."""
    if type(card) is int or type(card) is CardValue:
        return card.real
    return whole_number(naming().names.position_of(card))


def not_a_card(number: int) -> int:
    """A number of copies, or a depth. Plain Python can tell when it has been given a card."""
    if isinstance(number, CardValue | str):
        raise TypeError("a card is given where a number belongs: see to the order of the arguments")
    return number


def as_card(number: int) -> int:
    """A position as a card, which plain Python can compare with an id."""
    return card_value(number)


def position_among(word: WordValue, value: Any) -> int:
    """What a text, a word or a number stands for in the list that `word` is from."""
    if value is None or isinstance(value, bool):
        raise TypeError(f"{NO_CHOICE}, not {value}")
    return whole_number(word.kind.position_of(value))


def card_count() -> int:
    """How many kinds of card the game has."""
    return IN_PLAY.get().cards


def seat_count() -> int:
    return IN_PLAY.get().seats


def lent(cls: type[R]) -> R:
    """The record of this class that the engine keeps beside the game being played."""
    return lent_record()


def seen_as(cls: type[R], record: Record) -> R:
    """The same memory as a record of another class, with the same first fields."""
    return cls._layout.read(record._block, record._offset, record._writable)


def address_in_memory(record: Record) -> int:
    """It differs from run to run, so only look it up."""
    return record._address


def slip(kind: int) -> None:
    """Warn, at the user's line that called this function's caller, of what `slip_kind` named."""
    note_plain_slip(kind, depth=2)


def unwatched(record: Any) -> Any:
    """The same record, for our own writes to its `Kept` numbers: these skip the test for a slip."""
    try:
        return record._unwatched_
    except AttributeError:
        twin = record.__copy__()
    for name, field in twin._layout.fields.items():
        if isinstance(field.kind, Kept) and twin._writable:
            twin._cells_[name] = int, field.kind.cells(twin._block, twin._offset + field.offset, 1)
    object.__setattr__(record, "_unwatched_", twin)
    return twin


def none_left(value: int) -> int:
    """Give out -1 for "there is none", and have its use as an index in this game warned of."""
    return value


class Listener(Record):
    """Where `tell` leaves an event, and whom it then calls."""

    on: bool
    text: int
    count: int
    values: Row[int] = row(int, MOST_TOLD_VALUES)
    hear: Call


def tell(game: Any, text: str, *values: int) -> None:
    """Add an event to the replay; it costs nothing otherwise.

    `text` is an f-string, a key of the game's `events`, or a sentence with a `{}` for each whole
    number that follows. `{:card}` shows a number as its label on that axis.
    """
    listener = game.listener
    if listener.on:
        hear, _ = listener._block.targets[listener.hear._offset]
        hear(text, tuple(map(whole_number, values)))
