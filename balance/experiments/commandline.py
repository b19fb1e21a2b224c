"""Writes out the command that repeats a run."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping
from typing import Any


def typed(value: Any) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple | Mapping):
        import tomlkit

        holder = tomlkit.array()
        holder.append(value)
        return holder.as_string()[1:-1]
    return (
        os.fspath(value) if isinstance(value, os.PathLike) else str(getattr(value, "name", value))
    )


def assignments(changes: Mapping[str, Any]) -> list[str]:
    return [f"{key}={typed(value)}" for key, value in changes.items()]


def variant(changes: Mapping[str, Any]) -> str:
    """As `--variant` takes them."""
    settings = assignments(changes)
    return " ".join(shlex.quote(each) if len(each.split()) > 1 else each for each in settings)


def change_flags(changes: Mapping[str, Any]) -> list[str]:
    """`--set` and `--strategy` flags for the result of `inputs.differences`."""
    settings = {key: value for key, value in changes.items() if key != "strategy"}
    strategy = ["--strategy", changes["strategy"]] if "strategy" in changes else []
    return strategy + repeated("--set", assignments(settings))


def repeated(flag: str, values: Iterable[Any]) -> list[str]:
    return [word for value in values for word in (flag, typed(value))]


def join(words: Iterable[str]) -> str:
    return subprocess.list2cmdline(list(words)) if os.name == "nt" else shlex.join(words)
