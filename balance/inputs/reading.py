"""The baseline and its variants, from everything that a command was given."""

import contextlib
import dataclasses
import logging
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from balance.core.game import Game
from balance.core.strategy import PLAYERS, Strategy
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.files import StrPath, ledger
from balance.inputs.changes import as_published, differences
from balance.inputs.declared import load_game
from balance.inputs.draft import Draft
from balance.inputs.keys import Tree
from balance.inputs.names import listed, same_name, tidy
from balance.inputs.player_files import SUFFIX
from balance.inputs.rules_file import Announce, lay_rules
from balance.inputs.sheets.cards import CardSheet
from balance.inputs.sheets.choosing import columns_for
from balance.inputs.sheets.deck import check_whole_deck, lay_sheet
from balance.inputs.sheets.formats import split_tab
from balance.inputs.sheets.own import OwnSheet, own_sheet
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.strategies import read_players
from balance.inputs.tables.given import (
    GivenTable,
    given_tables,
    likely_tables,
    names_a_sheet,
    sheets_among,
    titled_tabs,
)
from balance.inputs.tables.laying import lay_tables
from balance.inputs.tables.table import table_named, tables_of
from balance.inputs.text_files import is_file, no_such_file, read_bytes, refuse_address
from balance.inputs.typed import split_assignment, split_settings, unquoted
from balance.inputs.values import shown
from balance.learning.adaptive import LEARNED

GivenSettings = Mapping[str, Any] | str | Iterable[str]
_NAMED = re.compile(r"\s*([^=:\s][^=:]*):\s+(\S.*)", re.DOTALL)


@dataclass(frozen=True)
class Reading:
    scenario: Scenario
    notes: tuple[str, ...] = ()
    """What was read from files, for the designer to check."""
    label: str = ""
    file: str = ""
    """The rules file or the sheet that it comes from."""
    name: str = ""
    """The one given, or its file's."""
    cautions: tuple[str, ...] = ()
    """Where a file may not have been read as it was meant."""


def _log(text: str) -> None:
    logging.getLogger("balance").warning("%s", text)


def read_baseline(
    game: StrPath | Game,
    *,
    rules: StrPath | None = None,
    deck: StrPath | None = None,
    add_cards: StrPath | None = None,
    table: Any = None,
    settings: GivenSettings | None = None,
    strategy: Any = None,
    announce: Announce | None = _log,
    chosen: ChosenColumns | None = None,
) -> Reading:
    """The published game, with each of the others laid over it in that order.

    For `announce`, see `lay_rules`.
    """
    start, tables = as_published(*load_game(game)), given_tables(table)
    changes = assignments(settings)
    for each in sheets_among(Tree(start), changes).values():
        raise InputError(f"{each.path} is a sheet, not a value. Give it with --table {each}")
    reading = _read(
        start, "baseline", rules, deck, add_cards, tables, changes, strategy, announce, chosen
    )
    own = own_sheet(start.game)
    sources = (rules, deck or (own.path if own else None), *(each.path for each in tables))
    for source in filter(None, sources):
        ledger().note_source(split_tab(source)[0])
    if own is None:
        return reading
    return dataclasses.replace(reading, notes=(*own.notes, *_since_read(own), *reading.notes))


def _since_read(own: OwnSheet) -> list[str]:
    """A `Game` from a notebook may outlive its sheet. Reading that also makes it an input."""
    if is_file(own.file) and read_bytes(own.file) == own.content:
        return []
    return [
        f"{own.path} has changed since the game read it, and the deck is still the old one. "
        "Run the game's code again."
    ]


def read_over(scenario: Scenario, **files: Any) -> Reading:
    """`rules`, `deck`, `add_cards` or `tables`, with any `chosen` columns. It runs no code."""
    return _read(scenario, "", announce=None, **files)


