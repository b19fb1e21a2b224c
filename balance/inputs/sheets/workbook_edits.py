"""Edits one tab in a workbook's own XML.

Saving through openpyxl would drop pictures, charts and every formula's result. Here all that is not
edited stays as it was.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from openpyxl.utils import column_index_from_string

from balance.inputs.sheets.grid import Edits, Grid, SheetRow, Value, column_letters

_BOOK = "xl/workbook.xml"
_BOOK_LINKS = "xl/_rels/workbook.xml.rels"
_ROW = re.compile(r'<row\b([^>]*?) r="(\d+)"([^>]*?)(?:/>|>(.*?)</row>)', re.S)
_CELL = re.compile(r'<c\b([^>]*?) r="([A-Z]+)\d+"([^>]*?)(?:/>|>(.*?)</c>)', re.S)
_FORMULA = re.compile(r"<f\b[^>]*?(?:/>|>.*?</f>)", re.S)
_FORMULA_TEXT = re.compile(r"(<((?:\w+:)?(?:f|formula\d?|definedName))\b[^>]*(?<!/)>)([^<]*)")
_RANGE_ATTRIBUTE = re.compile(r'( (?:ref|sqref|activeCell)=")([^"]*)')
_REFERENCE = re.compile(
    r""""[^"]*"|(?<![\w.$\]])((?:'(?:[^']|'')+'|[\w.]+)!)?"""
    r"(\$?[A-Z]{1,3}\$?)(\d+)(?::(\$?[A-Z]{1,3}\$?)(\d+))?(?![\w(!\[])"
)


def edit_workbook(content: bytes, grid: Grid, edits: Edits) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    tabs = ElementTree.fromstring(parts[_BOOK]).iterfind(".//{*}sheet")
    tab = next(each for each in tabs if each.get("name") == grid.tab)
    link = next(value for key, value in tab.items() if key.endswith("}id"))
    own = _links(parts, _BOOK)[link]
    editor = _Editor(grid, edits)
    if edits.dropped or edits.after:
        tables = [
            part for part in _links(parts, own).values() if re.search("tables/|comments", part)
        ]
        for name in parts:
            if name == _BOOK or re.fullmatch(r"xl/(worksheets|charts)/[^/]+\.xml", name):
                text = editor.moved_formulas(parts[name].decode("utf-8"), name == own)
                parts[name] = text.encode("utf-8")
        for name in (own, *tables):
            parts[name] = editor.moved_ranges(parts[name].decode("utf-8")).encode("utf-8")
    parts[own] = _ROW.sub(editor.rows, parts[own].decode("utf-8")).encode("utf-8")
    _ask_to_calculate(parts)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return stream.getvalue()


def _links(parts: Mapping[str, bytes], part: str) -> dict[str, str]:
    """The parts that one part refers to, by the ids of its links."""
    folder, name = posixpath.split(part)
    links = ElementTree.fromstring(parts.get(f"{folder}/_rels/{name}.rels", b"<none/>"))
    targets = {each.attrib["Id"]: posixpath.join(folder, each.attrib["Target"]) for each in links}
    paths = {key: posixpath.normpath(target).lstrip("/") for key, target in targets.items()}
    return {key: path for key, path in paths.items() if path in parts}


def _ask_to_calculate(parts: dict[str, bytes]) -> None:
    """Has the spreadsheet work out every formula afresh when it next opens the file."""
    parts.pop("xl/calcChain.xml", None)
    for name in (_BOOK_LINKS, "[Content_Types].xml"):
        parts[name] = re.sub(rb"<[^<>]*calcChain[^<>]*/>", b"", parts[name])
    # Excel recalculates a file whose results come from an earlier version of itself.
    parts[_BOOK] = re.sub(rb'(<calcPr\b[^>]*calcId=")\d+', rb"\g<1>0", parts[_BOOK])


