"""From a path to the grids that it holds, whatever the file's format."""

import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from balance.errors import InputError, suggestion
from balance.files import StrPath
from balance.inputs.names import same_name
from balance.inputs.sheets.delimited import read_delimited
from balance.inputs.sheets.grid import Grid
from balance.inputs.text_files import DecodedText, decode, is_file, read_bytes, refuse_address

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Grids(NamedTuple):
    file: str
    content: bytes
    text: DecodedText | None
    chosen: list[Grid]
    """The tabs that were named, or else all of them."""


def split_tab(path: StrPath) -> tuple[str, str | None]:
    """The file and the tab in `FILE#Tab`. Either may have a `#` of its own."""
    text = os.fspath(path)
    if is_file(text):
        return text, None
    cuts = [found.start() for found in re.finditer("#", text)]
    likely = [cut for cut in cuts if re.search(r"\.\w+$", text[:cut])]
    cut = next((cut for cut in cuts if is_file(text[:cut])), likely[0] if likely else None)
    return (text, None) if cut is None else (text[:cut], text[cut + 1 :])


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_grids(path: StrPath, merit: Callable[[Grid], Any]) -> Grids:
    """`merit` chooses a text file's delimiter."""
    refuse_address(path)
    file, tab = split_tab(path)
    content = read_bytes(file)
    _refuse_other_formats(file, content)
    if is_workbook(content):
        from balance.inputs.sheets.workbook import read_workbook

        grids = read_workbook(content, file)
        return Grids(file, content, None, _named(grids, file, tab) if tab else grids)
    if tab is not None:
        raise InputError(f"{file} is not a workbook, so it has no tab '{tab}'")
    text = decode(content, file)
    if re.match(r"\s*<(!doctype|html|\?xml)", text.text, re.I):
        raise InputError(f"{file} is a web page, not a sheet. Download it as .xlsx or .csv.")
    return Grids(file, content, text, [read_delimited(text.text, file, merit)])


def _refuse_other_formats(file: str, content: bytes) -> None:
    suffix = os.path.splitext(file)[1].lower()
    if suffix == ".toml":
        raise InputError(f"{file} is a rules file, not a sheet. Give it with --rules.")
    if suffix == ".gsheet":
        raise InputError(f"{file} is only a link. In Google Sheets, download it as .xlsx or .csv.")
    if suffix in (".ods", ".numbers", ".xlsb", ".pdf", ".docx"):
        raise InputError(f"{file}: balance cannot read {suffix} files. Export it as .xlsx or .csv.")
    if content.startswith(_OLD_EXCEL):
        raise InputError(
            f"{file} is in Excel's old .xls format, or has a password. "
            "Save it as .xlsx or .csv, with no password."
        )


def _named(grids: list[Grid], file: str, tabs: str) -> list[Grid]:
    """One tab, or several with commas between."""
    by_tab = {grid.tab: grid for grid in grids}
    named = {}
    for tab in [tabs] if same_name(tabs, by_tab) else tabs.split(","):
        if (found := same_name(tab, by_tab)) is None:
            raise InputError(f"{file} has no tab '{tab}'. {suggestion(tab, by_tab)}")
        named[found] = by_tab[found]
    return list(named.values())
