"""Plays a scenario: a range of games for their rows, or one game for its events."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from balance import native
from balance.core.game import Event
from balance.engine import failures
from balance.engine.loop import Run, play_games
from balance.engine.repeatable import check_repeatable
from balance.engine.scenario import Scenario
from balance.engine.wiring import Wiring
from balance.errors import RunError
from balance.native.callbacks import Callbacks
from balance.native.fingerprint import fingerprint
from balance.native.primitives import signed
from balance.native.records import Access, Record
from balance.native.rows import Row
from balance.native.storage import Block

_play_games = native.compiled(play_games)
_GAMES_REPEATED = 20


@dataclass(frozen=True)
class Chunk:
    """A range of games, played."""

    first: int
    rows: np.ndarray
    """int32, `[column, game]`, in the order of the scenario's schema; `ABSENT` where absent."""
    cells: dict[str, np.ndarray]
    """For each `Cells` measure, its counts as `[board, cell]`."""
    decisions: int = 0
    slips: Mapping[str, int] = field(default_factory=dict)
    """Each warning about the author's code, as a sentence, with the games in which it arose."""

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
        self.users_functions: tuple[Any, ...] = ()
        play = getattr(scenario.game.play, "py_func", scenario.game.play)
        is_users_game = native.is_users(play.__code__)
        self.scenario, self._checked = scenario, checked or is_users_game
        self._compile_users = compile and compile_users
        self._compile = self._compile_users if is_users_game else compile
        self._wiring = Wiring(scenario, self._bind)
        if self._compile:
            _play_games(Run())  # so that compiling is not timed as playing

    def _bind(self, function: Any, cls: type[Record], access: Access) -> Any:
        function = getattr(function, "py_func", function)
        wanted = (function, cls, access)
        if native.is_users(function.__code__) and function not in self.users_functions:
            self.users_functions += (function,)
        if wanted not in self._bound:
            self._bound[wanted] = self._find(*wanted)
        return self._bound[wanted]

    def _find(self, function: Any, cls: type[Record], access: Access) -> Any:
        check_repeatable(function)
        is_users = native.is_users(function.__code__)
        if not (self._compile_users if is_users else self._compile):
            return function
        return native.address_of(function, cls, access, self._checked or is_users)

    def _new_run(self) -> tuple[Run, Any, Callbacks]:
        run, match = self._wiring.new_run()
        callbacks = Callbacks()
        if self._compile and not self._compile_users:
            for slot in match.slots:
                callbacks.adopt(slot.decide)
        return run, match, callbacks

    def play(self, seed: int, first: int, count: int, stop: np.ndarray | None = None) -> Chunk:
        """Games `first` to `first + count - 1`; fewer if `stop[0]` becomes true meanwhile."""
        # Compiled functions cannot change a global.
        before = None if self._compile_users else self.users_code()
        chunk = self._play(*self._new_run(), seed, first, count, stop)
        if before and self.users_code() != before:  # harmless if it is only a counter, so look
            again = self._play(*self._new_run(), seed, first, min(chunk.games, _GAMES_REPEATED))
            if not np.array_equal(again.rows, chunk.rows[:, : again.games]):
                raise RunError(
                    "A game depends on those before it, through a global that your code changes. "
                    "Keep such things in the game's state or the strategy's memory."
                )
        return chunk

    def users_code(self) -> list[str]:
        """A digest of each of the users' functions that this engine calls, with all it reaches."""
        return [fingerprint(function) for function in self.users_functions]

    def replay(self, seed: int, index: int) -> Log:
        """One game, with its event log on."""
        run, match, callbacks = self._new_run()
        events: list[Event] = []

        def hear(name: str, values: tuple[int, ...]) -> None:
            events.append(Event(name, values, *_snapshot(run, match)))

        match.listener.on = True
        if self._compile:
            callbacks.listen(match.listener, hear)
        else:
            match.listener.hear.bind(hear, match.listener)
        try:
            return Log(events, self._play(run, match, callbacks, seed, index, 1))
        except GameFailed as failure:
            return Log(events, None, failure)

    def _play(
        self,
        run: Run,
        match: Any,
        callbacks: Callbacks,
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
        if error := callbacks.error or error:
            if type(error).__name__ == "BdbQuit":  # the user left their debugger
                raise KeyboardInterrupt
            if not isinstance(error, Exception):
                raise error
            raise self._failure(error, run, match, seed) from error
        cells = {each.name: getattr(match.measures, each.name).array for each in schema.cells}
        return Chunk(first, rows[:, :played], cells, match.decisions)

    def _failure(self, error: Exception, run: Run, match: Any, seed: int) -> GameFailed:
        def traced() -> str:
            return self._trace(error, seed, run.index)

        what = failures.explain(self.scenario, error, run, match, traced)
        return GameFailed(
            f"{what}, in game {run.index} of seed {seed}.", seed, run.index, self.scenario
        )

    def _trace(self, error: BaseException, seed: int, index: int) -> str:
        """The exception with the user's line. Compiled code has no lines, so play it plain."""
        if self._compile_users:
            try:
                Engine(self.scenario, compile_users=False).play(seed, index, 1)
            except GameFailed as again:
                error = again.__cause__ or error
        return failures.with_line(error)


def _snapshot(run: Run, match: Any) -> tuple[Any, Any, Any]:
    """Copies of the state, the hidden state and the seats' private records."""
    block = Block(run.zeroed.array.copy() if len(run.zeroed) else np.zeros(1))
    state, hidden, private = match.state, match.hidden, match.private
    return (
        type(state)._over(block, state._offset),
        type(hidden)._over(block, hidden._offset),
        Row.over(private._element, block, private._offset, len(private)),
    )
