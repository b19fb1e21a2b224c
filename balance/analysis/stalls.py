"""What the timeouts were put down to, and whether a result has collapsed."""

from collections.abc import Iterator, Sequence

from balance.analysis.comparison import Variant
from balance.analysis.summary import Summary
from balance.core.game import RANDOM
from balance.core.measures import Category
from balance.engine.schema import OUTCOMES
from balance.learning.adaptive import LEARNED

WINS, TIMEOUTS = "win_rate", "timeout_rate"
_MOST_ENDINGS = 12
_WITHOUT_HABITS = (RANDOM, LEARNED, "perfect")
_LIMITS = {"max_turns", "max_rounds"}
_PART_LEFT = 0.1
"""Of the baseline's wins."""
_FEW_WINS, _MANY_TIMEOUTS = 0.01, 0.05


def commonest_cause(summary: Summary) -> tuple[str, int] | None:
    """The label of the ending that most timeouts had, and how many; None if that cannot be told.

    Endings are not tallied by outcome. But each belongs to one, so their counts show which.
    """
    measure = next((m for m in summary.with_role("ending") if isinstance(m, Category)), None)
    if measure is None or measure.axis:
        return None
    endings = [(each.label, summary.sums(each.name).x) for each in summary.family(measure.name)]
    endings.append(("", summary.games - sum(count for _, count in endings)))
    endings = sorted((each for each in endings if each[1]), key=lambda each: -each[1])
    if len(endings) > _MOST_ENDINGS:
        return None
    timeout = OUTCOMES.index("timeout")
    ways = _share_outs([count for _, count in endings], list(map(summary.outcome_count, OUTCOMES)))
    firsts = {endings[way.index(timeout)] for way in ways if timeout in way}
    if len(firsts) != 1:
        return None
    label, count = firsts.pop()
    return (label, count) if label else None


def _share_outs(counts: Sequence[int], totals: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Each way to give every count to one of the totals, so that it uses them all up."""
    if not counts:
        if not any(totals):
            yield ()
        return
    for at, total in enumerate(totals):
        if counts[0] <= total:
            left = [*totals[:at], total - counts[0], *totals[at + 1 :]]
            yield from ((at, *rest) for rest in _share_outs(counts[1:], left))


def collapse_against_baseline(variant: Variant) -> str | None:
    """WINS or TIMEOUTS, if that figure has collapsed and the strategy might be to blame."""
    own, baseline = variant.summary, variant.baseline
    if variant.is_same or own.scenario.strategy_label != baseline.scenario.strategy_label:
        return None
    if not _might_be_habit(own) or not _LIMITS.isdisjoint(variant.changes.keys() - variant.across):
        return None
    if variant.difference(TIMEOUTS).low > _MANY_TIMEOUTS:
        return TIMEOUTS
    if own.scenario.game.competitive:
        return None
    before, after = (each.estimate(WINS, variant.comparisons) for each in (baseline, own))
    return WINS if before.low > _FEW_WINS and after.high < _PART_LEFT * before.low else None


def collapse_alone(summary: Summary) -> str | None:
    """The same with no baseline, for settings that are not the game's own."""
    if not _might_be_habit(summary):
        return None
    changes = summary.scenario.changes()
    if not changes or not _LIMITS.isdisjoint(changes):
        return None
    if summary.estimate(TIMEOUTS).low > _MANY_TIMEOUTS:
        return TIMEOUTS
    can_be_lost = summary.outcome_count("loss") and not summary.scenario.game.competitive
    return WINS if can_be_lost and summary.estimate(WINS).high < _FEW_WINS else None


def _might_be_habit(summary: Summary) -> bool:
    has_habits = any(each.name not in _WITHOUT_HABITS for each in summary.scenario.players)
    return has_habits and not summary.scenario.unwinnable
