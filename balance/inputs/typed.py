"""Numbers, ranges and lists as people type them on a command line."""

import math
import numbers
import re
from decimal import Decimal
from typing import Any

from balance.errors import InputError, UsageError

MOST_VALUES = 10_000

_NUMBER = re.compile(r"([+-]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,2})?)\s*(%?)")
_RANGE = re.compile(r"([^:]*?)\.\.(?!\.)([^:]*)(?::(.*))?")
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
_MOST_GAMES = 2**62
_CLOSERS = {"[": "]", "{": "}"}


def parse_number(text: str) -> Decimal | None:
    """The exact number in `3`, `+2`, `0.25`, `1e6` or `60%`; None for anything else."""
    found = _NUMBER.fullmatch(text.strip().replace("−", "-"))
    if not found or len(text) > 100:
        return None
    return Decimal(found[1]) / 100 if found[2] else Decimal(found[1])


def parse_games(games: str | float) -> int:
    """A number of games: `1000000`, `1,000,000`, `1e6` or `1M`."""
    text = str(games).strip().lower()
    if re.fullmatch(r"[1-9]\d{0,2}([,\s']\d{3})+", text):
        text = re.sub(r"\D", "", text)
    suffix = text[-1:] if text[-1:] in _MULTIPLES else ""
    number = None if "%" in text else parse_number(text.removesuffix(suffix))
    if number is None:
        raise UsageError(f"'{games}' is not a number of games. Write it as 100000, 100k or 1e5.")
    number *= _MULTIPLES[suffix]
    if number < 1 or number != int(number):
        raise UsageError(f"the number of games must be a whole number from 1 up, not {games}")
    if number > _MOST_GAMES:
        raise UsageError(f"{games} games are more than can be counted")
    if re.fullmatch(r"\d{1,3}\.000", text):
        raise UsageError(
            f"'{games}' games could be {int(number)} or {int(number) * 1000}: drop the dot"
        )
    return int(number)


def parse_rate(rate: str | float) -> float:
    """A share from 0 to 1, typed `0.6` or `60%`."""
    text = str(rate).strip()
    number = parse_number(text)
    if number is None:
        raise UsageError(f"'{rate}' is not a rate. Write it as 0.6 or 60%.")
    if 1 < number <= 100 and "%" not in text:
        raise UsageError(f"a rate cannot be {text}. Write it as {text}% or {float(number / 100)}.")
    if not 0 <= number <= 1:
        raise UsageError(f"a rate is from 0% to 100%, not {text}")
    return float(number)


def split_assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise UsageError(f"'{text}' is not of the form KEY=VALUE, such as players=3")
    return key.strip(), value.strip()


def split_outside(text: str, separators: str) -> list[str]:
    """`text` cut at each of `separators` that is in no brackets or quotes."""
    pieces, closers, quote = [""], [], ""
    for letter in text:
        if quote:
            quote = "" if letter == quote else quote
        elif letter in "\"'" and not pieces[-1][-1:].isalnum():
            quote = letter
        elif letter in _CLOSERS:
            closers.append(_CLOSERS[letter])
        elif closers and letter == closers[-1]:
            closers.pop()
        elif letter in separators and not closers:
            pieces.append("")
            continue
        pieces[-1] += letter
    if quote or closers:
        raise InputError(f"a closing {quote or closers[-1]} is missing from: {text}")
    return [piece.strip() for piece in pieces]


def unquoted(text: str) -> str:
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1] if quoted and text[0] not in text[1:-1] else text


def split_settings(text: str) -> list[tuple[str, str]]:
    """The keys and values in `a=1 b="two words" c=[1, 2]`."""
    joined: list[str] = []
    for piece in filter(None, split_outside(text, " \t\n\u00a0")):
        if joined and (piece.startswith("=") or (joined[-1].endswith("=") and "=" not in piece)):
            joined[-1] += piece
        else:
            joined.append(piece)
    for piece in joined[:-1]:
        if "=" not in piece and "." in piece:
            raise UsageError(
                f"'{piece}' is not of the form KEY=VALUE. For a space in a name, write _"
            )
    return [split_assignment(unquoted(piece.rstrip(",;"))) for piece in joined]


