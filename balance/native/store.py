"""Machine code on disk, in the user's cache folder, one file for each fingerprint."""

import contextlib
import pickle
from typing import Any

from balance.files import Cache

_CACHE = Cache("code", unused_seconds=30 * 24 * 3600)
_LONGEST_BUILD_SECONDS = 60


def fetch(key: str) -> Any | None:
    """What was kept under `key`; None if nothing was, or if the file is damaged."""
    payload = _CACHE.fetch(f"{key}.bin")
    return None if payload is None else pickle.loads(payload)


def is_empty() -> bool:
    return _CACHE.is_empty()


def keep(key: str, payload: bytes) -> None:
    """Store a pickle, and drop those long unused."""
    _CACHE.keep(f"{key}.bin", payload)
    _CACHE.trim()


def claim(key: str) -> contextlib.AbstractContextManager[None]:
    """Wait for any other process that is making what goes under `key`, and have the next wait."""
    return _CACHE.claim(f"{key}.bin", _LONGEST_BUILD_SECONDS)
