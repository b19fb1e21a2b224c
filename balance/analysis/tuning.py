"""How a tuned game measures up to its targets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.analysis.comparison import Variant
from balance.analysis.estimates import Estimate
from balance.analysis.summary import Summary
from balance.analysis.targets import Target
from balance.analysis.unplayable import Unplayable


@dataclass(frozen=True)
class Check:
    """One target in one scenario, measured on seeds that the search never saw."""

    target: Target
    scenario: str
    """The `--across` values, or `""`."""
    before: Estimate
    got: Estimate

    @property
    def met(self) -> bool:
        return self.target.miss(self.got.value) == 0


@dataclass(frozen=True)
class Candidate:
    changes: Mapping[str, Any]
    """Dotted keys and their new values."""
    words: str
    """The same as a designer would say it: `3 fewer Zombie, 1 more Grenade`."""
    checks: Sequence[Check]

    @property
    def reached(self) -> bool:
        return all(check.met for check in self.checks)


@dataclass(frozen=True)
class Tuning:
    """The result of `tune`."""

    baseline: Summary
    """The present game, in the first `--across` scenario."""
    best: Candidate
    alternatives: Sequence[Candidate] = ()
    """Different settings that also meet every target."""
    set_ups: Mapping[str, Candidate] = field(default_factory=dict)
    """If no one game meets the targets everywhere: a further change for each scenario missed."""
    present: Mapping[str, Any] = field(default_factory=dict)
    """Each varied key's value in the baseline."""
    names: Mapping[str, str] = field(default_factory=dict)
    """Each varied key as a designer would call it."""
    tried: int = 0
    games_searched: int = 0
    seed: int = 0
    """The one that was asked for, from which the search's and the last measurement's come."""
    ranges: Sequence[str] = ()
    """What was searched, as `--vary` takes it."""
    commands: Sequence[str] = ()
    """For each `--across` scenario, one that plays the tuned game; none if nothing changes."""
    set_up_commands: Mapping[str, str] = field(default_factory=dict)
    """The same for each of `set_ups`."""
    variants: Sequence[Variant] = ()
    """For each of those scenarios the baseline, and then the tuned game if anything changes."""
    unplayable: Sequence[Unplayable] = ()
    """The settings tried in which a game failed."""

    def candidates(self) -> list[tuple[str, Candidate]]:
        """All of them, each with a name for a table."""
        named = [("tuned", self.best)]
        named += [(f"alternative {n}", each) for n, each in enumerate(self.alternatives, 1)]
        return named + [("set-up", each) for each in self.set_ups.values()]
