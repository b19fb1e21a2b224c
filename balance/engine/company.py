"""Plays a scenario's companions on the same deals, and adds their columns to its chunk."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from balance.engine.chunks import Chunk
from balance.engine.scenario import Scenario

Play = Callable[[Scenario, range], Chunk]
"""Fewer games than were asked for, if the run is being stopped."""


def accompanied(main: Scenario, own: Chunk, play: Play) -> Chunk:
    """`own` has the scenario's games without its companions."""
    assert main.companions
    games = range(own.first, own.first + own.games)
    if main.companions.take_turns:
        count = len(main.company)
        turn = (own.first % count + np.arange(own.games)) % count
        rows, chunks = np.empty_like(own.rows), []
        for start in range(min(count, own.games)):
            chunks.append(play(main.company[turn[start]], games[start::count]))
            if chunks[-1].games < len(games[start::count]):
                return none_of(main, own)
            rows[:, start::count] = chunks[-1].rows
        return _joined(own, chunks, main.companions.rows_in_turn(main, own.rows, rows, turn))
    played = {main.alone: own}
    for scenario in main.company:
        if scenario not in played:
            played[scenario] = play(scenario, games)
        if played[scenario].games < own.games:
            return none_of(main, own)
    added = main.companions.rows(main, [played[each].rows for each in main.company])
    return _joined(own, list(played.values())[1:], added)


def none_of(main: Scenario, own: Chunk) -> Chunk:
    return Chunk(own.first, np.empty((len(main.schema.columns), 0), np.int32), own.cells)


def _joined(own: Chunk, others: Sequence[Chunk], added: Sequence[np.ndarray]) -> Chunk:
    """A slip counts for the most games in which any one of them made it."""
    slips = Counter(own.slips)
    for each in others:
        slips |= Counter(each.slips)
    seconds = own.busy_seconds + sum(each.busy_seconds for each in others)
    return dataclasses.replace(own.with_rows(added), slips=dict(slips), busy_seconds=seconds)
