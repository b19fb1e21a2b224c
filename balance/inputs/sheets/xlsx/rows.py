"""Adds and drops the rows of the deck's tab, and has every formula follow them."""

import copy
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from balance.inputs.sheets.grid import Edits, NewRow
from balance.inputs.sheets.xlsx.book import Formula
from balance.inputs.sheets.xlsx.moves import CannotCopy, Moves
from balance.inputs.sheets.xlsx.package import child
from balance.inputs.sheets.xlsx.ranges import merges
from balance.inputs.sheets.xlsx.references import Area, Cell, references, shifted
from balance.inputs.sheets.xlsx.values import forget_result, is_empty, write


def move_rows(moves: Moves, edits: Edits) -> set[Cell]:
    """Returns the cells of new cards that have been given values."""
    tab = moves.tab
    arrays = [(formula, _array_area(moves, formula)) for formula in _tall_arrays(moves)]
    arrays = [(formula, area) for formula, area in arrays if _is_reshaped(moves, formula, area)]
    marks = {formula: _lift(formula) for formula, _ in arrays}
    _keep_merged_labels(moves)
    rows = {moves.row(n): row for n, row in tab.rows.items() if n not in moves.dropped}
    cells = {
        (moves.row(row), column): cell
        for (row, column), cell in tab.cells.items()
        if row not in moves.dropped
    }
    written: set[Cell] = set()
    for number, new_rows in edits.after.items():
        columns = {column for row, column in tab.cells if row == number}
        for place, new in enumerate(new_rows, 0 if number in moves.dropped else 1):
            at = moves.row(number) + place
            rows[at] = Element(tab.rows[number].tag, tab.rows[number].attrib)
            if not new.is_copy:
                rows[at].attrib.pop("hidden", None)
            for column, cell in _new_cells(moves, number, columns, place, new):
                cells[at, column] = cell
            written.update((at, column) for column, value in new.cells.items() if value != "")
    _move_formulas(moves)
    tab.rows, tab.cells = rows, cells
    for formula, area in arrays:
        if area:
            _set_down(formula, area, marks[formula])
    return written


def _move_formulas(moves: Moves) -> None:
    for formula in moves.book.cell_formulas():
        formula.text = moves.text(formula)
        if formula.tab is not moves.tab:
            continue
        for name in ("ref", "r1", "r2"):  # An array's cells, and a data table's inputs.
            if name in formula.node.attrib:
                formula.node.set(name, _at_row(formula.node.attrib[name], moves))
    for formula in moves.book.other_formulas():
        formula.text = moves.text(formula)


def _at_row(text: str, moves: Moves, place: int = 0) -> str:
    area = Area.parse(text)
    top = moves.row(area.top) + place
    return str(area._replace(top=top, bottom=top + len(area.rows) - 1))


def _new_cells(
    moves: Moves, number: int, columns: set[int], place: int, new: NewRow
) -> Iterator[tuple[int, Element]]:
    """Those of a row that is modelled on row `number`."""
    tab, block = moves.tab, moves.block
    merged = [area for area in merges(tab) if len(area.rows) > 1]
    for column in columns | new.cells.keys():
        at = (number, column)
        cell = copy.deepcopy(tab.cell(at))
        formula, node = tab.formulas.get(at), child(cell, "f")
        if column in new.cells:
            write(cell, new.cells[column])
        elif column not in moves.card_columns:
            write(cell, "")
        elif column not in block.read and any(area.holds(at) for area in merged):
            write(cell, "")
        elif formula and node is not None and (new.is_copy or _fills_column(moves, formula)):
            node.text = moves.text(formula, place)
            if "ref" in node.attrib:
                node.set("ref", _at_row(node.attrib["ref"], moves, place))
            if not new.is_copy:
                forget_result(cell)
        elif not new.is_copy:
            write(cell, "")
        yield column, cell


def _fills_column(moves: Moves, formula: Formula) -> bool:
    """Whether the card before has the same formula, so that a new card should have it too."""
    assert formula.cell
    row, column = formula.cell
    if column in moves.block.read:
        return False
    above = max((each for each in moves.block.rows if each < row), default=0)
    other = moves.tab.formulas.get((above, column))
    if other is None:
        return False
    if formula.text == other.text:
        return True
    # One that steps through another tab has nothing there for a new card.
    steps_away = any(
        not each.corners[0].fixed_row and each.corners[0].row is not None
        for each in references(formula.text)
        if each not in moves.own_references(formula)
    )
    return formula.text == shifted(other.text, row - above, 0) and not steps_away


def _keep_merged_labels(moves: Moves) -> None:
    """A merged cell's value is in its first row. If that is dropped, the next one takes it."""
    tab = moves.tab
    for area in merges(tab):
        first = (area.top, area.left)
        kept = [row for row in area.rows if row not in moves.dropped]
        if area.top in moves.dropped and kept and area.left not in moves.block.read:
            tab.cells[kept[0], area.left] = tab.cell(first)


def _tall_arrays(moves: Moves) -> list[Formula]:
    formulas = moves.book.cell_formulas()
    return [each for each in formulas if each.area and len(each.area.rows) > 1]


def _array_area(moves: Moves, formula: Formula) -> Area | None:
    """An array formula that is as tall as a range of cards stays as tall as that range."""
    assert formula.area
    old = area = formula.area
    if formula.tab is moves.tab:
        if all(row in moves.dropped for row in old.rows):
            return None
        inner = moves.row(old.bottom) - (old.bottom in moves.dropped)
        area = old._replace(top=moves.row(old.top), bottom=inner)
    for reference in moves.own_references(formula):
        if len(reference.area.rows) == len(old.rows):
            height = len(moves.reference(reference, formula).area.rows)
            return area._replace(bottom=area.top + height - 1)
    return area


def _is_reshaped(moves: Moves, formula: Formula, area: Area | None) -> bool:
    assert formula.area
    if formula.tab is moves.tab and moves.touch(formula.area):
        return True
    return area is None or len(area.rows) != len(formula.area.rows)


def _lift(formula: Formula) -> str | None:
    """Takes an array formula off its tab. Returns the mark by which Excel knows that it spills."""
    assert formula.tab and formula.area and formula.cell
    mark = formula.tab.cells[formula.cell].get("cm")
    for at in formula.tab.cells_in(formula.area):
        write(formula.tab.cells[at], "")
    return mark


def _set_down(formula: Formula, area: Area, mark: str | None) -> None:
    tab = formula.tab
    assert tab
    if not all(is_empty(tab.cells[at]) for at in tab.cells_in(area)):
        raise CannotCopy(f"the array formula in {formula.place} has no room to grow to {area}")
    cell = tab.cell((area.top, area.left))
    cell.insert(0, formula.node)
    formula.node.set("ref", str(area))
    if mark:
        cell.set("cm", mark)
    tab.store()
