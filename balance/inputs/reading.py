"""The baseline and its variants, from everything that a command was given."""

import dataclasses
import logging
import os
import re
from collections.abc import Iterable, Mapping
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
from balance.inputs.names import same_name, tidy
from balance.inputs.player_files import SUFFIX
from balance.inputs.rules_file import Announce, lay_rules
from balance.inputs.sheets.cards import CardSheet
from balance.inputs.sheets.choosing import columns_for
from balance.inputs.sheets.deck import check_whole_deck, lay_sheet
from balance.inputs.sheets.formats import split_tab
from balance.inputs.sheets.grid import SHEET_SUFFIXES
from balance.inputs.sheets.own import OwnSheet, own_sheet
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.strategies import read_players
from balance.inputs.text_files import is_file, no_such_file, read_bytes, refuse_address
from balance.inputs.typed import split_assignment, split_settings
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


def _log(text: str) -> None:
    logging.getLogger("balance").warning("%s", text)


def read_baseline(
    game: StrPath | Game,
    *,
    rules: StrPath | None = None,
    deck: StrPath | None = None,
    add_cards: StrPath | None = None,
    settings: GivenSettings | None = None,
    strategy: Any = None,
    announce: Announce | None = _log,
    chosen: ChosenColumns | None = None,
) -> Reading:
    """The published game, with each of the others laid over it in that order.

    For `announce`, see `lay_rules`.
    """
    start = as_published(*load_game(game))
    reading = _read(start, "baseline", rules, deck, add_cards, settings, strategy, announce, chosen)
    own = own_sheet(start.game)
    for source in filter(None, (rules, deck or (own.path if own else None))):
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


def _read(
    start: Scenario,
    label: str,
    rules: StrPath | None = None,
    deck: StrPath | None = None,
    add_cards: StrPath | None = None,
    settings: GivenSettings | None = None,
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
    draft.apply(assignments(settings))
    scenario = draft.finish()
    if whole:
        check_whole_deck(scenario.settings, whole, added)
    file = os.fspath(rules or deck or "")
    return Reading(scenario, (*notes, *deck_notes, *more_notes), label, file, _name_of(file))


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
        changed = _read(scenario, "", settings=variant).scenario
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
        return _read(scenario, text, deck=text, chosen=chosen)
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
    if isinstance(variant, os.PathLike) or _looks_like_path(file):
        raise no_such_file(file)
    if "=" not in text:
        raise InputError(
            f"the variant '{text}' is neither a file, a strategy nor settings such as players=3"
        )
    return _read(scenario, text.strip(), settings=dict(split_settings(text)))


def is_sheet(variant: Any) -> bool:
    """Whether `read_variant` would take it for a sheet, be that there or not."""
    if not isinstance(variant, str | os.PathLike):
        return False
    text = os.fspath(variant)
    if named := None if is_file(split_tab(text)[0]) else _NAMED.fullmatch(text):
        return is_sheet(named[2])
    return _is_sheet_file(text) or split_tab(text)[0].lower().endswith(SHEET_SUFFIXES)


def _is_sheet_file(text: str) -> bool:
    file = split_tab(text)[0]
    return is_file(file) and not file.lower().endswith((".toml", ".py", SUFFIX))


def _looks_like_path(text: str) -> bool:
    has_suffix = re.search(r"\.(toml|[ct]sv|txt|xls[xmb]?|ods|numbers|json)$", text, re.I)
    return bool(has_suffix or os.path.isdir(text) or re.search(r"[/\\]", text.partition("=")[0]))


def _label(changes: Mapping[str, Any]) -> str:
    said = (f"{key}={shown(value).strip(chr(39))}" for key, value in changes.items())
    return " ".join(said) or "no change"
