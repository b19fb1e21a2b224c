"""Holds a superseded run (see `identity`) to its games as they are played now."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from balance.running.job import Job, Part, Play, tallies_in
from balance.running.saved.archive import file_name, files_of_games
from balance.running.saved.chunkfile import ChunkFile


def whole_parts(path: Path, run: str, job: Job) -> list[Part]:
    """Read with no regard to the job's columns, which are not those that were saved."""
    starts = (int(file.name.partition("-")[0]) for file in files_of_games(path))
    schedule = job.schedule.up_to(max(starts, default=0) + 1)
    files = (ChunkFile.read(path / file_name(span), run, span) for span in schedule.all_spans())
    return [file.part for file in files if file]


def end_as_before(saved: list[Part], player: Callable[[], Play]) -> bool:
    """Whether each chunk has as many games of each outcome and length as it had."""
    if not saved:
        return True
    played = player()([part.span for part in saved])
    for old, new in zip(saved, played, strict=True):
        now = tallies_in(new.tallies)
        for place, tally in tallies_in(old.tallies).items():
            was, found = tally.lengths, now[place].lengths
            if not (
                np.array_equal(was.keys, found.keys) and np.array_equal(was.counts, found.counts)
            ):
                return False
    return True
