"""Which sheet is for which table: as typed, or else as its tabs and its headings say."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from balance.errors import InputError, UsageError
from balance.inputs.keys import Tree
from balance.inputs.names import listed
from balance.inputs.sheets.formats import split_tab
from balance.inputs.sheets.grid import SHEET_SUFFIXES
from balance.inputs.sheets.tabs import tabs_not_read
from balance.inputs.sheets.vocabulary import heading_word
from balance.inputs.tables.finding import Finder
from balance.inputs.tables.table import table_if_any, table_named, tables_of
from balance.inputs.text_files import is_file, read_bytes


class GivenTable(NamedTuple):
    key: str
    """Empty for a workbook whose tabs are named after their tables."""
    path: str

    def __str__(self) -> str:
        return f"{self.key}={self.path}" if self.key else self.path


def given_tables(given: Any) -> list[GivenTable]:
    """From a mapping of keys to files, from `KEY=FILE`, or from a list of such."""
    if given is None:
        return []
    if isinstance(given, GivenTable):
        return [given]
    if isinstance(given, list | tuple):
        return [table for each in given for table in given_tables(each)]
    if isinstance(given, Mapping) and all(map(_is_path, given.values())):
        return [_checked(str(key), os.fspath(path)) for key, path in given.items()]
    if not _is_path(given):
        raise InputError(
            f'a table is given as {{"monsters": "m.csv"}} or "monsters=m.csv", not {given!r}'
        )
    text = os.fspath(given)
    if "=" not in text or not isinstance(given, str) or is_file(split_tab(text)[0]):
        return [GivenTable("", text)]
    key, _, path = text.partition("=")
    return [_checked(key, path)]


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _checked(key: str, path: str) -> GivenTable:
    if not (key.strip() and path.strip()):
        raise UsageError(f"--table takes KEY=FILE, and '{key}={path}' lacks one of them")
    return GivenTable(key.strip(), path.strip())


def names_a_sheet(value: Any) -> bool:
    return _is_path(value) and split_tab(value)[0].lower().endswith(SHEET_SUFFIXES)


def sheets_among(tree: Tree, changes: Iterable[tuple[Any, Any]]) -> dict[Any, GivenTable]:
    """Those changes that give a sheet as the value of a table."""
    found = {}
    for key, value in changes:
        table = table_if_any(tree, str(key)) if names_a_sheet(value) else None
        if table and not (table.is_list and table.is_plain and not table.entry.is_number):
            found[key] = GivenTable(str(key), os.fspath(value))
    return found


def with_keys(tree: Tree, given: Iterable[GivenTable]) -> tuple[list[GivenTable], list[str]]:
    """Each under its table's own key, a workbook being one for each such tab; and notes."""
    found, notes = [], []
    for key, path in given:
        if key:
            found.append(GivenTable(table_named(tree, key).key, path))
            continue
        if table_if_any(tree, path):
            raise UsageError(f"--table takes KEY=FILE, as in --table {path}={path}.csv")
        tabs, passed = titled_tabs(tree, path)
        if not tabs:
            keys = [each.key for each in tables_of(tree)] or [table_named(tree, path).key]
            likely = likely_tables(tree, path) or keys
            raise UsageError(
                f"--table takes KEY=FILE, as in --table {likely[0]}={path}. The tables of "
                f"{tree.game.name}: {listed(keys)}."
            )
        found += tabs
        notes += passed
    return found, notes


def titled_tabs(tree: Tree, path: str) -> tuple[list[GivenTable], list[str]]:
    """The tabs of a workbook that are named after tables, and a note of the others."""
    tables = tables_of(tree)
    if not tables:
        read_bytes(split_tab(path)[0])
        return [], []
    read = Finder(tables[0]).grids(path)
    shown = [grid for grid in read.chosen if grid.rows and (not grid.hidden or split_tab(path)[1])]
    pairs = [(t, grid) for t in tables for grid in shown if heading_word(grid.tab) in t.titles]
    passed = tabs_not_read(read.chosen, [grid for _, grid in pairs])
    found = [GivenTable(table.key, grid.name) for table, grid in pairs]
    return found, [f"{read.file}: {note}" for note in passed]


def likely_tables(tree: Tree, path: str) -> list[str]:
    """The keys of those that a sheet looks most like."""
    claims = {}
    for finder in map(Finder, tables_of(tree)):
        shown = (grid for grid in finder.grids(path).chosen if grid.rows and not grid.hidden)
        claims[finder.table.key] = max(map(finder.claim_on, shown), default=0)
    return [key for key, claim in claims.items() if claim and claim == max(claims.values())]
