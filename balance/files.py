"""The one way to name, check and write a file, and the one disk cache.

A command keeps a `Ledger` of the files that it reads and of those that it means to write, so that
it can refuse to write over an input, or a saved run, before any game is played.
"""

from __future__ import annotations

import abc
import contextlib
import enum
import functools
import hashlib
import importlib.util
import os
import re
import shutil
import sys
import sysconfig
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextvars import Context, ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, ParamSpec, TypeVar

import platformdirs

from balance.errors import InputError, RunError, UsageError

StrPath = str | os.PathLike[str]
P = ParamSpec("P")
R = TypeVar("R")

# What a saved run's folder holds. pandas passes over the names that begin with `_` or `.`.
MANIFEST, TOTALS, LOCK, PARTIAL = "_manifest.json", "_totals.tallies", ".lock", ".partial"
GAMES, STEPS = "games", "_steps"
_OF_A_RUN = {MANIFEST, TOTALS, LOCK, PARTIAL, GAMES, STEPS}


def named(path: StrPath) -> Path:
    """What a typed path means: `~` is the home folder, whether or not a shell expanded it."""
    return Path(os.path.expanduser(path))


def _real(path: StrPath) -> Path:
    return Path(os.path.realpath(named(path)))


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


class Output(enum.Enum):
    """What is to be written, which decides what it may take the place of."""

    RESULT = "a file that replaces any other, unless that was read or is part of a saved run"
    FIGURES = "a folder of such files, all PNGs"
    NEW = "a file that replaces nothing"
    UPDATE = "a result that may also replace a sheet or the rules file that it came from"


class _Claim(NamedTuple):
    typed: str
    output: Output
    part: str
    option: str


