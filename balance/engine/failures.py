"""Says what went wrong in a game, and whose code it was."""

import traceback
from collections.abc import Callable
from typing import Any

from balance.core.decision import EndlessTurn, IllegalChoice, nothing_is_legal
from balance.core.match import LOSS, MOST_DECISIONS_IN_A_TURN, NOBODY, WIN, SeatChanged
from balance.engine.loop import MeasureOutOfRange, Run, UnknownOutcome
from balance.engine.scenario import Scenario
from balance.engine.schema import OWN_MEASURES
from balance.native import is_users
from balance.native.primitives import NO_ANSWER


def explain(
    scenario: Scenario, error: Exception, run: Run, match: Any, traced: Callable[[], str]
) -> str:
    """`traced` describes an exception that the user's own code raised."""
    game = scenario.game
    who, when = f"The game '{game.name}'", ""
    if match.asking != NOBODY:
        seat, position = divmod(match.asking, len(game.decisions))
        decision = game.decisions[position]
        who = f"The strategy '{scenario.player(decision.side, seat).label}'"
        when = f" for the decision '{decision.name}' (seat {seat + 1}, turn {match.turns})"
        may_lack_choice = isinstance(
            error, IllegalChoice | IndexError | ValueError | ZeroDivisionError
        )
        if may_lack_choice and nothing_is_legal(decision, match.slots[match.asking].shown):
            return (
                f"The game '{game.name}' asked{when} when nothing was legal. "
                "Ask it only when there is a choice, or make passing one of them"
            )
    if isinstance(error, IllegalChoice):
        return f"{who} made the illegal choice {match.choice}{when}"
    if isinstance(error, EndlessTurn):
        return f"{who} asked for over {MOST_DECISIONS_IN_A_TURN:,} decisions in turn {match.turns}"
    if isinstance(error, SeatChanged):
        return f"{who} changed game.seat; to choose whose turn is next, set game.next_seat"
    if isinstance(error, UnknownOutcome):
        returned = {WIN: "WIN", LOSS: "LOSS"}.get(match.choice, match.choice)
        wanted = "WIN, LOSS, TIE or TIMEOUT (or be declared with competitive=True)"
        if game.competitive:
            wanted = "the winning seat from 0, TIE or TIMEOUT"
        return f"{who} returned {returned}, where it must return {wanted}"
    if isinstance(error, MeasureOutOfRange):
        source = run.sources[run.column]
        name = scenario.schema.columns[len(OWN_MEASURES) + run.column].name
        return f"{who} set '{name}' to {run.values[source.at]}, outside {source.low}..{source.high}"
    return f"{who} failed{when} with {traced()}"


def with_line(error: BaseException) -> str:
    """An exception from plain Python, with the last line of the user's that it passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame.f_code, line) for frame, line in frames if is_users(frame.f_code)]
    has_returned = NO_ANSWER in str(error)  # so any line left is its caller's
    place = f" ({own[-1][0].co_filename}, line {own[-1][1]})" if own and not has_returned else ""
    return f"{type(error).__name__}: {error}{place}"
