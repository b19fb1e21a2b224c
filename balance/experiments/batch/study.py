"""Reads a batch file: shared options, then a `[[run]]` for each command."""

from __future__ import annotations

import contextlib
import inspect
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from balance import files
from balance.errors import InputError, suggestion
from balance.experiments.choices import plan_choices
from balance.experiments.compare import plan_compare, plan_sweep
from balance.experiments.experiment import Experiment
from balance.experiments.fit import plan_fit
from balance.experiments.impact import plan_impact
from balance.experiments.ladder import plan_ladder
from balance.experiments.learn import plan_learn
from balance.experiments.request import COLUMNS, File, Options, reads_a_sheet, several
from balance.experiments.simulate import plan_simulate
from balance.experiments.tension import plan_tension
from balance.experiments.tournament import plan_tournament
from balance.experiments.tune import plan_tune
from balance.inputs.reading import assignments
from balance.inputs.rules_file import parse_toml
from balance.inputs.tables.given import given_tables
from balance.inputs.text_files import decode, read_bytes

PLANS: dict[str, Callable[..., Experiment[Any]]] = {
    "simulate": plan_simulate,
    "compare": plan_compare,
    "sweep": plan_sweep,
    "impact": plan_impact,
    "ladder": plan_ladder,
    "tune": plan_tune,
    "fit": plan_fit,
    "learn": plan_learn,
    "tournament": plan_tournament,
    "choices": plan_choices,
    "tension": plan_tension,
}
OUTPUTS = ("report", "csv", "save")
_SYNONYMS = {"n": "games", "set": "settings", "variants": "variant", "targets": "target"}
_SYNONYMS |= {"runs": "run", "default": "defaults", "tables": "table"}
_BY_KEY = ("vary", "across", "target", "keep")
_TYPES: dict[str, tuple[type, str]] = {
    **dict.fromkeys(
        ("no_compile", "force", "pairs", "correct", "mix", "params", "no_learning"),
        (bool, "true or false"),
    ),
    **dict.fromkeys(("name", "command", "game", "log", "out", "title"), (str, "text in quotes")),
    **dict.fromkeys(("scheduler", "csv", "save", "card", "instead_of"), (str, "text in quotes")),
    "goal": (str, "the name of a measure, in quotes"),
    **dict.fromkeys(COLUMNS, (str, "a heading or a letter, in quotes")),
}
_FOLDER_NAME = re.compile(r"[^\W_](?:[\w ,.+=()%-]{0,78}[\w)%+-])?")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)
"""Names that Windows keeps for itself."""


@dataclass(frozen=True)
class StudyRun:
    name: str
    command: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Study:
    title: str
    out: str
    runs: list[StudyRun]


def options_of(command: str) -> list[str]:
    own = inspect.signature(PLANS[command]).parameters.keys() - {"options", "variants"}
    return sorted((own | Options.__annotations__.keys()) - {"out"})


def read_study(file: File) -> Study:
    data = parse_toml(decode(read_bytes(file), file).with_plain_lines, file)
    try:
        top = _tidied(data)
        title, out, listed = top.pop("title", ""), top.pop("out", ""), top.pop("run", None)
        defaults = _defaults(top)
        tables = _tables(listed)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    runs: list[StudyRun] = []
    for number, table in enumerate(tables, 1):
        try:
            runs.append(_run(number, _tidied(table), defaults, runs))
        except InputError as error:
            raise InputError(f"{file}, run '{table.get('name', number)}': {error}") from None
    with contextlib.chdir(files.named(file).parent):
        return Study(title, out, _columns_where_needed(runs, defaults))


def _columns_where_needed(runs: list[StudyRun], defaults: Mapping[str, Any]) -> list[StudyRun]:
    """Shared columns are for the runs that have a sheet, so long as any has."""
    with_sheet = [run for run in runs if reads_a_sheet(run.options, run.options.get("variant", ()))]
    shared = [(key, defaults[key]) for key in COLUMNS if key in defaults and with_sheet]
    return [
        run
        if run in with_sheet
        else replace(run, options=dict(each for each in run.options.items() if each not in shared))
        for run in runs
    ]


def _tidied(table: Mapping[str, Any]) -> dict[str, Any]:
    """Under the API's names, however the flags were spelt."""
    tidy: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.lower().lstrip("-").replace("-", "_")
        key = _SYNONYMS.get(key, key)
        if key in tidy:
            raise InputError(f"'{typed}' is given twice, under two spellings: keep one")
        kind, words = _TYPES.get(key, (object, ""))
        if not isinstance(value, kind):
            raise InputError(f"{typed} must be {words}, not {value!r}")
        tidy[key] = _value(key, value)
    return tidy


