"""One cell's XML: its formula, its stored result, and giving it a value."""

import copy
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from balance.inputs.sheets.grid import Value
from balance.inputs.sheets.xlsx.package import add, child, children


def is_empty(cell: Element) -> bool:
    return child(cell, "f") is None and not "".join(cell.itertext()).strip()


def has_result(cell: Element) -> bool:
    return any(node.text for node in children(cell, "v"))


def sum_of(cells: Iterable[Element]) -> float | None:
    """As `SUM` has it, passing over text. None if any of them is neither that nor a number."""
    total = 0.0
    for cell in cells:
        if cell.get("t") in ("e", "b", "d") or (children(cell, "f") and not has_result(cell)):
            return None
        if cell.get("t", "n") == "n":
            total += sum(float(node.text or 0) for node in children(cell, "v"))
    return total


def forget_result(cell: Element) -> None:
    """Leaves the formula, if any. A spreadsheet works out one with no result when it opens."""
    for node in children(cell, "v", "is"):
        cell.remove(node)
    for name in ("t", "vm"):
        cell.attrib.pop(name, None)


def forget_formula(cell: Element) -> None:
    """Leaves the formula's stored result, as a plain value."""
    for node in children(cell, "f"):
        cell.remove(node)
    cell.attrib.pop("cm", None)
    if cell.get("t") == "str":
        write(cell, "".join(node.text or "" for node in children(cell, "v")))


def copy_value(source: Element, cell: Element) -> None:
    forget_result(cell)
    cell.extend(map(copy.deepcopy, children(source, "v", "is")))
    if "t" in source.attrib:
        cell.set("t", source.attrib["t"])


def write(cell: Element, value: Value) -> None:
    """Gives the cell a value in its old style. Text is never taken for a formula."""
    forget_result(cell)
    forget_formula(cell)
    if isinstance(value, bool):
        cell.set("t", "b")
        add(cell, "v").text = str(int(value))
    elif not isinstance(value, str):
        add(cell, "v").text = str(value)
    elif value:
        cell.set("t", "inlineStr")
        text = add(add(cell, "is"), "t")
        text.text = ILLEGAL_CHARACTERS_RE.sub(" ", value)
        if value != value.strip():
            text.set("xml:space", "preserve")
