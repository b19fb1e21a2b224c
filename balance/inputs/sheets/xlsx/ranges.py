"""Keeps what is laid over the deck's cells on those cells: tables, filters, formats, pictures."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element

from openpyxl.utils.escape import escape

from balance.inputs.sheets.xlsx.book import RULE_FORMULAS, Book, Tab, Table
from balance.inputs.sheets.xlsx.caches import pivot_sources
from balance.inputs.sheets.xlsx.moves import Moves
from balance.inputs.sheets.xlsx.package import (
    add,
    child,
    children,
    descendants,
    local,
    with_parents,
)
from balance.inputs.sheets.xlsx.references import Area, Cell, Reference, rewritten, shifted

_RULES = ("conditionalFormatting", "dataValidation", "ignoredError", "protectedRange")
_FILTERS = ("autoFilter", "sortState", "sortCondition")
_LISTS = (
    "mergeCells hyperlinks dataValidations conditionalFormattings ignoredErrors protectedRanges "
    "sparklines"
).split()
_NAMES_OF_THE_LIST = ("_xlnm.print_area", "_xlnm._filterdatabase")
_COMMENTS = ("comments", "threadedComment")


def widen(book: Book, tab: Tab, header: int, headings: Mapping[int, str]) -> None:
    """Has the table, the filter and the print area take in new columns right beside them."""
    for column, heading in sorted(headings.items()):
        beside = (header, column - 1)
        nodes = children(tab.root, "autoFilter", "sortState")
        for table in tab.tables:
            if table.area.top == header and table.area.right == column - 1:
                _add_column(table, heading)
                nodes += [table.root, *descendants(table.root, "autoFilter", "sortState")]
        for node in nodes:
            area = Area.parse(node.attrib["ref"])
            if area.right == column - 1 and area.top in (header, header + 1):
                node.set("ref", str(area._replace(right=column)))
        for name in _NAMES_OF_THE_LIST:
            if formula := book.names.get((tab, name)):
                formula.text = _widened(formula.text, beside)


def _add_column(table: Table, heading: str) -> None:
    for columns in children(table.root, "tableColumns"):
        number = max(int(each.attrib["id"]) for each in columns) + 1
        add(columns, "tableColumn", id=str(number), name=escape(heading))
        columns.set("count", str(len(columns)))


def _widened(formula: str, beside: Cell) -> str:
    def change(reference: Reference) -> Reference:
        if not reference.area.holds(beside) or reference.corners[-1].column != beside[1]:
            return reference
        last = reference.corners[-1]._replace(column=beside[1] + 1)
        return replace(reference, corners=(reference.corners[0], last))

    return rewritten(formula, change)


def move_ranges(moves: Moves) -> None:
    tab, package = moves.tab, moves.book.package
    for parent, node in with_parents(tab.root, *_RULES, "sparkline"):
        _move_rule(moves, parent, node)
    for root in (tab.root, *(table.root for table in tab.tables)):
        for parent, node in with_parents(root, *_FILTERS):
            if not _move(moves, node):
                parent.remove(node)
    for parent, node in with_parents(tab.root, "hyperlink"):
        if not _move(moves, node, new_cards=False):
            parent.remove(node)
    for table in tab.tables:
        _move(moves, table.root, new_cards=table.area.left in moves.block.columns)
    for cache in moves.book.pivot_caches:
        for source in pivot_sources(moves.book, cache):
            if source.get("sheet") == tab.name and source.get("ref"):
                _move(moves, source)
    for pivot in package.linked(tab.part, "pivotTable"):
        for location in children(package.tree(pivot), "location"):
            _move(moves, location)
    for breaks in descendants(tab.root, "rowBreaks"):
        _move_breaks(moves, breaks)
    _move_comments(moves)
    for root in (tab.root, *tab.drawings):
        for _, rows in _anchors(root):
            shift = moves.row(_row_of(rows[0])) - _row_of(rows[0])
            for node in rows:
                node.text = str(_row_of(node) + shift - 1)


def _move(moves: Moves, node: Element, *, new_cards: bool = True) -> bool:
    """Moves a `ref`, and says whether any of it is left."""
    reference = Reference.parse(node.attrib["ref"])
    if reference.corners[0].row is None:
        return True
    area = moves.area(reference.area, new_cards=new_cards)
    if area:
        node.set("ref", str(area))
    return area is not None


def _areas_of(rule: Element) -> list[Area]:
    inner = child(rule, "sqref")
    ranges = rule.get("sqref", "") if inner is None else inner.text or ""
    return [Area.parse(each) for each in ranges.split()]


def _cover(rule: Element, areas: list[Area]) -> None:
    inner, text = child(rule, "sqref"), " ".join(map(str, areas))
    if inner is None:
        rule.set("sqref", text)
    else:
        inner.text = text


def rebase_rules(moves: Moves) -> None:
    """A rule's formula is written for its first range. If that is to go, it is for the next."""
    for rule in descendants(moves.tab.root, *_RULES):
        areas = _areas_of(rule)
        kept = [area for area in areas if moves.area(area)]
        if kept and min(kept) != min(areas):
            rows, columns = min(kept).top - min(areas).top, min(kept).left - min(areas).left
            for node in descendants(rule, *RULE_FORMULAS):
                if node.text and len(node) == 0:
                    node.text = shifted(node.text, rows, columns)
            _cover(rule, kept)


