"""Release 6875a45 counted a timeout as a length. The rows that it saved give the right sums."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.running.description import Description
from balance.running.job import tallies_in
from balance.running.saved import tallyfile
from balance.running.saved.chunkfile import ChunkFile
from balance.running.tally import Failure, Tally, tally


def is_outdated(facts: Mapping[str, Any], tallies: Sequence[Tally | Failure]) -> bool:
    has_timeouts = any(each.has_timeouts for each in tallies_in(tallies).values())
    return has_timeouts and tallyfile.counts_timeouts_as_lengths(facts)


def with_true_lengths(
    file: ChunkFile,
    baselines: Sequence[int],
    descriptions: Sequence[Description],
    holding: Callable[[int, range], ChunkFile | None],
) -> ChunkFile | None:
    """`holding` gives the file with a scenario's games. None if a baseline's is lost."""
    span, games = file.part.span, len(file.games)
    tallies = list(file.part.tallies)
    homes: dict[int, ChunkFile | None] = dict.fromkeys(span.scenarios, file)
    for place, saved in tallies_in(file.part.tallies).items():
        at = span.scenarios[place]
        partner = baselines[at]
        if partner not in homes:
            homes[partner] = holding(partner, file.games)
        home = homes[partner]
        if home is None or len(home.games) < games:
            return None
        theirs = home.part.tallies[home.part.span.scenarios.index(partner)]
        if isinstance(theirs, Tally) and (saved.has_timeouts or theirs.has_timeouts):
            schema, other = descriptions[at].schema, descriptions[partner].schema
            baseline = None if partner == at else (other, home.chunk(partner, other, games))
            fresh = tally(schema, file.chunk(at, schema, games), baseline)
            tallies[place] = replace(saved, sums=fresh.sums, cross=fresh.cross, values=fresh.values)
    return replace(file, part=replace(file.part, tallies=tallies))
