"""What a report says about the run behind it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from balance import __version__


@dataclass(frozen=True)
class About:
    command: str = ""
    """Repeats the run."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Dotted keys, against the published game."""
    replay: str = ""
    """The replay command, lacking only `--index N`."""
    version: str = __version__
    """The release that played the games."""