class Ledger:
    """What one command has read, and what it means to write."""

    def __init__(self) -> None:
        self.read: set[Path] = set()
        self.part = ""
        """Of a batch: the run that is being planned, in words."""
        self._sources: set[Path] = set()
        self._runs: set[Path] = set()
        self._claims: dict[Path, _Claim] = {}

    @contextlib.contextmanager
    def in_force(self) -> Iterator[Ledger]:
        """Meanwhile this is `ledger()`, and notes each file that any code opens to read."""
        _watch_opens()
        token = _in_force.set(self)
        try:
            yield self
        finally:
            _in_force.reset(token)

    def note_source(self, path: StrPath) -> None:
        """A sheet or the rules file, which an `Output.UPDATE` may replace."""
        self._sources.add(named(path).absolute())

    def note_run(self, folder: StrPath) -> None:
        """A folder in which a run is to be saved."""
        self._runs.add(_real(folder))

    def inputs(self, folder: Path) -> list[str]:
        """The user's own files among those read, as paths from a saved run's folder."""
        installed = [Path(sysconfig.get_path(each)) for each in ("stdlib", "purelib", "platlib")]
        others = [*map(_real, [*installed, Path(__file__).parent, Cache("").folder, folder])]
        found = []
        for path in sorted(set(map(_real, self.read))):
            if path.suffix and path.is_file() and not any(map(path.is_relative_to, others)):
                try:
                    found.append(Path(os.path.relpath(path, _real(folder))).as_posix())
                except ValueError:  # on another drive
                    found.append(path.as_posix())
        return found

    def claim(self, path: StrPath, output: Output, option: str) -> None:
        """Check a file that `option` is to write later, and let nothing else write it."""
        self.check(path, output)
        claim = _Claim(os.fspath(path), output, self.part, option)
        first = self._claims.setdefault(_real(path), claim)
        if first.part != claim.part:
            raise InputError(f"{first.part or 'the batch'} writes {path} too: choose another name")
        if first.option != option:
            raise UsageError(f"{first.option} and {option} both name {path}: give each its own")

    def check_claims(self) -> None:
        """Again, as more may have been read since they were made."""
        for place, claim in self._claims.items():
            self._refuse_loss(claim.typed, place, claim.output)

    def check(self, path: StrPath, output: Output = Output.RESULT) -> None:
        """Refuse what could not be written, or not without loss. Nothing is created or changed."""
        if not os.fspath(path).strip():
            raise InputError("a file to be written has no name")
        try:
            self._refuse_loss(os.fspath(path), named(path), output)
            obstacle = _obstacle(named(path), is_folder=output is Output.FIGURES)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            obstacle = _why_not_written(error)
        if obstacle:
            raise UsageError(
                f"{path} cannot be written: {obstacle}. Choose another name or folder."
            )
        witness = _witness.get()
        if witness and witness.is_own(named(path).absolute()):
            return
        if output is Output.NEW and named(path).exists():
            raise UsageError(f"{path} already exists. {self._way_to_replace(path)}")

    def _way_to_replace(self, path: StrPath) -> str:
        force = "put force = true in this run" if self.part else "add --force"
        if named(path).suffix.lower() != ".xlsx" or _is_among(named(path), self._sources):
            return f"Choose another name, or {force}."
        return (
            f"Choose another name, or {force} to replace all of it. To change only its list, and "
            "keep its other tabs, give it with --deck or --table as well."
        )

    def _refuse_loss(self, typed: str, place: Path, output: Output) -> None:
        if run := self._run_holding(place):
            raise InputError(f"{typed} is part of the saved run {run}: choose another name")
        if output is Output.FIGURES:
            for figure in place.glob("*.png"):
                self._refuse_loss(os.path.join(typed, figure.name), figure, Output.RESULT)
            return
        if any(run.is_relative_to(_real(place)) for run in self._runs):
            raise InputError(f"{typed} is a folder for the saved run: choose another name")
        suffix = Path(typed).suffix.lower()
        sources = {each for each in self._sources if each.suffix.lower() == suffix}
        if _witness.get() and _is_among(place, sources):  # a save by the user could be written over
            raise UsageError(
                f"{typed} is being watched, and cannot be replaced: choose another name"
            )
        if output is Output.UPDATE and _is_among(place, sources):
            return
        if _is_among(place, self.read) and not (output is Output.NEW and _is_among(place, sources)):
            raise UsageError(
                f"{typed} is one of this run's inputs, and would be lost: choose another name"
            )

    def _run_holding(self, place: Path) -> Path | None:
        """The run of which this would be a file, as typed or at the end of its links."""
        for path in (Path(os.path.abspath(place)), _real(place)):
            for each in (path, *path.parents):
                is_its_name = each.name.lower() in _OF_A_RUN
                if is_its_name and self._is_run(each.parent) and not self._is_run(each):
                    return each.parent
        return None

    def _is_run(self, folder: Path) -> bool:
        """Or a batch, one of whose runs may be called `games`."""
        return _real(folder) in self._runs or os.path.isfile(folder / MANIFEST)


_in_force: ContextVar[Ledger | None] = ContextVar("ledger", default=None)


def ledger() -> Ledger:
    """That of the command under way; outside any, an empty one."""
    return _in_force.get() or Ledger()


def command(function: Callable[P, R]) -> Callable[P, R]:
    """Gives each call of a function of the API its own ledger."""

    @functools.wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> R:
        with Ledger().in_force():
            return function(*arguments, **options)

    return call


class Witness(abc.ABC):
    """Is told of each file of a command, in all its ledgers, before that file is opened."""

    @contextlib.contextmanager
    def in_force(self) -> Iterator[None]:
        _watch_opens()
        token = _witness.set(self)
        try:
            yield
        finally:
            _witness.reset(token)

    @abc.abstractmethod
    def seeks(self, path: Path, is_needed: bool) -> None:
        """The answer depends on this file of the user's, or on its not being there."""

    @abc.abstractmethod
    def opens(self, path: Path, to_write: bool) -> None:
        """Some code is opening this, which may be a library's own."""

    @abc.abstractmethod
    def wrote(self, path: Path) -> None:
        """An output has just been written."""

    @abc.abstractmethod
    def is_own(self, path: Path) -> bool:
        """Whether this is still as `wrote` found it, and so may be written again."""


