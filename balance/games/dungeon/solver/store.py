"""Solved levels on disk, one file each."""

import functools
import hashlib
import io
from pathlib import Path

import numpy as np

from balance.files import Cache
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver.graph import explore
from balance.games.dungeon.solver.levels import Solved, Task
from balance.games.dungeon.solver.values import settle, try_out
from balance.native.fingerprint import fingerprint

CACHE = Cache("dungeon", most_bytes=1_000_000_000)
_NOT_OF_ONE_LEVEL = {
    *("first_level", "last_level", "max_turns", "seconds_per_turn", "skill_cap"),
    *("hero", "classes", "rewards", "maps", "monsters", "levels"),
}
"""Settings that reach a level only through its task, map and line-up, if at all."""


@functools.cache
def _code() -> str:
    """A digest of the compiled loops, and of the Python that lays out their tables."""
    here = Path(__file__).parent
    sources = sorted([*here.glob("*.py"), *here.parent.glob("*.py")])
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
    return digest.hexdigest() + "".join(map(fingerprint, (explore, settle, try_out)))  # type: ignore[arg-type]


def name_of(settings: DungeonSettings, task: Task) -> str:
    """A digest of everything that the answer to a task depends on."""
    level = settings.map_of(task.number), settings.line_up(task.number)
    others = settings.model_dump_json(exclude=_NOT_OF_ONE_LEVEL)
    described = repr((_code(), others, level, task.skills, task.prizes, task.bound))
    return hashlib.sha256(described.encode()).hexdigest()[:40]


def fetch(name: str) -> Solved | None:
    if (payload := CACHE.fetch(name)) is None:
        return None
    arrays = io.BytesIO(payload)
    return Solved(*(np.load(arrays) for _ in Solved._fields))


def keep(name: str, solved: Solved) -> None:
    payload = io.BytesIO()
    for array in solved:
        np.save(payload, array)
    CACHE.keep(name, payload.getbuffer())
