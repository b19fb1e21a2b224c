"""What `learn` found. A player is called learned, and is never said to be the best possible."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.learner import Learner, Meeting
from balance.core.game import RANDOM
from balance.errors import plural
from balance.report.words import phrases

_TIMEOUTS_WORTH_SAYING = 0.01


def subject(learner: Learner) -> str:
    return "the best setting found" if learner.details.strategy else "the learned player"


def findings(learner: Learner) -> list[str]:
    details = learner.details
    found = [*_nothing_gained(learner), _level(learner), *_standing(learner)]
    if details.strategy and learner.has_improved:
        found.append(f"To use it: --strategy {details.strategy}")
    elif not details.strategy:
        found.append(_what_it_learned(learner))
    return found


def _nothing_gained(learner: Learner) -> Iterator[str]:
    details = learner.details
    if learner.has_improved:
        return
    start = "random play" if details.start == RANDOM else details.start
    if details.was_stopped:
        yield f"When it was stopped, it was not yet clearly better than {start}."
    elif details.strategy:
        yield f"The search found nothing that is clearly better than {start}: keep to that."
    elif details.mixes and learner.has_rivals and not learner.start.direction:
        yield (
            f"It learned nothing that shows against {start}. One that mixes aims to be safe from "
            "any rival, which a match against this one may not show."
        )
    else:
        how = "worse" if learner.start.direction < 0 else "no better"
        yield (
            f"It learned nothing that shows: after {plural(details.games, 'game')} it does {how} "
            f"than {start}, so keep to that. There may be nothing to gain, or it may need longer."
        )


def _level(learner: Learner) -> str:
    who, by, level = phrases.capital(subject(learner)), learner.criterion, learner.level
    where = ""
    if learner.has_rivals:
        where = f" against {learner.usual_rival}, with seats rotated"
    if learner.parties > 2:
        where = f" from each seat in turn, with {learner.usual_rival} in all the others"
    if not level.known:
        return f"{who} has no figure for {by.noun}{where}."
    figure = f"{wording.value(level, by.is_rate)} ({wording.interval(level, by.is_rate)})"
    if learner.goal:
        return f"{who} gets {figure} in {goal_title(learner)}{where}."
    equal = (
        f"; an equal share is {phrases.share(1 / learner.parties)}" if learner.parties > 2 else ""
    )
    return f"{who} wins {figure} of fresh games{where}{equal}."


def goal_title(learner: Learner) -> str:
    return f"“{learner.criterion.title.removesuffix(', seats rotated')}”"


def _names(meetings: Sequence[Meeting], direction: int) -> str:
    return phrases.listed((each.name for each in meetings if each.direction == direction), 12)


def _standing(learner: Learner) -> Iterator[str]:
    meetings = learner.meetings
    verbs = ("beats", "loses to") if learner.has_rivals else ("does better than", "does worse than")
    parts = {1: verbs[0], 0: "cannot be told from", -1: verbs[1]}
    said = [f"{verb} {names}" for way, verb in parts.items() if (names := _names(meetings, way))]
    yield f"It {'; it '.join(said)}."
    known = [each for each in meetings if each.lead.known]
    closest = min(known, key=lambda each: each.lead.value, default=None)
    if (
        closest
        and closest.direction < 0
        and closest.name != RANDOM
        and not learner.details.strategy
    ):
        yield (
            f"So {closest.name} is still the stronger. Train for longer, or learn "
            f"corrections to it with --strategy {closest.name}"
        )


def _what_it_learned(learner: Learner) -> str:
    details = learner.details
    decisions = phrases.listed((f"“{each}”" for each in details.decisions), 12)
    if details.goes_on:
        text = f"It went on from {details.start}, in {decisions}."
    elif details.corrects:
        text = f"It corrects {details.base}, in {decisions}."
    elif details.base == RANDOM:
        text = f"It learned {decisions} from nothing."
    else:
        text = f"It learned {decisions}; {details.base} makes any other decisions."
    mixes = " It mixes its choices." if details.mixes else ""
    return f"{text}{mixes} Better play may well exist."


def cautions(learner: Learner) -> Iterator[str]:
    if learner.details.was_stopped:
        games = plural(learner.details.games, "game")
        yield f"It was stopped after {games}: this is the best so far."
    if learner.timeouts > _TIMEOUTS_WORTH_SAYING:
        yield (
            f"{phrases.capital(phrases.of_games(learner.timeouts))} time out when "
            f"{subject(learner)} is in every seat."
        )
    for each in learner.meetings:
        if each.timeouts > _TIMEOUTS_WORTH_SAYING:
            yield (
                f"Against {each.name}, {phrases.of_games(each.timeouts)} time out, and count for "
                "neither side. Whoever is losing may be stalling."
            )
