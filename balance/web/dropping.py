"""Lays a sheet or a rules file from the browser over the present version."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from balance import inputs
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.inputs.keys import Tree
from balance.inputs.reading import read_over
from balance.inputs.rules_file import parse_toml
from balance.inputs.tables.given import GivenTable, likely_tables, titled_tabs, with_keys
from balance.inputs.tables.table import tables_of
from balance.inputs.text_files import decode
from balance.web import vetting
from balance.web.bench import Bench
from balance.web.design import Design
from balance.web.folder import RULES_SUFFIX, Folder

DECK, MORE_CARDS = "deck", "add_cards"


def uses(scenario: Scenario) -> list[tuple[str, str]]:
    """What a sheet may be dropped as, with the words for each."""
    tree = Tree(scenario)
    found = [(DECK, "The whole deck"), (MORE_CARDS, "Cards to add")] if tree.has_deck else []
    return found + [(key, key.replace("_", " ").capitalize()) for key in _tables(tree)]


def _tables(tree: Tree) -> list[str]:
    own = (DECK, "cards") if tree.has_deck else ()
    return [table.key for table in tables_of(tree) if table.key not in own]


def dropped(
    bench: Bench, folder: Folder, design: Design, about: Mapping[str, str], content: bytes
) -> tuple[Design, list[str]]:
    """The new design, and the notes on what was read.

    `about` has the file's `name`, and may have its `use`, `tab`, `name_column` and `count_column`.
    """
    scenario, use, tab = bench.scenario(design), about.get("use", ""), about.get("tab", "").strip()
    if use and use not in dict(uses(scenario)):
        raise InputError(f"a sheet cannot be used as '{use}'")
    if "/" in tab or "\\" in tab:
        raise InputError("a tab's name has no slash in it")
    columns = [about.get(name, "").strip() for name in ("name_column", "count_column")]
    sources: dict[str, str] = {}
    with folder.dropped(about.get("name", ""), content) as file:
        path = f"{file}#{tab}" if tab else os.fspath(file)
        if file.suffix == RULES_SUFFIX:
            text = decode(content, file).with_plain_lines
            vetting.check_rules_file(scenario.game, parse_toml(text, file))
            reading = read_over(scenario, rules=file)
        else:
            reading, sources = _read_sheet(scenario, path, use, columns)
        settled = bench.settled(design, reading.scenario)
    sheets = design.now.sheets | {
        key: [os.fspath(Path(place).relative_to(folder.path)), *columns]
        for key, place in sources.items()
    }
    notes = [*reading.notes, *(f"Warning: {text}" for text in reading.cautions)]
    return replace(settled, now=replace(settled.now, sheets=sheets)), notes


def _read_sheet(
    scenario: Scenario, path: str, use: str, columns: list[str]
) -> tuple[inputs.Reading, dict[str, str]]:
    """With the deck or the tables of which it is now the source."""
    tree, chosen = Tree(scenario), inputs.chosen_columns(*(each or None for each in columns))
    if use == MORE_CARDS:
        return read_over(scenario, add_cards=path, chosen=chosen), {}
    if use == DECK or (tree.has_deck and not use):
        try:
            return read_over(scenario, deck=path, chosen=chosen), {DECK: path}
        except InputError as error:
            likely = [] if use else likely_tables(tree, path)
            if not likely or not set(likely) <= set(_tables(tree)):
                hint = "choose “Cards to add”"
                raise InputError(str(error).replace("use --add-cards", hint)) from None
    tables = with_keys(tree, [GivenTable(use or _only_table(tree, path), path)])[0]
    return read_over(scenario, tables=tables, chosen=chosen), dict(tables)


def _only_table(tree: Tree, path: str) -> str:
    """Empty for a workbook whose tabs are named after their tables."""
    if not tables_of(tree):
        raise InputError(f"{tree.game.name} has no deck, and no table that a sheet could change")
    if titled_tabs(tree, path)[0]:
        return ""
    likely = likely_tables(tree, path)
    if len(likely) != 1:
        raise InputError(f"It is not plain what {path} is a list of. Say so under “Use it as”.")
    return likely[0]
