"""Reads a rules file: TOML laid over the settings so far."""

import copy
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from balance.core.game import Game
from balance.core.strategy import PLAYERS, Strategy
from balance.errors import InputError, plural
from balance.files import StrPath, seek
from balance.inputs.differing import described, differing
from balance.inputs.draft import Draft
from balance.inputs.keys import side_of
from balance.inputs.names import KeyPath, listed, slug, split_key
from balance.inputs.player_files import is_player_file
from balance.inputs.sheets.grid import SHEET_SUFFIXES
from balance.inputs.strategies import STRATEGY, label_of, leave_file, names_seat, run_file
from balance.inputs.text_files import decode, is_file, read_bytes
from balance.inputs.values import NONE, shown

FORMAT = 1

Announce = Callable[[str], None]

_HEADER = re.compile(r"\s*(\[\[?)([^\[\]=]+)\]\]?\s*(?:#.*)?")
_ASSIGNMENT = re.compile(r"""\s*((?:[\w.\s-]|"[^"]*"|'[^']*')+)=""")


def stamp(game: Game) -> dict[str, Any]:
    """What a rules file says about itself, but for any key that is one of the game's settings."""
    own = {field.alias or name for name, field in game.settings.model_fields.items()}
    return {
        key: value for key, value in (("game", game.name), ("format", FORMAT)) if key not in own
    }


def lay_rules(draft: Draft, path: StrPath, announce: Announce | None) -> list[str]:
    """Changes `draft` as the file says, and returns notes on what that was.

    The file may name a strategy's `.py` file, which is a program that the user did not ask for.
    `announce` is told before that is run; with None, it is not run.
    """
    if Path(path).suffix.lower() in SHEET_SUFFIXES:
        raise InputError(f"{path} is a sheet, not a rules file. Give it with --deck or --table.")
    text = decode(read_bytes(path), path).with_plain_lines
    data, lines = parse_toml(text, path), _lines_of_keys(text)

    def where(key: KeyPath) -> str:
        known = (lines[key[:end]] for end in range(len(key), 0, -1) if key[:end] in lines)
        return next((f"{path}, line {line}" for line in known), str(path))

    left: list[str] = []

    def opener(file: str, game: Game, side: str) -> Strategy:
        if is_player_file(file):
            return (run_file if announce else leave_file)(file, game, side)
        if announce is None:
            left.append(f"{path} names the Python file {file}. It was not run, so not checked.")
            return leave_file(file, game, side)
        if is_file(file):
            announce(f"{path} names the Python file {file}: running it.")
        return run_file(file, game, side)

    _check_stamp(draft.game, data, path)
    for key, value in data.items():
        if side_of(draft.game, key) == PLAYERS:
            if not (isinstance(value, dict) and all(map(names_seat, value))):
                raise InputError(
                    f"{where((key,))}: a strategy is not a rule. Give it with --strategy."
                )
            data[key] = {n: _beside(path, v) if isinstance(v, str) else v for n, v in value.items()}
        elif side_of(draft.game, key) and isinstance(value, str):
            data[key] = _beside(path, value)
    before, seated = copy.deepcopy(draft.data), dict(draft.seated)
    draft.apply(data.items(), where, opener)
    sides = draft.game.sides
    found = [each for each in differing((), before, draft.data) if each[0][0] not in sides.values()]
    changes = [described(key, before, value) for key, value in found] + [
        f"{key} {label_of(seated[side])} → {label_of(draft.seated[side])}"
        for side, key in {**sides, PLAYERS: STRATEGY}.items()
        if seated[side] != draft.seated[side]
    ]
    summary = f"{plural(len(changes), 'change')}: {listed(changes)}" if changes else "no changes"
    if not text.strip():
        summary = "the file is empty, so it changes nothing"
    return [f"{path}: {summary}.", *left, *_left_out(draft, before, path)]


