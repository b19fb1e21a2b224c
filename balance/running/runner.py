"""Runs jobs wherever the user asked, and adds up what comes back."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Self

from balance import progress
from balance.engine.chunks import Chunk
from balance.engine.cores import core_count
from balance.errors import InputError, UsageError
from balance.files import ledger
from balance.learning.adaptive import train_for
from balance.learning.forecast.observer import forecasts_in
from balance.running.engines import Engines
from balance.running.job import (
    Job,
    Part,
    Play,
    Span,
    Totals,
    add_part,
    failures_in,
    games_in,
    tallies_in,
)
from balance.running.kept import Kept, kept_for
from balance.running.saved.stored_job import StoredJob
from balance.running.tally import Failure, Tally
from balance.running.threads import play_here, play_on_threads

if TYPE_CHECKING:
    from balance.running.cluster import Cluster
    from balance.running.saving import Recording, Saver


class _GivenUp(Exception):
    def __init__(self, results: Sequence[Tally | Failure]) -> None:
        self.results = results


def _give_up(results: Sequence[Tally | Failure]) -> NoReturn:
    raise _GivenUp(results)


@dataclass
class Runner:
    """Open for one command: `with Runner(...) as runner: runner.play(job)`."""

    threads: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    compile: bool = True
    search: Mapping[str, Any] = field(default_factory=dict)
    """For a command that plays steps before its last job: plain JSON that says which command."""

    _saver: Saver | None = field(default=None, init=False)
    _cluster: Cluster | None = field(default=None, init=False)

    def __enter__(self) -> Self:
        if self.scheduler is not None and not self.compile:
            raise UsageError("--no-compile plays on this machine: leave out --scheduler")
        return self

    def __exit__(self, *error: object) -> None:
        cluster, saver, self._cluster, self._saver = self._cluster, self._saver, None, None
        if saver:
            saver.folder.release()
        if cluster:
            cluster.close()

    def check(self, job: Job, step: str = "") -> None:
        """Raise whatever `play` would raise before its first game."""
        engines = self._engines(job)
        self._player(job, engines, self._claim(job, step, engines))

    def play(self, job: Job, step: str = "") -> Totals:
        """Play the command's job or, with `step`, one of the jobs that lead up to it."""
        engines = self._engines(job)
        stored, saver = self._claim(job, step, engines), self._saver
        if saver and stored and not step:
            return self._play_and_save(job, engines, stored, saver)
        found = saver.saved_step(job, stored, step) if saver and stored else None
        schemas = [each.schema for each in job.scenarios]
        kept = [] if step else kept_for(schemas, job.plan.get("goal", ""))
        tallies, seconds = found or self._add_up(job, self._player(job, engines, stored), kept=kept)
        if saver and stored and not found:
            saver.save_step(job, stored, step, tallies, seconds)
        chunks = functools.partial(self._play_again, job, engines, stored, games_in(tallies))
        return Totals.of(job, tallies, seconds, chunks, kept)

    def play_unless_any_fails(self, job: Job, step: str) -> Totals | dict[int, Failure]:
        """Play a search's last job, but give it up if one of the scenarios that may fail does.

        It then counts as one more step, called `step`, and another job may take its place.
        """
        saver = self._saver
        stored = StoredJob(job, self.compile) if saver else None
        found = saver.saved_step(job, stored, step) if saver and stored else None
        if found:
            results: Sequence[Tally | Failure] = found[0]
        else:
            try:
                return self.play(replace(job, on_failure=_give_up))
            except _GivenUp as given_up:
                results = given_up.results
        if saver and stored:
            if not found:
                saver.save_step(job, stored, step, results, 0.0)
            saver.discard(stored)
        return failures_in(results)

    def _engines(self, job: Job) -> Engines:
        """Any `learned` players are trained first, side by side, and then any forecasts."""
        train_for(job.scenarios, self.threads or core_count())
        for scenario in job.scenarios:
            forecasts_in(scenario, self.threads)
        return Engines(job.scenarios, self.compile)

    def _claim(self, job: Job, step: str, engines: Engines) -> StoredJob | None:
        """Take the folder, if there is one. The job is described only for a folder or a cluster."""
        if self.out is None and self.scheduler is None:
            return None
        stored = StoredJob(job, self.compile)
        if self.out is not None:
            from balance.running.saving import Saver

            self._saver = self._saver or Saver(self.out, self.search)
            self._saver.claim(job, stored, step)
            self._saver.confirm(job, stored, step, lambda: self._player(job, engines, stored))
        return stored

    def _player(self, job: Job, engines: Engines, stored: StoredJob | None) -> Play:
        """What plays spans, once all is checked and compiled."""
        if self.scheduler is None or stored is None:
            _prepare(engines)
            return self._local(engines)
        from balance.running.cluster import Cluster, check_can_travel

        check_can_travel(stored)
        self._cluster = self._cluster or Cluster(self.scheduler, stored)
        _prepare(engines)
        return functools.partial(self._cluster.play, job, stored)

    def _local(self, engines: Engines) -> Play:
        if not self.compile:
            return lambda spans: play_here(spans, engines)
        return lambda spans: play_on_threads(spans, engines, self.threads or core_count())

    def _play_and_save(self, job: Job, engines: Engines, stored: StoredJob, saver: Saver) -> Totals:
        from balance.running.saving import Recording

        def again(scenario: int, games: range) -> Chunk:
            return engines(scenario).play(job.seed, games.start, len(games))

        if had := saver.clear_superseded():  # the folder keeps them all, however few are wanted
            self._play_and_save(replace(job, games=had, enough=None), engines, stored, saver)
        recording = Recording(saver, job, stored)
        tallies, seconds = self._add_up(job, self._player(job, engines, stored), recording)
        games = games_in(tallies)
        chunks = functools.partial(recording.archive.chunks, games, again=again)
        return Totals.of(job, tallies, recording.finish(games, seconds), chunks)

    def _add_up(
        self, job: Job, play: Play, recording: Recording | None = None, kept: Sequence[Kept] = ()
    ) -> tuple[list[Tally | Failure], float]:
        """The tallies, and the seconds that their games took."""
        tallies: list[Tally | Failure] = []
        spans = (_knowing(span, job, tallies) for span in job.schedule.all_spans())
        on_rows = None if recording else job.on_rows
        if kept or on_rows:
            spans = (replace(span, wants_rows=True) for span in spans)
        work = map(recording.look_up, spans) if recording else spans
        seconds = 0.0
        with (
            progress.task(unit=progress.GAMES) as task,
            contextlib.closing(_in_order(work, play, task)) as parts,
        ):
            _expect(task, job, tallies)
            for part, taken in parts:
                if add_part(tallies, part) and job.on_failure:
                    job.on_failure(tallies)
                if recording:
                    recording.add(part)
                if kept or on_rows:
                    for place, chunk in zip(tallies_in(part.tallies), part.chunks, strict=True):
                        if kept:
                            kept[part.span.scenarios[place]].add(chunk)
                        if on_rows:
                            on_rows(part.span.scenarios[place], chunk)
                seconds += taken
                if part.span.scenarios.stop == len(job.scenarios):
                    if recording:
                        recording.reach(tallies, seconds)
                    if not games_in(tallies) or (job.enough and job.enough(tallies_in(tallies))):
                        break
                    _expect(task, job, tallies)
        return tallies, seconds

    def _play_again(
        self, job: Job, engines: Engines, stored: StoredJob | None, games: int, scenario: int
    ) -> Iterator[Chunk]:
        alone = range(scenario, scenario + 1)
        ranges = job.schedule.up_to(games).ranges()
        spans = (Span(job.seed, each, alone, (scenario,), wants_rows=True) for each in ranges)
        with contextlib.ExitStack() as stack:
            play = self._local(engines)
            if self.scheduler is not None and stored:
                from balance.running.cluster import Cluster

                with contextlib.suppress(InputError):  # if it has gone, the games are the same here
                    cluster = stack.enter_context(
                        contextlib.closing(Cluster(self.scheduler, stored))
                    )
                    play = functools.partial(cluster.play, job, stored)
            for part in stack.enter_context(contextlib.closing(play(spans))):
                yield from part.chunks


