"""Pieces of sentences that every kind of report shares."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from balance.analysis import naming, wording
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.figures import Derived, is_length
from balance.analysis.summary import Summary
from balance.core.measures import Measure, decimals_of
from balance.engine.schema import Statistic
from balance.errors import plural
from balance.running.description import Description

_MOST_NAMED = 6
_MOST_STRATEGIES = 10
_FEWEST_VALUES = 5
_WORTH_SAYING = 0.01
"""A rate's margin from which a sentence gives its interval."""
_SPARE_FORMS = 2
"""Strategies are named with their parameters unless that adds more names than this."""


def listed(items: Iterable[str], most: int = _MOST_NAMED, last: str = "and") -> str:
    """`a, b and c`, without repeats; past `most`, the rest are counted."""
    names = list(dict.fromkeys(items))
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sides(scenarios: Sequence[Description]) -> str:
    """` against hunter monsters`, or nothing for a game with no other side."""
    others = [
        f"{listed((s.sides[side].label for s in scenarios), last='or')} {side}"
        for side in scenarios[0].game.sides
    ]
    return f" against {listed(others)}" if others else ""


def _strategies(scenarios: Sequence[Description], last: str) -> tuple[str, str]:
    """Their labels; or, of many, their bare names and a remark on what that leaves out."""
    labels = {scenario.strategy_label: scenario.players for scenario in scenarios}
    names = [player.name for each in labels.values() for player in each]
    if len(labels) > 1 and any(len(each) > 1 for each in labels.values()):
        return listed(names, last=last), " (in several seatings)"
    if len(labels) > len(set(names)) + _SPARE_FORMS:
        return listed(names, last=last), " (in several forms)"
    return listed(labels, _MOST_STRATEGIES, last), ""


def who(*scenarios: Description) -> str:
    """`the greedy strategy against hunter monsters`: what a win rate belongs to."""
    names, remark = _strategies(scenarios, "or")
    return f"the {names} strategy{remark}{sides(scenarios)}"


def run_line(*summaries: Summary) -> str:
    """The strategy, games and seed, for the foot of every page."""
    scenarios = [summary.scenario for summary in summaries]
    fewest, most = (pick(summary.games for summary in summaries) for pick in (min, max))
    games = plural(most, "game")
    if fewest < most:
        games = f"{fewest:,} to {games}"
    if len(summaries) > 1:
        games += " each"
    strategy = "".join(_strategies(scenarios, "and")) + sides(scenarios)
    return f"Strategy {strategy} · {games} · seed {summaries[0].seed}"


def table_sizes(seats: Iterable[int]) -> str:
    """`4 players`, `2 and 5 players`, `2 to 5 players`."""
    sizes = sorted(set(seats))
    if len(sizes) < 2:
        return plural(sizes[0], "player") if sizes else ""
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return f"{sizes[0]} to {sizes[-1]} players"
    return f"{listed(map(str, sizes), len(sizes))} players"


def cut_off(games: int) -> str:
    """Of those that met the turn limit, but that `play` called a win, a loss or a tie."""
    counted_as = "was not counted as a timeout" if games == 1 else "were not counted as timeouts"
    return f"{plural(games, 'game')} met the turn limit, but {counted_as}."


def win_title(summary: Summary) -> str:
    return "Seat 1's win rate" if summary.scenario.game.competitive else "Win rate"


def any_timed_out(*summaries: Summary) -> bool:
    return any(each.outcome_count("timeout") for each in summaries)


def title_of(statistic: Statistic, *summaries: Summary) -> str:
    """If games of the `summaries` timed out, a length says that it leaves them out."""
    if statistic.name == "win_rate" and summaries:
        return win_title(summaries[0])
    if is_length(statistic) and not statistic.is_rate and any_timed_out(*summaries):
        return f"{statistic.title}, finished games"
    return naming.statistic_title(statistic)


def estimate_in(summary: Summary, name: str) -> Estimate:
    """Unknown too if this scenario has no such figure, as for a seat that is empty."""
    return summary.estimate(name) if summary.has(name) else UNKNOWN


def unmeasured(statistic: Statistic) -> str:
    return "no game finished" if is_length(statistic) else "never came up"


