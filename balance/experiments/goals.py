"""Reads `--goal`, and the `--precision` that is then in the goal's units."""

from balance import inputs
from balance.analysis import figures
from balance.analysis.judging import by_seat
from balance.core.goal import Goal
from balance.core.measures import Stage
from balance.engine.scenario import Scenario
from balance.engine.schema import Statistic
from balance.errors import InputError, UsageError
from balance.experiments.measures import measure_named
from balance.inputs.typed import parse_number


def goal_of(scenario: Scenario, typed: object) -> Goal | None:
    """The one typed, or else the game's own, under its measure's exact name.

    The game's own measure keeps its direction, unless `:high` or `:low` is typed.
    """
    game = scenario.game
    if typed is not None:
        goal = _checked(scenario, Goal.read(typed))
        own = Goal.read(game.goal) if game.goal else goal
        if (
            ":" not in str(typed)
            and own.measure.partition(".")[0] == goal.measure.partition(".")[0]
        ):
            return goal._replace(is_low=own.is_low)
        return goal
    if not game.goal:
        return None
    try:
        return _checked(scenario, Goal.read(game.goal))
    except InputError as error:
        raise InputError(f"game '{game.name}' has the goal '{game.goal}', but {error}") from None


def _checked(scenario: Scenario, goal: Goal) -> Goal:
    stages = [each.name for each in scenario.game.measures if isinstance(each, Stage)]
    typed = f"mean_{goal.measure}" if goal.measure in stages else goal.measure
    goal = goal._replace(measure=measure_named(scenario, typed))
    statistic_of(scenario, goal)
    return goal


def statistic_of(scenario: Scenario, goal: Goal) -> Statistic:
    """Of a measure by seat, the first seat's."""
    schema = scenario.schema
    names = by_seat(schema, goal.measure, scenario.game.competitive) or [goal.measure]
    if statistic := figures.find(schema, names[0]):
        return statistic
    members = figures.named(schema, goal.measure)
    raise InputError(
        f"{goal.measure} has {len(members):,} figures, and a goal is one. "
        f"Choose it, as in {members[0].name}."
    )


def read_precision(given: float | str, goal: Statistic | None) -> tuple[float, bool]:
    """The half-width, and whether that is a share of the goal's size and not in its units."""
    number = parse_number(str(given))
    if goal is None and number is not None and number >= 1:
        raise UsageError(
            f"precision is a half-width of the win rate, such as 0.001 or 0.1%; it cannot be "
            f"{given}. For that of a score, name it with --goal."
        )
    if goal is None or goal.is_rate:
        precision = inputs.parse_rate(str(given))
        if not 0 < precision < 1:
            raise UsageError(
                f"precision is a half-width, such as 0.001 or 0.1%; it cannot be {given}"
            )
        return precision, False
    if number is None or not number > 0:
        raise UsageError(
            f"precision is a half-width in the units of {goal.name}, such as 0.5, or a share of "
            f"it, such as 1%; it cannot be {given}"
        )
    return float(number), "%" in str(given)
