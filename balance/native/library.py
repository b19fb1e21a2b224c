"""What users' compiled code calls in place of Python's own functions and methods.

These are compiled with the same care as users' code, and are not annotated, since each is compiled
for many kinds of argument. Those with an empty body are given one in `comparing`, `lookups` or
`intrinsics`.
"""

# mypy: allow-untyped-defs

import math
import sys

from balance.native.errors import Unfaithful
from balance.native.rows import NOT_IN_ROW, SLICE_MISFITS

TOO_LARGE = "a whole number grew past 64 bits (about 9 × 10¹⁸), which is all that compiled code has"
NEGATIVE_POWER = "a whole number to a negative power is a fraction: write 2.0 ** n, not 2 ** n"
_SUM_MENDS_ROUNDING = sys.version_info >= (3, 12)
_EXACT = 1 << 53


def present(value):
    """A value that might have been None, as one that is not."""


def keys_of(table):
    """A dict's keys, as a row."""


def values_of(table):
    """A dict's values, as a row."""


def items_of(table):
    """A dict's keys and values, as a row of pairs."""


def probes_of(table):
    """A dict's probes, as a row."""


def find(table, key):
    """Where a dict has this key, or -1."""


def slot_for(table, key):
    """Where a dict of the settings would have this key."""


def slot_count(table):
    """How many places a dict of the settings has, with its gaps."""


def has_entry(table, at):
    """Whether a dict of the settings has something at this place."""


def entry_at(table, at):
    """What it has there."""


def halt(error, text):
    """Raise a `Halt`."""


def add_up(items, start=0):
    total = start
    for item in items:
        total = total + item
    return total


def add_up_mending(items, start=0):
    total, lost = start, 0
    for item in items:
        lost = lost + rounding_lost(total, item)
        total = total + item
    return total + lost


def rounding_lost(total, item):
    """From Python 3.12, `sum` adds back what each addition of fractions rounded away."""
    if isinstance(item, float):
        added = total + item
        if not math.isfinite(added):
            return 0.0
        if abs(total) >= abs(item):
            return (total - added) + item
        return (item - added) + total
    return 0


def any_of(items):
    for item in items:
        if item:
            return True
    return False


def all_of(items):
    for item in items:
        if not item:
            return False
    return True


BUILT_INS = {
    "sum": add_up_mending if _SUM_MENDS_ROUNDING else add_up,
    "any": any_of,
    "all": all_of,
}


def in_order(items, keys, reverse):
    """A new list of the items by their keys; those that tie keep their order. A Shell sort."""
    order = list(range(len(items)))
    gap = 1
    while gap < len(order) // 4:
        gap = 3 * gap + 1
    while gap:
        for start in range(gap, len(order)):
            at, moved = start, order[start]
            while at >= gap and _comes_first(keys, moved, order[at - gap], reverse):
                order[at] = order[at - gap]
                at -= gap
            order[at] = moved
        gap //= 3
    return [items[at] for at in order]


def _comes_first(keys, one, other, reverse):
    if keys[one] < keys[other]:
        return not reverse
    if keys[other] < keys[one]:
        return bool(reverse)
    return one < other


def power(base, exponent):
    if exponent < 0:
        halt(Unfaithful, NEGATIVE_POWER)
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def quotient(top, bottom):
    """`top / bottom` rounded once, as Python does, for whole numbers too large to be fractions."""
    size, divisor = abs(top), abs(bottom)
    whole, rest, halvings = size // divisor, size % divisor, 0
    while 0 < whole + rest and whole < _EXACT << 2:
        carries = rest >= divisor - rest
        rest = rest - (divisor - rest) if carries else rest + rest
        whole, halvings = 2 * whole + carries, halvings + 1
    result = math.ldexp(float(whole | (rest != 0)), -halvings)
    return -result if (top < 0) != (bottom < 0) else result


def rounded(value, digits):
    """`round(0.15, 1)` is 0.1, as 0.15 is a little less than it looks: scaling would lose that."""
    scale = 10.0**digits
    scaled = value * scale
    if not abs(scaled) < _EXACT >> 1:
        return value
    nearest = float(round(scaled))
    if abs(scaled - nearest) == 0.5:
        (high, low), (scale_high, scale_low) = _halves(value), _halves(scale)
        lost = high * scale_high - scaled + high * scale_low + low * scale_high + low * scale_low
        if lost != 0:
            nearest = scaled + math.copysign(0.5, lost)
    return math.copysign(nearest / scale, value)


