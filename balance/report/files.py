"""Where a report may go, and writing it there whole or not at all."""

import os
import tempfile
import uuid
from pathlib import Path
from typing import Literal

from balance.errors import InputError, RunError

Form = Literal["pdf", "png", "folder"]
Place = str | os.PathLike[str]


def form_of(path: Place) -> Form:
    """What a path asks for. A closing slash marks a folder, even with a dot in its name."""
    typed, place = os.fspath(path), Path(path).expanduser()
    suffix = place.suffix.lower()
    if not typed.strip():
        raise InputError("the report has no name. Give x.pdf, x.png or a folder.")
    if typed.endswith(("/", os.sep)):
        return "folder"
    if suffix in (".pdf", ".png"):
        return "pdf" if suffix == ".pdf" else "png"
    if not suffix or os.path.isdir(place):
        return "folder"
    raise InputError(
        f"{typed}: a report cannot be a '{place.suffix}' file. Use .pdf for a document, .png for "
        "a one-page overview, or a folder (end its name with /) for one PNG a figure."
    )


def check_path(path: Place) -> None:
    """Refuse a report that could not be written. Nothing is created or changed."""
    form, place = form_of(path), Path(path).expanduser()
    try:
        problem = _problem(place, form)
    except (OSError, ValueError) as error:
        problem = getattr(error, "strerror", None) or str(error)
    if problem:
        raise InputError(
            f"{os.fspath(path)}: the report cannot be written there ({problem}). "
            "Choose another name or folder."
        )


def _problem(place: Path, form: Form) -> str:
    if form != "folder" and _exists(place):
        if not place.is_file():
            return "it is a folder" if place.is_dir() else "it is not an ordinary file"
        place.open("r+b").close()  # fails if it is read-only, or on Windows if a viewer holds it
    folder = (place if form == "folder" else place.parent).absolute()
    nearest = next((each for each in (folder, *folder.parents) if _exists(each)), folder)
    if not nearest.is_dir():
        return f"{nearest} is not a folder"
    for part in place.absolute().relative_to(nearest).parts:
        _exists(nearest / part)  # fails for a name that the file system would not take
    tempfile.TemporaryFile(dir=nearest).close()
    return ""


def _exists(place: Path) -> bool:
    """Unlike `Path.exists`, it does not hide a name that is too long or cannot be looked at."""
    try:
        place.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def write_whole(place: Path, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    target = place.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RunError(f"{place}: the report could not be written ({error.strerror}).") from None
