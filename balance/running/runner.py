"""Runs jobs wherever the user asked, and adds up what comes back."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from balance.core.engine import Chunk, Engine
from balance.running.job import Job, Piece, Totals
from balance.running.tally import Tally, prepare_to_tally
from balance.running.threads import core_count, play_here, play_on_threads

Progress = Callable[[int | None], contextlib.AbstractContextManager[Callable[[int], None]]]
"""Given the games to be played in all, if known, a context whose value is told of each few done."""


@dataclass
class Runner:
    """Open for one command: `with Runner(...) as runner: runner.play(job)`."""

    threads: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    compile: bool = True
    progress: Progress = lambda total: contextlib.nullcontext(lambda games: None)
    search: Mapping[str, Any] = field(default_factory=dict)
    """For a command that plays steps before its last job: plain JSON that says which command."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def play(self, job: Job, step: str = "") -> Totals:
        """Play the command's job or, with `step`, one of the jobs that lead up to it."""
        engines = [Engine(scenario, compile=self.compile) for scenario in job.scenarios]
        prepare_to_tally()
        tallies: list[Tally] = []
        started = time.perf_counter()
        with (
            self.progress(job.games and job.games * len(engines)) as advance,
            contextlib.closing(self._pieces(job, engines, job.ranges())) as pieces,
        ):
            for piece in pieces:
                if piece.scenario == len(tallies):
                    tallies.append(piece.tally)
                else:
                    tallies[piece.scenario] += piece.tally
                advance(piece.tally.games)
                if piece.scenario == len(engines) - 1 and job.enough and job.enough(tallies):
                    break
        seconds = time.perf_counter() - started

        def chunks(scenario: int) -> Iterator[Chunk]:
            again = Job([job.scenarios[scenario]], job.seed, tallies[scenario].games)
            pieces = self._pieces(again, [engines[scenario]], again.ranges())
            return (piece.chunk for piece in pieces)

        return Totals(job, tallies, seconds, chunks)

    def _pieces(
        self, job: Job, engines: list[Engine], ranges: Iterable[range]
    ) -> Generator[Piece, None, None]:
        if self.compile:
            yield from play_on_threads(job, engines, ranges, self.threads or core_count())
        else:
            yield from play_here(job, engines, ranges)
