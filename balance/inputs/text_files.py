"""Reading users' files as bytes and as text, whatever program saved them."""

import codecs
import os
import re
from dataclasses import dataclass
from pathlib import Path

from balance.errors import InputError
from balance.files import StrPath, named, seek
from balance.inputs.code_pages import code_page_of
from balance.inputs.names import near_name

MOST_BYTES = 10 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True)
class DecodedText:
    """A file's text, with what is needed to write it again as it was."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def with_plain_lines(self) -> str:
        return re.sub(r"\r+\n|\r", "\n", self.text)


def is_file(path: StrPath) -> bool:
    """False too for text that could not be a path at all."""
    return os.path.isfile(named(path))


def is_same_file(one: StrPath, other: StrPath) -> bool:
    """By whatever path or link."""
    if is_file(one) and is_file(other):
        return os.path.samefile(named(one), named(other))
    return named(one) == named(other)


def refuse_address(path: StrPath) -> None:
    if re.match(r"(https?|ftp):[/\\]|www\.|docs\.google\.", str(path), re.I) and not is_file(path):
        raise InputError(
            f"{path} is a web address, and balance reads only files on this computer. Download it "
            "first (in Google Sheets: File > Download > Microsoft Excel), then give its name."
        )


def no_such_file(path: StrPath) -> InputError:
    seek(path)
    file = named(path)
    if str(path) and os.path.isdir(file):
        return InputError(f"{path} is a folder, not a file")
    try:
        near = near_name(file.name, (each.name for each in file.parent.iterdir()))
    except (OSError, ValueError):
        near = None
    hint = f" Did you mean '{Path(path).with_name(near)}'?" if near else ""
    return InputError(f"{str(path) or repr('')}: no such file.{hint}")


def read_bytes(path: StrPath, most: int = MOST_BYTES) -> bytes:
    refuse_address(path)
    seek(path)
    file = named(path)
    if os.path.isdir(file) or not os.path.exists(file):
        raise no_such_file(path)
    try:
        with open(file, "rb") as stream:
            content = stream.read(most + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(content) > most:
        raise InputError(f"{path}: too large; the limit for an input file is {most >> 20} MB")
    return content


def decode(content: bytes, path: StrPath) -> DecodedText:
    mark, encoding = next((pair for pair in _MARKS if content.startswith(pair[0])), (b"", ""))
    body = content[len(mark) :]
    encoding = encoding or _unmarked_encoding(body)
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        line = body[: error.start].count(b"\n") + 1
        raise InputError(
            f"{path}, line {line}: this is not {encoding} text. Save the file again as UTF-8."
        ) from None
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    if re.search(r"[\0-\x08]", text):
        raise InputError(f"{path}: not a text file")
    return DecodedText(text, encoding, mark)


def _unmarked_encoding(body: bytes) -> str:
    if len(body) % 2 == 0 and body.rstrip(b"\0").count(0) * 20 > len(body):
        return "utf-16-le" if body[1::2].count(0) > body[::2].count(0) else "utf-16-be"
    try:
        body.decode("utf-8")
    except UnicodeDecodeError:
        return code_page_of(body)
    return "utf-8"
