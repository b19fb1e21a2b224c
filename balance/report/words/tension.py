"""What `tension` found. Nothing is concluded from a forecast that did not hold."""

from collections.abc import Iterator

from balance.analysis import wording
from balance.analysis.tension import Course, Tension
from balance.core.goal import Goal
from balance.learning.forecast.courses import SETTLED, comeback_line
from balance.report.words import phrases

_EARLY, _LATE = 0.5, 0.85
"""Shares of a game."""
_LITTLE, _MOST = 0.03, 0.5
_SURE = f"{SETTLED:.0%}"
_TIMEOUTS_WORTH_SAYING = 0.01


def findings(tension: Tension) -> list[str]:
    found = list(_stake(tension))
    if tension.sums.is_poor:
        return [*found, tension.sums.fault, *_deal(tension)]
    if not tension.is_in_doubt:
        return [*found, _no_doubt(tension)]
    found += [*_decided(tension), *_comebacks(tension), *_deal(tension), _check(tension)]
    return [*found, *_examples(tension)]


def _stake(tension: Tension) -> Iterator[str]:
    details = tension.details
    if not details.stake:
        return
    goal = Goal.read(details.stake)
    if details.parties > 1:
        most = "least" if goal.is_low else "most"
        yield f"Here the winner is whoever has the {most} {goal.measure}."
    else:
        yield (
            f"Here a win is a game with {goal.measure} {'at most' if goal.is_low else 'at least'} "
            f"{details.par:,.10g}, which comes nearest to parting the games in halves."
        )


def _no_doubt(tension: Tension) -> str:
    summary = tension.summary
    if summary.outcome_count("tie") == summary.games:
        return (
            f"The result is never in doubt: every game is tied by {phrases.who(summary.scenario)}."
        )
    return (
        f"The result is never in doubt: none of {summary.games:,} games was "
        f"{'lost' if tension.sums.fan(0, 0.5) else 'won'} by {phrases.who(summary.scenario)}. "
        "If the game is played for a score, name that with --goal."
    )


def _decided(tension: Tension) -> Iterator[str]:
    at, after = tension.figures["decided_at"], tension.figures["foregone_share"]
    if not at.known:
        return
    if at.low >= 1:
        yield (
            f"Games stay open to the last turn{_as_seen(tension)}: as that begins, in half of them "
            f"or more, the outcome is not yet {_SURE} sure."
        )
    else:
        when = "Games are decided early. " if at.high < _EARLY else ""
        if at.low > _LATE:
            when = f"Games are decided late{_as_seen(tension)}. "
        yield (
            f"{when}In a typical game the outcome passes {_SURE} for good when "
            f"{phrases.share(at.value)} of its turns are gone."
        )
    minutes = after.value * tension.summary.estimate("minutes").value
    time = f", or roughly {phrases.minutes(minutes)}" if after.value >= _LITTLE else ""
    yield f"On average {phrases.about(after)} of a game is played once it is as good as over{time}."


def _as_seen(tension: Tension) -> str:
    """A forecast that could not be held to the true chances may call games too late."""
    return "" if tension.sums.miss.known else ", as far as an onlooker can tell"


def _comebacks(tension: Tension) -> Iterator[str]:
    back, changes = tension.figures["comeback_rate"], tension.figures["lead_changes"]
    line, won = comeback_line(tension.details.parties), tension.summary.estimate("win_rate")
    under = f"under {100 * line:.3g}%"
    if tension.details.parties == 1 and not tension.details.stake and won.high < line:
        yield (
            f"The players begin {under}, as they win only {phrases.about(won)}. So "
            f"{phrases.about(back)} of wins count as comebacks, which says little."
        )
    elif back.known and not back.value:
        yield f"There are no comebacks: no winner had been {under}."
    elif back.known:
        yield f"Comebacks: {phrases.about(back)} of winners had at some time been {under}."
    if changes.known and not changes.value:
        yield "The favourite never changes from one turn's start to another's."
    elif changes.known:
        yield f"The favourite changes {phrases.about(changes, False)} times a game."


def _deal(tension: Tension) -> Iterator[str]:
    deal = tension.figures["deal_share"]
    what = "The deal, which is all that is rolled or shuffled before the first turn,"
    if deal.high < _LITTLE:
        yield f"{what} settles next to nothing of the result."
    elif deal.low <= 0:
        yield f"{what} may settle nothing, and at most {phrases.share(deal.high)} of the result."
    elif deal.known:
        more = " That is more than all that follows." if deal.low > _MOST else ""
        yield f"{what} settles {phrases.about(deal)} of the result by itself.{more}"


def _check(tension: Tension) -> str:
    sums = tension.sums
    text = (
        f"On fresh games the forecast was {wording.points(sums.error)} from what came, on average"
    )
    if sums.miss.known:
        typical, most = (wording.points(min(each, 1)) for each in (sums.miss.value, sums.miss.high))
        return f"{text}. Its typical distance from the true chance is {typical} ({most} at most)."
    return (
        f"{text}. It sees every hand, but no face-down card and nothing that `play` keeps in a "
        "variable. Whoever saw those might call games sooner."
    )


def _examples(tension: Tension) -> Iterator[str]:
    examples, replay = tension.details.examples, tension.played.plan.replay
    if examples and examples["close"] != examples["runaway"]:
        if tension.details.stake:
            replay += f" --goal {tension.details.stake}"
        yield f"A close game: {replay} --index {examples['close']} --chances"
        yield f"A runaway: {replay} --index {examples['runaway']} --chances"


def cautions(tension: Tension) -> Iterator[str]:
    summary = tension.summary
    if (rate := summary.estimate("timeout_rate").value) > _TIMEOUTS_WORTH_SAYING:
        yield f"Timeouts: {phrases.of_games(rate)} met the turn limit, and are left out."


def turning_point(course: Course) -> str:
    if course.turning_point is None:
        why = "The outcome was never in doubt" if course.swing[0] else "The game was cut off"
        return f"{why}, so there is no turning point."
    before, after = (wording.percent(each, 0) for each in course.swing)
    return (
        f"The turning point is turn {course.turning_point:,}: it took the chance of "
        f"{_outcome(course)} from {before} to {after}."
    )


def _outcome(course: Course) -> str:
    winners = [name for name, own in zip(course.names, course.chances, strict=True) if own[-1]]
    if len(course.names) == 1:
        return "winning" if winners else "losing"
    return f"a win for {winners[0]}" if len(winners) == 1 else "this outcome"
