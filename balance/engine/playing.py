"""Plays a scenario: a range of games for their rows, or one game for its events."""

from __future__ import annotations

import contextlib
import contextvars
import dataclasses
import functools
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance import native
from balance.core.game import Event
from balance.engine import characters, failures, scoring, slips
from balance.engine.advice import with_advice
from balance.engine.chunks import Chunk
from balance.engine.company import accompanied, none_of
from balance.engine.guides import Binders
from balance.engine.loop import Run, play_games
from balance.engine.observing import Attach, Watching
from balance.engine.repeatable import check_repeatable
from balance.engine.scenario import Scenario
from balance.engine.wiring import Wiring
from balance.errors import RunError
from balance.native import watch, words
from balance.native.callbacks import Callbacks
from balance.native.cards import using
from balance.native.endings import ending_of
from balance.native.errors import Endless, Halt, Interrupted, line_of
from balance.native.fingerprint import Reach, reach
from balance.native.primitives import UNWORDED, position_among, signed
from balance.native.records import Access, Record
from balance.native.rows import Row
from balance.native.storage import Block
from balance.native.watchdog import interruptibly, watching
from balance.native.words import Word

_play_games = native.compiled(play_games)
_GAMES_REPEATED = 20
_SECONDS_TO_EXPLAIN = 1.0
_MOST_EVENTS_IN_A_TURN, _SHOWN_OF_AN_ENDLESS_TURN = 20_000, 40


@dataclass(frozen=True)
class Log:
    """One game's events. If it failed, they run up to the failure and `chunk` is None."""

    events: list[Event]
    chunk: Chunk | None
    last: Event
    """The records as they were left."""
    failure: GameFailed | None = None
    simply_ended: bool = False
    """Whether the game has no outcome but its goal."""


class GameFailed(RunError):
    """An illegal choice or an exception, in one game of a run."""

    def __init__(self, message: str, seed: int = 0, index: int = 0, scenario: Any = None) -> None:
        super().__init__(message)
        self.seed, self.index, self.scenario = seed, index, scenario

    def __reduce__(self) -> tuple[Any, ...]:
        return GameFailed, (self.args[0], self.seed, self.index)


def prepare_to_play() -> None:
    """Compile or load the loop, so that this is not timed as playing."""
    _play_games(Run())


