"""How far some work has got at one moment, and that in words."""

from dataclasses import dataclass
from typing import Literal

Bound = Literal["about", "at least", "at most"]


@dataclass(frozen=True)
class Reading:
    title: str
    unit: str
    """What `done` counts; empty if that would mean nothing to the user."""
    done: float
    total: float | None
    is_exact: bool
    """Whether the total is known, and not estimated."""
    seconds_spent: float
    seconds_left: float | None
    bound: Bound

    @property
    def share(self) -> float | None:
        """None if the total is unknown, or may yet grow by any amount."""
        return self.done / self.total if self.total and self.bound != "at least" else None

    def __str__(self) -> str:
        """`Playing: 20,000 of 100,000 games, about 40 s left`."""
        parts = []
        if self.unit and self.is_exact:
            parts.append(f"{self.done:,.0f} of {self.total:,.0f} {self.unit}")
        elif self.unit:
            parts.append(f"{self.done:,.0f} {self.unit}")
        elif self.share is not None:
            parts.append(f"{int(100 * self.share)}%")
        if self.seconds_left is None:
            parts.append(f"{duration(self.seconds_spent)} so far")
        else:
            parts.append(f"{self.bound} {duration(self.seconds_left)} left")
        return f"{self.title}: {', '.join(parts)}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(round(seconds), 1)} s"
    if seconds < 100 * 60:
        return f"{round(seconds / 60)} min"
    if seconds < 48 * 3600:
        return f"{seconds / 3600:.1f} hours"
    return f"{round(seconds / 86400):,} days"
