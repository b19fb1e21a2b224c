"""Makes the edits to the deck's tab of an .ods file, or refuses those that it cannot make truly."""

import copy
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement

from balance.inputs.sheets.grid import (
    MOST_ROWS,
    Block,
    Edits,
    Grid,
    NewRow,
    Value,
    column_letters,
    now_values,
)
from balance.inputs.sheets.ods import staleness, tables
from balance.inputs.sheets.ods.addresses import Area
from balance.inputs.sheets.ods.moves import SAVE_AS_XLSX, Moves, cannot_move
from balance.inputs.sheets.ods.staleness import forget_value
from balance.inputs.sheets.xlsx.moves import CannotCopy
from balance.inputs.sheets.xlsx.package import Package

_ARRAY = "table:number-matrix-rows-spanned", "table:number-matrix-columns-spanned"
_EVERY_COLUMN = range(tables.LAST_COLUMN + 1)


class OdsEditor:
    """For one copy of one document."""

    def __init__(self, content: bytes, grid: Grid, block: Block) -> None:
        self.package, self.block, self.tab = Package(content), block, grid.tab
        self.content = self.package.tree("content.xml")
        by_name = {each.get(tables.NAME, ""): each for each in tables.tables_of(self.content)}
        self.table = by_name[grid.tab]
        self.notes: list[str] = []

    def taken_columns(self) -> set[int]:
        areas = (each.area for each in staleness.formulas_of(self.content))
        below = (a for a in areas if a.tab == self.tab and a.rows[-1] >= self.block.header)
        return {column for area in below for column in area.columns}

    def needed_rows(self, dropped: set[int]) -> dict[int, str]:
        needed = {}
        for row in tables.rows_of(self.table):
            if any(node.tag.startswith(("office:annotation", "draw:")) for node in row.node.iter()):
                needed[row.places[0]] = "it has a comment or a picture"
        for formula in staleness.formulas_of(self.content):
            is_going = formula.area.tab == self.tab and formula.area.rows[0] in dropped
            if is_going:
                continue
            for area in formula.sources:
                is_lost = len(area.rows) == 1 or all(row in dropped for row in area.rows)
                is_its_own = (area.tab, area.rows) == (formula.area.tab, formula.area.rows)
                if area.tab == self.tab and is_lost and not is_its_own:
                    needed.setdefault(area.rows[0], "a formula refers to it")
        return needed

    def edited(self, edits: Edits) -> bytes:
        moves = Moves(self.tab, edits)
        cells = {row: dict(values) for row, values in edits.cells.items()}
        cells |= {row: dict.fromkeys(self.block.columns, "") for row in edits.emptied}
        changed = [self._area(row, range(n, n + 1)) for row in cells for n in cells[row]]
        changed += [self._area(row, _EVERY_COLUMN) for row in (*edits.dropped, *edits.after)]
        if list(self.content.iter("table:data-pilot-table")):
            raise CannotCopy(f"its pivot table would show the old figures. {SAVE_AS_XLSX}")
        for number, values in cells.items():
            self._write(number, values)
        self._settle_formulas(changed, moves)
        if moves:
            self._move_rows(edits)
            for root in (self.content, *staleness.charts_of(self.package).values()):
                moves.follow(root, "")
        staleness.clear_pictures(self.package)
        return self.package.content()

    def _area(self, row: int, columns: range) -> Area:
        return Area(self.tab, self.tab, range(row, row + 1), columns)

    def _row(self, number: int) -> tables.Run:
        run = next(row for row in tables.rows_of(self.table) if number in row.places)
        return run._replace(node=tables.set_apart(run, number))

    def _write(self, number: int, values: Mapping[int, Value]) -> None:
        for column, value in values.items():
            self._unmerge(number, column)
            cell = _cell(self._row(number).node, column)
            if _is_array(cell):
                raise CannotCopy(f"an array formula fills cells that change. {SAVE_AS_XLSX}")
            _put(cell, value)

    def _unmerge(self, number: int, column: int) -> None:
        """Undoes a merged cell that would hide this one."""
        if _cell(self._row(number).node, column).tag != tables.COVERED:
            return
        for merge, node in list(tables.merges_of(self.table)):
            if number in merge.rows and column in merge.columns:
                for name in tables.ROWS_SPANNED, tables.COLUMNS_SPANNED:
                    node.attrib.pop(name, None)
                for each in merge.rows:
                    for hidden in (_cell(self._row(each).node, n) for n in merge.columns):
                        if hidden.tag == tables.COVERED:
                            hidden.tag = tables.CELL
                            _put(hidden, "")

    def _settle_formulas(self, changed: list[Area], moves: Moves) -> None:
        """A stale formula loses its result; or its formula, if the deck depends on it."""
        frozen, block = [], self.block
        for node, area, _ in staleness.stale_formulas(self.content, changed):
            row, column = area.rows[0], area.columns[0]
            if _is_array(node):
                raise CannotCopy(f"an array formula depends on what changes. {SAVE_AS_XLSX}")
            is_read = area.tab == self.tab and row >= block.header and row not in block.totals
            if is_read and block.read.intersection(area.columns):
                del node.attrib[tables.FORMULA]
                if row not in moves.edits.dropped:
                    frozen.append(f"{column_letters(column)}{moves.row(row)}")
            else:
                forget_value(node)
        if frozen:
            self.notes.append(now_values(frozen))

    def _move_rows(self, edits: Edits) -> None:
        moved = {*edits.dropped, *edits.after}
        for merge, _ in tables.merges_of(self.table):
            if len(merge.rows) > 1 and any(number in merge.rows for number in moved):
                raise cannot_move("cells there are merged with others")
        for number in sorted(moved, reverse=True):
            _, row, parent = self._row(number)
            added = [self._new_row(row, new, edits) for new in edits.after.get(number, ())]
            at = list(parent).index(row)
            parent[at : at + 1] = added if number in edits.dropped else [row, *added]
        growth = sum(map(len, edits.after.values())) - len(edits.dropped)
        # LibreOffice pads a tab with blank rows up to its limit, and warns of any beyond that.
        padding = max((row.node for row in tables.rows_of(self.table)), key=tables.repeats)
        if tables.repeats(padding) > MOST_ROWS + growth:
            tables.set_repeats(padding, tables.repeats(padding) - growth)

    def _new_row(self, above: Element, new: NewRow, edits: Edits) -> Element:
        row, own = copy.deepcopy(above), {*self.block.columns, *edits.headings}
        row.attrib.pop("table:visibility", None)
        for column in own:
            if tables.FORMULA in _cell(row, column).attrib and column not in new.cells:
                raise cannot_move("the row above a new one has a formula")
        for places, cell, _ in tables.cells_of(row):
            cell[:] = [node for node in cell if node.tag.startswith("text:")]
            if not (new.is_copy and places.start in own):
                _put(cell, "")
        for column, value in new.cells.items():
            _put(_cell(row, column), value)
        return row


def _is_array(cell: Element) -> bool:
    return any(int(cell.get(name, 1)) > 1 for name in _ARRAY)


def _cell(row: Element, column: int) -> Element:
    """An element for this cell alone, which is made if the row ends before it."""
    runs = list(tables.cells_of(row))
    width = runs[-1].places.stop if runs else 0
    if width <= column:
        tables.set_repeats(SubElement(row, tables.CELL), column + 1 - width)
    return tables.set_apart(next(r for r in tables.cells_of(row) if column in r.places), column)


def _put(cell: Element, value: Value) -> None:
    forget_value(cell)
    cell.attrib.pop(tables.FORMULA, None)
    if value == "":
        return
    if isinstance(value, bool):
        cell.attrib |= {tables.TYPE: "boolean", "office:boolean-value": str(value).lower()}
    elif isinstance(value, str):
        cell.attrib |= {tables.TYPE: "string", "office:string-value": _fit_for_xml(value)}
    else:
        cell.attrib |= {tables.TYPE: "float", "office:value": repr(value)}
    for line in _fit_for_xml(str(value)).split("\n"):
        SubElement(cell, "text:p").text = line


def _fit_for_xml(text: str) -> str:
    return "".join(c if c >= " " or c in "\t\n" else " " for c in text)
