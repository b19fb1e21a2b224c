"""Runs a user's Python file, and the files beside it that it imports, from their text.

They become the modules of a package named after a digest of that text. So an edit makes new
modules, two files of one name never meet, and no compiled `.pyc` is ever read.
"""

import ast
import builtins
import functools
import hashlib
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import json
import linecache
import os
import re
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, NamedTuple

from pydantic import PydanticUserError, ValidationError

from balance import progress
from balance.engine.repeatable import check_top_level
from balance.errors import BalanceError, InputError
from balance.files import Ledger, StrPath, ledger, named, seek
from balance.inputs.data_files import data_digests, data_files
from balance.inputs.sheets.shipping import ShippedSheets
from balance.inputs.text_files import decode, read_bytes

_NEVER_LOCAL = sys.stdlib_module_names | {"balance", "numba", "numpy", "pydantic"}
_CLOSED = {
    *("__future__", "collections", "dataclasses", "enum", "functools", "itertools", "math"),
    *("operator", "typing", "balance", "numba", "numpy", "pydantic"),
}
_READERS = {"open", "input", "load", "loadtxt", "genfromtxt", "fromfile", "memmap", "__import__"}
_WITHOUT_A_TYPE = ("model-field-missing-annotation", "model-field-overridden")
_MOST_LOADED = 64
_LOCK = threading.RLock()


def load_file(path: StrPath) -> ModuleType:
    return load_sources(sources_of(path), path)


def sources_of(path: StrPath) -> dict[str, str]:
    """The text of a file, then of its local imports, by their names within its folder."""
    file = named(path)
    sources = {file.name: _source(path)}
    waiting = [file.name]
    while waiting:
        importer = waiting.pop()
        for name in _importable(importer, sources[importer]):
            seek(file.parent / name, is_needed=False)
            if name not in sources and os.path.isfile(file.parent / name):
                sources[name] = _source(file.parent / name)
                waiting.append(name)
    return {file.name: sources.pop(file.name), **dict(sorted(sources.items()))}


def _source(path: StrPath) -> str:
    content = read_bytes(path)
    try:
        if b"\0" not in content:
            return importlib.util.decode_source(content)
    except (SyntaxError, UnicodeDecodeError):
        pass
    return decode(content, path).with_plain_lines


@functools.lru_cache(maxsize=256)
def _importable(importer: str, source: str) -> tuple[str, ...]:
    """The files that the imports in `source` would mean, if they existed."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return ()  # Reported, with its line, when the file is run.
    files = []
    for parts in _imports(tree, PurePosixPath(importer).parent.parts):
        for length in range(1, len(parts) + 1):
            stem = "/".join(parts[:length])
            files += [f"{stem}.py", f"{stem}/__init__.py"]
    return tuple(files)


def _imports(tree: ast.AST, package: tuple[str, ...]) -> Iterator[list[str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            start = package[: len(package) + 1 - level] if level else ()
            for alias in node.names:
                parts = [*start, *(module.split(".") if module else ()), *alias.name.split(".")]
                if level or parts[0] not in _NEVER_LOCAL:
                    yield [part for part in parts if part != "*"]


class _Loaded(NamedTuple):
    module: ModuleType
    read: set[Path]
    command: Ledger | None
    """The one command that it may serve; None if nothing but its text went into it."""


_loaded: dict[tuple[Any, ...], _Loaded] = {}


def load_sources(
    sources: Mapping[str, str], path: StrPath, sheets: Mapping[str, bytes] | None = None
) -> ModuleType:
    """The module for what `sources_of` gave. `path` names it in messages, and need not exist.

    Code that might read data is run again for each command, since no one can see all that it reads.
    `sheets` are those that it read on another machine: see `declared.sheets_of`.
    """
    typed, absolute, command = os.fspath(path), os.path.abspath(named(path)), ledger()
    key = (tuple(sources.items()), typed, absolute)
    with _LOCK:
        loaded = _loaded.pop(key, None)
        if loaded is None or loaded.command not in (None, command):
            shipped = ShippedSheets(sheets or {})
            module, read = _run(dict(sources), typed, Path(absolute).parent, shipped)
            is_fixed = not (data_files(read) or module.__sheets__) and _stands_alone(sources)
            loaded = _Loaded(module, read, None if is_fixed else command)
        for name, source in sources.items():  # another version may have been loaded since
            _remember_lines(str(Path(absolute).parent / name), source)
        _loaded[key] = loaded
        if len(_loaded) > _MOST_LOADED:
            del _loaded[next(iter(_loaded))]
    command.read.update(loaded.read)
    return loaded.module


def unload_all() -> None:
    """So that each file is run again, and nothing is left of those that have since been edited."""
    with _LOCK:
        _loaded.clear()
        for finder in list(sys.meta_path):
            if isinstance(finder, _Package):
                finder.uninstall()


def _remember_lines(file: str, source: str) -> None:
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[file] = (len(source), None, lines, file)


def _run(
    sources: dict[str, str], path: str, folder: Path, shipped: ShippedSheets
) -> tuple[ModuleType, set[Path]]:
    """The module, and the files that it read."""
    package = _Package(sources, folder)
    package.install()
    try:
        with Ledger().in_force() as own, shipped.in_force(), progress.task(f"Loading {path}"):
            module = importlib.import_module(package.main)
    except (Exception, SystemExit) as error:
        package.uninstall()
        raise InputError(package.explain(error, path)) from None
    vars(module).update(
        __typed_path__=path, __data_digests__=data_digests(own.read), __sheets__=shipped.read
    )
    check_top_level(module, next(iter(sources.values())))
    return module, own.read


def _stands_alone(sources: Mapping[str, str]) -> bool:
    """Whether the files import nothing, and call nothing, that could look outside their text."""
    local = {PurePosixPath(name).parts[0].removesuffix(".py") for name in sources}
    for source in sources.values():
        try:
            nodes = list(ast.walk(ast.parse(source)))
        except (SyntaxError, ValueError):  # in a file that is imported only later
            return False
        for node in nodes:
            modules, names = [], [getattr(node, "id", ""), getattr(node, "attr", "")]
            if isinstance(node, ast.Import):
                modules = [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                modules = [] if node.level else [node.module or ""]
                names = [each.name for each in node.names]
            elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("rules"):
                return False  # `balance.rules` reads rules files and sheets
            is_closed = {each.partition(".")[0] for each in modules} <= _CLOSED | local
            if not is_closed or _READERS.intersection(names):
                return False
    return True


def typed_path(module: ModuleType) -> str:
    """A loaded file's path as the user gave it."""
    return str(getattr(module, "__typed_path__", module.__name__))


