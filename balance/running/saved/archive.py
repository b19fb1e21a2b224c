"""Reads a saved run: its files by name, and its totals without playing."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from balance.engine.chunks import Chunk
from balance.errors import InputError, RunError
from balance.files import GAMES, TOTALS
from balance.running.description import Description
from balance.running.job import Job, Schedule, Span, Totals, add_part, games_in
from balance.running.saved import restore, tallyfile
from balance.running.saved.chunkfile import ChunkFile
from balance.running.saved.folder import Manifest
from balance.running.saved.migration import is_outdated, with_true_lengths
from balance.running.tally import Failure, Tally

_FILE_NAME = re.compile(r"(\d+)-0+\.parquet")
_ANY_FILE = "[0-9]*-[0-9]*.parquet"


def file_name(span: Span) -> str:
    return f"{GAMES}/{span.games.start:012}-{span.scenarios.start:04}.parquet"


def files_of_games(path: Path) -> list[Path]:
    return list((path / GAMES).glob(_ANY_FILE))


def read_tallies(path: Path) -> tuple[dict[str, Any], list[Tally | Failure]] | None:
    """None if the file is missing or damaged."""
    try:
        return tallyfile.decode(path.read_bytes())
    except OSError:
        return None


@dataclass(frozen=True)
class Archive:
    path: Path
    run: str
    schedule: Schedule
    descriptions: Sequence[Description]
    plan: Mapping[str, Any]

    @staticmethod
    def of(path: Path, run: str, job: Job) -> Archive:
        return Archive(path.absolute(), run, job.schedule, job.descriptions, job.plan)

    def file(self, span: Span) -> ChunkFile | None:
        file = self._as_saved(span)
        if file is None or not file.counts_timeouts_as_lengths:
            return file
        return with_true_lengths(file, self.schedule.baselines, self.descriptions, self._holding)

    def _as_saved(self, span: Span) -> ChunkFile | None:
        return ChunkFile.read(self.path / file_name(span), self.run, span)

    def _holding(self, scenario: int, games: range) -> ChunkFile | None:
        return self._as_saved(self._span_of(scenario, games))

    def _span_of(self, scenario: int, games: range) -> Span:
        group = scenario // self.schedule.chunk_scenarios
        return next(itertools.islice(self.schedule.spans(games), group, None))

    def extent(self) -> int:
        """The number of games that the files reach to, whether or not all of them are whole."""
        names = []
        with contextlib.suppress(OSError):
            names = os.listdir(self.path / GAMES)
        last = max((int(m[1]) for m in map(_FILE_NAME.fullmatch, names) if m), default=0)
        file = self.file(next(self.schedule.spans(range(last, last + 1))))
        return file.games.stop if file else last

    def chunks(
        self, games: int, scenario: int, again: Callable[[int, range], Chunk] | None = None
    ) -> Iterator[Chunk]:
        """One scenario's rows. `again` plays those that cannot be read."""
        first = self._span_of(scenario, range(0))
        for wanted in self.schedule.up_to(games).ranges():
            span = replace(first, games=wanted)
            if (file := self._as_saved(span)) and len(file.games) >= len(wanted):
                yield file.chunk(scenario, self.descriptions[scenario].schema, len(wanted))
            elif again:
                yield again(scenario, wanted)
            else:
                raise RunError(
                    f"{self.path / file_name(span)} is missing or damaged. To play those games "
                    f"again, repeat the run's command: {_command(self.path, self.plan)}"
                )

    def totals(self, most: int | None) -> tuple[list[Tally | Failure], float]:
        """The tallies of as many games as are whole, up to `most`, and the seconds they took."""
        facts, tallies = read_tallies(self.path / TOTALS) or ({}, [])
        is_too_long = most is not None and games_in(tallies) > most
        if facts.get("run") != self.run or is_too_long or is_outdated(facts, tallies):
            facts, tallies = {"seconds": 0.0}, []
        seconds = facts["seconds"]
        for games in self.schedule.up_to(most).ranges(games_in(tallies)):
            files = itertools.takewhile(
                bool, map(self.file, spans := list(self.schedule.spans(games)))
            )
            parts = [file.part for file in files if file]
            if len(parts) < len(spans) or len({part.span.games for part in parts}) > 1:
                break
            for part in parts:
                add_part(tallies, part)
                seconds += part.seconds
            if len(parts[0].span.games) < self.schedule.chunk_games:
                break
        return tallies, seconds


def open_run(path: Path, manifest: Manifest) -> Totals:
    if "scenarios" not in manifest:
        raise InputError(
            f"{path} holds a search that has not ended, so it has no result yet. "
            "The command that began it goes on from where it stopped."
        )
    plan, played = manifest["plan"], manifest["games_played"]
    descriptions = restore.descriptions_of(manifest)
    schedule = Schedule(
        manifest["seed"],
        manifest["games"],
        [each["baseline"] for each in manifest["scenarios"]],
        manifest["chunk_games"],
        manifest["chunk_scenarios"],
    )
    archive = Archive(path.absolute(), manifest["run"], schedule, descriptions, plan)
    tallies, seconds = archive.totals(played)
    facts, stored = read_tallies(path / TOTALS) or ({}, [])
    is_all_left = facts.get("run") == archive.run and is_outdated(facts, stored)
    is_all_left = is_all_left and games_in(tallies) < games_in(stored)
    if is_all_left:
        tallies, seconds = stored, facts["seconds"]
    if not tallies:
        raise InputError(
            f"{path} holds no whole chunk of games. To play them: {_command(path, plan)}"
        )
    games = games_in(tallies)
    warnings = _shortfall(path, manifest, games)
    if is_all_left:
        warnings.append(
            "Timeouts are counted in this run's lengths, as some of its files of games are gone. "
            f"To put that right: {_command(path, plan)}"
        )
    if games == played:
        seconds = manifest["seconds"]
    chunks = functools.partial(archive.chunks, games)
    version = manifest["balance_version"]
    return Totals(descriptions, schedule, plan, tallies, seconds, chunks, warnings, version)


def _shortfall(path: Path, manifest: Manifest, games: int) -> list[str]:
    played = manifest["games_played"]
    wanted = played or manifest["games"]
    if wanted and games >= wanted:
        return []
    state = "damaged" if played else "unfinished"
    share = f"{games:,} of its {wanted:,}" if wanted else f"its first {games:,}"
    command = _command(path, manifest["plan"])
    return [f"This run is {state}: these figures come from {share} games. To finish it: {command}"]


def _command(path: Path, plan: Mapping[str, Any]) -> str:
    place = f'"{path}"' if " " in str(path) else path
    return f"{plan.get('command', 'the same command, with')} --out {place}"