def doubt(summary: Summary, statistic: Statistic) -> str:
    """Why a figure that was measured has no interval, if it has none."""
    found = estimate_in(summary, statistic.name)
    if not found.known or not math.isnan(found.low):
        return ""
    if isinstance(statistic, Derived) or found.count < _FEWEST_VALUES:
        return "too few to tell"
    own = summary.statistic(statistic.name)
    column = own.measure.name if own.width > 1 else summary.schema.columns[own.column].name
    if len(summary.histogram(column)[0]) > 1:
        return "too rare to tell"
    return "never varied" if found.value else "always 0, or too rare to tell"


def quantile(summary: Summary, measure: Measure, share: float) -> str:
    """With as many decimals as the measure has."""
    return wording.number(summary.quantile(measure.name, share), decimals_of(measure))


def figures(summary: Summary, statistic: Statistic) -> list[str]:
    """For a table: the value, and its interval or the reason why it has none."""
    found, is_rate = estimate_in(summary, statistic.name), statistic.is_rate
    if not found.known and summary.has(statistic.name):
        return [wording.NOTHING, unmeasured(statistic)]
    interval = doubt(summary, statistic) or wording.interval(found, is_rate)
    return [wording.value(found, is_rate), interval]


def values(estimates: Sequence[Estimate], is_rate: bool) -> list[str]:
    """Figures that are read together, all to the same number of places."""
    bounded = sorted(
        (e for e in estimates if e.value and e.half_width > 0), key=lambda e: e.half_width
    )
    like = bounded[len(bounded) // 2] if bounded else next(iter(estimates), UNKNOWN)
    return [wording.value(like._replace(value=each.value), is_rate) for each in estimates]


def about(estimate: Estimate, is_rate: bool = True) -> str:
    """For a sentence: `53%`; or `53% (50% to 56%)`, if it is known less well than that sounds."""
    shown, margin = wording.spoken(estimate.value, is_rate), estimate.half_width
    size = min(estimate.value, 1 - estimate.value) if is_rate else abs(estimate.value)
    is_loose = margin > _WORTH_SAYING or margin > size / 4 > 0 if is_rate else margin > size / 20
    low, high = (wording.spoken(end, is_rate) for end in (estimate.low, estimate.high))
    return f"{shown} ({low} to {high})" if is_loose and low != high else shown


def of_games(rate: float) -> str:
    return f"{wording.spoken(rate, True)} of games" if rate else "none of the games"


def none_of(games: int) -> str:
    return f"none of {plural(games, 'game')}"


def change_with_interval(estimate: Estimate, is_rate: bool = True) -> str:
    """`-1.2 points (-1.5 to -0.9)`."""
    shown, interval = wording.change(estimate, is_rate), wording.change_interval(estimate, is_rate)
    return shown if interval == wording.NOTHING else f"{shown} ({interval})"


def share(part: float, whole: float = 1.0) -> str:
    """A share for a title: whole percents, unless that would hide something."""
    return wording.percent(part / whole, 0)


def counted(value: float, unit: str) -> str:
    """`12 turns`, from `turn` or `turns`. Other units are left as their game wrote them."""
    if unit.removesuffix("s").endswith(("turn", "round", "minute")):
        return plural(round(value), unit.removesuffix("s"))
    return f"{round(value):,} {unit}".strip()


def times(count: float) -> str:
    """`once`, `0.4 times`."""
    shown = wording.spoken(count, False)
    return "once" if shown == "1" else f"{shown} times"


def minutes(value: float) -> str:
    return "under a minute" if value < 0.5 else counted(value, "minute")


def setting_text(value: Any) -> str:
    """A setting's value, as it would be typed."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(setting_text, value))}]"
    if isinstance(value, Mapping):
        return f"{{{settings_text(value)}}}"
    return "none" if value is None else str(value)


def settings_text(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={setting_text(value)}" for key, value in values.items())


def who_plays(scenario: Description) -> str:
    """`greedy against hunter`."""
    others = [player.label for player in scenario.sides.values()]
    return " against ".join([scenario.strategy_label, *others])