def _read(
    start: Scenario,
    label: str,
    rules: StrPath | None = None,
    deck: StrPath | None = None,
    add_cards: StrPath | None = None,
    tables: Sequence[GivenTable] = (),
    changes: Sequence[tuple[Any, Any]] = (),
    strategy: Any = None,
    announce: Announce | None = _log,
    chosen: ChosenColumns | None = None,
) -> Reading:
    for name, path in ("rules", rules), ("deck", deck), ("add_cards", add_cards):
        if not isinstance(path, str | os.PathLike | None):
            raise InputError(f"{name} takes the path of a file. Give other changes as settings.")
    draft = Draft(start)
    players = (
        None if strategy is None else read_players(draft.game, strategy, PLAYERS, start.players)
    )
    notes = [] if rules is None else lay_rules(draft, rules, announce)
    if players:
        if draft.seated[PLAYERS] != start.players:
            notes.append(f"--strategy takes the place of the strategies in {rules}.")
        draft.seated[PLAYERS] = players
    whole, deck_notes = _lay(draft, deck, chosen, adding=False)
    added, more_notes = _lay(draft, add_cards, chosen, adding=True)
    cautions = [text for sheet in (whole, added) if sheet for text in sheet.cautions]
    if tables:
        told = lay_tables(draft, tables, chosen, has_other_sheets=bool(whole or added))
        more_notes, cautions = more_notes + told[0], cautions + told[1]
    draft.apply(changes)
    scenario = draft.finish()
    if whole:
        check_whole_deck(scenario.settings, whole, added)
    file = os.fspath(rules or deck or (tables[0].path if tables else ""))
    notes += deck_notes + more_notes
    return Reading(scenario, tuple(notes), label, file, _name_of(file), tuple(cautions))


def _lay(
    draft: Draft, path: StrPath | None, typed: ChosenColumns | None, *, adding: bool
) -> tuple[CardSheet | None, list[str]]:
    if path is None:
        return None, []
    return lay_sheet(draft, path, adding=adding, chosen=columns_for(path, draft.game, typed))


def _name_of(path: str) -> str:
    """Without its folder and its suffix."""
    file, tab = split_tab(path)
    return f"{PurePath(file).stem} ({tab})" if tab else PurePath(file).stem


def assignments(settings: Any) -> list[tuple[str, Any]]:
    if isinstance(settings, Mapping):
        return list(settings.items())
    texts = [settings] if isinstance(settings, str) else () if settings is None else settings
    texts = list(texts) if isinstance(texts, Iterable) else [texts]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f'settings are given as {{"players": 3}} or "players=3", not {settings!r}')
    several = re.compile(r"[^=\n]*=\S*\s+[\w.]+=")
    return [
        pair
        for text in texts
        for pair in (split_settings(text) if several.match(text) else [split_assignment(text)])
    ]


def read_variant(
    scenario: Scenario,
    variant: StrPath | Mapping[str, Any] | Strategy,
    announce: Announce = _log,
    chosen: ChosenColumns | None = None,
) -> Reading:
    """A file, settings or a strategy, laid over `scenario`. Text may begin with `NAME: `."""
    if isinstance(variant, Mapping):
        reading = _read_changes(scenario, _label(variant), variant, chosen)
        if reading.file:
            return reading
        changed = reading.scenario
        # A parameter is named as given, so that its label is the same under every strategy.
        as_given = any(str(key).lower().startswith("strategy.") for key in variant)
        changes = variant if as_given else differences(scenario, changed) or variant
        return Reading(changed, label=_label(changes))
    if not isinstance(variant, str | os.PathLike):
        changed = _read(scenario, "", strategy=variant or [variant]).scenario
        return Reading(changed, label=changed.strategy_label)
    text = os.fspath(variant)
    refuse_address(text)
    file = split_tab(text)[0]
    if is_file(file) and file.lower().endswith(".toml"):
        return _read(scenario, text, rules=text, announce=announce)
    if _is_sheet_file(text):
        return _read_sheet(scenario, text, chosen)
    head = re.split(r":(?![\\/])|,", text)[0]
    names_strategy = head.lower().endswith((".py", SUFFIX)) or same_name(
        head, [*scenario.game.strategies_of(), LEARNED]
    )
    if is_file(file) or (names_strategy and "=" not in head):
        reading = _read(scenario, text, strategy=variant)
        return dataclasses.replace(reading, name=_name_of(file) if is_file(file) else text)
    if isinstance(variant, str) and (named := _NAMED.fullmatch(text)):
        name = tidy(named[1])
        reading = read_variant(scenario, named[2], announce, chosen)
        return dataclasses.replace(reading, label=name, name=name)
    if isinstance(variant, str) and (changes := _with_sheets(text)):
        if sheets_among(Tree(scenario), changes.items()):
            return _read_changes(scenario, text.strip(), changes, chosen)
        for key, path in changes.items():
            if names_a_sheet(path) and is_file(split_tab(path)[0]) and _looks_like_path(file):
                table_named(Tree(scenario), key)
    if isinstance(variant, os.PathLike) or _looks_like_path(file):
        raise no_such_file(file)
    if "=" not in text:
        raise InputError(
            f"the variant '{text}' is neither a file, a strategy nor settings such as players=3"
        )
    return _read(scenario, text.strip(), changes=list(dict(split_settings(text)).items()))