def _move_rule(moves: Moves, parent: Element, rule: Element) -> None:
    """A rule covers the new rows too, which are made in the style of the row above them."""
    areas = [area for each in _areas_of(rule) if (area := moves.area(each))]
    if local(rule.tag) == "sparkline":
        areas = [area._replace(bottom=area.top) for area in areas]
    if areas:
        _cover(rule, areas)
    else:
        parent.remove(rule)


def _move_breaks(moves: Moves, breaks: Element) -> None:
    by_row = {moves.end(int(node.get("id", 0))): node for node in breaks}
    breaks[:] = by_row.values()
    for row, node in by_row.items():
        node.set("id", str(row))
    breaks.set("count", str(len(breaks)))
    breaks.set("manualBreakCount", str(sum(node.get("man") in ("1", "true") for node in breaks)))


def _comments(book: Book, tab: Tab) -> Iterator[Element]:
    for part in book.package.linked(tab.part, *_COMMENTS):
        yield from descendants(book.package.tree(part), "comment", "threadedComment")


def _move_comments(moves: Moves) -> None:
    for node in _comments(moves.book, moves.tab):
        row, column = Area.parse(node.attrib["ref"])[:2]
        node.set("ref", str(Area.of((moves.row(row), column))))

    def moved_row(found: re.Match[bytes]) -> bytes:
        return b"%s%d" % (found[1], moves.row(int(found[2]) + 1) - 1)

    def moved_box(found: re.Match[bytes]) -> bytes:
        numbers = [int(each) for each in found[2].split(b",")]
        shift = moves.row(numbers[2] + 1) - 1 - numbers[2]
        numbers[2] += shift
        numbers[6] += shift
        return found[1] + b", ".join(b"%d" % each for each in numbers)

    # The boxes that show them are in VML, which Excel does not always write as well-formed XML.
    package = moves.book.package
    for part in package.linked(moves.tab.part, "vmlDrawing"):
        shapes = re.sub(rb"(<\w+:Row>\s*)(\d+)", moved_row, package.parts[part])
        package.parts[part] = re.sub(rb"(<\w+:Anchor>\s*)(\d+(?:,\s*\d+){7})", moved_box, shapes)


def _anchors(root: Element) -> Iterator[tuple[Element, list[Element]]]:
    """Each picture, chart or shape that moves with its cells, and the rows of its corners."""
    for anchor in descendants(root, "twoCellAnchor", "oneCellAnchor", "anchor"):
        rows = [row for end in children(anchor, "from", "to") for row in children(end, "row")]
        if rows and anchor.get("editAs") != "absolute":
            yield anchor, rows


def _row_of(node: Element) -> int:
    return int(node.text or 0) + 1


def attachments(book: Book, tab: Tab) -> dict[int, str]:
    """The rows that have a comment or a picture, and which."""
    found = {Area.parse(node.attrib["ref"]).top: "a comment" for node in _comments(book, tab)}
    for drawing in tab.drawings:
        for anchor, rows in _anchors(drawing):
            if descendants(anchor, "pic"):
                found[_row_of(rows[0])] = "a picture"
    return found


def merges(tab: Tab) -> list[Area]:
    return [
        Area.parse(node.attrib["ref"]) for each in children(tab.root, "mergeCells") for node in each
    ]


def move_merges(moves: Moves, written: Collection[Cell]) -> None:
    """Undoes any that would hide one of `written`, which are given as they are after the move."""
    areas: list[Area] = []
    for old in merges(moves.tab):
        if len(old.rows) == 1 and moves.block.holds((old.top, old.left)):
            rows = range(moves.row(old.top), moves.end(old.top) + 1)
            areas += [old._replace(top=row, bottom=row) for row in rows]
        elif len(old.rows) == 1:
            areas.append(old._replace(top=moves.row(old.top), bottom=moves.row(old.top)))
        elif area := moves.area(old, new_cards=False):
            areas.append(area)
    for section in children(moves.tab.root, "mergeCells"):
        section[:] = []
        for area in areas:
            hides = any(area.holds(cell) and cell != area[:2] for cell in written)
            if area[:2] != area[2:] and not hides:
                add(section, "mergeCell", ref=str(area))


def tidy_lists(tab: Tab) -> None:
    """Excel refuses a list that is empty or miscounted, and goes by the recorded size of a tab."""
    for parent, node in with_parents(tab.root, *_LISTS):
        if "count" in node.attrib:
            node.set("count", str(len(node)))
        if len(node) == 0:
            parent.remove(node)
    for outer, inner in ("sparklineGroup", "sparklines"), ("sparklineGroups", "sparklineGroup"):
        for parent, node in with_parents(tab.root, outer):
            if child(node, inner) is None:
                parent.remove(node)
    for parent, node in [*with_parents(tab.root, "ext"), *with_parents(tab.root, "extLst")]:
        if len(node) == 0:
            parent.remove(node)
    rows, columns = zip(*tab.cells, strict=True)
    for node in children(tab.root, "dimension"):
        node.set("ref", str(Area(min(rows), min(columns), max(rows), max(columns))))
