"""Every tab of an .ods file."""

import datetime
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from balance.errors import InputError
from balance.inputs.sheets.grid import Grid
from balance.inputs.sheets.ods import tables
from balance.inputs.sheets.ods.addresses import as_in_excel
from balance.inputs.sheets.stored import (
    NO_RESULT,
    StoredCell,
    StoredTab,
    grids_of,
    holds_error,
)
from balance.inputs.sheets.xlsx.package import Package

_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_ERROR = re.compile(r"#(NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|N/A)|Err:\d+")
_MOST_SPACES = 100


def read_ods(package: Package, path: str) -> list[Grid]:
    if b"encryption-data" in package.parts.get("META-INF/manifest.xml", b""):
        raise InputError(f"{path} has a password. Save it again with none.")
    content = package.tree("content.xml")
    hidden = {
        style.get("style:name")
        for style in content.iter("style:style")
        if any(each.get("table:display") == "false" for each in style)
    }
    tabs = [
        StoredTab(
            table.get(tables.NAME, ""),
            table.get("table:style-name", "") in hidden,
            _cells(table),
            (merge for merge, _ in tables.merges_of(table)),
        )
        for table in tables.tables_of(content)
    ]
    return grids_of(tabs, path)


def _cells(table: Element) -> Iterator[StoredCell]:
    for row in tables.rows_of(table):
        runs = [(run.places, _stored(run.node)) for run in tables.cells_of(row.node)]
        filled = [(columns, cell) for columns, cell in runs if cell]
        if any(cell.value != "" or cell.fault for _, cell in filled):
            for number in row.places:
                for columns, cell in filled:
                    yield from (StoredCell(number, column, *cell[2:]) for column in columns)


def _stored(node: Element) -> StoredCell | None:
    """None for a blank, and for what a merged cell hides."""
    if node.tag == tables.COVERED:
        return None
    formula = as_in_excel(node.get(tables.FORMULA, ""))
    lines = [_text(each) for each in node if each.tag in ("text:p", "text:h")]
    shown = "\n".join(lines).strip()
    if node.get("calcext:value-type") == "error" or (formula and _ERROR.fullmatch(shown)):
        return StoredCell(0, 0, shown, formula, holds_error(shown))
    if formula and not lines and tables.TYPE not in node.attrib:
        return StoredCell(0, 0, "", formula, NO_RESULT)
    value = _value(node, shown, formula)
    return StoredCell(0, 0, value, formula) if value != "" or formula else None


def _value(node: Element, shown: str, formula: str) -> Any:
    kind = node.get(tables.TYPE)
    if formula in ("=TRUE()", "=FALSE()"):
        return formula == "=TRUE()"
    if kind in ("float", "percentage", "currency"):
        return float(node.attrib["office:value"])
    if kind == "boolean":
        return node.attrib["office:boolean-value"] in ("true", "1")
    if kind == "date":
        return datetime.datetime.fromisoformat(node.attrib["office:date-value"])
    if kind == "time" and (found := _DURATION.fullmatch(node.attrib["office:time-value"])):
        days, hours, minutes, seconds = (float(each or 0) for each in found.groups()[1:])
        length = datetime.timedelta(days, round(seconds), hours=hours, minutes=minutes)
        return -length if found[1] else length
    return (node.get("office:string-value") or shown).strip()


def _text(node: Element) -> str:
    if node.tag == "text:s":
        return " " * min(int(node.get("text:c", 1)), _MOST_SPACES)
    if node.tag in ("text:tab", "text:line-break"):
        return "\t" if node.tag == "text:tab" else "\n"
    if not node.tag.startswith("text:"):  # a comment or a picture
        return ""
    return (node.text or "") + "".join(_text(each) + (each.tail or "") for each in node)
