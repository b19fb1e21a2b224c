"""Clears the copies of cells that charts, linked shapes and pivot tables keep."""

from xml.etree.ElementTree import Element

from balance.inputs.sheets.xlsx.book import Book, Formula
from balance.inputs.sheets.xlsx.package import (
    child,
    descendants,
    link_attribute,
    local,
    with_parents,
)
from balance.inputs.sheets.xlsx.references import Area
from balance.inputs.sheets.xlsx.staleness import Staleness
from balance.inputs.sheets.xlsx.values import forget_result


def clear_charts(book: Book, stale: Staleness) -> None:
    """A chart with no copy is drawn from its cells."""
    for chart in book.charts:
        for parent, node in with_parents(chart, "f"):
            if stale.covers(Formula(node)):
                parent[:] = [each for each in parent if not _is_cache(each)]
    for tab in book.tabs:
        for shape in (each for drawing in tab.drawings for each in descendants(drawing, "sp")):
            if shape.get("textlink") and stale.covers(Formula(shape, tab, None, "textlink")):
                for text in descendants(shape, "t"):
                    text.text = ""


def _is_cache(node: Element) -> bool:
    return local(node.tag).endswith("Cache") or local(node.tag) == "lvl"


def pivot_sources(book: Book, cache: str) -> list[Element]:
    """Those that are in this workbook."""
    nodes = descendants(book.package.tree(cache), "worksheetSource", "rangeSet")
    return [node for node in nodes if not link_attribute(node)]


def clear_pivots(book: Book, stale: Staleness) -> None:
    """Empties each pivot table whose source has changed, to be made again on opening."""
    package = book.package
    for cache in book.pivot_caches:
        if not any(stale.covers(_as_formula(book, each)) for each in pivot_sources(book, cache)):
            continue
        root = package.tree(cache)
        package.remove_linked(cache, "pivotCacheRecords")
        for name in (link_attribute(root), "recordCount"):
            root.attrib.pop(name, None)
        root.attrib |= {"refreshOnLoad": "1", "saveData": "0"}
        for tab in book.tabs:
            for pivot in package.linked(tab.part, "pivotTable"):
                location = child(package.tree(pivot), "location")
                if location is None or cache not in package.linked(pivot, "pivotCacheDefinition"):
                    continue
                cells = tab.cells_in(Area.parse(location.attrib["ref"]))
                for cell in cells:
                    forget_result(tab.cells[cell])
                stale.change(tab, cells)


def _as_formula(book: Book, source: Element) -> Formula:
    tab = next((each for each in book.tabs if each.name == source.get("sheet")), None)
    return Formula(source, tab, None, "name" if source.get("name") else "ref")