def _with_sheets(text: str) -> dict[str, str]:
    """The changes in `monsters=new.csv hero.health=5`, if any of them gives a sheet."""
    key, _, value = text.partition("=")
    changes = {key.strip(): value.strip()}
    if not is_file(split_tab(value.strip())[0]):
        with contextlib.suppress(InputError):
            changes = dict(split_settings(text))
    sheets = {key: unquoted(each) for key, each in changes.items() if names_a_sheet(unquoted(each))}
    return changes | sheets if sheets else {}


def _read_changes(
    scenario: Scenario, label: str, changes: Mapping[str, Any], chosen: ChosenColumns | None
) -> Reading:
    """Settings, among which a table may be given a sheet."""
    sheets = sheets_among(Tree(scenario), changes.items())
    others = [(key, value) for key, value in changes.items() if key not in sheets]
    reading = _read(scenario, label, tables=list(sheets.values()), changes=others, chosen=chosen)
    return dataclasses.replace(reading, name="") if len(changes) > 1 else reading


def _read_sheet(scenario: Scenario, path: str, chosen: ChosenColumns | None) -> Reading:
    """As the deck; or, if it cannot be that, as the tables that it looks like."""
    tree = Tree(scenario)
    try:
        return _read(scenario, path, deck=path, chosen=chosen)
    except InputError:
        keys = [table.key for table in tables_of(tree)]
        if not keys:
            raise
        likely, has_tabs = likely_tables(tree, path), bool(titled_tabs(tree, path)[0])
        if tree.has_deck and ("cards" in likely or not likely):
            raise
    if not has_tabs and len(likely) != 1:
        raise InputError(
            f"{path} could be for any of {listed(likely or keys)}. Say which, as in "
            f"--variant {(likely or keys)[0]}={path}"
        )
    table = GivenTable("" if has_tabs else likely[0], path)
    return _read(scenario, path, tables=[table], chosen=chosen)


def is_sheet(variant: Any) -> bool:
    """Whether `read_variant` would take it for a sheet, be that there or not."""
    if isinstance(variant, Mapping):
        return any(map(names_a_sheet, variant.values()))
    if not isinstance(variant, str | os.PathLike):
        return False
    text = os.fspath(variant)
    if named := None if is_file(split_tab(text)[0]) else _NAMED.fullmatch(text):
        return is_sheet(named[2])
    return _is_sheet_file(text) or names_a_sheet(text) or bool(_with_sheets(text))


def _is_sheet_file(text: str) -> bool:
    file = split_tab(text)[0]
    return is_file(file) and not file.lower().endswith((".toml", ".py", SUFFIX))


def _looks_like_path(text: str) -> bool:
    has_suffix = re.search(r"\.(toml|[ct]sv|txt|xls[xmb]?|ods|numbers|json)$", text, re.I)
    return bool(has_suffix or os.path.isdir(text) or re.search(r"[/\\]", text.partition("=")[0]))


def _label(changes: Mapping[str, Any]) -> str:
    said = (f"{key}={shown(value).strip(chr(39))}" for key, value in changes.items())
    return " ".join(said) or "no change"
