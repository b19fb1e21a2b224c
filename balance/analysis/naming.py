"""What the scenarios of an experiment are called in a report, from the names that its plan holds.

A run that was saved without those names goes by its keys.
"""

from collections.abc import Mapping
from typing import Any

from balance.analysis.plans import BEST, GridPoint, Plan, Planned, Step
from balance.engine.schema import Statistic
from balance.errors import plural

VARIANT = "Variant"
"""The only one, if it has no name."""
_LONGEST_NAME = 45


def values_in_words(values: Mapping[str, Any], names: Mapping[str, str]) -> str:
    """`2 players and 20 Zombie cards`."""
    parts = [_value_in_words(key, value, names) for key, value in values.items()]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _value_in_words(key: str, value: Any, names: Mapping[str, str]) -> str:
    if key == "players" and type(value) is int:
        return plural(value, "player")
    if key == "strategy":
        return f"the {value} strategy"
    if key not in names:
        return f"{key}={value}"
    if isinstance(value, bool) or value in ("true", "false"):
        return f"“{names[key]}” {'on' if value in (True, 'true') else 'off'}"
    if key.startswith("deck.") and names[key].endswith(" cards") and type(value) is int:
        return plural(value, names[key].removesuffix("s"))
    return f"{names[key]} at {value}" if names[key][-1:].isdigit() else f"{names[key]} {value}"


def statistic_title(statistic: Statistic) -> str:
    if statistic.family in ("win_rate_by_seat", "win_rate_by_order", "win_rate_by_character"):
        return f"{statistic.label} wins"
    if statistic.family.endswith("_reach") and statistic.title == "Reached":
        return f"{statistic.label} reached"
    if statistic.name == "turns":
        return "Turns in a game"
    return statistic.title + (f", {statistic.label}" if statistic.label else "")


def step_name(step: Step, names: Mapping[str, str]) -> str:
    """Of the card or the figure that `impact` moves."""
    if step.name != step.key or step.key not in names:
        return step.name
    return names[step.key][:1].upper() + names[step.key][1:]


def step_in_words(name: str, step: Step) -> str:
    return f"{name} instead of {step.instead_of}" if step.instead_of else f"{name} {step.step:+}"


def distinct(labels: list[str]) -> list[str]:
    """Two files of one name, say, get "(2)" after the second."""
    repeats = [labels[:at].count(label) for at, label in enumerate(labels)]
    return [f"{label} ({n + 1})" if n else label for label, n in zip(labels, repeats, strict=True)]


def scenario_names(plan: Plan) -> list[str]:
    """One for each of the plan's entries. A version has the same name in every group."""
    if plan.kind != "compare":
        return [_name(each, plan) for each in plan.entries]
    by_label: dict[str, list[Planned]] = {}
    for each in plan.entries:
        by_label.setdefault(each.label, []).append(each)
    names: dict[str, str] = {}
    for number, (label, alike) in enumerate(by_label.items()):
        name = _version_name(alike, number, len(by_label) - 1)
        names[label] = f"{name} ({number})" if name in names.values() else name
    return [names[each.label] for each in plan.entries]


def _name(entry: Planned, plan: Plan) -> str:
    if isinstance(entry.details, GridPoint):
        return values_in_words(entry.details.point, plan.names)
    if isinstance(entry.details, Step):
        return step_in_words(step_name(entry.details, plan.names), entry.details)
    if plan.kind == "tune" and entry.label in ("baseline", BEST):
        return entry.name or ("Tuned" if entry.label == BEST else "Before")
    return entry.label


def _version_name(alike: list[Planned], number: int, variants: int) -> str:
    """Its own; or else what it changes, if that is short."""
    first, words = alike[0], "; ".join(alike[0].words)
    if first.name or not number:
        return first.name or "Baseline"
    if "=" not in first.label:
        return first.label
    if variants == 1:
        return VARIANT
    if len(words) > _LONGEST_NAME or any(each.words != first.words for each in alike):
        return f"{VARIANT} {number}"
    return words or first.label
