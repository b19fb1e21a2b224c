"""References to cells, as in `[.B2:.B9]` in a formula and `$'My deck'.B2` elsewhere."""

import re
from typing import NamedTuple

from balance.inputs.sheets.grid import column_number
from balance.inputs.sheets.ods.tables import LAST_COLUMN, LAST_ROW

_CORNER = r"\$?('(?:[^']|'')*'|[^\s.:'\[\]$]*)\.(?:\$?([A-Z]{1,3}))?(?:\$?(\d+))?"
ADDRESS = re.compile(rf"{_CORNER}(?::{_CORNER})?")
IN_FORMULA = re.compile(r""""[^"]*"|\[((?:'[^']*'|[^\]'])*)\]""")
"""Text in quotes, which is to be passed over, or else an address."""


class Area(NamedTuple):
    tab: str
    last_tab: str
    rows: range
    columns: range

    def meets(self, other: "Area") -> bool:
        """One that runs over several tabs is taken to be on all of them."""
        on_tab = self.tab == other.tab or self.tab != self.last_tab
        return on_tab and _overlap(self.rows, other.rows) and _overlap(self.columns, other.columns)


def _overlap(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def area_of(address: re.Match[str], own_tab: str) -> Area:
    tab, left, top, last_tab, right, bottom = address.groups()
    if last_tab is None:
        right, bottom = left, top
    rows = sorted((int(top or 1), int(bottom or LAST_ROW)))
    columns = sorted((column_number(left or "A"), column_number(right) if right else LAST_COLUMN))
    tab = _unquoted(tab) or own_tab
    return Area(
        tab,
        _unquoted(last_tab or "") or tab,
        range(rows[0], rows[1] + 1),
        range(columns[0], columns[1] + 1),
    )


def _unquoted(tab: str) -> str:
    return tab[1:-1].replace("''", "'") if tab.startswith("'") else tab


def areas_in(formula: str, own_tab: str) -> list[Area]:
    """Those in this document."""
    found = (ADDRESS.fullmatch(each[1]) for each in IN_FORMULA.finditer(formula) if each[1])
    return [area_of(address, own_tab) for address in found if address]


def as_in_excel(formula: str) -> str:
    def plain(found: re.Match[str]) -> str:
        address = ADDRESS.fullmatch(found[1] or "")
        if not address:
            return found[0]
        tab, left, top, last_tab, right, bottom = address.groups("")
        first = f"{tab}!{left}{top}" if tab else left + top
        last = f"{last_tab}!{right}{bottom}" if last_tab not in ("", tab) else right + bottom
        return f"{first}:{last}" if last else first

    return IN_FORMULA.sub(plain, re.sub(r"^\w+:", "", formula))
