"""What a designer asks of one figure."""

import math
from dataclasses import dataclass

RATE_TOLERANCE = 0.01
"""A rate asked for as one value is met within a point of it."""
TOLERANCE = 0.02
"""Any other value is met within this share of itself."""
RISING, EQUAL = "rising", "equal"
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Target:
    """A band for one statistic. A single value asked for becomes a narrow band about it."""

    measure: str
    low: float = -math.inf
    high: float = math.inf
    wanted: str = ""
    """In words: `55% to 70%`, `at most 45`."""
    is_rate: bool = False
    value: float | None = None
    """The single value asked for, if it was one."""
    shape: str = ""
    """`RISING` or `EQUAL`, if the band depends on other figures: see `shapes`."""

    def miss(self, value: float) -> float:
        """How far outside the band a value lies; infinite if it was never measured."""
        beyond = math.inf if math.isnan(value) else max(self.low - value, value - self.high)
        return beyond if beyond > _ROUNDING else 0.0
