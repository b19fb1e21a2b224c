"""What a competitive game declares of how it is won: its scores, its teams and its characters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.core.goal import Goal
from balance.core.measures import Category, Measure, Number
from balance.errors import InputError, plural, suggestion

Party = tuple[int, ...]
"""The seats, from 0, of a team or of a player alone."""


def names_in(given: Any) -> tuple[str, ...]:
    """One name, or several."""
    return (given,) if isinstance(given, str) else tuple(given)


def is_by_seat(measure: Measure | None, kind: type[Measure]) -> bool:
    return isinstance(measure, kind) and measure.axis == "seat"


def problems_of(scores: Any, characters: Any, measures: Sequence[Measure]) -> Iterator[str]:
    known: Mapping[str, Measure] = {each.name: each for each in measures}
    for option, given in {"scores": scores, "characters": characters}.items():
        if not (isinstance(given, Sequence) and all(isinstance(each, str) for each in given)):
            yield f"`{option}` is a name, or a list of names"
    for name, _ in map(Goal.read, names_in(scores)):
        if name.startswith("-"):
            yield f"`scores` names '{name}'. If less is better, write \"{name[1:]}:low\""
        if name not in known:
            yield f"`scores` names '{name}', which is no measure. {suggestion(name, known)}"
        if not is_by_seat(known[name], Number):
            yield f"`scores` names '{name}', which must be a Number(..., axis=\"seat\")"
    for name in names_in(characters):
        if name in known and not is_by_seat(known[name], Category):
            yield f"`characters` names '{name}', which must be a Category(..., axis=\"seat\")"


def parties_of(game: str, teams: Any, seats: int) -> tuple[Party, ...]:
    """The teams, and each seat that is in none, in the order of their first seats."""
    try:
        listed = [tuple(sorted(team)) for team in teams]
    except TypeError:
        raise InputError(
            f"game '{game}': `teams` lists each team's seats: [(0, 2), (1, 3)]"
        ) from None
    taken = [seat for team in listed for seat in team]
    for seat in taken:
        if seat not in range(seats):
            raise InputError(
                f"game '{game}': `teams` has the seat {seat!r}, and there are "
                f"{plural(seats, 'seat')}, counted from 0. If the teams depend on the settings, "
                "give a function of them"
            )
        if taken.count(seat) > 1:
            raise InputError(f"game '{game}': `teams` has the seat {seat} twice")
    alone = [(seat,) for seat in range(seats) if seat not in taken]
    return tuple(sorted(team for team in (*listed, *alone) if team))
