"""Which cells a formula's result may come from, through any names and tables."""

from dataclasses import dataclass, field

from balance.inputs.sheets.xlsx.book import Book, Formula, Tab, Table
from balance.inputs.sheets.xlsx.moves import is_list_of_one
from balance.inputs.sheets.xlsx.references import (
    LAST_COLUMN,
    LAST_ROW,
    WHOLE_TAB,
    Area,
    Name,
    Reference,
    Span,
    TablePart,
    Token,
    tokens,
)

# Their results can change though no cell that they name does. Google Sheets exports its own
# functions as the text in a DUMMYFUNCTION.
_UNBOUNDED = {
    *"INDIRECT CELL INFO FORMULATEXT ISFORMULA EVALUATE DUMMYFUNCTION".split(),
    *"RAND RANDBETWEEN RANDARRAY NOW TODAY".split(),
}
# Their last range is only a starting place: it is read to the size of their first.
_STRETCHING = {"SUMIF", "AVERAGEIF", "LOOKUP"}

Source = tuple[Tab, Area]


@dataclass
class Sources:
    areas: list[Source] = field(default_factory=list)
    functions: set[str] = field(default_factory=set)
    unbounded: bool = False
    """Whether it may come from anywhere."""


def sources_of(book: Book, formula: Formula) -> Sources:
    search = _Search(book, formula)
    search.found.areas = search.areas_in(formula)
    if search.found.functions & _UNBOUNDED or formula.node.get("t") == "dataTable":
        search.found.unbounded = True
    return search.found


class _Search:
    def __init__(self, book: Book, user: Formula) -> None:
        self.book, self.user, self.found = book, user, Sources()
        self._named: dict[Formula, list[Source]] = {}

    def areas_in(self, formula: Formula) -> list[Source]:
        """Those of the user's own text, or of a name that it uses."""
        areas: list[Source] = []
        previous, spans, stretching = "", False, False
        for token in tokens(formula.text):
            found, function = self._areas_of(token, formula), ""
            if isinstance(token, Name) and token.is_called:
                function = token.name.upper().rpartition(".")[2]
                self.found.functions.add(function)
            if previous == "OFFSET":
                found = [(tab, WHOLE_TAB) for tab, _ in found]
                self.found.unbounded |= not found
            spans |= isinstance(token, Span)
            stretching |= function in _STRETCHING
            if stretching and areas and f"{token})" in formula.text:
                found = [(tab, _stretched(area, areas)) for tab, area in found]
            areas += found
            previous = function
        return [(tab, WHOLE_TAB) for tab, _ in areas] if spans else areas

    def _areas_of(self, token: Token, formula: Formula) -> list[Source]:
        if isinstance(token, Reference):
            area = token.area if formula is self.user else _wherever_used(token)
            if is_list_of_one(token):
                area = area._replace(bottom=area.bottom + 1)  # Rows added after it will join it.
            return [(tab, area) for tab in self.book.tabs_meant(token.prefix, self.user.tab)]
        if isinstance(token, TablePart):
            return [(table.tab, self._part(table, token)) for table in self._tables(token.table)]
        if isinstance(token, Span):
            return []
        defined = self.book.defined(token.prefix, token.name, self.user.tab)
        if defined is None:
            return [(table.tab, table.area) for table in self._tables(token.name)]
        if defined not in self._named:
            self._named[defined] = []  # A name may be defined by itself.
            self._named[defined] = self.areas_in(defined)
        return self._named[defined]

    def _tables(self, name: str) -> list[Table]:
        if not name and self.user.tab:
            return self.user.tab.tables
        return [self.book.tables[name.lower()]] if name.lower() in self.book.tables else []

    def _part(self, table: Table, part: TablePart) -> Area:
        area = table.area
        places = {name.lower(): place for place, name in enumerate(table.headings, area.left)}
        columns = [places.get(name.lower(), -1) for name in part.columns]
        if columns and min(columns) >= 0:
            area = area._replace(left=min(columns), right=max(columns))
        if part.this_row and self.user.area:
            area = area._replace(top=self.user.area.top, bottom=self.user.area.bottom)
        return area


def _wherever_used(reference: Reference) -> Area:
    """In a name, a reference with no `$` is relative to the cell that uses the name."""
    area = reference.area
    if reference.quoted:
        return area
    if not all(corner.fixed_row for corner in reference.corners):
        area = area._replace(top=1, bottom=LAST_ROW)
    if not all(corner.fixed_column for corner in reference.corners):
        area = area._replace(left=0, right=LAST_COLUMN)
    return area


def _stretched(area: Area, others: list[Source]) -> Area:
    height = max(len(each.rows) for _, each in others)
    width = max(len(each.columns) for _, each in others)
    return area._replace(
        bottom=max(area.bottom, area.top + height - 1), right=max(area.right, area.left + width - 1)
    )
