"""What a game's solver returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Solution:
    """Proven bounds on the best possible chance of winning; equal when the answer is exact."""

    low: float
    high: float
    table: Sequence[Mapping[str, Any]] = ()
    """Rows for the main table. Fractions in it are chances."""
    table_title: str = ""
    notes: Sequence[str] = ()
    """Sentences for the designer, such as the plan behind the lower bound."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """Further keys for the JSON."""
