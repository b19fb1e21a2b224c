"""What the page shows, in named parts. One thread posts them, and another reads."""

import threading
from collections.abc import Callable
from typing import Any

from balance.progress.reading import Reading


class Bulletin:
    def __init__(self) -> None:
        self.revision = 0
        self.read_progress: Callable[[], Reading] | None = None
        """Of the work under way, if there is any."""
        self._parts: dict[str, tuple[int, Any]] = {}
        self._lock = threading.Lock()

    def post(self, **parts: Any) -> None:
        """All at once, so that no reader has one without the others."""
        with self._lock:
            news = {
                name: part
                for name, part in parts.items()
                if name not in self._parts or self._parts[name][1] != part
            }
            if news:
                self.revision += 1
                self._parts |= {name: (self.revision, part) for name, part in news.items()}

    def since(self, revision: int) -> dict[str, Any]:
        with self._lock:
            parts = {name: part for name, (at, part) in self._parts.items() if at > revision}
            news = {"revision": self.revision, "parts": parts, "progress": None}
        if read := self.read_progress:
            reading = read()
            return news | {"progress": {"text": str(reading), "share": reading.share}}
        return news
