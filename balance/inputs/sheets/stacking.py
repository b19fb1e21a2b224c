"""Parts tables that stand one below another, each with a header of its own."""

import dataclasses
import itertools

from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_number
from balance.inputs.sheets.grid import Grid, SheetRow
from balance.inputs.sheets.groups import caption_of
from balance.inputs.sheets.header import headings_of
from balance.inputs.sheets.sought import Sought
from balance.inputs.sheets.vocabulary import heading_word

_KEYS = {*words.NAMES, *words.OTHER_NAMES, *words.COUNTS, *words.OTHER_COUNTS, *words.DECKS}
_SURE_KEYS = _KEYS - {*words.ALSO_IN_CELLS, *words.DECKS}


def tables_in(grid: Grid, header: SheetRow | None, sought: Sought) -> list[Grid]:
    """A header that is only repeated begins no other table."""
    if header is None:
        return [grid]
    starts, headed_at = [0], next(n for n, row in enumerate(grid.rows) if row is header)
    for place, row in enumerate(grid.rows):
        if place > headed_at + 1 and row is not grid.rows[-1] and _heads_another(row, header):
            above = grid.rows[place - 1]
            is_a_card = sought.known(caption_of(above)) or place - 1 == headed_at + 1
            starts.append(place - 1 if caption_of(above) and not is_a_card else place)
            header, headed_at = row, place
    ends = itertools.pairwise([*starts, len(grid.rows)])
    return [dataclasses.replace(grid, rows=grid.rows[start:end]) for start, end in ends]


def _heads_another(row: SheetRow, header: SheetRow) -> bool:
    own, others = headings_of(row), headings_of(header)
    if own == others or len(own) < 2:
        return False
    shared = {cell for _, cell in own} & {cell for _, cell in others}
    if not shared or 2 * sum(is_number(cell) for _, cell in own) >= len(own):
        return False
    if len(shared) > 1:
        return any(heading_word(cell) in _KEYS for cell in shared)
    return any(heading_word(cell) in _SURE_KEYS for _, cell in set(own) & set(others))