def _prepare(engines: Engines) -> None:
    """A game's `prepare` or a strategy's tables may read files that nothing knew of till now."""
    engines.check()
    ledger().check_claims()


def _knowing(span: Span, job: Job, results: Sequence[Tally | Failure]) -> Span:
    """The span, told which of its scenarios may fail, and which have done so by now."""
    may_fail = job.may_fail.intersection([*span.scenarios, *span.baselines])
    failed = {
        at: result
        for at in may_fail
        if at < len(results) and isinstance(result := results[at], Failure)
    }
    return replace(span, may_fail=may_fail, failed=failed)


def _expect(task: progress.Task, job: Job, results: Sequence[Tally | Failure]) -> None:
    """Tell `task` what is left, at the start or after a range of games."""
    played, scenarios, most = games_in(results), len(job.scenarios), job.games or math.inf
    if not job.enough:
        task.expect((most - played) * scenarios, is_exact=True)
    elif played and job.games_needed:
        more = job.games_needed(tallies_in(results)) - played
        ranges = max(math.ceil(more / job.chunk_games), 1)
        task.expect(min(ranges * job.chunk_games, most - played) * scenarios)
    else:
        task.expect(min(job.chunk_games, most - played) * scenarios, "at least")


def _in_order(
    work: Iterable[Span | Part], play: Play, task: progress.Task
) -> Generator[tuple[Part, float], None, None]:
    """Each part with its seconds: by the clock if it is played now, or else as it was saved."""
    for is_saved, stretch in itertools.groupby(work, lambda each: isinstance(each, Part)):
        items: Any = stretch
        if is_saved:
            for part in items:
                task.skip(len(part.span.games) * len(part.span.scenarios))
                yield part, part.seconds
            continue
        last = time.perf_counter()
        with contextlib.closing(play(items)) as parts:
            for part in parts:
                now = time.perf_counter()
                task.advance(len(part.span.games) * len(part.span.scenarios))
                yield part, now - last
                last = now