def names_read(module: ModuleType) -> set[str]:
    """Every name that a loaded file reads, at its top level or in a function."""
    package: Any = module.__loader__
    nodes = ast.walk(ast.parse(package.get_source(module.__name__)))
    return {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load}


class _Package(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Serves one set of sources to Python's import system."""

    def __init__(self, sources: dict[str, str], folder: Path) -> None:
        self.sources, self.folder = sources, folder
        self.name = f"_balance_{hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:20]}"
        first, *others = sources
        self.main = f"{self.name}.{PurePosixPath(first).stem.replace('.', '_')}"
        self.files = {self.main: first}
        self.packages = {self.name}
        for file in others:
            *folders, stem = (self.name, *PurePosixPath(file).with_suffix("").parts)
            self.packages |= {".".join(folders[: end + 1]) for end in range(len(folders))}
            self.files[".".join(folders if stem == "__init__" else [*folders, stem])] = file

    def install(self) -> None:
        self.uninstall()
        sys.meta_path.insert(0, self)

    def uninstall(self) -> None:
        for finder in list(sys.meta_path):
            if isinstance(finder, _Package) and finder.name == self.name:
                sys.meta_path.remove(finder)
        for name in (*self.files, *self.packages):
            sys.modules.pop(name, None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self.files and name not in self.packages:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=name in self.packages)

    def get_source(self, name: str) -> str:
        return self.sources.get(self.files.get(name, ""), "")

    def exec_module(self, module: ModuleType) -> None:
        if (name := self.files.get(module.__name__)) is None:
            return
        file, source = str(self.folder / name), self.sources[name]
        _remember_lines(file, source)
        module.__file__ = file
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        first = name.partition(".")[0]
        own = f"{self.name}.{first}"
        if level or first in _NEVER_LOCAL or (own not in self.files and own not in self.packages):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.name}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[own]

    def explain(self, error: BaseException, path: str) -> str:
        """The error in one message, at the innermost line that the user wrote."""
        shown = {str(self.folder / name): str(Path(path).parent / name) for name in self.sources}
        places = [
            (each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)
        ]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            cause = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, BalanceError):
            cause = str(error)
        elif isinstance(error, ValidationError):
            problem = error.errors()[0]
            cause = f"{error.title}, {'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        elif isinstance(error, PydanticUserError) and error.code in _WITHOUT_A_TYPE:
            named_first = re.search(r"[`'](\w+)", error.message)
            name = named_first[1] if named_first else "goal"
            cause = f"the setting '{name}' needs a type, as in `{name}: int = 3`"
        elif isinstance(error, SystemExit):
            cause = 'the file exits when loaded. Put that under `if __name__ == "__main__":`.'
        cause = cause.replace(f"{self.name}.", "")
        if isinstance(error, BalanceError) and any(f"{file}, line " in cause for file in shown):
            return cause  # it names a line of its own
        own = [(file, line) for file, line in places if file in shown and line]
        if not own:
            return f"{path}: {cause}"
        file, line = own[-1]
        source = linecache.getline(file, line).strip()
        return f"{shown[file]}, line {line}: {cause}\n    {source}".rstrip()