def parse_values(text: str) -> list[Any]:
    """The values in `2,4`, `10..25`, `10..30:5`, `0..0.3` or `greedy,expert:mistakes=0.1`."""
    pieces: list[str] = []
    for piece in split_outside(text, ","):
        if pieces and ":" in pieces[-1] and re.match(r"\w+\s*=", piece):
            pieces[-1] += f",{piece}"
        else:
            pieces.append(piece)
    values: list[Any] = []
    for piece in pieces:
        if not piece:
            raise UsageError(f"a value is missing from '{text}'. Write 2,4 or 10..25.")
        if re.fullmatch(r"0\d+(\.\..*)?", piece) and len(pieces) > 1:
            raise UsageError(f"'{text}': commas separate values, so write 1000 and 0.05 without")
        values += _expand(piece)
        _check_length(len(values), text)
    return values


def parse_range(text: str | float) -> tuple[float | None, float | None]:
    """The ends of `55%..70%`, `..45` or `6..`; a single number is both ends."""
    if isinstance(text, numbers.Real) and not isinstance(text, bool) and math.isfinite(text):
        return float(text), float(text)
    first, dots, last = str(text).strip().partition("..")
    ends = [first.strip(), last.strip()] if dots else [first, first]
    low, high = (parse_number(end) for end in ends)
    if not any(ends) or (ends[0] and low is None) or (ends[1] and high is None) or last[:1] == ".":
        raise UsageError(f"'{text}' is not a number or a range. Write 6, 55%..70%, 30.. or ..45.")
    if low is not None and high is not None:
        _check_ends(str(text), low, high)
    return (None if low is None else _plain(low)), (None if high is None else _plain(high))


def _plain(number: Decimal) -> int | float:
    return int(number) if number == int(number) else float(number)


def _check_ends(text: str, low: Decimal, high: Decimal) -> None:
    if low > high and text.count("%") == 1:
        raise UsageError(f"'{text}': put % on both ends of the range, as in 55%..70%")
    if low > high:
        raise UsageError(f"'{text}': a range goes from its lower end to its higher")


def _check_length(length: int, text: str) -> None:
    if length > MOST_VALUES:
        raise UsageError(
            f"'{text}' makes {length:,} values, and the limit is {MOST_VALUES:,}. "
            "Narrow the range, or give it a step, as in 0..1000:50."
        )


def _expand(piece: str) -> list[Any]:
    fractional = bool(re.search(r"%|(?<!\.)\.(?!\.)", piece))
    if (number := parse_number(piece)) is not None:
        return [float(number) if fractional else _plain(number)]
    if ".." not in piece or not re.fullmatch(r"[-+−.:%\deE\s]+", piece):
        return [unquoted(piece)]
    found = _RANGE.fullmatch(piece)
    low, high = (parse_number(found[1]), parse_number(found[2])) if found else (None, None)
    if not found or low is None or high is None or "..." in piece:
        raise UsageError(f"'{piece}' is not a range with two ends. Write 10..25 or 10..30:5.")
    _check_ends(piece, low, high)
    fractional = fractional or low != int(low) or high != int(high)
    step = _round_step(high - low) if fractional else Decimal(1)
    if found[3] is not None:
        step = parse_number(found[3]) or Decimal(0)
    if step <= 0:
        raise UsageError(f"'{piece}': the step must be a number above 0")
    steps = math.ceil((high - low) / step)
    _check_length(steps + 1, piece)
    start = low if found[3] is not None or not fractional else math.floor(low / step) * step
    inner = (start + step * place for place in range(1, steps + 1))
    values = sorted({low, high, *(value for value in inner if value < high)})
    return [float(value) if fractional else _plain(value) for value in values]


def _round_step(width: Decimal) -> Decimal:
    """The round step that cuts `width` into nearest to ten parts."""
    if not width:
        return Decimal(1)
    power = Decimal(10) ** (width.adjusted() - 1)
    steps = [power * Decimal(factor) for factor in ("1", "2", "2.5", "5", "10")]
    return min(steps, key=lambda step: abs(width / step - 10))
