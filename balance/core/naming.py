"""Finds the names in a game's declaration that would be taken for one another, or for ours."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import FunctionType

from balance.core import authored
from balance.core.decision import Decision
from balance.core.measures import Measure, Stage
from balance.core.strategy import PLAYERS, Strategy
from balance.errors import suggestion
from balance.native.records import Record

_OWN_FIGURES = (
    *("game", "outcome", "winner", "turns", "rounds", "minutes"),
    *("win_rate", "loss_rate", "tie_rate", "timeout_rate"),
)
_OWN_EVENTS = ("begin_turn", "decide")


def of_decisions(decisions: Sequence[Decision], sides: Mapping[str, str]) -> Iterator[str]:
    names = [each.name for each in decisions]
    if PLAYERS in sides:
        yield f"`sides` lists those other than the players', so none can be called '{PLAYERS}'"
    for each in decisions:
        if not each.name.isidentifier():
            yield f"a decision cannot be called '{each.name}': use letters, digits and _"
        if names.count(each.name) > 1:
            yield f"two decisions are called '{each.name}'"
        yield from _of_side(f"the decision '{each.name}'", each.side, sides)


def of_strategies(strategies: Sequence[Strategy], sides: Mapping[str, str]) -> Iterator[str]:
    first: dict[tuple[str, str], Strategy] = {}
    for each in strategies:
        if first.setdefault((each.side, each.name), each) is not each:
            yield f"two strategies are called '{each.name}'"
        yield from _of_side(f"the strategy '{each.name}'", each.side, sides)


def _of_side(what: str, side: str, sides: Mapping[str, str]) -> Iterator[str]:
    if side != PLAYERS and side not in sides:
        hint = suggestion(str(side), [PLAYERS, *sides])
        yield f"{what} is for the side '{side}', which is not among `sides`. {hint}"


def of_measures(measures: Sequence[Measure], competitive: bool) -> Iterator[str]:
    own = [*_OWN_FIGURES, "win_rate_by_seat"] if competitive else _OWN_FIGURES
    taken = dict.fromkeys(own, "a figure that balance gives for every game")
    for measure in measures:
        name = measure.name
        if not name.isidentifier():
            yield f"a measure cannot be called '{name}': use letters, digits and _"
        if name == "view" or name in vars(Record):
            yield f"a measure cannot be called '{name}', which compiled code keeps for itself"
        if name in taken:
            yield f"a measure cannot be called '{name}', which is {taken[name]}"
        taken[name] = "the name of another"
    for stage in (each for each in measures if isinstance(each, Stage)):
        for figure in (f"mean_{stage.name}", f"{stage.name}_reach"):
            if figure in taken:
                yield f"a measure cannot be called '{figure}', which the stage '{stage.name}' gives"
            taken[figure] = stage.name


def told_as_ours(functions: Iterable[FunctionType]) -> Iterator[str]:
    """A warning for each `tell` that a replay would take for one of the engine's own."""
    for function in functions:
        if "tell" in authored.names_in([function]):
            for event in sorted(authored.texts_in([function]).intersection(_OWN_EVENTS)):
                yield (
                    f"{function.__code__.co_filename}: {function.__name__} tells '{event}', which "
                    "balance tells by itself, so a replay will confuse the two. Use another word."
                )
