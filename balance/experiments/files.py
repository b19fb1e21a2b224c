"""Writing results as CSV, so that a spreadsheet opens them as they were meant."""

from __future__ import annotations

import codecs
import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from balance import inputs
from balance.engine.playing import Chunk
from balance.engine.schema import Schema
from balance.errors import InputError, RunError

if TYPE_CHECKING:
    import pandas as pd


def check_writable(file: str | os.PathLike[str], inputs_read: Iterable[Any] = ()) -> None:
    path = Path(file)
    if path.is_dir():
        raise InputError(f"{file} is a folder: give the name of a file to write")
    if any(path.resolve() == Path(read).resolve() for read in inputs_read):
        raise InputError(f"{file} is one of this run's inputs: choose another name for the results")
    if path.suffix.lower() in (".xlsx", ".xls", ".toml", ".py", ".pdf", ".png"):
        raise InputError(f"{file}: this table is written as CSV, so give it a name ending in .csv")
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        raise InputError(f"{file} cannot be written: {nearest} is not a writable folder or file")


@contextlib.contextmanager
def _replacing(file: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file that takes the place of `file` only once it is whole."""
    path = Path(file)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                yield stream
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as stream:
            yield stream
        partial.replace(path)
    except OSError as error:
        raise RunError(f"{file} could not be written: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _mark(text: str) -> bytes:
    """Excel reads a CSV as UTF-8 only after a byte-order mark, which plain ASCII can do without."""
    return b"" if text.isascii() else codecs.BOM_UTF8


def write_frame(frame: pd.DataFrame, file: str | os.PathLike[str]) -> None:
    safe = frame.map(lambda value: inputs.as_text(value) if isinstance(value, str) else value)
    text = safe.rename(columns=inputs.as_text).to_csv(index=False, lineterminator="\n")
    with _replacing(file) as stream:
        stream.write(_mark(text) + text.encode())


def write_games(schema: Schema, chunks: Iterable[Chunk], file: str | os.PathLike[str]) -> None:
    """One row a game, a chunk at a time."""
    import pyarrow.csv

    from balance.running.rows import game_table

    columns = schema.columns
    words = "".join(column.name + "".join(column.options) for column in columns)
    with _replacing(file) as stream:
        stream.write(_mark(words))
        for chunk in chunks:
            table = game_table(schema, chunk, inputs.as_text)
            options = pyarrow.csv.WriteOptions(include_header=chunk.first == 0)
            pyarrow.csv.write_csv(table, stream, options)
