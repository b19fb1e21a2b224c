"""A result's table as CSV or as a workbook, so that a spreadsheet opens it as it was meant."""

from __future__ import annotations

import codecs
import datetime
import io
import logging
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from balance import files, inputs
from balance.engine.chunks import Chunk
from balance.engine.schema import Schema
from balance.errors import InputError
from balance.files import StrPath

if TYPE_CHECKING:
    import pandas as pd

MOST_GAMES_IN_A_WORKBOOK = 2**20 - 1
"""Excel's limit on rows, less the header."""
_QUICK_ENOUGH = 20_000
_NEVER_SAVED = datetime.datetime(2000, 1, 1, 0, 0, 1)
"""Our workbooks' time of last change, which any program that saves one replaces."""
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = (".xls", ".ods", ".toml", ".py", ".player", ".pdf", ".png")


def is_workbook(path: StrPath) -> bool:
    return files.named(path).suffix.lower() == ".xlsx"


def claim_table(path: StrPath) -> None:
    """Refuse now a table that could not be written later."""
    files.ledger().claim(path, files.Output.RESULT, "--csv")
    _check_form(path)


def check_room(path: StrPath, games: int | None) -> None:
    """For a table with a row for each game. None is a number not known in advance."""
    if is_workbook(path) and (games is None or games > MOST_GAMES_IN_A_WORKBOOK):
        raise InputError(
            f"{path} would have a row for each game, and a workbook holds at most "
            f"{MOST_GAMES_IN_A_WORKBOOK:,}. Keep -n within that, or write a .csv file."
        )


def _check_form(path: StrPath) -> None:
    if _is_a_users_workbook(path):
        raise InputError(
            f"{path} is a workbook that balance did not write, or that has been saved since, and "
            "it would be lost: choose another name, or move it"
        )
    if files.named(path).suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path}: give this table a name that ends in .csv or .xlsx")


def _is_a_users_workbook(path: StrPath) -> bool:
    """In any spreadsheet's own format, whatever its name."""
    if not files.peek(path, len(_OLD_EXCEL)).startswith((_ZIP, _OLD_EXCEL)):
        return False
    try:
        with zipfile.ZipFile(io.BytesIO(files.peek(path))) as archive:
            properties = archive.read("docProps/core.xml").decode()
    except (zipfile.BadZipFile, KeyError, ValueError):
        return True
    return not re.search(f":modified[^>]*>{_NEVER_SAVED.isoformat()}", properties)


def write_frame(frame: pd.DataFrame, path: StrPath) -> None:
    files.ledger().check(path)
    _check_form(path)
    if is_workbook(path):
        values = frame.astype(object).where(frame.notna(), None)
        _write_workbook(list(frame.columns), values.itertuples(index=False), path)
        return
    safe = frame.map(lambda value: inputs.as_text(value) if isinstance(value, str) else value)
    text = safe.rename(columns=inputs.as_text).to_csv(index=False, lineterminator="\n")
    files.write(path, _mark(text) + text.encode())


def write_games(
    schema: Schema, games: int, chunks: Iterable[Chunk], path: StrPath, any_shared: bool = False
) -> None:
    """One row a game, a chunk at a time."""
    import pyarrow.csv

    from balance.running.rows import game_table, table_columns

    files.ledger().check(path)
    _check_form(path)
    check_room(path, games)
    if is_workbook(path):
        if games > _QUICK_ENOUGH:
            logging.getLogger("balance").warning(
                "Writing %s rows as a workbook, which is slow; a .csv file is quick.", f"{games:,}"
            )
        tables = (game_table(schema, chunk, str, any_shared) for chunk in chunks)
        rows = (row for table in tables for row in zip(*table.to_pydict().values(), strict=True))
        _write_workbook(table_columns(schema, any_shared), rows, path)
        return
    words = "".join(column.name + "".join(column.options) for column in schema.columns)
    with files.writing(path) as stream:
        stream.write(_mark(words))
        for chunk in chunks:
            options = pyarrow.csv.WriteOptions(include_header=chunk.first == 0)
            pyarrow.csv.write_csv(
                game_table(schema, chunk, inputs.as_text, any_shared), stream, options
            )


def _mark(text: str) -> bytes:
    """Excel reads a CSV as UTF-8 only after a byte-order mark, which plain ASCII can do without."""
    return b"" if text.isascii() else codecs.BOM_UTF8


def _write_workbook(header: Sequence[str], rows: Iterable[Sequence[Any]], path: StrPath) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    book = openpyxl.Workbook(write_only=True)
    book.properties.creator, book.properties.modified = "balance", _NEVER_SAVED
    tab = book.create_sheet("Results")
    tab.freeze_panes = "A2"
    for column, name in enumerate(header, 1):
        tab.column_dimensions[get_column_letter(column)].width = max(len(name) + 2, 12)

    def cells(row: Sequence[Any]) -> Iterator[Any]:
        for value in row:
            if value is None or isinstance(value, int):
                yield value
            elif isinstance(value, float):
                yield value if math.isfinite(value) else None
            else:
                cell = WriteOnlyCell(tab, ILLEGAL_CHARACTERS_RE.sub(" ", str(value)))
                cell.data_type = "s"  # never a formula
                yield cell

    tab.append(list(cells(header)))
    for row in rows:
        tab.append(list(cells(row)))
    with files.writing(path) as stream:
        # `book.save` would set the time of last change.
        ExcelWriter(book, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED)).save()
