"""What the plan of `choices` holds. It is saved under the names of these fields."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from balance.core.decision import Decision
from balance.core.labels import Label
from balance.engine.scenario import Scenario
from balance.learning.rules.describing import Described

Way = Literal["free", "random", "never", "always", "first"]
"""How the player is handicapped in a decision."""
Question = Literal["own", "better", "builds", "dominance"]
"""What a group of scenarios is there for. All but the first are led by another player."""


@dataclass(frozen=True)
class Tried:
    """One scenario."""

    question: Question
    way: Way
    decision: str = ""
    option: str = ""
    """A label's id."""
    player: str = ""
    """Who plays, if not the baseline's strategy: a written one's label, or `learned`."""


@dataclass(frozen=True)
class Asked:
    """A decision, as a run that has been loaded knows it."""

    name: str
    side: str
    labels: Sequence[Label]

    @staticmethod
    def of(scenario: Scenario, decision: Decision) -> Asked:
        return Asked(decision.name, decision.side, scenario.labels(decision))


@dataclass(frozen=True)
class ChoicesDetails:
    decisions: Sequence[Asked]
    seats: int
    """Those whose choices were counted."""
    learns: bool
    """Whether learned players might be tried."""
    described: Sequence[Described] = ()

    @staticmethod
    def restored(
        decisions: Sequence[Mapping[str, Any]], described: Sequence[Any], **others: Any
    ) -> ChoicesDetails:
        asked = [Asked(**{**e, "labels": [Label(*own) for own in e["labels"]]}) for e in decisions]
        return ChoicesDetails(asked, described=[Described(**each) for each in described], **others)
