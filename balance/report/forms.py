"""The forms that a report takes, chosen by its path."""

import os
from typing import Literal

from balance import files
from balance.errors import InputError
from balance.files import StrPath

Form = Literal["pdf", "png", "html", "folder"]


def form_of(path: StrPath) -> Form:
    """What a path asks for. A closing slash marks a folder, even with a dot in its name."""
    typed, place = os.fspath(path), files.named(path)
    suffix = place.suffix.lower()
    if not typed.strip():
        raise InputError("the report has no name. Give x.pdf, x.html, x.png or a folder.")
    if typed.endswith(("/", os.sep)):
        return "folder"
    if suffix in (".pdf", ".png"):
        return "pdf" if suffix == ".pdf" else "png"
    if not suffix or os.path.isdir(place):
        return "folder"
    if suffix in (".html", ".htm"):
        return "html"
    raise InputError(
        f"{typed}: a report cannot be a '{place.suffix}' file. Use .pdf for a document, .html for "
        "a browser, .png for a one-page overview, or a folder (end its name with /) for one PNG "
        "a figure."
    )


def claim_report(path: StrPath) -> None:
    """Refuse now a report that could not be written later."""
    files.ledger().claim(path, output_of(path), "--report")


def output_of(path: StrPath) -> files.Output:
    return files.Output.FIGURES if form_of(path) == "folder" else files.Output.RESULT