def parse_toml(text: str, path: StrPath) -> dict[str, Any]:
    try:
        return tomllib.loads(f"{text}\n")
    except RecursionError:
        raise InputError(f"{path}: its lists or tables are nested too deeply") from None
    except ValueError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error), re.S)
        if not found:
            is_open = "end of document" in str(error)
            hint = " A closing quote or bracket is missing." if is_open else ""
            raise InputError(f"{path}: not valid TOML: {error}.{hint}") from None
        line = text.split("\n")[int(found[2]) - 1]
        raise InputError(
            f"{path}, line {found[2]}: not valid TOML: {found[1]}.{_remedy(found[1], line)}\n"
            f"    {line.strip()[:100]}"
        ) from None


def _remedy(cause: str, line: str) -> str:
    if re.search("overwrite|twice", cause):
        return " It is given twice; keep one."
    remedies = {
        "[“”‘’«»]": "Use straight quotes.",
        "[\u00a0\u200b\u202f\ufeff]": "The line has an invisible character; type it again.",
        r"=\s*-?\d+,\d": "Write a fraction with a point, as in 2.5.",
        r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in small letters.",
        r"=\s*\[?[^\W\d]": 'Put text in quotes, as in "close-in".',
        r"^[^=\"']*[^\x00-\x7f][^=]*(=|\]\s*$)": "Put quotes round a non-Latin name.",
        r"\\": "Put text that has a backslash in single quotes.",
    }
    return next((f" {words}" for sign, words in remedies.items() if re.search(sign, line)), "")


def _lines_of_keys(text: str) -> dict[KeyPath, int]:
    lines: dict[KeyPath, int] = {}
    table: KeyPath = ()
    repeats: Counter[KeyPath] = Counter()
    open_quotes = ""
    for number, line in enumerate(text.split("\n"), 1):
        key: KeyPath = ()
        if not open_quotes and (header := _HEADER.fullmatch(line)) and "," not in header[2]:
            key = table = split_key(header[2])
            if header[1] == "[[":
                repeats[table] += 1
                key = table = (*table, str(repeats[table]))
        elif not open_quotes and (assignment := _ASSIGNMENT.match(line)):
            key = (*table, *split_key(assignment[1]))
        for end in range(len(key)):
            lines.setdefault(key[: end + 1], number)
        for quotes in re.findall("'''|\"\"\"", line if open_quotes or key else ""):
            open_quotes = "" if quotes == open_quotes else open_quotes or quotes
    return lines


def _check_stamp(game: Game, data: dict[str, Any], path: StrPath) -> None:
    given = {key: data.pop(key) for key in stamp(game) if key in data}
    version = given.get("format", FORMAT)
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"{path} is in format {version}, and this version of balance reads format {FORMAT}. "
            "Install a later version."
        )
    if str(version) != str(FORMAT):
        raise InputError(f"{path}: format must be {FORMAT}, not {shown(version)}")
    if slug(str(given.get("game", game.name))) != slug(game.name):
        raise InputError(f"{path} holds the rules of {shown(given['game'])}, not of '{game.name}'")


def _beside(path: StrPath, strategy: str) -> str:
    """A strategy file that a rules file names is looked for beside it first."""
    file = re.match(r"(.*?\.(?:py|player))(:.*)?$", strategy, re.I)
    if not file:
        return strategy
    beside = Path(path).parent / file[1]
    seek(beside, is_needed=False)
    return f"{beside}{file[2] or ''}" if is_file(beside) else strategy


def _left_out(draft: Draft, before: dict[str, Any], path: StrPath) -> list[str]:
    """A file that lists most of a table may have been meant to remove the rest."""
    kept = []
    for table, shape in draft.shape.fields.items():
        entries = before.get(table) if shape.entry else None
        absent = [key for key in entries or () if (table, key) not in draft.places]
        if entries and len(absent) * 2 <= len(entries):
            kept += [f"{table}.{key}" for key in absent if key in draft.data[table]]
    if not kept:
        return []
    return [
        f"{path} does not mention {listed(kept)}, which the game keeps. "
        f'To remove one, set it to "{NONE}".'
    ]
