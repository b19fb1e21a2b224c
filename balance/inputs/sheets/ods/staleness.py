"""Finds the formulas whose stored results an edit makes untrue, and clears old pictures."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from balance.inputs.sheets.ods import tables
from balance.inputs.sheets.ods.addresses import Area, areas_in
from balance.inputs.sheets.xlsx.package import Package

_UNTRACEABLE = ("INDIRECT", "OFFSET", "RAND", "RANDBETWEEN", "NOW", "TODAY", "GETPIVOTDATA")
_NAMED = ("table:named-range", "table:named-expression", "table:database-range")
_MANIFEST = "META-INF/manifest.xml"
_VALUES = ("value", "value-type", "string-value", "boolean-value", "date-value", "time-value")


class Formula(NamedTuple):
    node: Element
    area: Area
    """The cells that it fills."""
    sources: list[Area]


def formulas_of(content: Element) -> Iterator[Formula]:
    for table in tables.tables_of(content):
        tab = table.get(tables.NAME, "")
        for row in tables.rows_of(table):
            for cell in tables.cells_of(row.node):
                if text := cell.node.get(tables.FORMULA):
                    area = Area(tab, tab, row.places, cell.places)
                    yield Formula(cell.node, area, areas_in(text, tab))


def stale_formulas(content: Element, changed: list[Area]) -> list[Formula]:
    """One that uses a name, or works out an address, is taken to depend on any change."""
    names = [node.get(tables.NAME, "") for tag in _NAMED for node in content.iter(tag)]
    words = {word.casefold() for word in (*names, *_UNTRACEABLE)}
    fresh, stale = list(formulas_of(content)), list[Formula]()
    found = {each.node: each for each in fresh if words & _words(each.node.attrib[tables.FORMULA])}
    while changed:
        found |= {each.node: each for each in fresh if _meet(each.sources, changed)}
        fresh = [each for each in fresh if each.node not in found]
        stale += found.values()
        changed, found = [each.area for each in found.values()], {}
    return stale


def _words(formula: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r'"[^"]*"|\[[^\]]*\]', " ", formula.casefold())))


def _meet(sources: list[Area], changed: list[Area]) -> bool:
    return any(source.meets(area) for source in sources for area in changed)


def forget_value(cell: Element) -> None:
    """Its formula, its format and any comment stay."""
    for name in (*(f"office:{each}" for each in _VALUES), "office:currency", "calcext:value-type"):
        cell.attrib.pop(name, None)
    cell[:] = [node for node in cell if not node.tag.startswith("text:")]


def charts_of(package: Package) -> Mapping[str, Element]:
    parts = [name for name in package.parts if name.endswith("/content.xml")]
    return {name: package.tree(name) for name in parts if b"<chart:chart" in package.parts[name]}


def clear_pictures(package: Package) -> None:
    """Removes the document's preview, and what each chart keeps of the cells that it draws."""
    gone = {name for name in package.parts if name.startswith("Thumbnails/")}
    for name, chart in charts_of(package).items():
        if b"cell-range-address" in package.parts[name]:
            gone.add(f"ObjectReplacements/{name.removesuffix('/content.xml')}")
            for cell in chart.iter(tables.CELL):
                if cell.get(tables.TYPE) == "float":
                    forget_value(cell)
    for name in gone:
        package.parts.pop(name, None)
    manifest = package.tree(_MANIFEST)
    manifest[:] = [node for node in manifest if node.get("manifest:full-path") not in gone]
    for frame in package.tree("content.xml").iter("draw:frame"):
        frame[:] = [n for n in frame if n.get("xlink:href", "").removeprefix("./") not in gone]