class Engine:
    """Safe to share among threads.

    With `compile=False` everything runs as plain Python, and with `compile_users=False` just what
    users wrote; the results are the same. Users' functions are always compiled with their indices
    checked, and `checked=True` checks the built-in ones too. With `traced`, users' lines note the
    games that reach them. Engines made alike for one job may share a dict as `bound`, so that each
    function is looked into only once.
    """

    def __init__(
        self,
        scenario: Scenario,
        *,
        compile: bool = True,
        compile_users: bool = True,
        checked: bool = False,
        traced: bool = False,
        bound: dict[Any, Any] | None = None,
    ) -> None:
        self._bound = {} if bound is None else bound
        self._users: dict[Any, type[Record]] = {}
        self._play_function = getattr(scenario.game.play, "py_func", scenario.game.play)
        is_users_game = native.is_users(self._play_function.__code__)
        self.scenario, self._checked, self._traced = scenario, checked or is_users_game, traced
        self._compile_users = compile and compile_users
        self._compile = self._compile_users if is_users_game else compile
        self.binders, observer = Binders(self._bind, self._bind_unchecked), scenario.observer
        try:
            self._wiring = Wiring(scenario, self.binders)
            if isinstance(observer, Watching):
                self._watch = observer.watcher(scenario, self.binders)
        except native.CompileError as refusal:
            if not self._compile_users:  # the plain engine would be refused in the same way
                raise
            raise with_advice(refusal, self.as_plain) from refusal.__cause__
        if self._compile:
            prepare_to_play()
        alike = {"compile": compile, "compile_users": compile_users, "checked": checked}
        self.companions = {
            each: Engine(each, **alike, traced=traced, bound=self._bound)
            for each in dict.fromkeys(scenario.company)
            if each is not scenario.alone
        }

    @property
    def users_functions(self) -> tuple[Any, ...]:
        """Those that this engine calls itself."""
        return tuple(self._users)

    def users_code(self) -> list[Reach]:
        """What each of them reaches."""
        return [reach(function, [cls._layout]) for function, cls in self._users.items()]

    @functools.cached_property
    def _text_keys(self) -> frozenset[str]:
        return frozenset().union(*(each.text_keys for each in self.users_code()))

    def as_plain(self) -> Engine:
        return Engine(self.scenario.alone, compile_users=False)

    def _bind(self, function: Any, cls: type[Record], access: Access, options: Word | None) -> Any:
        function = getattr(function, "py_func", function)
        wanted = (function, cls, access, options)
        if native.is_users(function.__code__):
            self._users[function] = cls
        if wanted not in self._bound:
            self._bound[wanted] = self._find(*wanted)
        return self._bound[wanted]

    def _bind_unchecked(self, function: Any, cls: type[Record]) -> Any:
        if not self._compile:
            return function
        return native.address_of(function, cls, "write", native.Care())

    def _find(self, function: Any, cls: type[Record], access: Access, options: Word | None) -> Any:
        found = reach(function, [cls._layout]) if self._checked or function in self._users else None
        check_repeatable(found.functions if found else [])
        is_users = function in self._users
        is_play = is_users and function is self._play_function
        names_a_seat = is_play and self.scenario.game.competitive
        if not (self._compile_users if is_users else self._compile):
            if options:
                return lambda view: position_among(options.values[0], function(view))
            if not is_play:
                return function
            play = slips.doubting_truth(function) if names_a_seat else function
            return lambda game: ending_of(play(game))
        care = native.Care(
            checked=self._checked or is_users,
            traced=self._traced and bool(found and found.functions),
            truth_slip=slips.TRUTH_AS_WINNER if names_a_seat else 0,
            is_play=is_play,
            naming=self.scenario.game._naming,
            options=options,
        )
        return native.address_of(function, cls, access, care)

    def _new_run(self, attach: Attach | None = None) -> tuple[Run, Any, Callbacks]:
        table, calls = self._wiring.new_run()
        game, run, match = self.scenario.game, table.run, table.match
        if attach:
            attach(table)
        run.has_scores, run.has_goal = bool(game._scores), bool(game.goal)
        callbacks = Callbacks()
        if self._compile and not self._compile_users:
            for call in calls:
                callbacks.adopt(call)
        return run, match, callbacks

    def play(self, seed: int, first: int, count: int, stop: np.ndarray | None = None) -> Chunk:
        """Games `first` to `first + count - 1`; fewer if `stop[0]` becomes true meanwhile."""

        def of_companion(scenario: Scenario, games: range) -> Chunk:
            try:
                return self.companions[scenario].play_alone(seed, games, stop)
            except GameFailed as failure:
                if scenario.players != self.scenario.players:
                    seated = f" The seats were played by {scenario.strategy_label}."
                    failure.args = (failure.args[0] + seated,)
                raise

        games = range(first, first + count)
        added: list[np.ndarray] = []
        if self.scenario.observer:
            chunk, added = self._watch(functools.partial(self.play_alone, seed, games, stop), games)
        else:
            chunk = self.play_alone(seed, games, stop)
        if self.scenario.companions:
            chunk = accompanied(self.scenario, chunk, of_companion)
        if added and not chunk.games == np.shape(added[0])[-1] > 0:  # the run is being stopped
            return none_of(self.scenario, chunk)
        return chunk.with_rows(added)

    def table(self, attach: Attach | None = None) -> Callable[[int, range, np.ndarray], Chunk]:
        """Plays many short ranges in one memory, for one thread at a time: `(seed, games, stop)`.

        It leaves out the companions and the observer, and only its chunks' rows are their own.
        """
        return functools.partial(self._play, *self._new_run(attach))

    def play_alone(
        self, seed: int, games: range, stop: np.ndarray | None, attach: Attach | None = None
    ) -> Chunk:
        """Without the companions or the observer."""
        # Compiled functions cannot change a global.
        before = None if self._compile_users else self._digests()
        chunk = self._play(*self._new_run(attach), seed, games, stop)
        if before and not attach and self._digests() != before:
            # Harmless if it is only a counter, so look.
            again = self._play(*self._new_run(), seed, games[: min(chunk.games, _GAMES_REPEATED)])
            if not np.array_equal(again.rows, chunk.rows[:, : again.games]):
                raise RunError(
                    "A game depends on those before it, through a global that your code changes. "
                    "Keep such things in the game's state or the strategy's memory."
                )
        return chunk

    def _digests(self) -> list[str]:
        return [each.digest for each in self.users_code()]

    def replay(self, seed: int, index: int) -> Log:
        """One game, with its event log on."""
        log = self.log(seed, index)
        if all(event.name != UNWORDED for event in log.events):
            return log
        worded = self.as_plain().log(seed, index)
        if worded.failure and len(worded.events) < len(log.events):  # as in wording an f-string
            return worded
        return dataclasses.replace(log, events=worded.events[: len(log.events)])

    def log(
        self,
        seed: int,
        index: int,
        listens: bool = True,
        patience: float | None = None,
        stop: np.ndarray | None = None,
    ) -> Log:
        """One game as this engine plays it: compiled, it cannot put an f-string into words.

        `patience` is the seconds that a turn may take, if not the user's own choice. It is also
        all the time that the game has left, once `stop[0]` is true.
        """
        run, match, callbacks = self._new_run()
        events: list[Event] = []
        turn_starts: dict[int, int] = {}

        def hear(name: str, values: tuple[int, ...]) -> None:
            start = turn_starts.setdefault(match.turns, len(events))
            if len(events) - start < _MOST_EVENTS_IN_A_TURN:
                events.append(Event(name, values, *_snapshot(run, match)))

        match.listener.on = listens
        if self._compile:
            callbacks.listen(match.listener, hear)
        else:
            match.listener.hear.bind(hear, match.listener)
        chunk, failure = None, None
        try:
            chunk = self._play(run, match, callbacks, seed, range(index, index + 1), stop, patience)
        except GameFailed as raised:
            failure = raised
            if isinstance(raised.__cause__, failures.ENDLESS):
                del events[turn_starts.get(match.turns, len(events)) + _SHOWN_OF_AN_ENDLESS_TURN :]
        return Log(events, chunk, Event("", (), *_snapshot(run, match)), failure, run.simply_ended)

    def _play(
        self,
        run: Run,
        match: Any,
        callbacks: Callbacks,
        seed: int,
        games: range,
        stop: np.ndarray | None = None,
        patience: float | None = None,
    ) -> Chunk:
        schema, in_play = self.scenario.written, self._wiring.in_play
        rows = np.empty((len(schema.columns), len(games)), np.int32)
        run.seed, run.first, run.count = signed(seed), games.start, len(games)
        order = np.zeros((run.winning_seats, len(games)), np.int8)
        run.step, run.rows, run.order = games.step, rows.reshape(-1), order.reshape(-1)  # type: ignore[assignment]

        def work(stop: np.ndarray | None) -> tuple[int, dict[str, int], float]:
            with using(in_play), self._watching(run, match, stop, patience) as run.watch:
                watch.lend(run.luck, in_play.cards, in_play.seats)
                started = time.thread_time()
                try:
                    played = (_play_games if self._compile else play_games)(run)
                except Interrupted:
                    played = (run.index - run.first) // run.step
                finally:
                    if run.watch.place or run.watch.slips[0].kind:
                        self.users_code()  # another variant's file may have the same function
                    if callbacks.error:
                        raise callbacks.error
                return played, slips.in_words(run.watch), time.thread_time() - started

        try:
            if self._compile_users and self._users:
                played, slipped, seconds = interruptibly(work, stop)
            else:
                played, slipped, seconds = contextvars.copy_context().run(work, stop)
        except Exception as error:
            if type(error).__name__ == "BdbQuit":  # the user left their debugger
                raise KeyboardInterrupt from None
            with using(in_play):
                raise self._failure(error, run, match, seed) from error
        cells = {each.name: getattr(match.measures, each.name).array for each in schema.cells}
        places = _places(order[:, :played]) if run.is_shuffled else None
        chunk = Chunk(
            games.start, rows[:, :played], cells, match.decisions, slipped, seconds, places
        )
        return chunk.with_rows(self._settle(chunk.rows, games))

    def _settle(self, rows: np.ndarray, games: range) -> list[np.ndarray]:
        """The columns that follow from those that the kernel wrote."""
        game, schema, added = self.scenario.game, self.scenario.written, []
        if game._scores:
            added += scoring.settle(game, schema, self.scenario.parties, rows)
        if game._dealt_characters:
            added.append(characters.of_dealt(game, schema, rows, games))
        return added

    def _watching(
        self, run: Run, match: Any, stop: np.ndarray | None, patience: float | None
    ) -> contextlib.AbstractContextManager[watch.Watch]:
        if not self._users:
            return contextlib.nullcontext(watch.reset(stop, for_users=False))
        if not self._compile_users:
            words.TEXT_KEYS.set(self._text_keys)

        def progress() -> tuple[int, int]:  # not `turns`, which a game might be writing itself
            if patience and stop is not None and stop[0]:
                return run.index, 0
            return run.index, min(sum(match.turns_of), match.turn_limit)

        return watching(progress, stop, is_plain=not self._compile_users, seconds=patience)

    def _failure(self, error: Exception, run: Run, match: Any, seed: int) -> GameFailed:
        fuller: list[BaseException] = [error]

        def traced() -> BaseException:
            fuller[0] = self._fuller(error, seed, run.index)
            return fuller[0]

        what = failures.explain(self.scenario, error, run, match, traced)
        message = f"{what}, in game {run.index} of seed {seed}.{failures.cure(fuller[0])}"
        return GameFailed(message, seed, run.index, self.scenario)

    def _fuller(self, error: Exception, seed: int, index: int) -> BaseException:
        """Compiled code cannot put values into its messages, so ask plain Python for the same."""
        if self._compile_users and self._users and not isinstance(error, Halt):
            failure = self.as_plain().log(seed, index, False, _SECONDS_TO_EXPLAIN).failure
            cause = failure and failure.__cause__
            if (
                cause
                and not isinstance(cause, Endless)
                and line_of(error) in (None, line_of(cause))
            ):
                return cause
        return error


def _places(order: np.ndarray) -> np.ndarray:
    """From `Run.order` to `Chunk.order`."""
    return np.where(order > 0, order - 1, np.arange(len(order))[:, None])


def _snapshot(run: Run, match: Any) -> tuple[Any, Any, Any]:
    """Copies of the state, the hidden state and the seats' private records."""
    block = Block(run.memory.array.copy() if len(run.memory) else np.zeros(1))
    state, hidden, private = match.state, match.hidden, match.private
    return (
        type(state)._over(block, state._offset),
        type(hidden)._over(block, hidden._offset),
        Row.over(private._element, block, private._offset, len(private)),
    )
