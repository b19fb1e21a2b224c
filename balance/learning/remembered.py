"""Trains several players for each scenario that wants them, and keeps them in the cache.

How they are trained is settled on the game as published, so every variant gets the same.
"""

from __future__ import annotations

import concurrent.futures
import functools
import logging
import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from balance import files, progress
from balance.core.game import RANDOM
from balance.core.strategy import Player
from balance.engine import digests, lineups
from balance.engine.bases import lineage
from balance.engine.cores import core_count
from balance.engine.scenario import Scenario
from balance.errors import plural
from balance.learning import player_file
from balance.learning.arena import Arena
from balance.learning.course import (
    Clock,
    Course,
    NothingToLearn,
    decisions_named,
    panel_of,
    written,
)
from balance.learning.minds import Networked
from balance.learning.player_file import About, PlayerFile
from balance.learning.sources import card_ids
from balance.learning.training import Training, train

T = TypeVar("T")
TRAININGS = 4
STEPS_OF_A_TRAINING = 3_000_000
"""About how many decisions each is trained on, unless its games are given."""
_FEWEST_GAMES, _MOST_GAMES = 20_000, 500_000
_TICK_SECONDS = 0.1
_NAME = "a remembered player"
_CACHE = files.Cache("players", most_bytes=1e9)


class Wish(NamedTuple):
    """What the user asked of the training. With no `games`, they are chosen to suit the game."""

    games: int
    aim: str
    decisions: tuple[str, ...]
    mixes: bool
    corrects: bool = False
    """Whether that was asked for, and is not left to the game as published to settle."""
    limits: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Wanted:
    """One scenario's trainings. Its player is the strategy that they may correct."""

    scenario: Scenario
    wish: Wish
    key: str

    @staticmethod
    def of(scenario: Scenario, wish: Wish) -> Wanted:
        """All the line-ups of a game's characters share theirs."""
        if line_ups := lineups.declared_by(scenario.game):
            scenario = line_ups.scenarios(scenario)[0]
        return Wanted(scenario, wish, key_of(scenario, wish))

    @property
    def published(self) -> Wanted:
        game = self.scenario.game
        scenario = Scenario(game, game.published_settings, self.scenario.players)
        return Wanted.of(scenario, self.wish._replace(limits=()))

    def course(self) -> Course:
        scenario, wish, base = self.scenario, self.wish, self.scenario.players[0]
        is_settled = wish.corrects or wish.decisions or base.strategy.name == RANDOM
        return Course(
            scenario=scenario,
            aim=wish.aim,
            base=base,
            decisions=decisions_named(scenario, wish.decisions),
            panel=panel_of(written(scenario, True)[0]) if scenario.game.competitive else [],
            mixes=wish.mixes,
            corrects=wish.corrects,
            fallback=None if is_settled else base,
            limits=dict(wish.limits),
        )


_known: dict[str, list[PlayerFile]] = {}
_lock = threading.RLock()


def key_of(scenario: Scenario, wish: object) -> str:
    """It changes with whatever a training would. `wish` is plain JSON."""
    game, settings = scenario.game, scenario.settings
    players = [*map(Player, game.strategies_of().values()), *scenario.everyone]
    code = [
        digests.package_digest("learning"),
        digests.kernels_digest(game, [each.strategy for each in players]),
        [[e.label, e.strategy.version, repr(lineage(game, e.strategy).params)] for e in players],
        [each._layout.key for each in game._records],
        [game.name, game.version, game.goal, repr(game.scores), repr(scenario.parties)],
    ]
    played = [
        [
            digests.record_digest(game.make_rules(each)),
            digests.tables_digests(game, each, players),
            each.seat_count(),
            each.turn_limit(),
        ]
        for each in (settings, game.published_settings)
    ]
    sizes = [TRAININGS, STEPS_OF_A_TRAINING]
    return digests.digest([code, played, card_ids(scenario), wish, sizes])


def lend(key: str, contents: Sequence[bytes]) -> None:
    """Have these, from another machine, taken for the trainings of this key."""
    _known[key] = [player_file.decode(each, _NAME) for each in contents]


def players_for(wanted: Wanted) -> list[PlayerFile]:
    if wanted.key not in _known:
        train_all([wanted], core_count())
    return _known[wanted.key]


def entry_of(key: str, training: int) -> str:
    return f"{key}{training:08x}"


