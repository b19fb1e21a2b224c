"""Trains, saves, and then measures the player against each written strategy on fresh seeds."""

from __future__ import annotations

import base64
import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from balance import files, progress
from balance.analysis.plans import LearnDetails, Plan, Rung
from balance.analysis.played import Played
from balance.core.game import RANDOM
from balance.core.strategy import Player
from balance.engine.rotation import Rotation, RoundRobin
from balance.errors import UsageError
from balance.experiments.experiment import Entry, Experiment, job_of
from balance.experiments.learn.asking import Asked, course_of
from balance.experiments.learn.result import Learned
from balance.experiments.request import File, GameName, Options, Request
from balance.inputs import output_of, player_files, read_players
from balance.inputs.player_files import SUFFIX, StoredPlayer
from balance.learning import parameters, training
from balance.learning.choices import ADVISED
from balance.learning.course import Course, Trained, panel_of, written
from balance.learning.minds import Networked
from balance.running.job import Job, Totals
from balance.running.runner import Runner
from balance.running.saved.folder import read_manifest

_FEW_GAMES = 200
_DEALS_IF_STOPPED, _FEWEST_DEALS, _MOST_DEALS = 1000, 5000, 50_000
_SHARE_FOR_MEASURING = 0.5
"""Games of the last measurement, for each game of training."""


@files.command
def learn(
    game: GameName,
    *,
    save: File | None = None,
    force: bool = False,
    seconds: float | None = None,
    decisions: str | Sequence[str] | None = None,
    correct: bool = False,
    mix: bool = False,
    params: bool = False,
    **options: Unpack[Options],
) -> Learned:
    """Train a player for `seconds` (30), or on so many `games`, and `save` it as `NAME.player`.

    With `strategy` it learns corrections to that, or goes on from that player's file. With
    `decisions` it learns only those, from nothing unless it is to `correct`. `mix` is for games of
    bluff. With `params`, the strategy's own parameters are searched instead.
    """
    own: Any = {"save": save, "force": force, "seconds": seconds, "decisions": decisions}
    return plan_learn(game, **own, correct=correct, mix=mix, params=params, **options).run()


def plan_learn(
    game: GameName,
    *,
    save: File | None = None,
    force: bool = False,
    seconds: float | None = None,
    decisions: str | Sequence[str] | None = None,
    correct: bool = False,
    mix: bool = False,
    params: bool = False,
    **options: Unpack[Options],
) -> Experiment[Learned]:
    request, asked = Request(game, **options), Asked(seconds, decisions, correct, mix, params)
    learning = _Learning(request, asked, course_of(request, asked, options), save, force)
    return Experiment(request, learning.play, learning.result, {"command": learning.command})


