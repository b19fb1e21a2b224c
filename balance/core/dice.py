"""Dice as a sheet writes them, such as 2d6+1, and what play is given for those."""

from __future__ import annotations

import re
import unicodedata
from typing import Any, Self

from pydantic_core import core_schema

from balance.core.chance import Stream, roll
from balance.native.records import Record, row

_MOST_KINDS, _MOST_DICE, _MOST_SIDES, _LARGEST_BONUS = 4, 1000, 1_000_000, 1_000_000_000
_TERM = re.compile(r"([+-])(?:(\d{0,10})[dwkкд](\d{1,10}|%)|(\d{1,10}))")


class Dice(str):
    """The type of a setting or a card's field that is written as `2d6+1`, `d20` or just `3`.

    Play can roll it: `card.damage.roll(game.dice)`. Its `mean` is the average roll, its
    `bonus` is what is added to the dice, and it is false if it is just 0.
    """

    def __new__(cls, written: str | int = 0) -> Self:
        kinds, bonus = _parts(str(written))
        text = "".join(f"{count:+}d{sides}" for count, sides in kinds)
        if bonus or not kinds:
            text += f"{bonus:+}"
        return super().__new__(cls, text.removeprefix("+"))

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        as_text = core_schema.plain_serializer_function_ser_schema(str.__str__)
        return core_schema.no_info_plain_validator_function(cls, serialization=as_text)


def _parts(written: str) -> tuple[list[tuple[int, int]], int]:
    """How many there are of each kind of die, with its sides; and what is added."""
    text = unicodedata.normalize("NFKC", written).lower().replace("−", "-").replace("–", "-")
    text = re.sub(r"\s*([-+dwkкд])\s*", r"\1", text.strip())
    if not text.startswith(("+", "-")):
        text = f"+{text}"
    if _TERM.sub("", text):
        raise ValueError(f"must be dice, such as 2d6+1, or a whole number, not '{written[:60]}'")
    kinds, bonus = [], 0
    for sign, count, sides, number in _TERM.findall(text):
        if number:
            bonus += int(sign + number)
        else:
            kinds.append((int(sign + (count or "1")), 100 if sides == "%" else int(sides)))
    fits = all(abs(count) <= _MOST_DICE and 1 <= sides <= _MOST_SIDES for count, sides in kinds)
    if not fits or len(kinds) > _MOST_KINDS or abs(bonus) > _LARGEST_BONUS:
        raise ValueError(
            f"must have up to {_MOST_DICE:,} dice of each of {_MOST_KINDS} kinds, with 1 to "
            f"{_MOST_SIDES:,} sides, not '{written[:60]}'"
        )
    return kinds, bonus


class DiceToRoll(Record):
    """What play is given for `Dice`. It is false if it is just 0."""

    _counts = row(int, _MOST_KINDS)
    _sides = row(int, _MOST_KINDS)
    bonus: int
    """What is added to the dice."""
    mean: float
    """The average roll."""

    def roll(self, stream: Stream) -> int:
        """Roll the dice, and give their total with the bonus."""
        total = self.bonus
        for kind in range(_MOST_KINDS):
            count = self._counts[kind]
            for _ in range(abs(count)):
                die = roll(stream, self._sides[kind])
                total += die if count > 0 else -die
        return total

    def __bool__(self) -> bool:
        return self.bonus != 0 or self._sides[0] != 0


def throw_of(dice: str) -> DiceToRoll:
    kinds, bonus = _parts(dice)
    mean = bonus + sum(count * (sides + 1) / 2 for count, sides in kinds)
    counts, sides = [count for count, _ in kinds], [sides for _, sides in kinds]
    return DiceToRoll(_counts=counts, _sides=sides, bonus=bonus, mean=mean)
