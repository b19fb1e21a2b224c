"""What a training is asked to do, how far it has got, and what comes of it."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from balance import progress
from balance.core.game import RANDOM
from balance.core.strategy import PLAYERS, Player
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.errors import InputError, suggestion
from balance.learning.choices import MOST_CHOICES
from balance.learning.minds import learnable
from balance.learning.network import Network
from balance.native import CompileError
from balance.native.primitives import mix

_MOST_IN_A_PANEL = 8
SURVEY, PRACTICE, CHECKS, FINALS, WEIGHTS = range(5)
"""What a training draws seeds for. None of them is a seed that a user can give."""


def seed_for(seed: int, purpose: int) -> int:
    return mix(mix(seed, purpose), 1) % (1 << 61) + (1 << 61)


@dataclass(frozen=True)
class Course:
    scenario: Scenario
    aim: str
    base: Player
    """Makes the decisions that are not learned, and advises on those that are if it `corrects`."""
    decisions: Sequence[str]
    panel: Sequence[Player] = ()
    """The written strategies that rivals are held against."""
    corrects: bool = False
    mixes: bool = False
    seed: int = 0
    games: int | None = None
    seconds: float | None = None
    """It ends at whichever comes first."""
    start: Network | None = None
    fallback: Player | None = None
    """A strategy to correct instead, should the player stay far behind it."""
    limits: Mapping[str, str] = field(default_factory=dict)
    """Any `RESTRICTIONS` that it is trained under."""
    threads: int = 1
    compile: bool = True

    @property
    def is_fresh(self) -> bool:
        """Whether it begins from nothing."""
        return not (self.corrects or self.start)

    def correcting(self, base: Player) -> Course:
        return replace(self, base=base, corrects=True, fallback=None)


class NothingToLearn(InputError):
    """No decision offers a choice."""


def decisions_named(scenario: Scenario, names: Sequence[str]) -> list[str]:
    """Those to be learned: with no names, all that can be."""
    game, known = scenario.game, [each.name for each in learnable(scenario)]
    for name in names:
        decision = next((each for each in game.decisions if each.name == name), None)
        if decision is None:
            raise InputError(f"{game.name} has no decision '{name}'. {suggestion(name, known)}")
        if decision.side != PLAYERS:
            raise InputError(f"'{name}' is a decision of the {decision.side}, not of the players")
        if name not in known:
            raise InputError(f"'{name}' has over {MOST_CHOICES:,} choices, too many to learn")
    if not known:
        has_any = any(each.side == PLAYERS for each in game.decisions)
        why = f"each has over {MOST_CHOICES:,} choices" if has_any else "it has none"
        raise NothingToLearn(f"there is nothing to learn among {game.name}'s decisions: {why}")
    return [each for each in known if each in names or not names]


class Clock:
    def __init__(self, games: int | None, seconds: float | None, task: progress.Task) -> None:
        self._games, self._seconds, self._task = games, seconds, task
        self._began = time.monotonic()
        self.games = 0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def done(self) -> float:
        """From 0 to 1."""
        by_games = self.games / self._games if self._games else 0.0
        return min(max(by_games, self.seconds / self._seconds if self._seconds else 0.0), 1.0)

    def room_for(self, games: int) -> int:
        return min(games, self._games - self.games) if self._games else games

    def advance(self, games: int) -> None:
        self.games += games
        self._task.advance(games)
        if self.done:
            self._task.expect(self.games * (1 / self.done - 1), is_exact=not self._seconds)


@dataclass(frozen=True)
class Point:
    """Of a learning curve."""

    games: int
    values: Sequence[Sequence[float]]
    """A mean and its interval, for each rival; or just one, if there are no rivals."""


@dataclass(frozen=True)
class Curve:
    points: Sequence[Point]
    rivals: Sequence[str]
    kept: int
    """The point whose player was kept."""


@dataclass(frozen=True)
class Trained:
    player: Player
    games: int
    seconds: float
    curve: Curve
    was_stopped: bool = False
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()


def written(scenario: Scenario, compile: bool) -> tuple[list[Player], dict[str, str]]:
    """The game's strategies that can play these settings at once; and the rest, with why not."""
    found, refusals = [], {}
    for player in map(Player, scenario.game.strategies_of(PLAYERS).values()):
        try:
            with progress.impatient():
                Engine(replace(scenario.alone, players=(player,)), compile_users=compile)
            found.append(player)
        except progress.LongWait as wait:
            refusals[player.label] = f"it must wait {wait}"
        except CompileError:
            raise
        except InputError as error:
            refusals[player.label] = str(error)
    return found, refusals


def panel_of(players: Sequence[Player]) -> list[Player]:
    """`random` is among them only if there is no other."""
    others = [each for each in players if each.label != RANDOM]
    return (others or list(players))[-_MOST_IN_A_PANEL:]
