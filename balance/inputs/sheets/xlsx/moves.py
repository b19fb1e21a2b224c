"""Where the deck's rows go when some are added or dropped, and what becomes of references."""

import bisect
import itertools

from balance.inputs.sheets.grid import Block, Edits
from balance.inputs.sheets.xlsx.book import Book, Formula, Tab
from balance.inputs.sheets.xlsx.references import (
    LAST_ROW,
    Area,
    Corner,
    Reference,
    references,
    rewritten,
)


class CannotCopy(Exception):
    """Says what in the workbook could not be kept right."""


def is_list_of_one(reference: Reference) -> bool:
    """`B5:B5` is a list that can grow, where `B5` and `B5:E5` are about one card."""
    return (
        len(reference.corners) > 1 and len(reference.area.rows) == len(reference.area.columns) == 1
    )


class Moves:
    """Rows are given by their numbers before the move."""

    def __init__(self, book: Book, tab: Tab, block: Block, edits: Edits) -> None:
        self.book, self.tab, self.block, self.dropped = book, tab, block, edits.dropped
        self.added = {row: len(new) for row, new in edits.after.items() if new}
        self.copies = {row: sum(each.is_copy for each in new) for row, new in edits.after.items()}
        self.card_columns = block.columns.union(edits.headings)
        self._changed = sorted(self.dropped | self.added.keys())
        gains = (self.added.get(row, 0) - (row in self.dropped) for row in self._changed)
        self._gained = [0, *itertools.accumulate(gains)]
        self._first_card = min(block.rows, default=block.header + 1)

    def __bool__(self) -> bool:
        return bool(self._changed)

    def row(self, number: int) -> int:
        """Where a row will be, or the one that takes its place."""
        return min(number + self._gained[bisect.bisect_left(self._changed, number)], LAST_ROW)

    def end(self, number: int, *, new_cards: bool = True) -> int:
        """Where a range will end that ends at this row, and takes in those added after it."""
        if number >= LAST_ROW - 1:
            return number
        more = self.added if new_cards else self.copies
        return min(self.row(number) - (number in self.dropped) + more.get(number, 0), LAST_ROW)

    def touch(self, area: Area) -> bool:
        """Whether an area loses a row, or has any added within it or right after it."""
        place = bisect.bisect_left(self._changed, area.top)
        return place < len(self._changed) and self._changed[place] <= area.bottom

    def area(self, area: Area, *, new_cards: bool = True) -> Area | None:
        """What becomes of a stretch of cells, such as a table's. None if it is all dropped."""
        top, bottom = self.row(area.top), self.end(area.bottom, new_cards=new_cards)
        return area._replace(top=top, bottom=bottom) if top <= bottom else None

    def own_references(self, formula: Formula) -> list[Reference]:
        """Those that are to numbered rows of the deck's tab."""
        return [each for each in references(formula.text) if self._is_own(each, formula)]

    def _is_own(self, reference: Reference, formula: Formula) -> bool:
        tabs = self.book.tabs_meant(reference.prefix, formula.tab)
        return self.tab in tabs and reference.corners[0].row is not None

    def text(self, formula: Formula, place: int = 0) -> str:
        """A formula after the move, or as it is to be in a new row `place` rows below its own."""

        def change(reference: Reference) -> Reference:
            if not self._is_own(reference, formula):
                return reference
            moved = self.reference(reference, formula, place)
            if moved != reference and ":" in reference.prefix:
                raise CannotCopy(
                    f"{formula.place} refers to {reference}, the same cells of several tabs, and "
                    f"they would move on '{self.tab.name}' alone"
                )
            return moved

        return rewritten(formula.text, change)

    def reference(self, reference: Reference, formula: Formula, place: int = 0) -> Reference:
        area = reference.area
        top = bottom = self.row(area.top)
        if len(area.rows) > 1 or is_list_of_one(reference):
            # A new card joins the whole list, and the last group's subtotal, but no other part.
            whole = area.top <= self._first_card or self._takes_new_cards(formula)
            bottom = self.end(area.bottom, new_cards=whole)
        rows = [top, bottom]
        for index, corner in enumerate(reference.corners):
            if (offset := self.offset(corner, reference, formula)) is not None:
                assert formula.cell
                rows[index] = self.row(formula.cell[0]) + place + offset
        return reference.with_rows(rows[0], max(rows))

    def _takes_new_cards(self, formula: Formula) -> bool:
        if formula.tab is not self.tab or formula.area is None:
            return False
        return formula.area.top in self.block.totals or len(formula.area.rows) > 1

    def offset(self, corner: Corner, reference: Reference, formula: Formula) -> int | None:
        """0 if a corner means "this card's row", and -1 if "the row above", wherever that is."""
        cell, area = formula.cell, reference.area
        if cell is None or formula.tab is not self.tab or corner.fixed_row or reference.quoted:
            return None
        if formula.area and len(formula.area.rows) > 1:
            return None
        if len(area.rows) == 1 and corner.row == cell[0]:
            return 0 if self.block.columns.intersection(area.columns) else None
        if not self.block.holds(cell):
            return None
        is_running = any(each.fixed_row for each in reference.corners)
        if is_running and corner.row == cell[0]:
            return 0
        is_chained = area == Area.of((cell[0] - 1, cell[1]))
        if (is_running or is_chained) and corner.row == cell[0] - 1:
            return -1 if is_running or self._follows_a_card(cell[0]) else None
        return None

    def _follows_a_card(self, number: int) -> bool:
        above = number - 1
        while above in self.dropped:
            above -= 1
        return above in self.block.rows

    def disturb(self, formula: Formula) -> bool:
        """Whether a formula that runs on from the row above will run on from another."""
        if formula.cell is None or formula.tab is not self.tab:
            return False
        row = formula.cell[0]
        return self.touch(Area(row - 1, 0, row, 0)) and any(
            self.offset(corner, each, formula) is not None and each.area.rows != range(row, row + 1)
            for each in self.own_references(formula)
            for corner in each.corners
        )
