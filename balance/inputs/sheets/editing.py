"""Makes a copy of a designer's own file, with edits to the lists that it holds."""

import abc
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, Protocol

from balance.errors import InputError
from balance.inputs.sheets.block import block_of, filled, headers
from balance.inputs.sheets.cells import write_figure
from balance.inputs.sheets.delimited import TextEditor
from balance.inputs.sheets.formats import format_of
from balance.inputs.sheets.grid import Block, Edits, SheetRow, Value, as_value, column_letters
from balance.inputs.sheets.remarks import by_tab
from balance.inputs.sheets.rows import Listing
from balance.inputs.sheets.units import unit_of, with_unit


class Copy(NamedTuple):
    content: bytes
    notes: list[str]


class Editor(Protocol):
    """Makes the edits in one format."""

    block: Block
    notes: list[str]

    def taken_columns(self) -> set[int]: ...

    def needed_rows(self, dropped: set[int]) -> dict[int, str]: ...

    def edited(self, edits: Edits) -> bytes: ...


class Plan(abc.ABC):
    """The edits to one list."""

    def __init__(self, listing: Listing, editor: Editor) -> None:
        self.listing, self.block, self.editor = listing, editor.block, editor
        self.columns, self.edits, self.notes = listing.sheet.columns, Edits(), list[str]()
        self.entries, self.figures = listing.entries, dict(self.columns.figures)
        below = (row for row in listing.sheet.grid.rows if row.number >= self.block.header)
        self.taken = editor.taken_columns().union(*map(filled, below))

    @abc.abstractmethod
    def decide(self) -> None:
        """Fills in `edits`."""

    def copy(self, content: bytes) -> Copy:
        self.decide()
        self._part_merged_cells()
        if self.edits == Edits():
            return Copy(content, [])
        content = self.editor.edited(self.edits)
        return Copy(content, self.notes + self.editor.notes)

    def _new_column(self, heading: str) -> int:
        """Right beside the list, unless that would close the gap to something else."""
        if not self.columns.header.number:
            raise InputError(
                f"{self.listing.sheet.grid.name} has no header row, so its copy cannot have the "
                f"column '{heading}' that it needs. Give it a header row."
            )
        column = max([*self.block.columns, *self.edits.headings]) + 1
        if {column, column + 1} & self.taken:
            column = max(self.taken) + 2
            self.notes.append(
                f"There is no room beside the list for the new columns from "
                f"{column_letters(column)} on. Move them there before you sort the list."
            )
        self.edits.headings[column] = heading
        for row in headers(self.listing):
            self.edits.put(row, column, heading)
        return column

    def _as_written(self, value: Any, column: int) -> Value:
        """A number is written as the others in its column are."""
        others = self.listing.cells(column)
        if type(value) in (int, float) and unit_of(others):
            return with_unit(repr(value), others)
        if type(value) is not float:
            return write_figure(value)
        has_commas = any(re.fullmatch(r"[+-]?\d+,\d+\s*%?", cell) for cell in others)
        point = "," if has_commas else "."
        if any(cell.endswith("%") for cell in others):
            return f"{Decimal(repr(value)).scaleb(2):f}%".replace(".", point)
        text = repr(value).replace(".", point)
        is_ambiguous = re.search(r",\d{3}$", text)
        return text if has_commas and not is_ambiguous else value

    def _part_merged_cells(self) -> None:
        """Where one of the rows that share a merged cell changes or goes, each gets its own."""
        edits, sharers = self.edits, dict[tuple[int, int], list[tuple[SheetRow, int]]]()
        for row in (entry.row for entry in self.entries):
            for column in self.block.read:
                first = row.merged.get(column, (row.number, column))
                sharers.setdefault(first, []).append((row, column))
        for (top, _), cells in sharers.items():
            is_edited = any(n in edits.cells.get(row.number, ()) for row, n in cells)
            if len(cells) > 1 and (is_edited or top in edits.dropped or top in edits.emptied):
                for row, column in cells:
                    if column not in edits.cells.get(row.number, ()):
                        edits.put(row, column, as_value(row[column]))


def edited(listings: Sequence[Listing], plan_for: Callable[[Listing, Editor], Plan]) -> Copy:
    """The listings are of one file, in the order in which it has them."""
    content, text = listings[0].sheet.content, listings[0].sheet.text
    notes: dict[Listing, list[str]] = {listing: [] for listing in listings}
    # From the last table up, so that each is still where it was read.
    for listing in reversed(listings):
        grid, block = listing.sheet.grid, block_of(listing)
        if text:
            editor = TextEditor(text, grid, block)
            content, notes[listing] = plan_for(listing, editor).copy(content)
            text = editor.source
        else:
            from balance.inputs.sheets.ods.editing import OdsEditor
            from balance.inputs.sheets.xlsx.editing import WorkbookEditor, refusing

            with refusing(grid.name):
                kind = OdsEditor if format_of(content) == ".ods" else WorkbookEditor
                content, notes[listing] = plan_for(listing, kind(content, grid, block)).copy(
                    content
                )
    return Copy(content, by_tab(notes))
