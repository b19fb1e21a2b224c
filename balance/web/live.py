"""Plays each version against the baseline in ever longer rounds, each from the first game."""

from __future__ import annotations

import contextlib
import time
from dataclasses import dataclass
from typing import Any

import balance
from balance.engine import agreement
from balance.errors import BalanceError
from balance.report.contents.glance import Glance, glance
from balance.web.bench import Bench
from balance.web.design import Design, Version

_FIRST_SECONDS = 0.1
_FEWEST, _USUAL, _MOST = 20, 100, 5000
"""The games of a first round: `_USUAL` until the pace is known."""
_GROWTH = 5
_ROUGH_WITH_PRECISION = 20_000
_MOST_KEPT = 100


@dataclass(frozen=True)
class Answer:
    glance: Glance | None = None
    error: str = ""
    rounds: int = 0

    @property
    def is_final(self) -> bool:
        return bool(self.error or (self.glance and self.glance.is_final))


class Live:
    """For one reading of the baseline's files."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._answers: dict[str, Answer] = {}
        self._paces: dict[str, float] = {}
        """Games a second, by who plays."""
        self._last_final: tuple[str, Any] = ("", None)

    def answer(self, design: Design, version: Version) -> Answer:
        return self._answers.get(design.stamp(version), Answer())

    def final_result(self, design: Design) -> Any:
        """The present version's, if that was the last to be finished; or None."""
        stamp, result = self._last_final
        return result if stamp == design.stamp(design.now) else None

    def next_version(self, design: Design) -> Version | None:
        """The present one, though each named one soon has a rough answer beside it."""
        versions = [design.now, *design.named.values()]
        left = [each for each in versions if not self.answer(design, each).is_final]
        unseen = [each for each in left if not self.answer(design, each).rounds]
        if unseen and self.answer(design, design.now).rounds > 1:
            return unseen[0]
        return left[0] if left else None

    def fail(self, design: Design, version: Version, error: str) -> None:
        self._keep(design.stamp(version), Answer(error=error, rounds=1))

    def play(self, design: Design, version: Version, games: int | None = None) -> Any:
        """Its result, with the command line's own number of games unless one is given."""
        options = self._bench.options(design)
        if games:
            options |= {"games": games, "precision": None}
        return _played(self._bench.game, version, options)

    def play_a_round(self, design: Design, version: Version) -> None:
        so_far, stamp = self.answer(design, version), design.stamp(version)
        games, began = self._games(design, so_far), time.perf_counter()
        result = self._roughly(design, version, games, not so_far.rounds) if games else None
        result = result or self.play(design, version, games)
        variants = list(result._played.variants.values())
        played = variants[0].summary.games * len(variants)
        seconds = min(result._played.totals.seconds, time.perf_counter() - began)
        self._paces[str(design.conditions)] = played / max(seconds, 1e-6)
        found = glance(variants, result.warnings, is_final=games is None)
        self._keep(stamp, Answer(found, rounds=so_far.rounds + 1))
        if games is None:
            self._last_final = stamp, result

    def _roughly(self, design: Design, version: Version, games: int, is_first: bool) -> Any:
        """Without running the game's file again; and at first, without checking its compiled code.

        None after any fault, which is then met in the usual way, and told with the file's name.
        """
        options = self._bench.options(design) | {"games": games, "precision": None}
        haste = agreement.put_off() if is_first else contextlib.nullcontext()
        with contextlib.suppress(BalanceError), haste:
            return _played(self._bench.start.game, version, options)
        return None

    def _games(self, design: Design, so_far: Answer) -> int | None:
        """None for the last round, whose length was fixed before any game was seen."""
        request, pace = self._bench.request, self._paces.get(str(design.conditions))
        if so_far.glance:
            games = _GROWTH * so_far.glance.games
        elif pace:
            games = int(float(f"{min(max(pace * _FIRST_SECONDS / 2, _FEWEST), _MOST):.0e}"))
        else:
            games = _USUAL if request.compile else _FEWEST
        last = request.games or _ROUGH_WITH_PRECISION
        return games if 2 * games <= last else None

    def _keep(self, stamp: str, answer: Answer) -> None:
        self._answers.pop(stamp, None)
        self._answers[stamp] = answer
        if len(self._answers) > _MOST_KEPT:
            del self._answers[next(iter(self._answers))]


def _played(game: Any, version: Version, options: dict[str, Any]) -> Any:
    if version.changes:
        return balance.compare(game, [version.changes], **options)
    return balance.simulate(game, **options)
