"""The tabs, rows and cells in a document's XML, where one element may stand for many alike."""

import copy
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from balance.inputs.sheets.stored import Merge

NAME, FORMULA, TYPE = "table:name", "table:formula", "office:value-type"
ROW, CELL, COVERED = "table:table-row", "table:table-cell", "table:covered-table-cell"
ROWS_SPANNED, COLUMNS_SPANNED = "table:number-rows-spanned", "table:number-columns-spanned"
LAST_ROW, LAST_COLUMN = 2**20, 2**14 - 1

_ROW_GROUPS = ("table:table-header-rows", "table:table-row-group", "table:table-rows")


class Run(NamedTuple):
    """Rows, counted from 1, or cells, counted from 0, that are all the same."""

    places: range
    node: Element
    parent: Element


def tables_of(content: Element) -> list[Element]:
    sheets = content.iter("office:spreadsheet")
    return [node for each in sheets for node in each if node.tag == "table:table"]


def _repeat(node: Element) -> str:
    return "table:number-rows-repeated" if node.tag == ROW else "table:number-columns-repeated"


def repeats(node: Element) -> int:
    return max(int(node.get(_repeat(node), 1)), 1)


def set_repeats(node: Element, times: int) -> None:
    node.attrib.pop(_repeat(node), None)
    if times > 1:
        node.set(_repeat(node), str(times))


def _row_nodes(parent: Element) -> Iterator[tuple[Element, Element]]:
    for node in parent:
        if node.tag == ROW:
            yield node, parent
        elif node.tag in _ROW_GROUPS:
            yield from _row_nodes(node)


def rows_of(table: Element) -> Iterator[Run]:
    first = 1
    for node, parent in _row_nodes(table):
        yield Run(range(first, min(first + repeats(node), LAST_ROW + 1)), node, parent)
        first += repeats(node)


def cells_of(row: Element) -> Iterator[Run]:
    first = 0
    for node in row:
        if node.tag in (CELL, COVERED):
            yield Run(range(first, min(first + repeats(node), LAST_COLUMN + 1)), node, row)
            first += repeats(node)


def merges_of(table: Element) -> Iterator[tuple[Merge, Element]]:
    """Each with the cell that it shows."""
    for row in rows_of(table):
        for cell in cells_of(row.node):
            height = int(cell.node.get(ROWS_SPANNED, 1))
            width = int(cell.node.get(COLUMNS_SPANNED, 1))
            if height * width > 1:
                left = cell.places.start
                for top in row.places:
                    yield Merge(range(top, top + height), range(left, left + width)), cell.node


def set_apart(run: Run, place: int) -> Element:
    """Splits a run, so that one of its places has an element to itself."""
    if repeats(run.node) == 1:
        return run.node
    sizes = place - run.places.start, 1, run.places.stop - place - 1
    parts = [copy.deepcopy(run.node) for _ in sizes]
    for part, size in zip(parts, sizes, strict=True):
        set_repeats(part, size)
    at = list(run.parent).index(run.node)
    run.parent[at : at + 1] = [part for part, size in zip(parts, sizes, strict=True) if size]
    return parts[1]
