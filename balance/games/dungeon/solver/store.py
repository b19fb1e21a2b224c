"""Solved levels on disk, one file each. Nothing here fails: a file that will not do is a miss."""

import contextlib
import functools
import hashlib
import io
import os
import tempfile
from pathlib import Path

import numpy as np

from balance import native
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver.graph import explore
from balance.games.dungeon.solver.levels import Solved, Task
from balance.games.dungeon.solver.values import settle, try_out
from balance.native.fingerprint import fingerprint

MOST_BYTES = 1_000_000_000
_SMALLEST_FILE = 4096
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_NOT_OF_ONE_LEVEL = {
    *("first_level", "last_level", "max_turns", "seconds_per_turn", "skill_cap"),
    *("hero", "rewards", "maps", "monsters", "levels"),
}
"""Settings that reach a level only through its task, map and line-up, if at all."""


def folder() -> Path:
    return native.cache_folder() / "dungeon"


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


def _checksum(name: str, payload: bytes | memoryview) -> bytes:
    digest = hashlib.sha256(name.encode())
    digest.update(payload)
    return digest.digest()


def fetch(name: str) -> Solved | None:
    path = folder() / name
    try:
        content = path.read_bytes()
    except OSError:
        return None
    if _checksum(name, memoryview(content)[_CHECKSUM_BYTES:]) != content[:_CHECKSUM_BYTES]:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    arrays = io.BytesIO(content)
    arrays.seek(_CHECKSUM_BYTES)
    return Solved(*(np.load(arrays) for _ in Solved._fields))


def keep(name: str, solved: Solved) -> None:
    payload = io.BytesIO()
    for array in solved:
        np.save(payload, array)
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder(), delete=False) as file:
            file.write(_checksum(name, payload.getbuffer()))
            file.write(payload.getbuffer())
        os.replace(file.name, folder() / name)


def trim() -> None:
    """Delete the files longest unused, until the rest fit in `MOST_BYTES`."""
    files = []
    with contextlib.suppress(OSError):
        for path in folder().iterdir():
            with contextlib.suppress(OSError):
                status = path.stat()
                files.append((status.st_mtime, max(status.st_size, _SMALLEST_FILE), path))
    room = MOST_BYTES
    for _, size, path in sorted(files, reverse=True):
        room -= size
        if room < 0:
            with contextlib.suppress(OSError):
                path.unlink()
