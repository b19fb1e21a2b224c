"""Lets a process that stays alive read users' files as a new process would."""

import contextlib
import importlib
import importlib.util
import linecache
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import ModuleType

from balance.engine import agreement, bases
from balance.inputs import code, declared, shapes
from balance.inputs.data_files import is_installed


@contextlib.contextmanager
def afresh(read: Iterable[Path]) -> Iterator[None]:
    """For one command, which leaves nothing for the next. `read` are the last one's files."""
    for path in read:
        _remove_bytecode(path)
    importlib.invalidate_caches()
    linecache.clearcache()
    _forget_code()
    modules, search_path, environment = set(sys.modules), list(sys.path), dict(os.environ)
    try:
        with (
            warnings.catch_warnings(),
            contextlib.chdir("."),
            contextlib.redirect_stdout(sys.stdout),
            contextlib.redirect_stderr(sys.stderr),
        ):
            yield
    finally:
        code.unload_all()
        _unload(sys.modules.keys() - modules)
        sys.path[:] = search_path
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)


def _forget_code() -> None:
    """What is remembered of a user's file would keep all its data, and hold back its warnings."""
    agreement.forget()
    bases.forget()
    declared.strategy_from.cache_clear()
    shapes.forget()


def _remove_bytecode(path: Path) -> None:
    """Python would trust it after an edit that kept the file's size, within the same second."""
    if path.suffix == ".py":
        with contextlib.suppress(OSError):
            os.unlink(importlib.util.cache_from_source(os.fspath(path)))


def _unload(names: Iterable[str]) -> None:
    """Those that Python's own import found outside the libraries, as by a change to `sys.path`."""
    places = {name: _places(sys.modules[name]) for name in names}
    # A package with machine code in it cannot be imported twice.
    stay = {
        name.partition(".")[0]
        for name, found in places.items()
        if any(each.endswith(tuple(EXTENSION_SUFFIXES)) for each in found)
    }
    for name, found in places.items():
        if name.partition(".")[0] not in stay and not all(is_installed(Path(p)) for p in found):
            del sys.modules[name]


def _places(module: ModuleType) -> list[str]:
    """Its file, or the folders of a package that has none."""
    spec = getattr(module, "__dict__", {}).get("__spec__")
    if spec is None:
        return []
    return [spec.origin] if spec.has_location else list(spec.submodule_search_locations or ())