_witness: ContextVar[Witness | None] = ContextVar("witness", default=None)


def seek(path: StrPath, is_needed: bool = True) -> None:
    """Say that a user's file is about to be looked for, whether or not it is there."""
    if witness := _witness.get():
        witness.seeks(named(path).absolute(), is_needed)


@functools.cache
def _watch_opens() -> None:
    """Only an audit hook sees the files that a user's own code reads."""

    def heard(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            _note_open(arguments[0], bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))
        elif event == "os.rename":
            _note_open(arguments[1], True)

    sys.addaudithook(heard)


def _note_open(path: Any, to_write: bool) -> None:
    current, witness = _in_force.get(), _witness.get()
    if isinstance(path, int) or not (current or witness):
        return
    # The working folder may have gone, or bytecode may have no source.
    with contextlib.suppress(OSError, ValueError):
        place = Path(os.fsdecode(path)).absolute()
        if place.suffix == ".pyc":
            if witness and not to_write:
                witness.opens(Path(importlib.util.source_from_cache(os.fspath(place))), False)
            return
        if current and not to_write:
            current.read.add(place)
        if witness:
            witness.opens(place, to_write)


def _is_among(place: Path, paths: set[Path]) -> bool:
    """Whether it is one of these files, by whatever path or link."""
    target = _real(place)
    if not os.path.isfile(target):
        return False
    status = target.stat()
    for path in paths:
        with contextlib.suppress(OSError, ValueError):
            if os.path.samestat(status, path.stat()):
                return True
    return False


def _obstacle(place: Path, is_folder: bool) -> str:
    if not is_folder and _is_stream(place):
        return ""
    place = _real(place)
    if not is_folder and _exists(place):
        if place.is_dir():
            return "it is a folder"
        place.open("r+b").close()  # fails if it is read-only, or on Windows if a viewer holds it
    folder = place if is_folder else place.parent
    nearest = next((each for each in (folder, *folder.parents) if _exists(each)), folder)
    if not nearest.is_dir():
        return f"{nearest} is not a folder"
    for part in place.relative_to(nearest).parts:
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


def _is_stream(place: Path) -> bool:
    """A pipe or a device, which is written to and cannot be replaced."""
    return os.path.exists(place) and not (place.is_file() or place.is_dir())


def _why_not_written(error: Exception) -> str:
    if isinstance(error, PermissionError):
        return f"{cause_of(error)}. If it is open in another program, close it"
    return cause_of(error)


@contextlib.contextmanager
def writing(path: StrPath, output: Output = Output.RESULT) -> Iterator[IO[bytes]]:
    """A stream for a user's file, which is checked first, and replaced only once it is whole."""
    ledger().check(path, output)
    place = named(path)
    try:
        with place.open("wb") if _is_stream(place) else replacing(_real(place)) as stream:
            yield stream
    except OSError as error:
        raise RunError(f"{path} could not be written: {_why_not_written(error)}.") from None
    if witness := _witness.get():
        witness.wrote(place.absolute())


def write(path: StrPath, content: bytes, output: Output = Output.RESULT) -> None:
    with writing(path, output) as stream:
        stream.write(content)


def peek(path: StrPath, most_bytes: int = -1) -> bytes:
    """What an output would replace, read without making it an input. Empty if there is nothing."""

    def read() -> bytes:
        with contextlib.suppress(OSError):
            if named(path).is_file():
                with named(path).open("rb") as stream:
                    return stream.read(most_bytes)
        return b""

    return Context().run(read)


def remove(path: StrPath) -> None:
    """Delete an earlier output that no longer holds."""
    ledger().check(path)
    named(path).unlink(missing_ok=True)