def _halves(value):
    """Dekker's split: two parts whose products with other such parts are exact."""
    spread = value * 134217729.0
    high = spread - (spread - value)
    return high, value - high


def maybe_equal(one, other):
    if one is None or other is None:
        return one is None and other is None
    return present(one) == present(other)


def maybe_true(value):
    return value is not None and bool(present(value))


def is_there(value):
    return value is not None


def has_true_value(member):
    return bool(member.value)


def has_items(items):
    return len(items) > 0


def is_spread(numbers):
    return len(numbers) > 1 and (min(numbers) < 0 or max(numbers) > 7)


def same_items(one, other):
    if len(one) != len(other):
        return False
    for at in range(len(one)):
        if one[at] != other[at]:
            return False
    return True


def same_parts(one, other):
    return one[0] == other[0] and one[1:] == other[1:]


def contains(items, wanted):
    for item in items:
        if item == wanted:
            return True
    return False


def among_parts(parts, wanted):
    return parts[0] == wanted or wanted in parts[1:]


def listed(row):
    return list(row)


def all_within(numbers, low, high):
    for number in numbers:
        if not low <= number <= high:
            return False
    return True


def all_of_array_within(array, low, high):
    return all_within(array.flat, low, high)


def count(row, wanted):
    found = 0
    for item in row:
        if item == wanted:
            found += 1
    return found


def index(row, wanted):
    for at in range(len(row)):
        if row[at] == wanted:
            return at
    raise ValueError(NOT_IN_ROW)


def sort(row, reverse=False):
    for start in range(1, len(row)):
        at, moved = start, row[start]
        while at > 0 and (row[at - 1] < moved if reverse else moved < row[at - 1]):
            row[at] = row[at - 1]
            at -= 1
        row[at] = moved


def assign(row, values):
    at = 0
    for value in values:
        row[at] = value
        at += 1


def assign_parts(row, parts):
    row[0] = parts[0]
    set_row(row[1:], parts[1:])


def assign_row(row, other):
    assign(row, [value for value in other])  # noqa: C416  # the two may overlap


def assign_grid(grid, rows):
    assign(grid, [[value for value in row] for row in rows])  # noqa: C416


def set_row(row, values):
    """`record.row = values`."""


def assign_slice(row, part, values):
    if len(values) != len(row[part]):
        raise ValueError(SLICE_MISFITS)
    set_row(row[part], values)


def fill_slice(row, part, value):
    filled = row[part]
    for at in range(len(filled)):
        filled[at] = value


def search_ranks(table, key):
    keys, ranks = keys_of(table), probes_of(table)
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[ranks[middle]] < key:
            low = middle + 1
        else:
            high = middle
    return ranks[low] if low < len(keys) and keys[ranks[low]] == key else -1


def search_words(table, word):
    return _position(probes_of(table), word)


def search_keys(table, key):
    return _position(keys_of(table), key)


def search_maybe(table, key):
    return -1 if key is None else find(table, present(key))


def _position(row, wanted):
    for at in range(len(row)):
        if row[at] == wanted:
            return at
    return -1


def look_up(table, key):
    at = find(table, key)
    if at < 0:
        raise KeyError("the dict has no such key")
    return values_of(table)[at]


def get(table, key, default=None):
    at = find(table, key)
    return default if at < 0 else values_of(table)[at]


def has_key(table, key):
    return find(table, key) >= 0


def has_setting(table, key):
    return has_entry(table, slot_for(table, key))


def get_setting(table, key, default=None):
    at = slot_for(table, key)
    return entry_at(table, at) if has_entry(table, at) else default


def filled_slots(table):
    return [at for at in range(slot_count(table)) if has_entry(table, at)]


def count_settings(table):
    return len(filled_slots(table))


ENTRIES_METHODS = {
    "get": get_setting,
    "keys": filled_slots,
    "values": lambda table: [entry_at(table, at) for at in filled_slots(table)],
    "items": lambda table: [(at, entry_at(table, at)) for at in filled_slots(table)],
}
ROW_METHODS = {"count": count, "index": index, "sort": sort}
DICT_METHODS = {
    "get": get,
    "keys": lambda table: keys_of(table),
    "values": lambda table: values_of(table),
    "items": lambda table: items_of(table),
}
