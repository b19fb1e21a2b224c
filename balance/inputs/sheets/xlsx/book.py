"""A workbook's tabs, cells, formulas, names and tables, over the XML that holds them."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from openpyxl.utils.escape import unescape

from balance.inputs.sheets.xlsx.package import (
    MAIN_PART,
    Package,
    add,
    child,
    children,
    descendants,
    link_attribute,
    local,
)
from balance.inputs.sheets.xlsx.references import Area, Cell, address, shifted, tab_name

RULE_FORMULAS = ("formula", "formula1", "formula2", "f")
_TABLE_FORMULAS = ("calculatedColumnFormula", "totalsRowFormula")
_LINK_ATTRIBUTES = {
    "hyperlink": ("location",),
    "cfvo": ("val",),
    "sp": ("textlink",),
    "formControlPr": ("fmlaLink", "fmlaRange"),
}


@dataclass(eq=False)
class Formula:
    """The text of a formula, wherever the workbook keeps it."""

    node: Element
    tab: "Tab | None" = None
    """The one that is meant where none is named."""
    area: Area | None = None
    """The cells that it fills; or the first of those that it formats or checks."""
    attribute: str = ""
    """The one of `node` that has the text, if its content does not."""

    @property
    def text(self) -> str:
        return (self.node.get(self.attribute) if self.attribute else self.node.text) or ""

    @text.setter
    def text(self, text: str) -> None:
        if text == self.text:
            return
        if self.attribute:
            self.node.set(self.attribute, text)
        else:
            self.node.text = text

    @property
    def cell(self) -> Cell | None:
        return (self.area.top, self.area.left) if self.area else None

    @property
    def place(self) -> str:
        if self.tab and self.cell:
            return self.tab.place(self.cell)
        if local(self.node.tag) == "definedName":
            return f"the name {self.node.get('name')}"
        return "a chart or a link"


class Table:
    def __init__(self, tab: "Tab", root: Element) -> None:
        self.tab, self.root = tab, root
        self.name = root.get("displayName") or root.get("name", "")

    @property
    def area(self) -> Area:
        return Area.parse(self.root.attrib["ref"])

    @property
    def body(self) -> Area:
        """Without its header and its totals."""
        top = self.area.top + int(self.root.get("headerRowCount", 1))
        bottom = self.area.bottom - int(self.root.get("totalsRowCount", 0))
        return self.area._replace(top=top, bottom=bottom)

    @property
    def headings(self) -> list[str]:
        return [unescape(node.get("name", "")) for node in descendants(self.root, "tableColumn")]


class Tab:
    def __init__(self, package: Package, name: str, part: str) -> None:
        self.name, self.part, self.root = name, part, package.tree(part)
        self.tables = [Table(self, package.tree(each)) for each in package.linked(part, "table")]
        self.drawings = [package.tree(each) for each in package.linked(part, "drawing")]
        self.controls = [package.tree(each) for each in package.linked(part, "ctrlProp")]
        data = child(self.root, "sheetData")
        self._data = Element("sheetData") if data is None else data  # A chart's tab has none.
        self.rows: dict[int, Element] = {}
        self.cells: dict[Cell, Element] = {}
        number = 0
        for row in children(self._data, "row"):
            number, column = int(row.get("r", number + 1)), -1
            self.rows[number] = row
            for cell in children(row, "c"):
                column = Area.parse(cell.attrib["r"]).left if cell.get("r") else column + 1
                self.cells[number, column] = cell
        self._shared: list[tuple[Element, str, Element]] = []
        """Each shared formula, with the text that it was given and what it was before."""
        self.formulas = self._formulas()

    def _formulas(self) -> dict[Cell, Formula]:
        formulas = {}
        for at, cell in self.cells.items():
            node = child(cell, "f")
            if node is not None:
                fills_more = node.get("t") in ("array", "dataTable") and node.get("ref")
                area = Area.parse(node.attrib["ref"]) if fills_more else Area.of(at)
                formulas[at] = Formula(node, self, area)
        # Each shared formula is written out, so that any one of them can change or go.
        shared = {at: each.node for at, each in formulas.items() if each.node.get("t") == "shared"}
        firsts = {node.get("si"): (at, node.text) for at, node in shared.items() if node.text}
        for (row, column), node in shared.items():
            before = copy.deepcopy(node)
            if not node.text:
                (top, left), text = firsts[node.get("si")]
                node.text = shifted(text, row - top, column - left)
            for name in ("t", "si", "ref"):
                node.attrib.pop(name, None)
            self._shared.append((node, node.text, before))
        return formulas

    def share_again(self) -> None:
        """Puts the shared formulas back as they were, if none of them has changed."""
        if all(node.text == text for node, text, _ in self._shared):
            for node, _, before in self._shared:
                node.text, node.attrib = before.text, before.attrib

    def place(self, cell: Cell) -> str:
        return f"{self.name}!{address(cell)}"

    def cell(self, at: Cell) -> Element:
        """Made if there is none. `store` then puts it in its place."""
        if at[0] not in self.rows:
            self.rows[at[0]] = add(self._data, "row")
        if at not in self.cells:
            self.cells[at] = add(self.rows[at[0]], "c")
        return self.cells[at]

    def cells_in(self, area: Area) -> list[Cell]:
        """Those that the file has."""
        if len(area.rows) * len(area.columns) < len(self.cells):
            return [at for at in area.cells if at in self.cells]
        return [at for at in self.cells if area.holds(at)]

    def store(self) -> None:
        """Makes the XML hold `rows` and `cells`, in order."""
        for number, row in self.rows.items():
            row[:] = []
            row.set("r", str(number))
            row.attrib.pop("spans", None)
        for at in sorted(self.cells):
            self.cells[at].set("r", address(at))
            self.rows[at[0]].append(self.cells[at])
        self._data[:] = [self.rows[number] for number in sorted(self.rows)]

    def other_formulas(self) -> Iterator[Formula]:
        """Those of conditional formats, validations, sparklines, tables, links and shapes."""
        for section in self.root:
            if section is not self._data:
                yield from self._formulas_in(section, None)
        for root in (*self.drawings, *self.controls):
            yield from self._formulas_in(root, None)
        for table in self.tables:
            for column, node in enumerate(descendants(table.root, "tableColumn"), table.area.left):
                for each in children(node, *_TABLE_FORMULAS):
                    yield Formula(each, self, Area.of((table.body.top, column)))

    def _formulas_in(self, node: Element, area: Area | None) -> Iterator[Formula]:
        if ranges := node.get("sqref") or "".join(e.text or "" for e in children(node, "sqref")):
            first = min(map(Area.parse, ranges.split()))
            area = Area.of((first.top, first.left))
        if local(node.tag) in RULE_FORMULAS and len(node) == 0:
            yield Formula(node, self, area)
        for attribute in _LINK_ATTRIBUTES.get(local(node.tag), ()):
            if node.get(attribute) and not link_attribute(node):
                yield Formula(node, self, area, attribute)
        for inner in node:
            yield from self._formulas_in(inner, area)


class Book:
    def __init__(self, content: bytes) -> None:
        self.package = package = Package(content)
        self.root = package.tree(MAIN_PART)
        parts = {link.id: link.part for link in package.links(MAIN_PART)}
        listed: list[Tab | None] = []
        for node in descendants(self.root, "sheet"):
            part = parts.get(node.get(link_attribute(node), ""))
            listed.append(Tab(package, node.attrib["name"], part) if part else None)
        self.tabs = [tab for tab in listed if tab]
        self._places = {tab.name.lower(): place for place, tab in enumerate(self.tabs)}
        self.tables = {table.name.lower(): table for tab in self.tabs for table in tab.tables}
        self.names: dict[tuple[Tab | None, str], Formula] = {}
        for node in descendants(self.root, "definedName"):
            scope = listed[int(node.attrib["localSheetId"])] if node.get("localSheetId") else None
            self.names[scope, node.attrib["name"].lower()] = Formula(node, scope)
        self.charts = [
            package.tree(chart)
            for tab in self.tabs
            for drawing in package.linked(tab.part, "drawing")
            for chart in package.linked(drawing, "chart", "chartEx")
        ]
        self.pivot_caches = package.linked(MAIN_PART, "pivotCacheDefinition")

    def tabs_meant(self, prefix: str, own: Tab | None) -> list[Tab]:
        """Several for `First:Last!`, and none for another workbook's."""
        if prefix in ("", "!"):
            return [own] if own else self.tabs
        places = [self._places.get(name.lower(), -1) for name in tab_name(prefix).split(":")]
        return self.tabs[min(places) : max(places) + 1] if min(places) >= 0 else []

    def defined(self, prefix: str, name: str, own: Tab | None) -> Formula | None:
        if re.match(r"'?\[[1-9]", prefix):
            return None
        scopes = self.tabs_meant(prefix, own) if prefix else [own]
        found = (self.names.get((scope, name.lower())) for scope in (*scopes, None))
        return next(filter(None, found), None)

    def cell_formulas(self) -> list[Formula]:
        return [formula for tab in self.tabs for formula in tab.formulas.values()]

    def other_formulas(self) -> Iterator[Formula]:
        yield from self.names.values()
        for tab in self.tabs:
            yield from tab.other_formulas()
        for chart in self.charts:
            yield from map(Formula, descendants(chart, "f", "nf", "sqref"))

    def ask_to_calculate(self) -> None:
        """Has Excel work out every formula afresh when it next opens the file."""
        self.package.remove_linked(MAIN_PART, "calcChain")
        # It does so for results from an earlier version of itself. `fullCalcOnLoad` would mark
        # the results that stay as not to be trusted, and balance would refuse those that are 0.
        for node in children(self.root, "calcPr"):
            if "calcId" in node.attrib:
                node.set("calcId", "0")

    def calculate_by_itself(self) -> bool:
        """Turns manual calculation off, and says whether it was on."""
        manual = [
            each for each in children(self.root, "calcPr") if each.get("calcMode") == "manual"
        ]
        for node in manual:
            del node.attrib["calcMode"]
        return bool(manual)
