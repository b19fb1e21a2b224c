"""Where a page keeps its history and the sheets dropped on it, from one start to the next."""

import contextlib
import hashlib
import itertools
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import filelock
import platformdirs

from balance import files
from balance.errors import InputError
from balance.inputs.sheets.grid import SHEET_SUFFIXES
from balance.web.design import History

FORMAT, FORMAT_VERSION = "tabletop-balance page", 1
RULES_SUFFIX = ".toml"
_HISTORY, _DROPPED = "_page.json", "dropped"
_LONGEST_NAME = 60


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()

    def history(self) -> History:
        content = files.peek(self.path / _HISTORY)
        if not content:
            return History()
        try:
            data = json.loads(content)
            if data["format"] == FORMAT and data["format_version"] <= FORMAT_VERSION:
                return History.restored(data)
            problem = "was saved by a later release of balance"
        except (ValueError, LookupError, TypeError, AttributeError):
            problem = "is damaged"
        raise InputError(f"{self.path / _HISTORY} {problem}. Move it away, or give --out a folder.")

    def keep(self, history: History) -> None:
        data = {"format": FORMAT, "format_version": FORMAT_VERSION, **history.stored()}
        with files.replacing(self.path / _HISTORY) as stream:
            stream.write(json.dumps(data).encode())

    @contextlib.contextmanager
    def dropped(self, name: str, content: bytes) -> Iterator[Path]:
        """A file from the browser, whose name cannot choose its folder. It stays if it is used."""
        own = PurePosixPath(name.replace("\\", "/"))
        suffix = own.suffix.lower()
        if suffix not in (*SHEET_SUFFIXES, ".txt", RULES_SUFFIX):
            raise InputError(
                f"{own.name} is neither a sheet (.xlsx, .ods, .xls or .csv) "
                "nor a rules file (.toml)"
            )
        stem = re.sub(r"[^\w ()+-]", "_", own.stem)[:_LONGEST_NAME].strip() or "sheet"
        folder = self.path / _DROPPED / hashlib.sha256(content).hexdigest()[:16]
        is_new = not folder.exists()
        with files.replacing(folder / f"{stem}{suffix}") as stream:
            stream.write(content)
        try:
            yield folder / f"{stem}{suffix}"
        except BaseException:
            if is_new:
                shutil.rmtree(folder, ignore_errors=True)
            raise

    def without_place(self, text: str) -> str:
        """A message about a dropped file, which then has only its name."""
        place = re.escape(os.fspath(self.path / _DROPPED))
        return re.sub(place + r"[/\\][0-9a-f]{16}[/\\]", "", text)


@contextlib.contextmanager
def claimed(out: files.StrPath | None, subject: list[str]) -> Iterator[Folder]:
    """`out`; or else the user's own for this `subject`, and a second if another page has that."""
    if out is None:
        home = platformdirs.user_data_path("tabletop-balance", appauthor=False) / "pages"
        name = hashlib.sha256(json.dumps(subject).encode()).hexdigest()[:16]
        places: Iterator[Path] = (home / f"{name}-{number}" for number in itertools.count(1))
    else:
        places = iter([_checked(files.named(out))])
    for place in places:
        lock = filelock.FileLock(place / files.LOCK, timeout=0)
        try:
            place.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            continue
        except OSError as error:
            cause = files.cause_of(error)
            raise InputError(f"{place} cannot be written: {cause}. Give --out a folder.") from None
        try:
            yield Folder(place)
        finally:
            lock.release()
        return
    raise InputError(f"{out} is in use by another page: stop that, or give --out another folder")


def _checked(place: Path) -> Path:
    names = set(os.listdir(place)) - {files.LOCK, _DROPPED} if place.is_dir() else set()
    if _HISTORY not in names and any(not name.startswith(".") for name in names):
        raise InputError(f"{place} holds other files, and no page's. Give --out a new folder.")
    return place
