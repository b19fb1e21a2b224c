"""`--save`: settings as a rules file, a deck sheet, or a sheet of other tables."""

import contextlib
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from balance import files
from balance.core.strategy import PLAYERS
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.changes import change, differences, published
from balance.inputs.keys import Tree, side_of, value_of
from balance.inputs.names import listed, slug, split_key
from balance.inputs.sheets.cards import card_shape
from balance.inputs.sheets.choosing import columns_for
from balance.inputs.sheets.editing import Copy
from balance.inputs.sheets.formats import format_of, split_tab
from balance.inputs.sheets.own import own_sheet
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.sheets.writing import USE_RULES, copied_sheet, new_sheet
from balance.inputs.tables.destination import split_destination, tables_to_save
from balance.inputs.tables.given import GivenTable, with_keys
from balance.inputs.tables.table import Table, tables_of
from balance.inputs.tables.writing import copied_tables, new_tables
from balance.inputs.text_files import is_file, is_same_file, read_bytes

_RULES, _DECK = ".toml", "deck"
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
    tables: Sequence[GivenTable] = (),
    chosen: ChosenColumns | None = None,
) -> None:
    """Refuses now what `save` would refuse once `keys` had been changed, and says if no copy."""
    keys = list(keys)
    sheet = _saved(scenario, path, keys, like, tables, chosen)
    _check(scenario, sheet, keys, force)
    if sheet.suffix == _RULES or not sheet.likes:
        return
    if sheet.original:
        _try_copies(scenario, keys, lambda varied: sheet.copy(varied, scenario))
    else:
        _note(f"{sheet.path} will be {_not_a_copy(sheet, 'will have')}")


@dataclass(frozen=True)
class _Saved:
    """A file to be saved, and what it is to hold."""

    path: StrPath
    tables: list[Table]
    """Empty for a rules file or a deck sheet."""
    likes: dict[str, StrPath]
    """The sheet that each came from, by its key."""
    chosen: ChosenColumns | None

    @property
    def suffix(self) -> str:
        return Path(self.path).suffix.lower()

    @property
    def sources(self) -> list[str]:
        return [split_tab(like)[0] for like in self.likes.values()]

    @property
    def is_from_one_file(self) -> bool:
        has_all = all(table.key in self.likes for table in self.tables)
        return has_all and all(is_same_file(self.sources[0], each) for each in self.sources)

    @property
    def original(self) -> str | None:
        """The file of which it can be a copy."""
        if self.likes and self.is_from_one_file and _can_copy(self.sources[0], self.suffix):
            return self.sources[0]
        return None

    def output(self, force: bool) -> files.Output:
        """Of the files that were read, a sheet may replace only the one that it came from."""
        own = [self.original] if self.tables else self.sources
        is_in_place = any(each and is_same_file(each, self.path) for each in own)
        if force and self.suffix != _RULES and not is_in_place:
            return files.Output.RESULT
        return output_of(force)

    def copy(self, scenario: Scenario, since: Scenario) -> Copy:
        if self.tables:
            return copied_tables(scenario, self.path, self.likes, since, self.chosen)
        return copied_sheet(scenario, self.path, self.likes[_DECK], since, self.chosen)

    def new(self, scenario: Scenario, since: Scenario) -> Copy:
        if self.tables:
            return new_tables(scenario, self.path, [table.key for table in self.tables], since)
        return Copy(new_sheet(scenario, self.path, since), [])

    def lacks(self, keys: Iterable[str]) -> list[str]:
        if self.suffix == _RULES:
            return []
        if self.tables:
            return [key for key in keys if not any(table.covers(key) for table in self.tables)]
        return [key for key in keys if slug(split_key(key)[0]) not in ("deck", "cards")]

    @property
    def contents(self) -> str:
        return listed(table.key for table in self.tables) or "cards"


def _saved(
    scenario: Scenario,
    typed: StrPath,
    keys: list[str],
    like: StrPath | None,
    given: Sequence[GivenTable],
    chosen: ChosenColumns | None,
) -> _Saved:
    tree = Tree(scenario)
    named, path = split_destination(tree, typed)
    deck, columns = _original(scenario, like, chosen)
    tables, sources = [], dict[str, StrPath]()
    if Path(path).suffix.lower() in _SHEETS:
        sources = dict(with_keys(tree, given)[0])
        settings = [key for key in keys if side_of(scenario.game, split_key(key)[0]) != PLAYERS]
        tables = tables_to_save(tree, named, path, settings, sources, deck)
    if tables:
        likes = {table.key: sources[table.key] for table in tables if table.key in sources}
        return _Saved(path, tables, likes, chosen)
    return _Saved(path, [], {} if deck is None else {_DECK: deck}, columns)


def file_to_save(scenario: Scenario, typed: StrPath) -> StrPath:
    """The file in `--save FILE` or `--save KEY=FILE`."""
    return split_destination(Tree(scenario), typed)[1]


