"""Plays a scenario: a range of games for their rows, or one game for its events."""

from __future__ import annotations

import ctypes
import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.core import native
from balance.core.bridge import Bridge
from balance.core.errors import RunError
from balance.core.game import Event
from balance.core.match import MOST_DECISIONS_IN_A_TURN, NOBODY, EndlessTurn, IllegalChoice
from balance.core.primitives import signed
from balance.core.records import Access, Block, Record, Row
from balance.core.repeatable import check_repeatable
from balance.core.runner import MeasureOutOfRange, Run, UnknownOutcome, play_games
from balance.core.scenario import Scenario
from balance.core.schema import OWN_MEASURES
from balance.core.seating import Seating

_play_games = native.compiled(play_games)


@dataclass(frozen=True)
class Chunk:
    """A range of games, played."""

    first: int
    rows: np.ndarray
    """int32, `[column, game]`, in the order of the scenario's schema; `ABSENT` where absent."""
    cells: dict[str, np.ndarray]
    """For each `Cells` measure, its counts as `[board, cell]`."""
    decisions: int = 0

    @property
    def games(self) -> int:
        return self.rows.shape[1]


@dataclass(frozen=True)
class Log:
    """One game's events. If it failed, they run up to the failure and `chunk` is None."""

    events: list[Event]
    chunk: Chunk | None
    failure: GameFailed | None = None


class GameFailed(RunError):
    """An illegal choice or an exception, in one game of a run."""

    def __init__(self, message: str, seed: int = 0, index: int = 0, scenario: Any = None) -> None:
        super().__init__(message)
        self.seed, self.index, self.scenario = seed, index, scenario

    def __reduce__(self) -> tuple[Any, ...]:
        return GameFailed, (self.args[0], self.seed, self.index)


