"""Holds users' compiled code to what it does as plain Python, by playing games both ways."""

import contextlib
import hashlib
import io
import itertools
import logging
import pickle
import time
from collections.abc import Iterator, Sequence
from contextvars import ContextVar

import numpy as np

from balance import native, progress
from balance.core import authored
from balance.core.game import Game
from balance.engine.differences import first_difference
from balance.engine.playing import Engine, GameFailed, Log
from balance.engine.scenario import Scenario
from balance.errors import BalanceError
from balance.native import store
from balance.native.errors import Endless

SEED = 0
_GAMES = 40
"""In all, shared among as many of a job's scenarios."""
_SECONDS, _SECONDS_AGAIN = 2.0, 0.3
"""For a job; and for one whose code has had its turn in this process, as in a search."""
_REHEARSED_TURN = 0.25
_PLAIN_IS_SLOWER = 1000
_NUMBER_AS_CARD = (
    " One cause is a bare number that is compared with a card's id: keep a card in a field of "
    "type balance.CardId, and loop over balance.CARDS, not over a range."
)
_MOST_BYTES_WATCHED = 1 << 20
_TOO_SLOW = (
    "Your code is too slow as plain Python, so no game of it was compared with the compiled."
)

_tried: set[str] = set()
_passed: set[str] = set()
"""The code that has not been found to differ, under some settings or other."""

_is_put_off = ContextVar("is_put_off", default=False)


@contextlib.contextmanager
def put_off() -> Iterator[None]:
    """For a rough answer that a checked one will replace. Code must still have passed once."""
    token = _is_put_off.set(True)
    try:
        yield
    finally:
        _is_put_off.reset(token)


def forget() -> None:
    """Give all code its full turn again, as a new process would."""
    _tried.clear()
    _passed.clear()


class Rehearsal:
    """The plain half of a comparison, played early: while a user's game is being compiled."""

    def __init__(self, scenarios: Sequence[Scenario]) -> None:
        chosen = [scenarios[at] for at in spread(len(scenarios))]
        play = scenarios[0].game.play
        is_all_plain = native.is_users(getattr(play, "py_func", play).__code__)
        self._left = list(zip(itertools.cycle(chosen), range(_GAMES))) if is_all_plain else []
        self._engines: dict[Scenario, Engine] = {}
        self.logs: dict[tuple[Scenario, int], Log] = {}

    def play(self, stop: np.ndarray) -> None:
        """It gives up at any trouble, which the comparison itself will meet and explain."""
        while self._left and not stop[0]:
            scenario, index = self._left[0]
            try:
                if scenario not in self._engines:
                    self._engines[scenario] = Engine(scenario.alone, compile_users=False)
                with contextlib.redirect_stdout(io.StringIO()):
                    log = self._engines[scenario].log(SEED, index, False, _REHEARSED_TURN, stop)
            except BalanceError:
                log = None
            if not (log and log.chunk and len(log.last.state._block.bytes) < _MOST_BYTES_WATCHED):
                self._left.clear()
            elif log.chunk.games:
                self.logs[self._left.pop(0)] = log


def agrees(
    engine: Engine,
    plain: Engine,
    index: int,
    patience: float | None = None,
    rehearsed: Log | None = None,
) -> bool:
    """Play one game both ways, and raise `GameFailed` if they differ, or if plain Python fails.

    False if it could not be compared: compiled code failed, or it is too much for plain Python.
    """
    compiled = engine.log(SEED, index, False, patience)
    if compiled.failure:
        return False
    other = rehearsed or plain.log(SEED, index, False, patience)
    if other.failure and isinstance(other.failure.__cause__, Endless | RecursionError):
        return False
    if other.failure:
        message = f"{other.failure} That is as plain Python; compiled, the game went on."
        raise GameFailed(message, SEED, index, engine.scenario) from other.failure.__cause__
    difference = first_difference(engine.scenario, compiled, other)
    if difference is None:
        return True
    if len(compiled.last.state._block.bytes) < _MOST_BYTES_WATCHED:  # each event copies them all
        logs = engine.log(SEED, index), plain.log(SEED, index)
        difference = first_difference(engine.scenario, *logs) or difference
    hint = _NUMBER_AS_CARD if _names_cards(engine.scenario.game) else ""
    raise GameFailed(
        f"Your code plays game {index} of seed {SEED} one way compiled, and another as plain "
        f"Python. The first difference: {difference}.{hint}",
        SEED,
        index,
        engine.scenario,
    )


def _names_cards(game: Game) -> bool:
    return not authored.texts_in(game._functions(game.strategies)).isdisjoint(game._naming.ids)


def spread(count: int) -> list[int]:
    """The scenarios of a job to compare: all of them, or the first, the last and some between."""
    if count <= _GAMES:
        return list(range(count))
    return [at * (count - 1) // (_GAMES - 1) for at in range(_GAMES)]


def check_once(engines: Sequence[Engine], rehearsal: Rehearsal) -> None:
    """Compare a few games of each, unless this code has passed under these settings before.

    The engines call the same functions. They pass only if each has had a game compared.
    """
    code = repr([each.digest for each in engines[0].users_code()])
    scenarios = [(each.scenario.settings, each.scenario.strategy_label) for each in engines]
    key = "agrees-" + hashlib.sha256(repr((code, scenarios)).encode()).hexdigest()[:40]
    if store.fetch(key):
        _passed.add(code)
        return
    if _is_put_off.get() and code in _passed:
        return
    is_new = code not in _tried
    _tried.add(code)
    with contextlib.redirect_stdout(io.StringIO()):  # these games are not the user's
        playable = _playable(engines, is_new)
        compared = _compare(playable, _SECONDS if is_new else _SECONDS_AGAIN, rehearsal)
    _passed.add(code)
    if len(compared) == len(engines):
        store.keep(key, pickle.dumps(True))


def _playable(engines: Sequence[Engine], says_why: bool) -> Iterator[tuple[Engine, Engine]]:
    """Each engine with its plain twin, round and round, but for those that cannot be compared."""
    pairs = []
    for engine in engines:
        seconds = _seconds_for(engine)
        if seconds is None:  # the run will say so itself, of a game of its own seed
            continue
        if seconds * _PLAIN_IS_SLOWER > 5 * _SECONDS:
            if says_why:
                logging.getLogger("balance").warning(_TOO_SLOW)
            break
        pairs.append((engine, engine.as_plain()))
        yield pairs[-1]
    yield from itertools.cycle(pairs)


def _compare(
    pairs: Iterator[tuple[Engine, Engine]], seconds: float, rehearsal: Rehearsal
) -> set[Engine]:
    """The engines that had a game compared in the time."""
    compared, ends = set(), time.process_time() + seconds
    for index, (engine, plain) in zip(range(_GAMES), pairs, strict=False):
        progress.checkpoint()
        if agrees(engine, plain, index, _SECONDS, rehearsal.logs.get((engine.scenario, index))):
            compared.add(engine)
        if time.process_time() > ends:
            break
    return compared


def _seconds_for(engine: Engine) -> float | None:
    """What a compiled game takes, or None if one fails."""
    seconds = []
    for index in range(2):
        if (chunk := engine.log(SEED, index, False, _SECONDS / 4).chunk) is None:
            return None
        seconds.append(chunk.busy_seconds)
    return min(seconds)
