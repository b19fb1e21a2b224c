"""What a player wants more of, or less of, in place of winning."""

from __future__ import annotations

from typing import NamedTuple

from balance.errors import InputError


class Goal(NamedTuple):
    measure: str
    is_low: bool = False

    @staticmethod
    def read(typed: object) -> Goal:
        """From `score` or `score:low`."""
        if not isinstance(typed, str) or not typed.strip():
            raise InputError(f'a goal is the name of a measure, such as "score", not {typed!r}')
        measure, colon, way = (part.strip() for part in typed.partition(":"))
        if colon and way.lower() not in ("low", "high"):
            raise InputError(
                f"the goal '{typed}' cannot be read. Write {measure} if more is better, "
                f"or {measure}:low if less is."
            )
        return Goal(measure, way.lower() == "low")

    @property
    def sign(self) -> int:
        return -1 if self.is_low else 1

    def __str__(self) -> str:
        return f"{self.measure}:low" if self.is_low else self.measure
