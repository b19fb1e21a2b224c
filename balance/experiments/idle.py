"""Warns of changes to a part of the settings that no game of an experiment plays."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from balance.core.settings import Settings
from balance.report.words.phrases import listed


@runtime_checkable
class HasChoices(Protocol):
    def idle_entries(self) -> tuple[str, str, Sequence[str]]:
        """A table, the key that chooses one of its entries, and the others that were changed."""


def cautions(scenarios: Sequence[tuple[Settings, Mapping[str, Any]]]) -> list[str]:
    """Each scenario comes with its `--across` values."""
    idle: dict[tuple[str, Any], None] = {}
    played: set[tuple[str, Any]] = set()
    for settings, across in scenarios:
        if not isinstance(settings, HasChoices):
            return []
        table, chooser, names = settings.idle_entries()
        if chooser in across:
            return []
        for name, entry in getattr(settings, table).items():
            if name in names:
                idle[name, entry] = None
            else:
                played.add((name, entry))
    names = list(dict.fromkeys(name for name, entry in idle if (name, entry) not in played))
    if not names:
        return []
    return [
        f"Not played: changes to {listed(f'{table}.{name}' for name in names)} do nothing in a "
        f"game whose {chooser} is another. Add --set {chooser}={names[0]} to play them."
    ]
