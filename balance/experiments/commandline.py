"""Writes out the command that repeats a run."""

import json
import os
import re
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
    return " ".join(_as_one_piece(key, value) for key, value in changes.items())


def _as_one_piece(key: str, value: Any) -> str:
    text = typed(value)
    if "'" not in text:
        setting = f"{key}={text}"
        return shlex.quote(setting) if len(setting.split()) > 1 else setting
    if not isinstance(value, list | tuple | Mapping):
        text = json.dumps(text, ensure_ascii=False)
    # In TOML, with no quote mark that could be taken for the end of its text.
    escaped = re.sub(r"\\(.)", lambda found: r"\u0022" if found[1] == '"' else found[0], text)
    return f"{key}={escaped}"


def change_flags(changes: Mapping[str, Any]) -> list[str]:
    """`--set` and `--strategy` flags for the result of `inputs.differences`."""
    settings = {key: value for key, value in changes.items() if key != "strategy"}
    strategy = ["--strategy", changes["strategy"]] if "strategy" in changes else []
    return strategy + repeated("--set", assignments(settings))


def repeated(flag: str, values: Iterable[Any]) -> list[str]:
    return [word for value in values for word in (flag, typed(value))]


def join(words: Iterable[str]) -> str:
    return subprocess.list2cmdline(list(words)) if os.name == "nt" else shlex.join(words)