class Engine:
    """Safe to share among threads.

    With `compile=False` everything runs as plain Python, and with `compile_users=False` just what
    users wrote; the results are the same. Users' functions are always compiled with their indices
    checked, and `checked=True` checks the built-in ones too. Engines made alike for one job may
    share a dict as `bound`, so that each function is looked into only once.
    """

    def __init__(
        self,
        scenario: Scenario,
        *,
        compile: bool = True,
        compile_users: bool = True,
        checked: bool = False,
        bound: dict[Any, Any] | None = None,
    ) -> None:
        self._bound = {} if bound is None else bound
        play = getattr(scenario.game.play, "py_func", scenario.game.play)
        is_users_game = native.is_users(play.__code__)
        self.scenario, self._checked = scenario, checked or is_users_game
        self._compile_users = compile and compile_users
        self._compile = self._compile_users if is_users_game else compile
        self._seating = Seating(scenario, self._bind)
        if self._compile:
            _play_games(Run())  # so that compiling is not timed as playing

    def _bind(self, *wanted: Any) -> Any:
        if wanted not in self._bound:
            self._bound[wanted] = self._find(*wanted)
        return self._bound[wanted]

    def _find(self, function: Any, cls: type[Record], access: Access) -> Any:
        function = getattr(function, "py_func", function)
        check_repeatable(function)
        is_users = native.is_users(function.__code__)
        if not (self._compile_users if is_users else self._compile):
            return function
        return native.address_of(function, cls, access, self._checked or is_users)

    def _new_run(self) -> tuple[Run, Any, Bridge]:
        (run, match), bridge = self._seating.new_run(), Bridge()
        for slot in match.slots if self._compile and not self._compile_users else ():
            bridge.span(slot.decide)
        return run, match, bridge

    def play(self, seed: int, first: int, count: int, stop: np.ndarray | None = None) -> Chunk:
        """Games `first` to `first + count - 1`; fewer if `stop[0]` becomes true meanwhile."""
        return self._play(*self._new_run(), seed, first, count, stop)

    def replay(self, seed: int, index: int) -> Log:
        """One game, with its event log on."""
        run, match, bridge = self._new_run()
        events: list[Event] = []

        def hear(name: str, values: tuple[int, ...]) -> None:
            events.append(Event(name, values, *_snapshot(run, match)))

        def hear_machine_code(listener: Any) -> int:
            hear(ctypes.string_at(listener.text).decode(), tuple(listener.values[: listener.count]))
            return 0

        match.listener.on = True
        if self._compile:
            bridge.bind(match.listener.hear, hear_machine_code, match.listener)
        else:
            match.listener.hear.bind(hear, match.listener)
        try:
            return Log(events, self._play(run, match, bridge, seed, index, 1))
        except GameFailed as failure:
            return Log(events, None, failure)

    def _play(
        self,
        run: Run,
        match: Any,
        bridge: Bridge,
        seed: int,
        first: int,
        count: int,
        stop: Any = None,
    ) -> Chunk:
        schema = self.scenario.schema
        rows = np.empty((len(schema.columns), count), np.int32)
        run.seed, run.first, run.count = signed(seed), first, count
        run.rows, run.stop = rows.reshape(-1), [False] if stop is None else stop  # type: ignore[assignment]
        error: BaseException | None = None
        try:
            played = (_play_games if self._compile else play_games)(run)
        except Exception as raised:
            error = raised
        if error := bridge.error or error:
            if type(error).__name__ == "BdbQuit":  # the user left their debugger
                raise KeyboardInterrupt
            if not isinstance(error, Exception):
                raise error
            raise self._failure(error, run, match, seed) from error
        cells = {each.name: getattr(match.measures, each.name).array for each in schema.cells}
        return Chunk(first, rows[:, :played], cells, match.decisions)

    def _failure(self, error: Exception, run: Run, match: Any, seed: int) -> GameFailed:
        scenario, who, what = self.scenario, f"The game '{self.scenario.game.name}'", ""
        if match.asking != NOBODY:
            seat, position = divmod(match.asking, len(scenario.game.decisions))
            decision = scenario.game.decisions[position]
            who = f"The strategy '{scenario.player(decision.side, seat).label}'"
            what = f" for the decision '{decision.name}' (seat {seat + 1}, turn {match.turns})"
        if isinstance(error, IllegalChoice):
            cause = f"made the illegal choice {match.choice}{what}"
        elif isinstance(error, EndlessTurn):
            cause = f"asked for over {MOST_DECISIONS_IN_A_TURN:,} decisions in turn {match.turns}"
        elif isinstance(error, UnknownOutcome):
            seats = " or a seat from 0" if scenario.game.competitive else ""
            cause = f"returned {match.choice}, which is not WIN, LOSS, TIE or TIMEOUT{seats}"
        elif isinstance(error, MeasureOutOfRange):
            source = run.sources[run.column]
            name = scenario.schema.columns[len(OWN_MEASURES) + run.column].name
            cause = f"set '{name}' to {run.values[source.at]}, outside {source.low}..{source.high}"
        else:
            cause = f"failed{what} with {self._trace(error, seed, run.index)}"
        message = f"{who} {cause}, in game {run.index} of seed {seed}."
        return GameFailed(message, seed, run.index, scenario)

    def _trace(self, error: BaseException, seed: int, index: int) -> str:
        """The exception with the user's line. Compiled code has no lines, so play it plain."""
        if self._compile_users:
            try:
                Engine(self.scenario, compile_users=False).play(seed, index, 1)
            except GameFailed as again:
                error = again.__cause__ or error
        frames = traceback.walk_tb(error.__traceback__)
        own = [(frame.f_code, line) for frame, line in frames if native.is_users(frame.f_code)]
        place = f" ({own[-1][0].co_filename}, line {own[-1][1]})" if own else ""
        return f"{type(error).__name__}: {error}{place}"


def _snapshot(run: Run, match: Any) -> tuple[Any, Any, Any]:
    """Copies of the state, the hidden state and the seats' private records."""
    block = Block(run.zeroed.array.copy() if len(run.zeroed) else np.zeros(1))
    state, hidden, private = match.state, match.hidden, match.private
    return (
        type(state)._over(block, state._offset),
        type(hidden)._over(block, hidden._offset),
        Row.over(private._element, block, private._offset, len(private)),
    )
