"""The page with dials: from a change to its first figures, while the old ones are being played."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.timing import Finding, command, seconds, side_by_side

_HARBOUR = Path(__file__).parent.parent / "docs" / "examples" / "harbour.py"
_CASES = {
    "zombies": ("zombies", "deck.zombie"),
    "zombies, `expert`": ("zombies --strategy expert", "deck.zombie"),
    "dungeon": ("dungeon", "hero.health"),
    "Harbour": (str(_HARBOUR), ""),
}
_CHANGES, _MOST_SECONDS = 15, 0.5


class _Client:
    def __init__(self, address: str) -> None:
        self._home = address.replace("?token=", "")
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.parts: dict[str, Any] = {}
        self._revision = 0

    def _json(self, path: str, body: bytes | None = None) -> Any:
        with self._opener.open(f"{self._home}/{path}", body) as reply:
            return json.load(reply)

    def await_figures(self, revision: int = 1) -> None:
        while self._revision < revision or not self._has_figures():
            news = self._json(f"news?since={self._revision}")
            self.parts |= news["parts"]
            self._revision = news["revision"]

    def _has_figures(self) -> bool:
        return "answer" in self.parts and self.parts["answer"]["stamp"] == self.parts["stamp"]

    def turn(self, key: str, value: int) -> None:
        asked = json.dumps({"key": key, "value": str(value)}).encode()
        self.await_figures(self._json("do/turn", asked)["revision"])


def page() -> Iterator[Finding]:
    for name, (game, key) in _CASES.items():
        command(f"simulate {game} -n 10")
        [typed] = side_by_side(lambda game=game: command(f"simulate {game} -n 1000"))
        waits = _waits(game, key)
        usual, longest = statistics.median(waits), max(waits)
        shown = f"{usual:.2f} s, at most {longest:.2f} s; {usual / typed:.2f}× a 1,000-game command"
        what = f"{name}: from a change on the page to its first figures"
        yield Finding(what, shown, f"≤ {_MOST_SECONDS} s", usual <= _MOST_SECONDS)


def _waits(game: str, key: str) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "balance", "serve", *game.split(), "--no-browser"]
        with subprocess.Popen(
            [*line, "--out", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as process:
            try:
                assert process.stdout
                client, waits = _Client(process.stdout.readline().strip()), []
                client.await_figures()
                key = key or next(each["key"] for each in client.parts["dials"] if each["is_deck"])
                for step in range(_CHANGES):
                    time.sleep(0.1 * step)  # so that each meets the old work at another point
                    waits.append(seconds(lambda value=20 + step: client.turn(key, value)))
                return waits
            finally:
                process.terminate()
