"""Says what went wrong in a game, and whose code it was."""

import re
from collections.abc import Callable
from typing import Any

from balance.core.decision import EndlessTurn, IllegalChoice, nothing_is_legal
from balance.core.match import LOSS, MOST_DECISIONS_IN_A_TURN, NOBODY, WIN, SeatChanged
from balance.engine.bases import lineage
from balance.engine.loop import MeasureOutOfRange, Run, UnknownOutcome
from balance.engine.scenario import Scenario
from balance.engine.schema import OWN_MEASURES
from balance.native import is_users
from balance.native.endings import NO_SUCH_SEAT, NOTHING, SEVERAL
from balance.native.errors import Endless, Halt, Line, line_of
from balance.native.primitives import NO_ANSWER
from balance.native.watchdog import PATIENCE

ENDLESS = (Endless, EndlessTurn, RecursionError)


def explain(
    scenario: Scenario, error: Exception, run: Run, match: Any, traced: Callable[[], BaseException]
) -> str:
    """`traced` gives an exception of the user's own code again, with more in its message."""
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
    asked = _at(_asked(scenario, match))
    where = asked if NO_ANSWER in str(error) else _at(line_of(error)) or asked
    if isinstance(error, IllegalChoice):
        label = scenario.choice_label(match.asking % len(game.decisions), match.choice)
        return f"{who} made the illegal choice {label}{when}{asked}"
    if isinstance(error, EndlessTurn):
        many = f"over {MOST_DECISIONS_IN_A_TURN:,} decisions"
        return f"{who} asked for {many} in turn {match.turns}{where}"
    if isinstance(error, SeatChanged):
        return f"{who} changed game.seat; to choose whose turn is next, set game.next_seat{where}"
    if isinstance(error, UnknownOutcome):
        return f"{who} {_wrong_ending(scenario, match.choice)}{asked}"
    if isinstance(error, MeasureOutOfRange):
        source = run.sources[run.column]
        name = scenario.schema.columns[len(OWN_MEASURES) + run.column].name
        if source.steps:
            most = f"{source.high / source.steps:,g}"
            return (
                f"{who} set '{name}' to {run.fractions[source.at]:g}, outside -{most}..{most}, "
                "which is all that it can hold with so many decimals"
            )
        return f"{who} set '{name}' to {run.values[source.at]}, outside {source.low}..{source.high}"
    if isinstance(error, Halt):
        return f"{who} was stopped{when}: {error}{where}"
    fuller = traced()
    return f"{who} failed{when} with {type(fuller).__name__}: {fuller}{where}"


def _wrong_ending(scenario: Scenario, code: int) -> str:
    wanted = "WIN, LOSS, TIE or TIMEOUT (or be declared with competitive=True)"
    if scenario.game.competitive:
        wanted = "the winning seat from 0, TIE or TIMEOUT"
    if code == NOTHING:
        way = "scores" if scenario.game.competitive else "goal"
        return (
            f"returned nothing, where it must return {wanted}. To play for points, and not for a "
            f"winner that `play` names, give Game({way}=...)"
        )
    returned = {WIN: "WIN", LOSS: "LOSS"}.get(code, str(code))
    if code == SEVERAL:
        returned = "no seats at all"
    elif SEVERAL < code < SEVERAL + 2 * NO_SUCH_SEAT:
        returned = "several seats"
        if scenario.game.competitive:
            returned += ", of which one is not at this table"
    return f"returned {returned}, where it must return {wanted}"


def _at(line: Line | None) -> str:
    return f" ({line})" if line else ""


def _asked(scenario: Scenario, match: Any) -> Line | None:
    """Where the function begins that was last asked for an answer, if it is a user's."""
    function = scenario.game.play
    if match.asking != NOBODY:
        seat, position = divmod(match.asking, len(scenario.game.decisions))
        decision = scenario.game.decisions[position]
        strategy = scenario.player(decision.side, seat).strategy
        function = (
            lineage(scenario.game, strategy).maker(decision.name).strategy.decisions[decision.name]
        )
    code = getattr(function, "py_func", function).__code__
    return Line(code.co_filename, code.co_firstlineno) if is_users(code) else None


def cure(error: BaseException) -> str:
    """A sentence to follow the explanation, if there is a way round."""
    if isinstance(error, Endless):
        return f" If a turn is only slow, set {PATIENCE} to the seconds that it may take."
    if isinstance(error, ValueError) and re.search(r"specifier '(card|seat)'", str(error)):
        return ' Only tell\'s own text can name a card or a seat: tell(game, "{:card}", card).'
    if isinstance(error, IndexError) and str(error).startswith("index -1 "):
        return " -1 is NO_CARD, which an empty deck gives; a row's last item is row[len(row) - 1]."
    return ""
