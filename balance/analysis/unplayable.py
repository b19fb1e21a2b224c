"""A variant in which a game failed. It has no figures, only the way to see what went wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Unplayable:
    """Its fields are the keys of the JSON's `unplayable`, and of a saved plan's."""

    label: str
    changes: Mapping[str, Any]
    """Dotted keys, against the command's own baseline."""
    across: Mapping[str, Any]
    reason: str
    seed: int
    index: int
    """Of the first game that failed."""
    replay: str
    """The whole command that shows that game."""

    @property
    def name(self) -> str:
        group = " ".join(f"{key}={value}" for key, value in self.across.items())
        return f"{self.label} with {group}" if group else self.label