class _Learning:
    def __init__(
        self, request: Request, asked: Asked, course: Course, save: File | None, force: bool
    ) -> None:
        self._request, self._asked, self._course = request, asked, course
        self._save, self._force = save, force
        self._given = request.baseline.players[0]
        self._flags = asked.flags
        if self._given == Player(course.scenario.game.default()) and not course.fallback:
            self._flags += ["--strategy", self._given.label]  # which the command would not say
        request.games = course.games
        self.command = request.command("learn", self._flags)
        self._player: Player | None = None
        if asked.params:
            parameters.check_has_any(course)
        if save is not None:
            self._claim(save)

    def _claim(self, save: File) -> None:
        if self._asked.params:
            raise UsageError(
                "--params prints a --strategy to use, and has no file: leave out --save"
            )
        if not player_files.is_player_file(save):
            meant = os.path.splitext(save)[0] + SUFFIX
            raise UsageError(
                f"a player is saved as a {SUFFIX} file, such as {meant}, not as {save}"
            )
        player_files.check_can_name(self._course.base, self._course.scenario.game)
        if self._given.path and player_files.is_player_file(self._given.path):
            files.ledger().note_source(self._given.path)
        self._request.claim_save(save, self._force)

    def play(self, runner: Runner) -> Totals:
        request, course = self._request, self._course
        rivals, refusals = written(course.scenario, request.compile)
        request.note(*(f"'{name}' is left out: {why}" for name, why in refusals.items()))
        rivals += [each for each in (course.base, self._given) if each not in rivals]
        rivals = list({each.label: each for each in rivals}.values())
        # So that a fault in the game itself is found in a game that can be replayed.
        tried = [replace(course.scenario, players=(each,)) for each in rivals]
        runner.play(Job(tried, request.seed, _FEW_GAMES, range(len(tried))), step="start")
        details = self._saved_details() or self._train(replace(course, panel=panel_of(rivals)))
        self._player = self._player_of(details)
        if self._save is not None:
            assert isinstance(self._player.strategy, StoredPlayer)
            content = self._player.strategy.content_for(self._save, course.scenario.game)
            files.write(self._save, content, output_of(self._force))
            logging.getLogger("balance").warning("Wrote %s", self._save)
        if details.was_stopped and request.out is not None:
            raise KeyboardInterrupt
        return runner.play(self._last_job(self._player, rivals, details))

    def result(self, played: Played) -> Learned:
        return Learned(played, self._player, self._course.scenario.game)

    def _saved_details(self) -> LearnDetails | None:
        """Those of this same command, if `--out` holds them: a clock would train another player."""
        manifest = read_manifest(self._request.out) if self._request.out else None
        if not (manifest and "plan" in manifest):
            return None
        details = Plan.restored(manifest["plan"]).details
        return details if isinstance(details, LearnDetails) else None

    def _train(self, course: Course) -> LearnDetails:
        title = "Searching" if self._asked.params else "Learning"
        with progress.task(title, progress.GAMES) as task:
            trained = (parameters.search if self._asked.params else training.train)(course, task)
        details = LearnDetails(
            games=trained.games,
            seconds=trained.seconds,
            curve=trained.curve,
            start=self._given.label,
            was_stopped=trained.was_stopped,
            notes=trained.notes,
        )
        if self._asked.params:
            return replace(details, strategy=trained.player.label)
        return self._with_player(details, trained, course)

    def _with_player(self, details: LearnDetails, trained: Trained, course: Course) -> LearnDetails:
        own = trained.player.strategy
        assert isinstance(own, Networked)
        corrects = any(each.source == ADVISED for each in own.network.encoding.all_traits)
        before = getattr(self._given.strategy, "about", None)
        player = player_files.new_player(
            course.scenario,
            own.base_player,
            own.network,
            goal=course.aim,
            mixes=own.mixes,
            games=trained.games + (before.games if before else 0),
            warnings=list(trained.warnings),
        )
        is_fresh = course.fallback and not corrects
        return replace(
            details,
            start=RANDOM if is_fresh else own.base_player.label if not before else details.start,
            base=own.base_player.label,
            decisions=list(own.network.encoding.traits),
            goes_on=before is not None,
            corrects=corrects,
            mixes=own.mixes,
            player=base64.b64encode(player.content).decode(),
        )

    def _player_of(self, details: LearnDetails) -> Player:
        course, game = self._course, self._course.scenario.game
        if details.strategy:
            return read_players(game, details.strategy, self._given.strategy.side, [self._given])[0]
        base = course.fallback if course.fallback and details.corrects else course.base
        content = base64.b64decode(details.player)
        return Player(player_files.stored_player(game, content, "", base.strategy, base.path))

    def _last_job(self, player: Player, rivals: Sequence[Player], details: LearnDetails) -> Job:
        request, scenario, aim = self._request, self._course.scenario, self._course.aim
        first = Entry(player.label, replace(scenario, players=(player,)), role=Rung())
        others = [Entry(e.label, replace(scenario, players=(e,)), role=Rung()) for e in rivals]
        groups = [[first, *others]]
        if scenario.game.competitive and len(scenario.parties) > 1:
            usual = self._given if self._asked.params else Player(scenario.game.default())
            seated = [
                player if at in scenario.parties[0] else usual
                for at in range(scenario.settings.seat_count())
            ]
            rotated = replace(scenario, players=tuple(seated), companions=Rotation(aim))
            groups = [[replace(first, scenario=rotated)]]
            for entry, rival in zip(others, rivals, strict=True):
                meeting = replace(first.scenario, companions=RoundRobin((player, rival), aim))
                groups.append([replace(entry, scenario=meeting)])
        games = sum(1 + len(entry.scenario.company) for group in groups for entry in group)
        deals = (
            0
            if details.was_stopped
            else int(round(_SHARE_FOR_MEASURING * details.games / games, -3))
        )
        job = job_of(request, "learn", groups, self._flags, details=details)
        if request.precision:
            return replace(job, games=None)
        fewest = _DEALS_IF_STOPPED if details.was_stopped else _FEWEST_DEALS
        fewest = fewest if request.compile else _FEW_GAMES
        return replace(job, games=min(max(deals, fewest), _MOST_DEALS))
