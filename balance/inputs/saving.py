"""`--save`: settings as a rules file or a deck sheet. A sheet is read back before it is kept."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from balance import files
from balance.core.strategy import PLAYERS
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.changes import differences, published, settings_data
from balance.inputs.keys import side_of
from balance.inputs.names import listed, slug, split_key
from balance.inputs.sheets.cards import CardData, CardSheet, card_shape
from balance.inputs.sheets.cells import write_figure
from balance.inputs.sheets.copying import edited_copy
from balance.inputs.sheets.delimited import write_delimited
from balance.inputs.sheets.grid import Value
from balance.inputs.sheets.opening import split_tab

_RULES = ".toml"
_SHEETS = (".csv", ".tsv", ".xlsx")
_USE_RULES = "Save as a rules file (.toml) instead."


def rules_text(scenario: Scenario, *, ascii_only: bool = False) -> str:
    """TOML that, read as a rules file, gives exactly these settings."""
    from balance.inputs.rules_writing import commented_toml

    return commented_toml(scenario, ascii_only)


def output_of(force: bool) -> files.Output:
    return files.Output.UPDATE if force else files.Output.NEW


def check_save(
    scenario: Scenario,
    path: StrPath,
    keys: Iterable[str],
    *,
    force: bool,
    like: StrPath | None = None,
) -> None:
    """Refuses now what `save` would refuse once `keys` had been changed."""
    suffix = Path(path).suffix.lower()
    if suffix not in (_RULES, *_SHEETS):
        raise InputError(
            f"{path}: settings are saved as .toml (rules), or .csv, .tsv or .xlsx (a deck)"
        )
    files.ledger().check(path, output_of(force))
    keys = list(keys)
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
        raise InputError(f"{path}: a deck sheet cannot hold {listed(others)}. {_USE_RULES}")
    if _can_copy(like, suffix):
        assert like is not None
        CardSheet(like, scenario.game, settings_data(scenario)["cards"])


def save(
    scenario: Scenario,
    path: StrPath,
    *,
    force: bool = False,
    like: StrPath | None = None,
    since: Scenario | None = None,
) -> None:
    """Writes the settings, or the deck: as a copy of the sheet `like`, if that is in this format.

    A sheet is refused if anything but the deck and its cards differs from `since`, which is the
    published game by default. Who plays is no setting, and is not saved.
    """
    suffix, since = Path(path).suffix.lower(), since or published(scenario)
    changed = differences(since, scenario)
    keys = [key for key in changed if side_of(scenario.game, split_key(key)[0]) != PLAYERS]
    check_save(scenario, path, keys, force=force)
    if suffix == _RULES:
        files.write(path, rules_text(scenario).encode("utf-8"), output_of(force))
        return
    data, before = settings_data(scenario), settings_data(since)["cards"]
    original = settings_data(published(scenario))["cards"]
    tab = None
    if like is not None and _can_copy(like, suffix):
        content = edited_copy(
            CardSheet(like, scenario.game, before), data["deck"], data["cards"], original
        )
        tab = split_tab(like)[1]
    elif suffix == ".xlsx":
        from balance.inputs.sheets.workbook import write_workbook

        content = write_workbook(_rows(scenario, original))
    else:
        content = write_delimited(_rows(scenario, original), "," if suffix == ".csv" else "\t")
    _read_back(scenario, before, content, path, tab)
    files.write(path, content, output_of(force))


def _can_copy(like: StrPath | None, suffix: str) -> bool:
    return like is not None and Path(split_tab(like)[0]).suffix.lower() == suffix


def _rows(scenario: Scenario, published_cards: dict[str, CardData]) -> list[list[Value]]:
    """A header and a row for each card, with ids and aliases only if the names will not do."""
    data = settings_data(scenario)
    cards: dict[str, CardData] = data["cards"]
    names = {key: card["name"] or key for key, card in cards.items()}
    original = {key: published_cards.get(key, {}) for key in cards}
    needs_ids = len(set(map(slug, names.values()))) < len(names) or any(
        card["name"] != original[key]["name"] if original[key] else slug(names[key]) != key
        for key, card in cards.items()
    )
    figures = [name for name in card_shape(scenario.game).fields if name not in ("name", "aliases")]
    if any(card["aliases"] != original[key].get("aliases", []) for key, card in cards.items()):
        figures.append("aliases")
    rows: list[list[Value]] = [[*(["id", "name"] if needs_ids else ["card"]), "count", *figures]]
    for key, card in cards.items():
        cells = (write_figure(card.get(name)) for name in figures)
        rows.append([*[key] * needs_ids, names[key], data["deck"].get(key, 0), *cells])
    return rows


def _read_back(
    scenario: Scenario, before: dict[str, CardData], content: bytes, path: StrPath, tab: str | None
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder, Path(path).name)
        trial.write_bytes(content)
        try:
            read = CardSheet(f"{trial}#{tab}" if tab else trial, scenario.game, before).cards
        except InputError as error:
            cause = str(error).replace(folder + os.sep, "")
            raise InputError(f"{path} would not read back ({cause}). {_USE_RULES}") from None
    data = settings_data(scenario)
    cards = before | {key: each.card for key, each in read.items()}
    for key in cards | data["cards"]:
        count = read[key].count if key in read else 0
        same = _named(key, cards.get(key)) == _named(key, data["cards"].get(key))
        if not same or count != data["deck"].get(key, 0):
            raise InputError(
                f"{path}: a deck sheet cannot hold the change to '{key}'. {_USE_RULES}"
            )


def _named(key: str, card: CardData | None) -> CardData | None:
    return card and card | {"name": slug(card["name"] or key)}
