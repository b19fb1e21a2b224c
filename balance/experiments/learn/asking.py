"""Checks what `learn` was asked, and sets the course of its training."""

from __future__ import annotations

import math
import numbers
from dataclasses import dataclass, replace
from typing import Any

from balance.core.game import RANDOM
from balance.core.goal import Goal
from balance.core.strategy import PLAYERS, Player
from balance.engine.bases import handicaps_of
from balance.engine.cores import core_count
from balance.errors import UsageError
from balance.experiments import commandline
from balance.experiments.request import Options, Request, several
from balance.inputs.player_files import StoredPlayer
from balance.learning.adaptive import Adaptive
from balance.learning.choices import ADVISED, MOST_CHOICES
from balance.learning.course import Course, decisions_named
from balance.learning.payoffs import aim_of, is_to_win

DEFAULT_SECONDS = 30.0


@dataclass(frozen=True)
class Asked:
    seconds: Any
    decisions: Any
    correct: bool
    mix: bool
    params: bool

    @property
    def names(self) -> list[str]:
        """Of the decisions, however they were listed."""
        typed = " ".join(str(getattr(each, "name", each)) for each in several(self.decisions))
        return typed.replace(",", " ").split()

    @property
    def flags(self) -> list[str]:
        flags = [f"--{name}" for name in ("correct", "mix", "params") if getattr(self, name)]
        if self.names:
            flags += ["--decisions", ",".join(self.names)]
        if self.seconds is not None:
            flags += ["--seconds", commandline.typed(self.seconds)]
        return flags


def course_of(request: Request, asked: Asked, options: Options) -> Course:
    """It lacks only its panel."""
    scenario, given = request.baseline, _given(request)
    games = request.games if options.get("games") is not None else None
    course = Course(
        scenario=scenario.alone,
        aim=_aim(request, given, options),
        base=given,
        decisions=[] if asked.params else decisions_named(scenario, asked.names),
        mixes=asked.mix,
        seed=request.seed,
        games=games,
        seconds=_seconds(asked.seconds, games),
        threads=request.threads or core_count(),
        compile=request.compile,
    )
    if asked.params:
        if asked.names or asked.correct or asked.mix or isinstance(given.strategy, StoredPlayer):
            raise UsageError(
                "--params searches a written strategy's parameters, and trains no player: leave "
                "out --decisions, --correct, --mix and any .player file"
            )
        return course
    if isinstance(given.strategy, StoredPlayer):
        return _going_on(course, given.strategy, asked)
    too_wide = [
        each.name
        for each in scenario.game.decisions
        if each.side == PLAYERS and len(each.choices) > MOST_CHOICES
    ]
    if too_wide and not asked.names:
        request.note(
            f"Left to {given.label}, for having over {MOST_CHOICES:,} choices: "
            f"{', '.join(too_wide)}."
        )
    is_chosen = options.get("strategy") is not None or given != Player(scenario.game.default())
    is_written = given.strategy.name != RANDOM
    if asked.correct or (is_chosen and is_written and not asked.names):
        return course.correcting(given)
    if asked.names or is_chosen:
        return course
    base = given if too_wide else Player(scenario.game.strategy(RANDOM))
    return replace(course, base=base, fallback=given if is_written else None)


def _given(request: Request) -> Player:
    player, *others = request.baseline.players
    if any(each != player for each in others):
        raise UsageError("learn starts from one strategy, for all the seats: give --strategy one")
    if isinstance(player.strategy, Adaptive):
        raise UsageError("`learned` trains itself, in any other command: leave out --strategy")
    if handicaps := handicaps_of(request.baseline.game, player):
        raise UsageError(
            f"a player is trained without {min(handicaps)}: give that where the player is used"
        )
    return player


def _aim(request: Request, given: Player, options: Options) -> str:
    """A player that goes on from a file keeps to its goal."""
    goal, is_typed = request.goal, options.get("goal") is not None
    if isinstance(given.strategy, StoredPlayer) and not is_typed:
        goal = Goal.read(given.strategy.about.goal or "win_rate")
    aim = aim_of(request.baseline, goal)
    if goal and not aim and not is_to_win(goal):
        reason = f"the goal {goal} is not a measure of which each seat has its own"
        if is_typed:
            raise UsageError(f"{reason}, so rivals cannot play for it")
        request.note(f"It plays to win, as {reason}.")
    request.goal = Goal.read(aim or "win_rate")
    return aim


def _seconds(given: Any, games: int | None) -> float | None:
    if given is None:
        return None if games else DEFAULT_SECONDS
    if (
        isinstance(given, bool)
        or not isinstance(given, numbers.Real)
        or not 0 < float(given) < math.inf
    ):
        raise UsageError(f"seconds must be a number above 0, not {given!r}")
    return float(given)


def _going_on(course: Course, player: StoredPlayer, asked: Asked) -> Course:
    encoding = player.network.encoding
    corrects = any(each.source == ADVISED for each in encoding.all_traits)
    if asked.correct and not corrects:
        raise UsageError(
            "a player goes on as it began, and this one corrects no strategy: leave out --correct"
        )
    wanted = {*encoding.traits, *asked.names}
    has_all = player.base_player.strategy.name == RANDOM and not asked.names
    return replace(
        course,
        base=player.base_player,
        decisions=[e for e in decisions_named(course.scenario, []) if has_all or e in wanted],
        corrects=corrects,
        mixes=course.mixes or player.mixes,
        start=player.network,
    )
