"""Follows the edits through the workbook's formulas, to find each result that may have changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from balance.inputs.sheets.xlsx.book import Formula, Tab
from balance.inputs.sheets.xlsx.moves import Moves
from balance.inputs.sheets.xlsx.references import Area, Cell
from balance.inputs.sheets.xlsx.sources import Sources, sources_of

_Line = tuple[Tab, int | None, int | None]


def _line_of(tab: Tab, area: Area) -> _Line:
    if len(area.rows) == 1:
        return tab, area.top, None
    return tab, None, area.left if len(area.columns) == 1 else None


class Staleness:
    """It errs towards stale. Cells are given as they are before any rows move."""

    def __init__(self, moves: Moves, is_held: Callable[[Tab, Cell], bool]) -> None:
        """A cell that `is_held` is going to keep its present value, so a change stops there."""
        self._book, self._moves, self._is_held = moves.book, moves, is_held
        self.formulas: set[Formula] = set()
        self.sources = {each: sources_of(self._book, each) for each in self._book.cell_formulas()}
        self._changed: dict[Tab, set[Cell]] = defaultdict(set)
        # By tab; and by row or by column, for the many areas that lie in one.
        self._readers: dict[_Line, dict[Area, list[Formula]]] = defaultdict(dict)
        for formula, sources in self.sources.items():
            for tab, area in sources.areas:
                self._readers[_line_of(tab, area)].setdefault(area, []).append(formula)
        for formula, sources in self.sources.items():
            if sources.unbounded or self._is_moved(formula, sources):
                self._spread(self._spoil(formula))

    def change(self, tab: Tab, cells: Iterable[Cell]) -> None:
        self._spread([(tab, cell) for cell in cells])

    def covers(self, formula: Formula) -> bool:
        """Whether a formula that is in no cell, such as a chart's, reads anything stale."""
        sources = sources_of(self._book, formula)
        return (
            sources.unbounded
            or self._is_moved(formula, sources)
            or any(area.holds(cell) for tab, area in sources.areas for cell in self._changed[tab])
        )

    def _is_moved(self, formula: Formula, sources: Sources) -> bool:
        """Whether the rows that are added and dropped make a difference to a formula."""
        moves = self._moves
        if not moves:
            return False
        areas = [area for tab, area in sources.areas if tab is moves.tab]
        own = formula.area if formula.tab is moves.tab else None
        if own and (len(own.rows) > 1 or "ROW" in sources.functions):
            areas.append(own)
        if "ROW" in sources.functions:
            return any(moves.touch(area._replace(top=1)) for area in areas)
        for area in areas:
            if len(area.rows) > 1 and moves.touch(area):
                return True
            if area.top in moves.dropped:
                return True
        return moves.disturb(formula)

    def _spoil(self, formula: Formula) -> list[tuple[Tab, Cell]]:
        """Marks a formula, and returns the cells that change with it."""
        if formula in self.formulas:
            return []
        self.formulas.add(formula)
        tab, area = formula.tab, formula.area
        assert tab and area
        return [(tab, cell) for cell in tab.cells_in(area) if not self._is_held(tab, cell)]

    def _spread(self, waiting: list[tuple[Tab, Cell]]) -> None:
        while waiting:
            tab, cell = waiting.pop()
            self._changed[tab].add(cell)
            for line in (tab, cell[0], None), (tab, None, cell[1]), (tab, None, None):
                readers = self._readers[line]
                for area in [each for each in readers if each.holds(cell)]:
                    for formula in readers.pop(area):
                        waiting += self._spoil(formula)
