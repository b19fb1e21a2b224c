"""`learned`: the strategy that is trained afresh for each scenario, several times, and remembered.

How it is trained is settled on the game as published, so every variant gets the same.
"""

from __future__ import annotations

import concurrent.futures
import functools
import logging
import math
import threading
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance import files, progress
from balance.core.game import RANDOM, Game
from balance.core.goal import Goal
from balance.core.strategy import Param, Player
from balance.engine import digests, lineups
from balance.engine.bases import handicaps_of, lineage
from balance.engine.cores import core_count
from balance.engine.guides import Binders, Guide, Guided
from balance.engine.scenario import Scenario
from balance.errors import InputError, plural, suggestion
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
from balance.learning.minds import Minds, Networked
from balance.learning.payoffs import aim_of, is_to_win
from balance.learning.player_file import About, PlayerFile
from balance.learning.sources import card_ids
from balance.learning.training import Training, train

LEARNED = "learned"
TRAININGS = 4
STEPS_OF_A_TRAINING = 3_000_000
"""About how many decisions each is trained on, unless its games are given."""
_FEWEST_GAMES, _MOST_GAMES = 20_000, 500_000
_TICK_SECONDS = 0.1
_CACHE = files.Cache("players", most_bytes=1e9)


@dataclass(frozen=True)
class _Text(Param):
    """Read only in Python."""

    @property
    def stored(self) -> Any:
        return bool

    def check(self, value: Any) -> str:
        return str(value).strip()

    def pack(self, value: Any) -> bool:
        return bool(value)


_PARAMS = {
    "training_games": Param(0, "Games for each training; 0 to suit the game.", 0, 10**10),
    "plays_for": _Text("", "A measure, as --goal takes it. By default, the game's own goal."),
    "learns": _Text("", "Decisions, joined by /. The default strategy makes the rest."),
    "mixes": Param(False, "Whether it mixes its choices, for a game of bluff."),
}


class Adaptive(Guided):
    _trainings = TRAININGS

    def __init__(self, game: Game) -> None:
        params: dict[str, Any] = {"mistakes": 0.0, **_PARAMS}
        description = "Trained for each scenario on first use, and remembered."
        super().__init__(LEARNED, description, base=game.default(), params=params)

    def guide(self, scenario: Scenario, player: Player, binders: Binders) -> Guide:
        trained = _trained(_Wanted.of(scenario, player))
        networks = [each.network for each in trained]
        return Minds(scenario, binders, networks, trained[0].about.mixes)

    def warnings(self, scenario: Scenario, player: Player) -> list[str]:
        trained = _trained(_Wanted.of(scenario, player))
        return list(dict.fromkeys(text for each in trained for text in each.about.warnings))


@functools.lru_cache(maxsize=64)
def adaptive(game: Game) -> Adaptive:
    return Adaptive(game)


def aim_in(scenario: Scenario, player: Player) -> str:
    """What a `learned` player plays for."""
    typed = player.values.get("plays_for")
    goal = Goal.read(typed or scenario.game.goal or "win_rate")
    aim = aim_of(scenario, goal)
    if typed and not aim and not is_to_win(goal):
        known = [each.name for each in scenario.game.measures if each.axis == "seat"]
        raise InputError(
            f"{LEARNED}: rivals cannot play for {goal}, as it is not a measure of which each seat "
            f"has its own. {suggestion(goal.measure, ['win_rate', *known])}"
        )
    return aim


def playing_for(scenario: Scenario, goal: Goal) -> Scenario:
    """With this as the goal of each `learned` player that has not been given one."""

    def told(player: Player) -> Player:
        if not isinstance(player.strategy, Adaptive) or "plays_for" in player.values:
            return player
        if aim_in(scenario, player) == aim_of(scenario, goal):
            return player
        own = aim_of(scenario, goal) or "win_rate"
        return replace(player, values={**player.values, "plays_for": own})

    players = tuple(map(told, scenario.players))
    return scenario if players == scenario.players else replace(scenario, players=players)


@dataclass(frozen=True, eq=False)
class _Wanted:
    """One scenario's trainings. Who else sits at the table makes no difference to them."""

    scenario: Scenario
    values: dict[str, Any]
    key: str

    @staticmethod
    def of(scenario: Scenario, player: Player) -> _Wanted:
        known = _wanted.setdefault(scenario, {})
        if player.label not in known:
            game, dropped = scenario.game, {"mistakes", *handicaps_of(scenario.game, player)}
            values = {name: each.default for name, each in _PARAMS.items()}
            values |= {name: each for name, each in player.values.items() if name not in dropped}
            base = Player(game.default(), {k: v for k, v in values.items() if k not in _PARAMS})
            own = replace(scenario, players=(base,), companions=None, counts_cards=False)
            if line_ups := lineups.declared_by(game):
                own = line_ups.scenarios(own)[0]
            known[player.label] = _Wanted(own, values, _key(own, values))
        return known[player.label]

    @property
    def published(self) -> _Wanted:
        game = self.scenario.game
        return _Wanted.of(
            Scenario(game, game.published_settings, self.scenario.players),
            Player(adaptive(game), self.values),
        )

    def course(self) -> Course:
        scenario, values = self.scenario, self.values
        base, names = scenario.players[0], list(filter(None, values["learns"].split("/")))
        return Course(
            scenario=scenario,
            aim=aim_in(scenario, Player(adaptive(scenario.game), values)),
            base=base,
            decisions=decisions_named(scenario, names),
            panel=panel_of(written(scenario, True)[0]) if scenario.game.competitive else [],
            mixes=values["mixes"],
            fallback=None if names or base.strategy.name == RANDOM else base,
        )


