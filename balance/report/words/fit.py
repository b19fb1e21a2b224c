"""What a log of playtests shows, and what it cannot."""

import math
from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.estimates import Estimate
from balance.analysis.fitting.fitted import Candidate, Fitted
from balance.engine.schema import TURNS
from balance.errors import plural
from balance.report.words.phrases import listed, share, sides

_SLOWEST = 3600
"""The most that the setting `seconds_per_turn` takes."""
_FEWEST_GAMES = 500
_MANY_TIMEOUTS = 0.05
_FAR_APART = 0.05
"""A gap between two win rates that could change a designer's mind."""
_MOST_NAMED = 8


def rounded(seconds: float) -> str:
    """To the second, or to two figures."""
    return f"{seconds:.0f}" if seconds >= 10 else f"{seconds:.2g}"


def is_usable(pace: Estimate) -> bool:
    return pace.value <= _SLOWEST


def is_competitive(fitted: Fitted) -> bool:
    return next(iter(fitted.best.summaries.values())).scenario.game.competitive


def players(fitted: Fitted) -> str:
    """`1 player`, `2, 3 or 5 players`."""
    *others, last = fitted.tables
    return listed([*map(str, others), plural(last, "player")], _MOST_NAMED, "or")


def findings(fitted: Fitted) -> list[str]:
    return [_logged(fitted), *_strategies(fitted), *_pace(fitted)]


def facts(fitted: Fitted) -> dict[str, str]:
    """What a watch holds against the run before."""
    found = {
        "Games in the log": f"{fitted.log.games:,}",
        "Likeliest strategy": likeliest(fitted),
        "Candidates that fit": f"{len(fitted.plausible):,}",
    }
    pace = fitted.pace
    return found | {"Seconds a turn": rounded(pace.value) if pace.known else "not known"}


def likeliest(fitted: Fitted) -> str:
    if not fitted.has_evidence:
        return "cannot tell"
    return fitted.best.label if fitted.plausible else "none fits"


def _logged(fitted: Fitted) -> str:
    log, won = fitted.log, fitted.logged_win_rate
    text = f"The log has {plural(log.games, 'game')} with {players(fitted)}."
    if not won.known:
        return text
    who = "The first seat" if is_competitive(fitted) else "Your table"
    among = "them" if won.count == log.games else f"the {won.count:,} with a result"
    return (
        f"{text} {who} won {log.wins:,} of {among}, so in the long run it may win anywhere from "
        f"{share(won.low)} to {share(won.high)} of games."
    )


def _wins(fitted: Fitted, candidate: Candidate) -> str:
    scenarios = [each.scenario for each in candidate.summaries.values()]
    rate = f"{share(candidate.win_rate.value)} of games{sides(scenarios)}"
    if len(fitted.tables) > 1:
        rate += ", at the log's mix of table sizes"
    return (
        f"with which the first seat wins {rate}" if is_competitive(fitted) else f"which wins {rate}"
    )


def _strategies(fitted: Fitted) -> Iterator[str]:
    best, tried = fitted.best, len(fitted.candidates)
    if not fitted.has_evidence:
        yield (
            "Minutes alone cannot tell one strategy from another: a long game may be many turns or "
            "slow ones. Record the turns as well, and whether each game was won."
        )
    elif not best.is_plausible:
        yield (
            f"No strategy fits, of {tried:,} tried. The nearest is {best.label}, "
            f"{_wins(fitted, best)}, but it would seldom play a log like this one."
        )
        yield (
            "Check that the log was played under these rules, and counts things as the game does. "
            "If it mixes newcomers with practised players, fit each group by itself. Until one "
            "fits, take no strategy's figures for your table's."
        )
    elif tried == 1:
        yield f"The log could have been played by {best.label}, {_wins(fitted, best)}."
        yield "No other strategy was tried."
    else:
        yield f"The likeliest strategy is {best.label}, {_wins(fitted, best)}."
        yield from _rivals(fitted)