def _check(scenario: Scenario, sheet: _Saved, keys: list[str], force: bool) -> None:
    path, suffix = sheet.path, sheet.suffix
    if suffix == ".xls":
        raise InputError(
            f"{path}: balance reads the old .xls format, but cannot write it. Save as "
            f"{Path(path).with_suffix('.xlsx')}, which will have the list alone; or, for a copy "
            "with all else in it, first save your sheet as .xlsx and give that."
        )
    if suffix not in (_RULES, *_SHEETS):
        raise InputError(
            f"{path}: settings are saved as .toml (rules), or .csv, .tsv or .xlsx (a sheet)"
        )
    if suffix == ".ods" and not (sheet.original and is_file(sheet.original)):
        raise InputError(
            f"{path}: an .ods file is written only as a copy of the .ods that was given. "
            "Save as .xlsx, which LibreOffice opens too."
        )
    files.ledger().check(path, sheet.output(force))
    strategic = [key for key in keys if side_of(scenario.game, split_key(key)[0]) == PLAYERS]
    if strategic:
        raise InputError(
            f"{path} cannot hold {listed(strategic)}: a strategy is not a setting. "
            "Leave out --save, and give the result with --strategy."
        )
    if suffix != _RULES and not sheet.tables:
        card_shape(scenario.game)
    if others := sheet.lacks(keys):
        kind = f"a sheet of {sheet.contents}" if sheet.tables else "a deck sheet"
        holders = (each for each in tables_of(Tree(scenario)) if all(map(each.covers, keys)))
        hint = "".join(
            f" For a sheet of {each.key}, give --save {each.key}=FILE." for each in holders
        )
        raise InputError(f"{path}: {kind} cannot hold {listed(others)}. {USE_RULES}{hint}")


def _original(
    scenario: Scenario, like: StrPath | None, typed: ChosenColumns | None
) -> tuple[StrPath | None, ChosenColumns | None]:
    """The sheet that the deck came from, which may be the game's own, and its chosen columns."""
    if like is not None:
        is_there = is_file(split_tab(like)[0])
        return like, columns_for(like, scenario.game, typed) if is_there else typed
    own = own_sheet(scenario.game)
    return (own.path, own.chosen) if own else (None, None)


def _try_copies(scenario: Scenario, keys: list[str], copy: Callable[[Scenario], Copy]) -> None:
    """Refuses a sheet that cannot be copied whether `keys` rise or fall; warns if only one way."""
    refusals = []
    for step in (1, -1):
        varied = scenario
        for key in keys:
            with contextlib.suppress(InputError):
                if type(value := value_of(scenario, key)) in (int, float):
                    varied = change(varied, {key: value + step})
        try:
            copy(varied)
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
    tables: Sequence[GivenTable] = (),
    varied: Sequence[str] = (),
    chosen: ChosenColumns | None = None,
) -> list[str]:
    """Writes the settings, the deck or other tables: as a copy of `like` or of `tables`, if it can.

    A sheet is refused if anything that it cannot hold differs from `since`, which is the published
    game by default. It is of what was `varied`, if its name does not say. Who plays is no setting,
    and is not saved. A rules file says nothing of the keys in `leave_out`. Returns the notes.
    """
    start = published(scenario)
    since = since or start
    keys = _settings_changed(since, scenario)
    sheet = _saved(scenario, path, list(varied) or keys, like, tables, chosen)
    _check(scenario, sheet, keys, force)
    notes: list[str] = []
    if sheet.suffix == _RULES:
        content = rules_text(scenario, leave_out=leave_out).encode("utf-8")
    elif sheet.original and not _has_gone(sheet.original, sheet.path):
        content, notes = sheet.copy(scenario, since)
    else:
        content, notes = sheet.new(scenario, since)
        if sheet.likes:
            notes.append(f"This is {_not_a_copy(sheet, 'has')}")
        elif sheet.tables:
            notes.append(f"It has {sheet.contents}. Give it back with {_given_back(sheet)}")
    files.write(sheet.path, content, sheet.output(force))
    notes = [f"{sheet.path}: {note}" for note in notes]
    if left := sheet.lacks(_settings_changed(start, since)):
        notes.append(f"A sheet holds only {sheet.contents}: play it with the same {listed(left)}.")
    for note in notes:
        _note(note)
    return notes


def _settings_changed(before: Scenario, after: Scenario) -> list[str]:
    changed = differences(before, after)
    return [key for key in changed if side_of(after.game, split_key(key)[0]) != PLAYERS]


def _given_back(sheet: _Saved) -> str:
    key = sheet.tables[0].key if len(sheet.tables) == 1 else ""
    return f"--table {GivenTable(key, os.fspath(sheet.path))}"


def _note(text: str) -> None:
    logging.getLogger("balance").warning("%s", text)


def _can_copy(file: str, suffix: str) -> bool:
    if Path(file).suffix.lower() != suffix:
        return False
    # What a file holds need not be what its name says.
    return not is_file(file) or format_of(read_bytes(file)) == ("" if suffix in _TEXTS else suffix)


def _has_gone(file: str, path: StrPath) -> bool:
    """A file that `path` would replace may be the sheet itself, seen from another folder."""
    return not is_file(file) and not is_file(path)


def _not_a_copy(sheet: _Saved, has: str) -> str:
    file = sheet.sources[0]
    cause = "is in another format" if is_file(file) else "is no longer there"
    if not sheet.is_from_one_file:
        cause = "was not given for all of it"
    what = sheet.contents if sheet.tables else "the cards, their counts and their figures"
    return f"a new sheet and not a copy of {file}, which {cause}. It {has} only {what}."
