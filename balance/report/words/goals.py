"""What a report says of the figure that it judges by, where that is not the usual one."""

from collections.abc import Iterator, Sequence

from balance.analysis import figures, wording
from balance.analysis.comparison import Variant
from balance.analysis.criterion import Basis, Criterion, outcomes_differ
from balance.analysis.estimates import Estimate
from balance.analysis.figures import Derived
from balance.analysis.judging import could_be_goals, reseated
from balance.analysis.summary import Summary
from balance.engine.schema import OUTCOMES
from balance.report.words import phrases
from balance.report.words.phrases import capital, listed

_LOOSE = 0.05
"""The margin, as a share of a figure, from which a sentence gives its interval."""
_EVERY_GAME = {
    "win": "Every game was won",
    "loss": "Every game was lost",
    "tie": "No game had a winner",
    "timeout": "Every game timed out",
}


def title(criterion: Criterion, *summaries: Summary) -> str:
    """If games timed out, a length says that it leaves them out."""
    having = [each for each in summaries if each.has(criterion.name)]
    if criterion.is_measure and having:
        return phrases.title_of(having[0].statistic(criterion.name), *having)
    return criterion.title


def stands_at(criterion: Criterion, summary: Summary) -> str:
    """`“Score” averages 21`, without a capital or a full stop."""
    found = criterion.estimate(summary)
    if not found.known:
        return f"{criterion.noun} was not measured in any game"
    is_mean = not criterion.is_rate and not isinstance(summary.statistic(criterion.name), Derived)
    verb = "averages" if is_mean else "is"
    doubt = phrases.doubt(summary, summary.statistic(criterion.name))
    if criterion.is_rate:
        return f"{criterion.noun} {verb} {phrases.about(found)}"
    if not doubt and found.half_width > _LOOSE * abs(found.value):
        doubt = wording.interval(found, False)
    return f"{criterion.noun} {verb} {wording.value(found, False)}" + (
        f" ({doubt})" if doubt else ""
    )


def side_by_side(criterion: Criterion, found: Sequence[Estimate]) -> list[str]:
    """For a sentence. A score has as many places as in the tables, and more if they hide a gap."""
    if not criterion.is_rate and len(set(texts := phrases.values(found, False))) == len(found):
        return texts
    return wording.spoken_apart([each.value for each in found], criterion.is_rate)


def share_having(criterion: Criterion, summary: Summary) -> float:
    """Of the games, those that the figure is taken from."""
    if not summary.has(criterion.name):
        return 0.0
    values = summary.games * summary.statistic(criterion.name).width
    return min(criterion.estimate(summary).count / values, 1.0)


def is_partial(criterion: Criterion, summaries: Sequence[Summary]) -> bool:
    return criterion.is_measure and any(share_having(criterion, each) < 1 for each in summaries)


def explained(
    criterion: Criterion, summaries: Sequence[Summary], is_alone: bool = True
) -> Iterator[str]:
    """Whose figure it is, which way is better, and among which games it is taken.

    Unless it `is_alone`, others of the same report are judged by another seat's.
    """
    having = [each for each in summaries if each.has(criterion.name)]
    if not criterion.is_measure or not having:
        return
    statistic = having[0].statistic(criterion.name)
    is_one_seat = statistic.measure.axis == "seat" and statistic.label
    if is_one_seat and having[0].scenario.seats > 1:
        whose = f"this goes by {statistic.label}'s"
        if not is_alone:
            whose = "a variant goes by the first seat's, unless it changes one seat's strategy"
        yield f"Each seat has its own “{statistic.title}”: {whose}."
    if criterion.is_low:
        yield f"The goal is to keep {criterion.noun} low, so lower is better."
    if is_partial(criterion, having):
        yield _among(criterion, having)
    has_cut_games = phrases.any_timed_out(*having) and not figures.is_length(statistic)
    if has_cut_games and not is_partial(criterion, having) and not statistic.is_rate:
        yield f"{capital(criterion.noun)} counts the games that timed out, as they then stood."


def _among(criterion: Criterion, summaries: Sequence[Summary]) -> str:
    statistic = summaries[0].statistic(criterion.name)
    shares = [share_having(criterion, each) for each in summaries]
    least, most = (wording.spoken(pick(shares), True) for pick in (min, max))
    which = "the games that finished" if figures.is_length(statistic) else "the games that have it"
    if statistic.width > 1:
        which = f"each {statistic.measure.axis} that has it"
    sentence = f"{capital(criterion.noun)} is taken only from {which}"
    if least == most:
        return f"{sentence}: {least} of them all."
    return (
        f"{sentence}: from {least} to {most} of them all, by scenario. "
        "A difference may come from which of them count."
    )


def _ending(summary: Summary) -> str:
    outcome = max(OUTCOMES, key=summary.outcome_count)
    if summary.scenario.game.competitive and outcome in ("win", "loss"):
        return "Every game was won by the same seat"
    return _EVERY_GAME[outcome]


def unnamed(variants: Sequence[Variant]) -> Iterator[str]:
    """Where who won tells nothing and no goal was named: the measures that might be one."""
    criterion, summaries = variants[0].criterion, [each.summary for each in variants]
    if criterion.basis is Basis.GOAL or not (numbers := could_be_goals(summaries)):
        return
    start = f"{_ending(summaries[0])}, so the win rate tells nothing"
    if criterion.name.partition(".")[0] in (each.name for each in numbers):
        name = criterion.name.partition(".")[0]
        yield (
            f"{start}, and this is judged by {criterion.noun}. To say which way is better, and "
            f"for --precision to follow it, add --goal {name} or --goal {name}:low."
        )
    else:
        flags = listed((f"--goal {each.name}" for each in numbers), last="or")
        yield f"{start}. To judge by a measure, add {flags}."


def all_won(summary: Summary) -> Iterator[str]:
    """For one scenario with no goal, which may have returned WIN for want of anything else."""
    if summary.outcome_count("win") == summary.games and not summary.scenario.game.competitive:
        if numbers := could_be_goals([summary]):
            flags = listed((f"--goal {each.name}" for each in numbers), last="or")
            yield f"If the game is played for a figure and not to win, add {flags}."


def wins_beside(variants: Sequence[Variant]) -> Criterion | None:
    """The win rate to give beside what they are judged by, if it tells anything more."""
    by, summaries = variants[0].criterion, [each.summary for each in variants]
    if not by.is_measure or not outcomes_differ(summaries):
        return None
    wins = by.wins(max(summaries, key=lambda each: each.scenario.seats))
    return None if wins.name == by.name else wins


def all_seats_change(variants: Sequence[Variant]) -> bool:
    """Whether, in a competitive game, any of them gives every seat another way of playing."""
    return any(
        each.summary.scenario.game.competitive
        and 1
        < len(reseated(each.summary.scenario, each.baseline.scenario))
        == each.summary.scenario.seats
        for each in variants
    )


def every_seat(variants: Sequence[Variant]) -> Iterator[str]:
    if all_seats_change(variants):
        yield (
            "Where the strategy changes here, it changes for every seat at once. That shows how "
            "the game goes when all play that way, and not which way is stronger. For that, change "
            "one seat, with strategy.N or strategy.N.PARAM (N is the seat, from 1)."
        )