def _rivals(fitted: Fitted) -> Iterator[str]:
    plausible, games = fitted.plausible, plural(fitted.log.games, "game")
    if len(plausible) == 1:
        yield f"It is the only one that fits, of {len(fitted.candidates):,} tried."
        return
    names, ruled_out = [], []
    for family, forms in fitted.families.items():
        if fitting := [each for each in forms if each.is_plausible]:
            names.append(_forms(family, fitting))
        else:
            ruled_out.append(family if len(forms) > 1 else forms[0].label)
    yield f"A log of {games} cannot tell these apart: {'; '.join(names)}."
    weakest, strongest = (pick(plausible, key=lambda c: c.win_rate.value) for pick in (min, max))
    low, high = weakest.win_rate.value, strongest.win_rate.value
    if high - low > _FAR_APART:
        yield (
            f"Their win rates run from {share(low)} to {share(high)}, so check any conclusion that "
            f"matters under both {weakest.label} and {strongest.label}."
        )
    if ruled_out:
        yield f"These do not fit, in any form tried: {listed(ruled_out, _MOST_NAMED)}."


def _forms(family: str, forms: Sequence[Candidate]) -> str:
    rates = [each.contender.mistakes for each in forms if each.contender.mistakes is not None]
    if len(forms) == 1 or len(rates) < len(forms):
        return listed(each.label for each in forms)
    return f"{family} with {100 * min(rates):g}% to {100 * max(rates):g}% mistakes"


def pace_interval(pace: Estimate) -> str:
    if math.isnan(pace.low):
        return wording.NOTHING
    if rounded(pace.low) == rounded(pace.high):  # rounded outwards, so that it has some width
        return f"{math.floor(10 * pace.low) / 10:.1f} to {math.ceil(10 * pace.high) / 10:.1f}"
    return f"{rounded(pace.low)} to {rounded(pace.high)}"


def _pace(fitted: Fitted) -> Iterator[str]:
    pace = fitted.pace
    if not pace.known:
        if any(fitted.log.playtests.minutes):
            yield "There are no turns to set the minutes against, so the pace cannot be told."
        else:
            yield "The log has no minutes, so it cannot say how long a turn takes."
        return
    seconds = f"about {rounded(pace.value)} seconds"
    if math.isnan(pace.low):
        seconds += f", though {plural(pace.count, 'timed game')} cannot say how far out that is"
    else:
        seconds += f" (probably {pace_interval(pace)})"
    if fitted.is_counted:
        games = plural(pace.count, "game")
        yield f"A turn takes {seconds}, going by {games} with both minutes and turns."
        if not fitted.plausible and is_usable(pace):
            yield f"Whatever the strategy, add --set seconds_per_turn={rounded(pace.value)}."
        return
    advice = "Count the turns in a few games to be surer."
    if TURNS.name in fitted.log.playtests.values:
        advice = "Count the turns in more games to be surer."
    if fitted.plausible:
        yield (
            f"A turn takes {seconds}. The log does not say how many turns those minutes were, so "
            f"the figure rests on those of {fitted.best.label}. {advice}"
        )
    else:
        yield (
            f"As a rough guess, a turn takes {seconds}: that rests on the turns of strategies that "
            f"do not fit. {advice}"
        )


def cautions(fitted: Fitted) -> Iterator[str]:
    summaries = list(fitted.best.summaries.values())
    games = summaries[0].games
    if games < _FEWEST_GAMES:
        yield (
            f"Too few simulated games: {games:,} for each candidate cannot be trusted to say which "
            f"fit. Give -n {_FEWEST_GAMES} or more."
        )
    timeouts = max(each.outcome_count("timeout") / each.games for each in summaries)
    if timeouts > _MANY_TIMEOUTS:
        yield (
            f"Timeouts: {fitted.best.label} meets the limit on turns in up to {share(timeouts)} of "
            "its games. They count as not won, and are left out of its lengths and measures."
        )
    if fitted.pace.known and not is_usable(fitted.pace):
        yield "A turn seems to take over an hour, which cannot be set. Check the log's minutes."