def _remembered(key: str, training: int) -> PlayerFile | None:
    content = _CACHE.fetch(entry_of(key, training))
    return None if content is None else player_file.decode(bytes(content), _NAME)


def train_all(wanted: Sequence[Wanted], threads: int) -> None:
    with _lock:
        wanted = [each for each in wanted if each.key not in _known]
        found = {
            (each, at): _remembered(each.key, at) for each in wanted for at in range(TRAININGS)
        }
        if lacking := [each for each, file in found.items() if file is None]:
            progress.before_long_wait("for its training")
            with progress.task("Training", progress.GAMES) as task:
                found |= zip(lacking, _train(lacking, threads, task), strict=True)
            _CACHE.trim()
        for each in wanted:
            _known[each.key] = [file for at in range(TRAININGS) if (file := found[each, at])]


def _train(
    lacking: Sequence[tuple[Wanted, int]], threads: int, task: progress.Task
) -> list[PlayerFile]:
    """Each on one thread, and kept as soon as it is done."""
    courses = {each: _settled(each, threads) for each in dict.fromkeys(e for e, _ in lacking)}
    games = [courses[each].games or 0 for each, _ in lacking]
    logging.getLogger("balance").warning(
        "Training %s, on %s games each. They are remembered.",
        plural(len(lacking), "player"),
        f"{max(games):,}",
    )

    def one(wanted: Wanted, training: int, part: progress.Task) -> PlayerFile:
        course = replace(courses[wanted], seed=training)
        trained = train(course, part)
        strategy = trained.player.strategy
        assert isinstance(strategy, Networked)
        about = About(
            game=course.scenario.game.name,
            mixes=course.mixes,
            games=trained.games,
            warnings=list(trained.warnings),
        )
        file = player_file.encode(about, strategy.network)
        _CACHE.keep(entry_of(wanted.key, training), file.content)
        return file

    works = [functools.partial(one, *each) for each in lacking]
    return side_by_side(works, sum(games), threads, task)


def side_by_side(
    works: Sequence[Callable[[progress.Task], T]], games: int, threads: int, task: progress.Task
) -> list[T]:
    """Each on one thread, with a task of its own. Between them they play so many `games`."""
    task.expect(games, is_exact=True)
    task.restart_clock()
    parts, is_over = [progress.Task() for _ in works], threading.Event()
    task.follow(lambda: sum(each.reading().done for each in parts))

    def check() -> None:
        if is_over.is_set():
            raise concurrent.futures.CancelledError

    def do(work: Callable[[progress.Task], T], part: progress.Task) -> T:
        with progress.checkpoints(check):
            return work(part)

    pool = concurrent.futures.ThreadPoolExecutor(threads, "balance")
    try:
        futures = [pool.submit(do, *each) for each in zip(works, parts, strict=True)]
        for future in futures:
            while concurrent.futures.wait([future], _TICK_SECONDS).not_done:
                progress.checkpoint()
            future.result()
        return [each.result() for each in futures]
    finally:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _settled(wanted: Wanted, threads: int) -> Course:
    course = wanted.course()
    games, corrects = wanted.wish.games, False
    if course.fallback or not games:
        games, corrects = _recipe(wanted.published, threads)
    course = replace(course, games=games, fallback=None)
    return course.correcting(course.base) if corrects else course


def _recipe(published: Wanted, threads: int) -> tuple[int, bool]:
    """The games of a training, and whether it corrects the default strategy."""
    entry = entry_of(published.key, 0xFFFFFFFF)
    if kept := _CACHE.fetch(entry):
        games, corrects = map(int, bytes(kept).split())
        return games, bool(corrects)
    course, games = published.course(), published.wish.games
    try:
        with Arena(course.scenario, course.aim, threads, True) as arena:
            training = Training(course, arena)
            clock = Clock(games or _games_for(training), None, progress.Task())
            corrects = not course.corrects and training.is_hopeless(clock)
            if not (games or corrects):
                games = _games_for(training)  # its games may now be longer
            games = games or _games_for(Training(course.correcting(course.base), arena))
    except NothingToLearn:  # as published, though a variant may have something
        games, corrects = games or _FEWEST_GAMES, False
    _CACHE.keep(entry, f"{games} {int(corrects)}".encode())
    return games, bool(corrects)


def _games_for(training: Training) -> int:
    games = min(max(STEPS_OF_A_TRAINING / training.steps_a_game, _FEWEST_GAMES), _MOST_GAMES)
    return int(round(games, -math.floor(math.log10(games))))