_wanted: weakref.WeakKeyDictionary[Scenario, dict[str, _Wanted]] = weakref.WeakKeyDictionary()
_known: dict[str, list[PlayerFile]] = {}
_lock = threading.RLock()


def _key(scenario: Scenario, values: dict[str, Any]) -> str:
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
    return digests.digest([code, played, card_ids(scenario), sorted(values.items()), sizes])


def _wanted_in(scenarios: Iterable[Scenario]) -> dict[str, _Wanted]:
    found = (
        _Wanted.of(each, player)
        for scenario in scenarios
        if scenario.schema.trainings > 1
        for each in (scenario.alone, *scenario.company)
        for player in each.players
        if isinstance(player.strategy, Adaptive)
    )
    return {each.key: each for each in found}


def keys_in(scenario: Scenario) -> set[str]:
    return set(_wanted_in([scenario]))


def trained_in(scenario: Scenario) -> dict[str, list[PlayerFile]]:
    """Its `learned` players, by their keys."""
    return {key: _trained(each) for key, each in _wanted_in([scenario]).items()}


def lend(key: str, contents: Sequence[bytes]) -> None:
    """Have these, from another machine, taken for the trainings of this key."""
    _known[key] = [player_file.decode(each, LEARNED) for each in contents]


def train_for(scenarios: Iterable[Scenario], threads: int) -> None:
    """Train all that these scenarios lack."""
    _train_all(list(_wanted_in(scenarios).values()), threads)


def _trained(wanted: _Wanted) -> list[PlayerFile]:
    if wanted.key not in _known:
        _train_all([wanted], core_count())
    return _known[wanted.key]


def _entry(key: str, training: int) -> str:
    return f"{key}{training:08x}"


def _remembered(key: str, training: int) -> PlayerFile | None:
    content = _CACHE.fetch(_entry(key, training))
    return None if content is None else player_file.decode(bytes(content), LEARNED)


def _train_all(wanted: Sequence[_Wanted], threads: int) -> None:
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
    lacking: Sequence[tuple[_Wanted, int]], threads: int, task: progress.Task
) -> list[PlayerFile]:
    """Each on one thread, and kept as soon as it is done."""
    courses = {each: _settled(each, threads) for each in dict.fromkeys(e for e, _ in lacking)}
    games = [courses[each].games or 0 for each, _ in lacking]
    logging.getLogger("balance").warning(
        "Training %s, on %s games each. They are remembered.",
        plural(len(lacking), "player"),
        f"{max(games):,}",
    )
    task.expect(sum(games), is_exact=True)
    task.restart_clock()
    parts, is_over = [progress.Task() for _ in lacking], threading.Event()
    task.follow(lambda: sum(each.reading().done for each in parts))

    def check() -> None:
        if is_over.is_set():
            raise concurrent.futures.CancelledError

    def one(wanted: _Wanted, training: int, part: progress.Task) -> PlayerFile:
        course = replace(courses[wanted], seed=training)
        with progress.checkpoints(check):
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
        _CACHE.keep(_entry(wanted.key, training), file.content)
        return file

    pool = concurrent.futures.ThreadPoolExecutor(threads, "balance")
    try:
        futures = [pool.submit(one, *each, p) for each, p in zip(lacking, parts, strict=True)]
        for future in futures:
            while concurrent.futures.wait([future], _TICK_SECONDS).not_done:
                progress.checkpoint()
            future.result()
        return [each.result() for each in futures]
    finally:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _settled(wanted: _Wanted, threads: int) -> Course:
    course = wanted.course()
    games, corrects = _recipe(wanted.published, threads)
    course = replace(course, games=games, fallback=None)
    return course.correcting(course.base) if corrects else course


def _recipe(published: _Wanted, threads: int) -> tuple[int, bool]:
    """The games of a training, and whether it corrects the default strategy."""
    entry = _entry(published.key, 0xFFFFFFFF)
    if kept := _CACHE.fetch(entry):
        games, corrects = map(int, bytes(kept).split())
        return games, bool(corrects)
    course, games = published.course(), published.values["training_games"]
    try:
        with Arena(course.scenario, course.aim, threads, True) as arena:
            training = Training(course, arena)
            clock = Clock(games or _games_for(training), None, progress.Task())
            corrects = training.is_hopeless(clock)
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
