"""Which lines of users' code many games reach, and a game that reaches each."""

import threading
import time
from dataclasses import dataclass

from balance.engine.agreement import SEED
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.native import places
from balance.native.errors import Line
from balance.native.sources import statements_of

GAMES = 100_000
_SECONDS = 30.0
_lock = threading.Lock()  # the process has one set of notes


@dataclass(frozen=True)
class Coverage:
    games: int
    """Fewer than `GAMES` if they are slow."""
    reached: dict[Line, int | None]
    """Each statement by its first line, with a game that reached it, if any did."""
    chosen: list[int]
    """Games that between them reach every line that any did."""
    slips: set[str]


def coverage_of(scenario: Scenario) -> Coverage:
    engine = Engine(scenario, checked=True, traced=True)
    codes = {each.__code__ for found in engine.users_code() for each in found.functions}
    with _lock:
        notes = {code: places.reached(code) for code in codes}
        for each in notes.values():
            each[:] = 0
        games, slips = _play(engine)
        last = {code: (each - 1).tolist() for code, each in notes.items()}
    reached: dict[Line, int | None] = {}
    for code, by_line in last.items():
        for lines in statements_of(code):
            found = max(
                by_line[lines.start - code.co_firstlineno : lines.stop - code.co_firstlineno],
                default=-1,
            )
            line = Line(code.co_filename, lines.start)
            reached[line] = found if found >= 0 else reached.get(line)
    chosen = {game for by_line in last.values() for game in by_line if game >= 0}
    return Coverage(games, reached, sorted(chosen), slips)


def _play(engine: Engine) -> tuple[int, set[str]]:
    played, ends = 0, time.perf_counter() + _SECONDS
    slips: set[str] = set()
    while played < GAMES and time.perf_counter() < ends:
        chunk = engine.play(SEED, played, min(played // 4 + 1, 5000, GAMES - played))
        played += chunk.games
        slips.update(chunk.slips)
    return played, slips
