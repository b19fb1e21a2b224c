"""`--save`: settings as a rules file or a deck sheet."""

import contextlib
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from balance import files
from balance.core.strategy import PLAYERS
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.changes import change, differences, published
from balance.inputs.keys import side_of, value_of
from balance.inputs.names import listed, slug, split_key
from balance.inputs.sheets.cards import card_shape
from balance.inputs.sheets.choosing import columns_for
from balance.inputs.sheets.formats import format_of, split_tab
from balance.inputs.sheets.own import own_sheet
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.sheets.writing import USE_RULES, copied_sheet, new_sheet
from balance.inputs.text_files import is_file, read_bytes

_RULES = ".toml"
_TEXTS = (".csv", ".tsv")
_SHEETS = (*_TEXTS, ".xlsx", ".ods")


def rules_text(
    scenario: Scenario, *, ascii_only: bool = False, leave_out: Sequence[str] = ()
) -> str:
    """TOML that, read as a rules file, gives exactly these settings."""
    from balance.inputs.rules_writing import commented_toml

    return commented_toml(scenario, ascii_only, leave_out)


def output_of(force: bool) -> files.Output:
    return files.Output.UPDATE if force else files.Output.NEW


def check_save(
    scenario: Scenario,
    path: StrPath,
    keys: Iterable[str],
    *,
    force: bool,
    like: StrPath | None = None,
    chosen: ChosenColumns | None = None,
) -> None:
    """Refuses now what `save` would refuse once `keys` had been changed, and says if no copy."""
    suffix, keys = Path(path).suffix.lower(), list(keys)
    like, chosen = _original(scenario, like, chosen)
    _check(scenario, path, keys, force, like)
    if like is None or suffix == _RULES:
        return
    if _can_copy(like, suffix):
        _try_copies(scenario, path, keys, like, chosen)
    else:
        _note(f"{path} will be {_not_a_copy(like, 'will have')}")


def _check(
    scenario: Scenario, path: StrPath, keys: list[str], force: bool, like: StrPath | None
) -> None:
    suffix = Path(path).suffix.lower()
    if suffix == ".xls":
        raise InputError(
            f"{path}: balance reads the old .xls format, but cannot write it. Save as "
            f"{Path(path).with_suffix('.xlsx')}, which will have the cards alone; or, for a copy "
            "with all else in it, first save your sheet as .xlsx and give that."
        )
    if suffix not in (_RULES, *_SHEETS):
        raise InputError(
            f"{path}: settings are saved as .toml (rules), or .csv, .tsv or .xlsx (a deck)"
        )
    if suffix == ".ods" and not (like and is_file(split_tab(like)[0]) and _can_copy(like, suffix)):
        raise InputError(
            f"{path}: an .ods file is written only as a copy of the .ods that the deck came from. "
            "Save as .xlsx, which LibreOffice opens too."
        )
    files.ledger().check(path, output_of(force))
    strategic = [key for key in keys if side_of(scenario.game, split_key(key)[0]) == PLAYERS]
    if strategic:
        raise InputError(
            f"{path} cannot hold {listed(strategic)}: a strategy is not a setting. "
            "Leave out --save, and give the result with --strategy."
        )
    if suffix == _RULES:
        return
    card_shape(scenario.game)
    if others := [key for key in keys if slug(split_key(key)[0]) not in ("deck", "cards")]:
        raise InputError(f"{path}: a deck sheet cannot hold {listed(others)}. {USE_RULES}")


def _original(
    scenario: Scenario, like: StrPath | None, typed: ChosenColumns | None
) -> tuple[StrPath | None, ChosenColumns | None]:
    """The sheet that the deck came from, which may be the game's own, and its chosen columns."""
    if like is not None:
        is_there = is_file(split_tab(like)[0])
        return like, columns_for(like, scenario.game, typed) if is_there else typed
    own = own_sheet(scenario.game)
    return (own.path, own.chosen) if own else (None, None)


def _try_copies(
    scenario: Scenario, path: StrPath, keys: list[str], like: StrPath, chosen: ChosenColumns | None
) -> None:
    """Refuses a sheet that cannot be copied whether `keys` rise or fall; warns if only one way."""
    refusals = []
    for step in (1, -1):
        varied = scenario
        for key in keys:
            with contextlib.suppress(InputError):
                if type(value := value_of(scenario, key)) in (int, float):
                    varied = change(varied, {key: value + step})
        try:
            copied_sheet(varied, path, like, scenario, chosen)
        except InputError as error:
            refusals.append(error)
    if len(refusals) == 2:
        raise refusals[0]
    for refusal in refusals:
        _note(f"Some answers could not be saved: {refusal}")


def save(
    scenario: Scenario,
    path: StrPath,
    *,
    force: bool = False,
    like: StrPath | None = None,
    since: Scenario | None = None,
    leave_out: Sequence[str] = (),
    chosen: ChosenColumns | None = None,
) -> list[str]:
    """Writes the settings, or the deck: as a copy of the sheet `like`, if that is in this format.

    A sheet is refused if anything but the deck and its cards differs from `since`, which is the
    published game by default. Who plays is no setting, and is not saved. Returns the notes logged.
    A rules file says nothing of the keys in `leave_out`.
    """
    suffix, since = Path(path).suffix.lower(), since or published(scenario)
    changed = differences(since, scenario)
    keys = [key for key in changed if side_of(scenario.game, split_key(key)[0]) != PLAYERS]
    like, chosen = _original(scenario, like, chosen)
    _check(scenario, path, keys, force, like)
    if suffix == _RULES:
        text = rules_text(scenario, leave_out=leave_out)
        files.write(path, text.encode("utf-8"), output_of(force))
        return []
    if like is not None and _can_copy(like, suffix) and not _has_gone(like, path):
        content, notes = copied_sheet(scenario, path, like, since, chosen)
    else:
        content = new_sheet(scenario, path, since)
        notes = [] if like is None else [f"This is {_not_a_copy(like, 'has')}"]
    files.write(path, content, output_of(force))
    notes = [f"{path}: {note}" for note in notes]
    for note in notes:
        _note(note)
    return notes


def _note(text: str) -> None:
    logging.getLogger("balance").warning("%s", text)


def _can_copy(like: StrPath, suffix: str) -> bool:
    file = split_tab(like)[0]
    if Path(file).suffix.lower() != suffix:
        return False
    # What a file holds need not be what its name says.
    return not is_file(file) or format_of(read_bytes(file)) == ("" if suffix in _TEXTS else suffix)


def _has_gone(like: StrPath, path: StrPath) -> bool:
    """A file that `path` would replace may be the sheet itself, seen from another folder."""
    return not is_file(split_tab(like)[0]) and not is_file(path)


def _not_a_copy(like: StrPath, has: str) -> str:
    file = split_tab(like)[0]
    cause = "is in another format" if is_file(file) else "is no longer there"
    return (
        f"a new sheet and not a copy of {file}, which {cause}. It {has} only the cards, "
        "their counts and their figures."
    )
