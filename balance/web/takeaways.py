"""The files that can be taken from the page."""

from dataclasses import replace
from pathlib import Path, PurePath

from balance import inputs
from balance.errors import InputError
from balance.inputs.keys import Tree
from balance.inputs.names import split_key
from balance.inputs.sheets.formats import split_tab
from balance.inputs.sheets.own import own_sheet
from balance.inputs.tables.given import GivenTable, with_keys
from balance.web.bench import Bench
from balance.web.design import Design
from balance.web.dropping import DECK, MORE_CARDS, uses
from balance.web.folder import Folder

_WRITTEN = (".csv", ".tsv", ".xlsx", ".ods")


def sheets(bench: Bench) -> list[tuple[str, str]]:
    """The key of each sheet that can be had, with the words for it."""
    found = [each for each in uses(bench.start) if each[0] != MORE_CARDS]
    return [(key, "Deck" if key == DECK else words) for key, words in found]


def write_rules(bench: Bench, design: Design, place: Path) -> Path:
    file = place / f"{bench.start.game.name}-rules.toml"
    inputs.save(bench.scenario(design), file)
    return file


def write_sheet(
    bench: Bench, folder: Folder, design: Design, key: str, place: Path
) -> tuple[Path, list[str]]:
    """A copy of the designer's own, if there is one; and the notes on it."""
    if key not in dict(sheets(bench)):
        raise InputError(f"there is no sheet of '{key}'")
    source, chosen = _source(bench, folder, design, key)
    own = PurePath(split_tab(source)[0] if source else f"{key}.xlsx")
    file = place / own.with_suffix(own.suffix if own.suffix.lower() in _WRITTEN else ".xlsx").name
    within = [("deck",), ("cards",)] if key == DECK else [split_key(key)]
    others = {
        each: value
        for each, value in design.now.changes.items()
        if not any(split_key(each)[: len(path)] == path for path in within)
    }
    since = inputs.change(bench.start, design.conditions | others)
    scenario = bench.scenario(design)
    if key == DECK:
        notes = inputs.save(scenario, f"{DECK}={file}", like=source, since=since, chosen=chosen)
    else:
        tables = [GivenTable(key, source)] if source else []
        notes = inputs.save(scenario, f"{key}={file}", tables=tables, since=since, chosen=chosen)
    remarks = [text for text in notes if text.startswith(str(file)) and "--table" not in text]
    if left := inputs.differences_in_words(
        bench.start, replace(since, players=bench.start.players)
    ):
        remarks.append(f"A sheet cannot hold your other changes: {'; '.join(left)}.")
    return file, remarks


def _source(
    bench: Bench, folder: Folder, design: Design, key: str
) -> tuple[str | None, inputs.ChosenColumns]:
    request = bench.request
    if key in design.now.sheets:
        place, *columns = design.now.sheets[key]
        return str(folder.path / place), inputs.chosen_columns(*(each or None for each in columns))
    if key != DECK:
        return dict(with_keys(Tree(bench.start), request.tables)[0]).get(key), request.columns
    if request.deck:
        return str(request.deck), request.columns
    own = own_sheet(bench.start.game)
    return (str(own.path), own.chosen) if own else (None, request.columns)