def _value(key: str, value: Any) -> Any:
    if key == "settings":
        return dict(_dotted(value) if isinstance(value, dict) else assignments(value))
    if key == "table":
        return given_tables(dict(_dotted(value)) if isinstance(value, dict) else value)
    if key == "variant":
        return [dict(_dotted(each)) if isinstance(each, dict) else each for each in several(value)]
    if key == "report" and not all(isinstance(each, str) for each in several(value)):
        raise InputError(f"report must be a path in quotes, or a list of them, not {value!r}")
    return dict(_dotted(value)) if key in _BY_KEY and isinstance(value, dict) else value


def _dotted(table: Mapping[str, Any], start: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `deck.zombie = 20` as a table within a table."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _dotted(value, f"{start}{key}.")
        else:
            yield start + key, value


def _defaults(top: dict[str, Any]) -> dict[str, Any]:
    """Those at the top of the file, and those under `[defaults]`."""
    section = top.pop("defaults", {})
    if not isinstance(section, dict):
        raise InputError("write the shared options under [defaults], in single brackets")
    section = _tidied(section)
    if twice := top.keys() & section.keys():
        raise InputError(f"{min(twice)} is both at the top and under [defaults]: keep one")
    known = {"command", *(option for command in PLANS for option in options_of(command))}
    for key in top | section:
        if key in (*OUTPUTS, "name"):
            raise InputError(f"the runs cannot share one {key}: move it into a [[run]]")
        if key in ("out", "title"):
            raise InputError(f"{key} belongs at the top of the file, before [defaults]")
        if key not in known:
            raise InputError(f"no option '{key}'. {suggestion(key, sorted({'run', *known}))}")
    return top | section


def _tables(listed: Any) -> list[dict[str, Any]]:
    """From `[[run]]` tables, from `[run.NAME]` tables, or from a lone `[run]`."""
    if isinstance(listed, dict):
        named = all(isinstance(each, dict) for each in listed.values())
        listed = [{"name": name} | each for name, each in listed.items()] if named else [listed]
    if not (listed and isinstance(listed, list) and all(isinstance(e, dict) for e in listed)):
        raise InputError("it lists no runs. Begin each one with a line that says [[run]].")
    return listed


def _run(
    number: int, own: dict[str, Any], defaults: Mapping[str, Any], earlier: list[StudyRun]
) -> StudyRun:
    command = own.pop("command", defaults.get("command", "simulate")).lower()
    if command not in PLANS:
        raise InputError(f"a batch has no command '{command}'. {suggestion(command, PLANS)}")
    name, known = own.pop("name", f"{number}-{command}"), options_of(command)
    for key in own:
        if key not in known:
            raise InputError(_unknown(key, command, known))
    options = {key: value for key, value in defaults.items() if key in known} | own
    options["settings"] = defaults.get("settings", {}) | own.get("settings", {})
    if "table" in own:
        keys = {each.key for each in own["table"]}
        shared = [each for each in defaults.get("table", ()) if each.key not in keys]
        options["table"] = shared + own["table"]
    if "game" not in options:
        raise InputError('say which game, here or at the top of the file: game = "zombies"')
    name = unicodedata.normalize("NFC", name)  # a Mac may store an accent apart from its letter
    _check_name(name, earlier)
    return StudyRun(name, command, options)


def _unknown(key: str, command: str, known: list[str]) -> str:
    if key == "out":
        return "each run is saved in the batch's folder, under its name: leave out `out`"
    if takers := [other for other in PLANS if key in options_of(other)]:
        return f"{command} has no option '{key}'. Did you mean command = \"{takers[0]}\"?"
    hint = suggestion(key, ["name", "command", *known])
    return f"no option '{key}'. {hint} A setting of the game goes in `set`: set.{key} = …"


def _check_name(name: str, earlier: list[StudyRun]) -> None:
    if not _FOLDER_NAME.fullmatch(name) or _DEVICES.fullmatch(name):
        raise InputError(
            "its name is also its folder's, so make it of up to 80 letters, digits, spaces and "
            "hyphens, beginning with a letter or a digit"
        )
    if any(name.casefold() == other.name.casefold() for other in earlier):
        raise InputError("an earlier run has the same name: give each its own")