class _Editor:
    def __init__(self, grid: Grid, edits: Edits) -> None:
        self.tab, self.edits = grid.tab, edits
        self.read = {row.number: row for row in grid.rows}

    def _moved(self, number: int) -> int:
        """Where a row will be, or the one that takes its place."""
        gained = sum(len(rows) for after, rows in self.edits.after.items() if after < number)
        return number + gained - sum(dropped < number for dropped in self.edits.dropped)

    def _moved_references(self, text: str, on_tab: bool) -> str:
        def moved(found: re.Match[str]) -> str:
            tab, first, top, last, bottom = found.groups()
            named = tab and tab[:-1].strip("'").replace("''", "'") in (self.tab, escape(self.tab))
            if not first or not (named or (on_tab and not tab)):
                return found[0]
            start = self._moved(int(top))
            if not last:
                return f"{tab or ''}{first}{start - (int(top) in self.edits.dropped)}"
            end = min(max(start, self._moved(int(bottom) + 1) - 1), 2**20)
            return f"{tab or ''}{first}{start}:{last}{end}"

        return _REFERENCE.sub(moved, text)

    def moved_formulas(self, xml: str, on_tab: bool) -> str:
        return _FORMULA_TEXT.sub(lambda f: f[1] + self._moved_references(f[3], on_tab), xml)

    def moved_ranges(self, xml: str) -> str:
        return _RANGE_ATTRIBUTE.sub(lambda f: f[1] + self._moved_references(f[2], True), xml)

    def rows(self, found: re.Match[str]) -> str:
        """What becomes of one row: itself, edited or gone, and any that are added after it."""
        number = int(found[2])
        attributes = re.sub(r' spans="[^"]*"', "", found[1] + found[3])
        cells = {
            column_index_from_string(cell[2]) - 1: (cell[1] + cell[3], cell[4] or "")
            for cell in _CELL.finditer(found[4] or "")
        }
        cells = {n: (cell[0], self._formula(number, n, cell[1])) for n, cell in cells.items()}
        cells = _with_values(cells, self.edits.cells.get(number, {}))
        rows = [] if number in self.edits.dropped else [cells]
        for new in self.edits.after.get(number, ()):
            if new.is_copy:
                rows.append(
                    {n: (kind, _FORMULA.sub("", body)) for n, (kind, body) in cells.items()}
                )
            else:
                rows.append(_with_values(cells, dict.fromkeys(cells, "") | new.cells))
        return "".join(
            _row_xml(self._moved(number) + place, attributes, row) for place, row in enumerate(rows)
        )

    def _formula(self, number: int, column: int, body: str) -> str:
        """A cell's content with its formula's new result, and depending on no other's formula."""
        formula = self.read.get(number, SheetRow(number, [])).formulas.get(column)
        if formula and 't="shared"' in body:
            own = f"<f>{self._moved_references(escape(formula[1:]), True)}</f>"
            body = _FORMULA.sub(lambda _: own, body)
        if (result := self.edits.results.get((number, column))) is not None:
            body = re.sub(r"<v>[^<]*</v>", f"<v>{result}</v>", body)
        return body


def _with_values(
    cells: Mapping[int, tuple[str, str]], values: Mapping[int, Value]
) -> dict[int, tuple[str, str]]:
    """Cells, as their attributes and content, with some given new values in their old styles."""
    changed = dict(cells)
    for column, value in values.items():
        style = "".join(re.findall(r' s="\d+"', cells.get(column, ("", ""))[0]))
        if value == "":
            changed[column] = style, ""
        elif isinstance(value, str):
            changed[column] = f'{style} t="inlineStr"', f"<is><t>{escape(value)}</t></is>"
        elif isinstance(value, bool):
            changed[column] = f'{style} t="b"', f"<v>{value:d}</v>"
        else:
            changed[column] = style, f"<v>{value}</v>"
    return changed


def _row_xml(number: int, attributes: str, cells: Mapping[int, tuple[str, str]]) -> str:
    content = "".join(
        f'<c r="{column_letters(column)}{number}"{kind}>{body}</c>'
        for column, (kind, body) in sorted(cells.items())
    )
    return f'<row r="{number}"{attributes}>{content}</row>'
