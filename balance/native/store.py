"""Machine code on disk, in the user's cache folder, one file for each fingerprint."""

import contextlib
import hashlib
import os
import pickle
import tempfile
import time
from pathlib import Path
from typing import Any

import platformdirs

_UNUSED_FOR_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    """Where compiled code and solved levels are kept; `BALANCE_CACHE` moves it."""
    return Path(os.environ.get("BALANCE_CACHE") or platformdirs.user_cache_dir("tabletop-balance"))


def _path(key: str) -> Path:
    return cache_folder() / "code" / f"{key}.bin"


def fetch(key: str) -> Any | None:
    """What was kept under `key`; None if nothing was, or if the file is damaged."""
    try:
        content = _path(key).read_bytes()
    except OSError:
        return None
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        return None
    with contextlib.suppress(OSError):
        _path(key).touch()
    return pickle.loads(payload)


def keep(key: str, payload: bytes) -> None:
    """Store a pickle, and drop files long unused. With no writable folder, do nothing."""
    path = _path(key)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(hashlib.sha256(payload).digest() + payload)
        os.replace(file.name, path)
        for other in path.parent.iterdir():
            if other.stat().st_mtime < time.time() - _UNUSED_FOR_SECONDS:
                other.unlink()
