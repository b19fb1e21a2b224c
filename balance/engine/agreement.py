"""Holds users' compiled code to what it does as plain Python, once for each version of it.

numba reads a variable that was never set, and makes `2 ** -1` zero, without a word. A few games
played both ways catch such slips before they become a million wrong games.
"""

import contextlib
import hashlib
import io
import pickle
import time

import numpy as np

from balance.engine.playing import Engine, GameFailed
from balance.native import store

SEED = 0
_GAMES, _SECONDS = 30, 2.0
_PLAIN_IS_SLOWER = 2000


def check_agreement(engine: Engine, games: int) -> None:
    """Raise `GameFailed` at the first of these games that plain Python plays otherwise."""
    scenario, started = engine.scenario, time.perf_counter()
    rows, plain = engine.play(SEED, 0, games).rows, Engine(scenario, compile_users=False)
    for index in range(games):
        if not np.array_equal(plain.play(SEED, index, 1).rows[:, 0], rows[:, index]):
            raise GameFailed(
                f"Your code plays game {index} of seed {SEED} one way compiled, and another as "
                "plain Python. Look for a negative power (2 ** -1), a number beyond 64 bits, or a "
                "global that it changes; replay that game with and without --no-compile.",
                SEED,
                index,
                scenario,
            )
        if time.perf_counter() - started > _SECONDS:
            return


def check_once(engine: Engine) -> None:
    """`check_agreement`, unless this code has passed it before or is too slow to run plain."""
    digests = engine.users_code()
    key = "agrees-" + hashlib.sha256(repr(digests).encode()).hexdigest()[:40]
    if not digests or store.fetch(key):
        return
    with contextlib.redirect_stdout(io.StringIO()):  # these games are not the user's
        started = time.perf_counter()
        try:
            engine.play(SEED, 0, _GAMES)
        except GameFailed:  # the run will say so itself, of a game of its own seed
            return
        if (time.perf_counter() - started) / _GAMES * _PLAIN_IS_SLOWER < 5 * _SECONDS:
            check_agreement(engine, _GAMES)
    store.keep(key, pickle.dumps(True))
