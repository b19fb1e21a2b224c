"""How long a game took, as people write it: 45, 45 min, 1h15, 1:15."""

import re
from collections.abc import Sequence

from balance.inputs.names import slug
from balance.inputs.shapes import Shape
from balance.inputs.sheets.cells import read_figure
from balance.inputs.values import shown

_CLOCK = re.compile(r"(?:(\d{1,3}) days?, )?(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_ROUGHLY = re.compile(r"^(~|≈|about|approx\.?|ca?\.)\s*")
_PART = re.compile(r"\s*(\d+(?:[.,]\d+)?)\s*([^\W\d]*)\.?\s*")
_UNITS = {
    **dict.fromkeys("h hr hrs hour hours ч час часа".split(), 60.0),
    **dict.fromkeys("m min mins minute minutes мин минут минуты".split(), 1.0),
    **dict.fromkeys("s sec secs second seconds сек".split(), 1 / 60),
}
_FIGURE = Shape(scalars={float}, low=0)
_TOO_MANY_HOURS = 10
"""A clock's first figure from which it is taken to be minutes."""
_HOURS_OF_PLAY = range(6, 24)


def is_clock(cell: str) -> bool:
    return bool(_CLOCK.fullmatch(cell))


def _clock(cell: str) -> tuple[int, int, float] | None:
    """Its three figures. A workbook gives 45:30 as "1 day, 21:30:00"."""
    found = _CLOCK.fullmatch(cell)
    if not found:
        return None
    return 24 * int(found[1] or 0) + int(found[2]), int(found[3]), float(found[4] or 0)


class Durations:
    """Reads one column, whose heading and other cells say what 45 and 1:15 mean."""

    def __init__(self, heading: str, cells: Sequence[str]) -> None:
        words = slug(heading).split("_")
        units = {_UNITS[word] for word in words if word in _UNITS}
        is_said = bool(re.search(r"h:mm|m:ss", heading, re.I))
        self._unit = units.pop() if len(units) == 1 and not is_said else 1.0
        clocks = [clock for cell in cells if (clock := _clock(cell))]
        longest = max((first for first, _, _ in clocks), default=0)
        says_hours = bool(re.search(r"h:mm", heading, re.I))
        self._has_seconds = any(seconds for _, _, seconds in clocks)
        is_long = longest >= _TOO_MANY_HOURS
        self._is_minutes = not says_hours and ("m:ss" in heading.lower() or is_long)
        self.may_be_time_of_day = (
            words in (["time"], ["время"]) and longest in _HOURS_OF_PLAY and not self._has_seconds
        )
        example = next(filter(is_clock, cells), "")
        self.note = ""
        if example and not self._has_seconds and not is_said:
            this, other = "hours and minutes", "mm:ss"
            if self._is_minutes:
                this, other = "minutes and seconds", "h:mm"
            self.note = (
                f"Times such as {example} are read as {this}. If they are not, add ({other}) to "
                "the heading."
            )

    def minutes(self, cell: str) -> float:
        """Or a `ValueError` that says what it must be."""
        text = _ROUGHLY.sub("", cell.lower())
        if clock := _clock(text):
            first, second, seconds = clock
            # A spreadsheet makes 45:30 into 45:30:00.
            is_padded = not self._has_seconds and first > 0
            if self._is_minutes and (is_padded or text.count(":") == 1):
                minutes = first + second / 60
            else:
                minutes = 60 * first + second + seconds / 60
        else:
            minutes = self._with_units(text)
        if not minutes > 0:
            raise ValueError(
                f"must be a length of time, such as 45, 45 min or 1:15, not {shown(cell)}"
            )
        return minutes

    def _with_units(self, text: str) -> float:
        """Zero if it is no length of time."""
        minutes, at, last = 0.0, 0, None
        while at < len(text):
            part = _PART.match(text, at)
            if not part or (part[2] and part[2] not in _UNITS):
                return 0
            unit = _UNITS.get(part[2], last / 60 if last else self._unit)  # 1h15
            if last and (unit >= last or not (part[2] or part.end() == len(text))):
                return 0
            if not part[2] and part.end() < len(text):
                return 0
            minutes, at, last = minutes + unit * read_figure(part[1], _FIGURE), part.end(), unit
        return minutes
