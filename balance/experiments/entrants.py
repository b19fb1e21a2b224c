"""Who meets in a round robin, by what goal, and on how many deals."""

from __future__ import annotations

import dataclasses
import math
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from balance import inputs
from balance.core.game import RANDOM
from balance.core.strategy import PLAYERS, Player
from balance.engine.builds import Builds
from balance.engine.goal_values import is_by_seat
from balance.engine.playing import Engine
from balance.engine.rotation import RoundRobin
from balance.engine.scenario import Scenario
from balance.errors import InputError, UsageError
from balance.experiments import commandline, goals
from balance.experiments.request import Options, Request, several
from balance.native import CompileError
from balance.running.job import CHUNK_GAMES, Job

MOST_ENTRANTS = 24
_FEWEST_DEALS = 1000
_GAMES_OF_A_CHUNK = 10_000
_FEWEST_DEALS_OF_A_CHUNK = 100


class Entrant(NamedTuple):
    name: str
    """As it was typed."""
    player: Player


def check_has_rivals(scenario: Scenario, what: str) -> None:
    name = scenario.game.name
    if not scenario.game.competitive:
        raise UsageError(
            f"{what} plays strategies against each other, and {name} is not competitive. "
            "To rank its strategies, use ladder."
        )
    if len(scenario.parties) < 2:
        raise UsageError(f"{what} needs two rival seats or more, and this game of {name} has one")


def named(baseline: Scenario, given: Any) -> list[Entrant]:
    """Those of `--player`."""
    entrants = []
    for each in several(given):
        players = inputs.read_players(baseline.game, each, PLAYERS, baseline.players)
        if len(players) > 1:
            label = inputs.label_of(players)
            raise InputError(
                f"--player {label}: an entrant is one strategy. Give --player for each."
            )
        is_typed = isinstance(each, str | os.PathLike)
        entrants.append(Entrant(str(os.fspath(each)) if is_typed else players[0].label, players[0]))
    if len(entrants) == 1:
        raise UsageError(f"{entrants[0].name} needs a rival: give --player at least twice")
    if len(entrants) > MOST_ENTRANTS:
        raise UsageError(f"that is {len(entrants)} entrants, and the limit is {MOST_ENTRANTS}")
    return entrants


def written(request: Request, with_random: bool) -> list[Entrant]:
    """The game's own strategies and the baseline's, less any that will not play these settings."""
    baseline, entrants = request.baseline, []
    own = baseline.game.strategies_of()
    players = [*(Player(own[name]) for name in own if name != RANDOM), *baseline.players]
    for entrant in once([*players, Player(own[RANDOM])] if with_random else players):
        try:
            alone = dataclasses.replace(baseline, players=(entrant.player,))
            Engine(alone, compile_users=request.compile)
            entrants.append(entrant)
        except CompileError:
            raise
        except InputError as error:
            request.note(f"'{entrant.name}' is left out: {error}")
    if len(entrants) > MOST_ENTRANTS:
        raise UsageError(
            f"{baseline.game.name} has {len(entrants)} strategies, and at most {MOST_ENTRANTS} can "
            "meet as rivals: choose them with --player"
        )
    return entrants


def once(players: Sequence[Player]) -> list[Entrant]:
    return [
        Entrant(each.label, each) for at, each in enumerate(players) if each not in players[:at]
    ]


def flags_of(entrants: Sequence[Entrant]) -> list[str]:
    return commandline.repeated("--player", (each.name for each in entrants))


def seats_goal(request: Request) -> str:
    """The request's goal, if that is a measure of which each seat has its own."""
    goal = request.goal
    return str(goal) if goal and is_by_seat(request.baseline, goal) else ""


def round_robin(request: Request, entrants: Sequence[Entrant], options: Options) -> RoundRobin:
    """A goal of the game's own that belongs to no seat is set aside, and the rivals play to win."""
    goal = request.goal
    if isinstance(request.baseline.companions, Builds):
        raise UsageError(
            "builds are played by one strategy, and not by rivals: ask for one or other"
        )
    if goal and not seats_goal(request) and str(goal) not in ("win_rate", "win_rate_by_seat"):
        reason = f"the goal {goal} is not a measure of which each seat has its own"
        if options.get("goal") is not None:
            raise UsageError(f"{reason}, so rivals cannot be ranked by it")
        request.note(f"The rivals are ranked by their wins, as {reason}.")
        request.goal = None
        if (precision := options.get("precision")) is not None:
            request.precision, request.is_relative = goals.read_precision(precision, None)
    return RoundRobin(tuple(each.player for each in entrants), seats_goal(request))


class Budget(NamedTuple):
    """For one scenario, when the user does not say how many deals."""

    games: int
    most_deals: int


def limit_deals(
    request: Request, scenarios: Sequence[Scenario], options: Options, budget: Budget
) -> None:
    if options.get("games") is None and not request.precision:
        deals = rounded(budget.games / _games_a_deal(scenarios))
        request.games = min(max(deals, _FEWEST_DEALS), budget.most_deals)


def in_small_chunks(job: Job) -> Job:
    """A deal is many games, so a usual chunk could be the whole run, and keep one core busy."""
    if not isinstance(job.scenarios[0].companions, RoundRobin):
        return job
    deals = rounded(_GAMES_OF_A_CHUNK / _games_a_deal(job.scenarios))
    return dataclasses.replace(
        job, chunk_games=min(max(deals, _FEWEST_DEALS_OF_A_CHUNK), CHUNK_GAMES)
    )


def _games_a_deal(scenarios: Sequence[Scenario]) -> int:
    by_table = {each.parties: each for each in scenarios}
    return max(len(each.company) for each in by_table.values())


def rounded(count: float) -> int:
    """Down to 1, 2 or 5 times a power of ten."""
    power = 10 ** math.floor(math.log10(max(count, 1)))
    return next((step * power for step in (5, 2) if step * power <= count), power)
