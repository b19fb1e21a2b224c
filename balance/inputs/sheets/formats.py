"""From a path to the grids that it holds, whatever the file's format."""

import contextlib
import io
import os
import re
import zipfile
from collections.abc import Callable
from typing import Any, NamedTuple

from balance.errors import InputError, suggestion
from balance.files import StrPath
from balance.inputs import code_pages
from balance.inputs.names import listed, same_name, tidy
from balance.inputs.sheets.delimited import read_delimited
from balance.inputs.sheets.grid import Grid
from balance.inputs.text_files import DecodedText, decode, is_file, read_bytes, refuse_address

MOST_UNPACKED = 100 * 2**20

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Grids(NamedTuple):
    file: str
    content: bytes
    text: DecodedText | None
    chosen: list[Grid]
    """The tabs that were named, or else all of them."""

    @property
    def notes(self) -> list[str]:
        """What was guessed of the file, with the means to check it."""
        if self.text is None or self.text.encoding not in code_pages.NAMES:
            return []
        rows = self.chosen[0].rows
        cells = (cell for row in (*rows[1:], *rows[:1]) for cell in row.cells if not cell.isascii())
        shown = [f"'{tidy(cell)[:30]}'" for cell in dict.fromkeys(cells)][:3]
        return [
            f"It is taken to be in {code_pages.NAMES[self.text.encoding]}, which gives "
            f'{listed(shown)}. If that is garbled, save it as "CSV UTF-8" or .xlsx.'
        ]


def split_tab(path: StrPath) -> tuple[str, str | None]:
    """The file and the tab in `FILE#Tab`. Either may have a `#` of its own."""
    text = os.fspath(path)
    if is_file(text):
        return text, None
    cuts = [found.start() for found in re.finditer("#", text)]
    likely = [cut for cut in cuts if re.search(r"\.\w+$", text[:cut])]
    cut = next((cut for cut in cuts if is_file(text[:cut])), likely[0] if likely else None)
    return (text, None) if cut is None else (text[:cut], text[cut + 1 :])


def format_of(content: bytes) -> str:
    """The suffix that suits a workbook, whatever its name says; empty for anything else."""
    if content.startswith(_OLD_EXCEL):
        return ".xls"
    if not content.startswith(b"PK\x03\x04"):
        return ""
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "mimetype" in archive.namelist():
            return ".ods"
    return ".xlsx"


def read_grids(path: StrPath, merit: Callable[[Grid], Any]) -> Grids:
    """`merit` chooses a text file's delimiter."""
    refuse_address(path)
    file, tab = split_tab(path)
    content = read_bytes(file)
    _refuse_other_formats(file)
    if format_of(content):
        grids = _read_tabs(content, file)
        return Grids(file, content, None, _named(grids, file, tab) if tab else grids)
    if tab is not None:
        raise InputError(f"{file} is not a workbook, so it has no tab '{tab}'")
    text = decode(content, file)
    if re.match(r"\s*<(!doctype|html|\?xml)", text.text, re.I):
        raise InputError(f"{file} is a web page, not a sheet. Download it as .xlsx or .csv.")
    return Grids(file, content, text, [read_delimited(text.text, file, merit)])


def _read_tabs(content: bytes, file: str) -> list[Grid]:
    """Each format's reader is imported only when it is needed."""
    from balance.inputs.sheets.stored import refusing_damage
    from balance.inputs.sheets.xlsx.package import MAIN_PART, Package

    with refusing_damage(file):
        if format_of(content) == ".xls":
            from balance.inputs.sheets.old_workbook import read_old_workbook

            return read_old_workbook(content, file)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
                raise InputError(f"{file}: too large; the limit for a workbook is 100 MB unpacked")
        package = Package(content)
        if b"opendocument.spreadsheet" in package.parts.get("mimetype", b""):
            from balance.inputs.sheets.ods.reading import read_ods

            return read_ods(package, file)
        if MAIN_PART not in package.parts:
            raise InputError(
                f"{file} is not an .xlsx or .ods workbook. Save or export it as .xlsx or .csv."
            )
        from balance.inputs.sheets.workbook import read_workbook

        return read_workbook(content, package, file)


def _refuse_other_formats(file: str) -> None:
    suffix = os.path.splitext(file)[1].lower()
    if suffix == ".toml":
        raise InputError(f"{file} is a rules file, not a sheet. Give it with --rules.")
    if suffix == ".gsheet":
        raise InputError(f"{file} is only a link. In Google Sheets, download it as .xlsx or .csv.")
    if suffix in (".fods", ".numbers", ".xlsb", ".pdf", ".docx"):
        raise InputError(f"{file}: balance cannot read {suffix} files. Export it as .xlsx or .csv.")


def _named(grids: list[Grid], file: str, tabs: str) -> list[Grid]:
    """One tab, or several with commas between."""
    by_tab = {grid.tab: grid for grid in grids}
    named = {}
    for tab in [tabs] if same_name(tabs, by_tab) else tabs.split(","):
        if (found := same_name(tab, by_tab)) is None:
            raise InputError(f"{file} has no tab '{tab}'. {suggestion(tab, by_tab)}")
        named[found] = by_tab[found]
    return list(named.values())
