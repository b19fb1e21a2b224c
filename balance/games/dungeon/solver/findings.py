"""What has been proved so far, and how it is put to the designer."""

import itertools
import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from balance.core.solution import Solution
from balance.games.dungeon.rules import HEAL, REWARDS, Rules
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver.campaign import Campaign, healths
from balance.games.dungeon.solver.levels import Skills

_DECIMALS = 6
_NOTICEABLE = Fraction(1, 10**5)


@dataclass
class Findings:
    plan: Campaign | None = None
    """The play behind the lower bound."""
    perfect: Fraction | None = None
    """The lower bound for the strategy `perfect`."""
    high: Fraction = Fraction(1)
    counted: frozenset[int] = frozenset()
    """The levels that `high` takes in."""
    clearing: dict[tuple[int, Skills], list[Fraction]] = field(default_factory=dict)
    """For a level and a hero, the chance of clearing it by health on entering."""

    @property
    def low(self) -> Fraction:
        return self.plan.chance if self.plan else Fraction(0)


def solution(settings: DungeonSettings, rules: Rules, found: Findings) -> Solution:
    steps = 10**_DECIMALS
    exact = _counts_all(rules, found) and (found.high - found.low) * steps < 1
    if exact and 1 <= found.high * steps:
        low = high = float(round((found.low + found.high) / 2, _DECIMALS))
    else:
        low, high = _float_below(found.low), -_float_below(-found.high)
    line = found.plan.main_line() if found.plan else []
    order = [REWARDS[each] for each in found.plan.main_rewards()] if found.plan else []
    notes = [*_order_notes(order), *([] if low == high else _gap_notes(rules, found))]
    notes.append(
        f"The figures are for play with no turn limit; max_turns is {settings.max_turns:,}."
    )
    return Solution(
        low,
        high,
        [_row(rules, found, *hero) for hero in line if hero in found.clearing],
        "Best chance of clearing each level, by health on entering it",
        notes,
        {"rewards": order},
    )


def _counts_all(rules: Rules, found: Findings) -> bool:
    return len(found.counted) == rules.last_level - rules.first_level + 1


def _float_below(chance: Fraction) -> float:
    nearest = float(chance)
    return math.nextafter(nearest, -math.inf) if nearest > chance else nearest


def _order_notes(order: list[str]) -> list[str]:
    if not order:
        return []
    runs = [(name, len(list(run))) for name, run in itertools.groupby(order)]
    listed = ", ".join(f"{name} ×{times}" if times > 1 else name for name, times in runs)
    return [f"A hero who stays unhurt takes rewards in the order {listed}. A hurt one may heal."]


def _gap_notes(rules: Rules, found: Findings) -> list[str]:
    notes = []
    if found.perfect is None:
        notes.append(
            "Time ran out before the lower bound was finished: more seconds will raise it."
        )
    elif found.low - found.perfect > _NOTICEABLE:
        notes.append(
            f"The strategy perfect wins at least {math.floor(found.perfect * 10**4) / 100}%."
        )
    else:
        notes.append("The lower bound is what the strategy perfect achieves.")
    if not found.counted:
        notes.append("Time ran out before any upper bound was proved.")
    elif not _counts_all(rules, found):
        listed = ", ".join(map(str, sorted(found.counted)))
        notes.append(
            f"The upper bound counts the danger of these levels alone: {listed}. "
            "More seconds will take in more."
        )
    return notes


def _row(rules: Rules, found: Findings, number: int, skills: Skills) -> dict[str, Any]:
    assert found.plan
    row: dict[str, Any] = {"level": number, **dict(zip(REWARDS, skills, strict=False))}
    for health in healths(rules):
        row[f"health_{health}"] = float(round(found.clearing[number, skills][health], _DECIMALS))
    if rules.first_level < rules.last_level:
        after = healths(rules) if number < rules.last_level else ()
        heals = [h for h in after if found.plan.best_reward(number, skills, h)[1] == HEAL]
        row["heal_at"] = max(heals, default=0)
    return row