@contextlib.contextmanager
def replacing(target: Path, draft: Path | None = None, durable: bool = True) -> Iterator[IO[bytes]]:
    """Leaves the old file or the whole new one, whatever happens; if `durable`, in a power cut too.

    It checks nothing, so only the package's own files are given to it directly.
    """
    draft = draft or target.with_name(f".balance-{uuid.uuid4().hex}.tmp")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        with contextlib.suppress(OSError):  # it is new, or its file system has no modes
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


_DRAFT = re.compile(r"\.balance-[0-9a-f]{32}\.tmp")
_ENTRY = re.compile(r"(\w+-)?[0-9a-f]{40}(\.bin)?")
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_SMALLEST_FILE = 4096
_DRAFT_SECONDS = 3600
"""A draft that is older was left by a process that was killed."""


@dataclass(frozen=True)
class Cache:
    """One folder of the user's cache. Nothing here fails: a file that will not do is a miss.

    An entry's name has 40 hexadecimal digits. Its file begins with a checksum of that name and of
    what follows, by which it is known to be whole, and to be ours before it is deleted.
    """

    name: str
    most_bytes: float = float("inf")
    unused_seconds: float = float("inf")

    @property
    def folder(self) -> Path:
        root = os.environ.get("BALANCE_CACHE") or platformdirs.user_cache_dir("tabletop-balance")
        return named(root) / self.name

    def fetch(self, entry: str) -> memoryview | None:
        payload = _payload(self.folder / entry, entry)
        if payload is not None:
            with contextlib.suppress(OSError):
                os.utime(self.folder / entry)
        return payload

    def is_empty(self) -> bool:
        try:
            with os.scandir(self.folder) as entries:
                return next(entries, None) is None
        except OSError:
            return True

    def keep(self, entry: str, payload: bytes | memoryview) -> None:
        with contextlib.suppress(OSError), replacing(self.folder / entry, durable=False) as stream:
            stream.write(_checksum(entry, payload))
            stream.write(payload)

    @contextlib.contextmanager
    def claim(self, entry: str, seconds: float) -> Iterator[None]:
        """Have an entry to oneself, or else go on after so long: at worst it is made twice."""
        import filelock

        path = self.folder / f"{entry}.lock"
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError, NotImplementedError):
                self.folder.mkdir(parents=True, exist_ok=True)
                lock = filelock.FileLock(path, timeout=seconds)
                lock.acquire()
                stack.callback(_remove_if_possible, path)
                stack.callback(lock.release)
            yield

    def trim(self) -> None:
        """Delete the entries long unused, and the longest unused until the rest fit."""
        now, room = time.time(), self.most_bytes
        for used, size, path in sorted(self._files(), reverse=True):
            if _DRAFT.fullmatch(path.name):
                unwanted = now - used > _DRAFT_SECONDS
            else:
                room -= max(size, _SMALLEST_FILE)
                unwanted = (room < 0 or now - used > self.unused_seconds) and _is_entry(path)
            if unwanted:
                _remove_if_possible(path)

    def _files(self) -> Iterator[tuple[float, int, Path]]:
        """The last use and the size of each file that is named as ours are."""
        with contextlib.suppress(OSError):
            for path in self.folder.iterdir():
                if _ENTRY.fullmatch(path.name) or _DRAFT.fullmatch(path.name):
                    with contextlib.suppress(OSError):
                        status = path.stat()
                        yield status.st_mtime, status.st_size, path


def _remove_if_possible(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def _checksum(entry: str, payload: bytes | memoryview) -> bytes:
    digest = hashlib.sha256(entry.encode())
    digest.update(payload)
    return digest.digest()


def _payload(path: Path, entry: str) -> memoryview | None:
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return None
    payload = content[_CHECKSUM_BYTES:]
    return payload if content[:_CHECKSUM_BYTES] == _checksum(entry, payload) else None


def _is_entry(path: Path) -> bool:
    """Compiled code that an earlier release kept has no name in its checksum."""
    return any(_payload(path, entry) is not None for entry in (path.name, ""))
