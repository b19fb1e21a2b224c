"""What has been done on the page, and the way back through it."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

_MOST_STEPS = 200


@dataclass(frozen=True)
class Version:
    changes: dict[str, Any] = field(default_factory=dict)
    """Against the baseline, by dotted key."""
    sheets: dict[str, list[str]] = field(default_factory=dict)
    """For `deck` or a table's key, the sheet last dropped for it: its place in the page's folder,
    then its chosen columns of names and of counts."""


@dataclass(frozen=True)
class Design:
    conditions: dict[str, Any] = field(default_factory=dict)
    """The strategy and the table size, at which the baseline and every version are played."""
    now: Version = field(default_factory=Version)
    named: dict[str, Version] = field(default_factory=dict)

    def stamp(self, version: Version) -> str:
        """The same for any two that play alike."""
        return json.dumps([self.conditions, version.changes], sort_keys=True)

    @staticmethod
    def restored(data: dict[str, Any]) -> Design:
        named = {name: Version(**each) for name, each in data["named"].items()}
        return Design(dict(data["conditions"]), Version(**data["now"]), named)


@dataclass
class History:
    design: Design = field(default_factory=Design)
    earlier: list[Design] = field(default_factory=list)
    later: list[Design] = field(default_factory=list)
    refused: dict[str, list[str]] = field(default_factory=dict)
    """For each dial whose value could not be taken: what was typed, and why not."""
    question: dict[str, Any] = field(default_factory=dict)
    """The targets, and what may change to meet them."""
    baseline: dict[str, Any] = field(default_factory=dict)
    """All the settings against which the named versions' changes are written."""

    def rewrite_named(self, rewritten: Callable[[Version], Version]) -> None:
        """In every step, so that no undo brings back the old changes."""
        known: dict[str, Version] = {}

        def anew(design: Design) -> Design:
            for each in design.named.values():
                if repr(each) not in known:
                    known[repr(each)] = rewritten(each)
            return replace(design, named={n: known[repr(v)] for n, v in design.named.items()})

        self.design = anew(self.design)
        self.earlier, self.later = list(map(anew, self.earlier)), list(map(anew, self.later))

    def go_to(self, design: Design) -> None:
        if design != self.design:
            self.earlier = [*self.earlier, self.design][-_MOST_STEPS:]
            self.design, self.later = design, []

    def undo(self) -> None:
        """A value that was refused is the last thing done."""
        if self.refused:
            self.refused = {}
        elif self.earlier:
            self.later.append(self.design)
            self.design = self.earlier.pop()

    def redo(self) -> None:
        if self.later:
            self.earlier.append(self.design)
            self.design, self.refused = self.later.pop(), {}

    def stored(self) -> dict[str, Any]:
        """Shallow, since it is written after every change."""

        def plain(design: Design) -> dict[str, Any]:
            named = {name: vars(each) for name, each in design.named.items()}
            return {"conditions": design.conditions, "now": vars(design.now), "named": named}

        steps = {name: list(map(plain, getattr(self, name))) for name in ("earlier", "later")}
        return vars(self) | {"design": plain(self.design), **steps}

    @staticmethod
    def restored(data: dict[str, Any]) -> History:
        earlier, later = (list(map(Design.restored, data[name])) for name in ("earlier", "later"))
        design = Design.restored(data["design"])
        rest = (dict(data[name]) for name in ("refused", "question", "baseline"))
        return History(design, earlier, later, *rest)
