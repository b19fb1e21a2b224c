"""Makes the references in a document follow the rows that are added to a tab, or dropped."""

import bisect
import itertools
import re
from xml.etree.ElementTree import Element

from balance.inputs.sheets.grid import Edits
from balance.inputs.sheets.ods import tables
from balance.inputs.sheets.ods.addresses import ADDRESS, IN_FORMULA, area_of, areas_in
from balance.inputs.sheets.xlsx.moves import CannotCopy

_ADDRESS_ATTRIBUTE = re.compile(r".*(-address|-ranges|cell-range|range-addresses)")
_NOT_FOLLOWED = re.compile(r"\b(INDIRECT|OFFSET)\(")
SAVE_AS_XLSX = "Save the sheet as .xlsx in LibreOffice and give that, whose copy can do more"


class Moves:
    def __init__(self, tab: str, edits: Edits) -> None:
        self.tab, self.edits = tab, edits
        self._rows = sorted({*edits.dropped, *edits.after})
        steps = (len(edits.after.get(n, ())) - (n in edits.dropped) for n in self._rows)
        self._shifts = [0, *itertools.accumulate(steps)]

    def __bool__(self) -> bool:
        return bool(self._rows)

    def row(self, number: int) -> int:
        """Where a row goes; if it is dropped, what takes its place."""
        return min(number + self._shifts[bisect.bisect_left(self._rows, number)], tables.LAST_ROW)

    def follow(self, root: Element, own_tab: str) -> None:
        """Mends every reference in and under `root`."""
        own_tab = root.get(tables.NAME, "") if root.tag == "table:table" else own_tab
        for name, value in root.attrib.items():
            if name == tables.FORMULA or name == "table:expression":
                root.set(name, self._formula(value, own_tab))
            elif _ADDRESS_ATTRIBUTE.fullmatch(name):
                root.set(name, ADDRESS.sub(lambda found: self._address(found, own_tab), value))
            elif "[" in value and any(
                each.tab == self.tab for each in areas_in(value, own_tab or self.tab)
            ):
                raise cannot_move("a conditional format or a validation refers to them")
        for node in root:
            self.follow(node, own_tab)

    def _formula(self, formula: str, own_tab: str) -> str:
        if found := _NOT_FOLLOWED.search(formula):
            raise cannot_move(f"a formula with {found[1]} would not follow them")

        def moved(found: re.Match[str]) -> str:
            address = ADDRESS.fullmatch(found[1] or "")
            return f"[{self._address(address, own_tab)}]" if address else found[0]

        return IN_FORMULA.sub(moved, formula)

    def _address(self, address: re.Match[str], own_tab: str) -> str:
        area, text = area_of(address, own_tab), address[0]
        if area.tab != area.last_tab:
            raise cannot_move(f"{text} refers to several tabs")
        if area.tab != self.tab or not address[3]:
            return text
        first, last = area.rows[0], area.rows[-1]
        top, bottom = self.row(first), self.row(last + 1) - 1
        if bottom < top or (first == last and first in self.edits.dropped):
            raise cannot_move(f"something refers to row {first}, which would go")
        if first == last or last == tables.LAST_ROW:
            bottom = top if first == last else last
        for group, number in (6, bottom), (3, top):
            if address[group]:
                start, end = (at - address.start() for at in address.span(group))
                text = f"{text[:start]}{number}{text[end:]}"
        return text


def cannot_move(cause: str) -> CannotCopy:
    return CannotCopy(f"it would have to gain or lose rows, and {cause}. {SAVE_AS_XLSX}")
