"""A deck as a new sheet, or as a copy of the designer's. Either is read back and checked."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from balance import files
from balance.core.settings import DeckSettings
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.changes import published, settings_data
from balance.inputs.names import listed, slug
from balance.inputs.sheets.cards import CardSheet, card_shape
from balance.inputs.sheets.cells import write_figure
from balance.inputs.sheets.columns import count_heading
from balance.inputs.sheets.copying import Wanted, edited_copy
from balance.inputs.sheets.deck import check_whole_deck
from balance.inputs.sheets.delimited import write_delimited
from balance.inputs.sheets.editing import Copy
from balance.inputs.sheets.figures import CardData
from balance.inputs.sheets.formats import split_tab
from balance.inputs.sheets.grid import Value
from balance.inputs.sheets.own import own_sheet
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.values import NONE

USE_RULES = "Save as a rules file (.toml) instead."


def _cards(scenario: Scenario) -> dict[str, CardData]:
    return settings_data(scenario)["cards"]


def content_of(tabs: Mapping[str, list[list[Value]]], path: StrPath) -> bytes:
    """In the format that the name asks for. Only a workbook has several tabs."""
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        from balance.inputs.sheets.workbook import write_workbook

        return write_workbook(tabs)
    (rows,) = tabs.values()
    return write_delimited(rows, "," if suffix == ".csv" else "\t")


@contextlib.contextmanager
def on_trial(content: bytes, path: StrPath) -> Iterator[Path]:
    """A passing file with what `path` is to have, from which to read that back."""
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder, Path(path).name)
        files.write(trial, content)
        try:
            yield trial
        except InputError as error:
            cause = str(error).replace(folder + os.sep, "")
            raise InputError(f"{path} would not read back ({cause}). {USE_RULES}") from None


def new_sheet(scenario: Scenario, path: StrPath, since: Scenario) -> bytes:
    content = content_of({"Deck": _rows(scenario, _cards(published(scenario)))}, path)
    _check_cards(scenario, _read_back(content, path, None, since), _cards(since), path)
    return content


def copied_sheet(
    scenario: Scenario,
    path: StrPath,
    like: StrPath,
    since: Scenario,
    chosen: ChosenColumns | None = None,
) -> Copy:
    """A card with no copies is listed only if it is in `like`, or has changed `since`."""
    start, data = published(scenario), settings_data(scenario)
    deck, original, unlisted = data["deck"], _cards(start), _cards(since)
    sheet = _read_original(like, scenario, original, chosen)
    needed = _needed_without_copies(scenario)
    if (own := own_sheet(scenario.game)) and own.is_at(like):  # a card with no row would be no more
        needed += [key for key in sheet.cards if key in data["cards"] and not deck.get(key)]
    cards = {
        key: card
        for key, card in data["cards"].items()
        if key in sheet.cards or key in needed or deck.get(key) or card != unlisted.get(key)
    }
    # What it is read back over, and the cards counted as 0 if it is given a column of counts.
    attempts: list[tuple[Scenario, list[str] | None]] = [(start, None)]
    notes = []
    if not all(listing.sheet.columns.counts for listing in sheet.listings):
        attempts = [(start, needed)] if needed else [(start, None), (start, [])]
        unused = {key: card for key, card in cards.items() if not deck.get(key)}
        unused = {key: card for key, card in unused.items() if not _keeps_a_row(key, sheet)}
        if lost := [key for key, card in unused.items() if card != original.get(key)]:
            notes.append(f"With no copies, there is no row for the figures of {listed(lost)}.")
        unlisted = unlisted | unused
    if _cards(since) != original:
        attempts.append((since, attempts[0][1]))
    refusals = []
    for (over, counted), by_figures in itertools.product(attempts, _ways(sheet, cards)):
        copy = edited_copy(sheet, Wanted(deck, cards, original, counted, by_figures))
        try:
            read = _read_back(copy.content, path, split_tab(like)[1], over, chosen)
            _check_cards(scenario, read, unlisted, path)
        except InputError as error:
            refusals.append(error)
            continue
        _check_needed_cards(scenario, read, path, sheet.name)
        if over is not start:
            notes.append("It cannot hold every change to the cards: play it with the same changes.")
        return Copy(copy.content, copy.notes + notes)
    raise refusals[0]


def _keeps_a_row(key: str, sheet: CardSheet) -> bool:
    """Even with no copies."""
    entries = sheet.cards[key].entries if key in sheet.cards else []
    return any(entry.sheet.columns.counts for entry in entries)


def _ways(sheet: CardSheet, cards: dict[str, CardData]) -> list[bool]:
    """A sheet whose cards go by their figures is given ids only if it cannot do without."""
    names = [slug(card["name"]) for card in cards.values() if card["name"]]
    has_namesakes = len(set(names)) < len(names)
    if has_namesakes or any(found.is_by_figures for found in sheet.cards.values()):
        return [True, False]
    return [False]


def _needed_without_copies(scenario: Scenario) -> list[str]:
    """The cards that a deck sheet must list, though this deck has none."""
    settings = scenario.settings
    assert isinstance(settings, DeckSettings)
    present = {key: count for key, count in settings.deck.items() if count}
    return settings.model_copy(update={"deck": present}).missing_cards()


def _check_needed_cards(scenario: Scenario, read: CardSheet, path: StrPath, like: str) -> None:
    try:
        check_whole_deck(scenario.settings, read, None)
    except InputError:
        raise InputError(
            f"{path} would have no row for a card that a deck sheet must list, even with no "
            f"copies. Give {like} a column 'count', and a row for each such card."
        ) from None


def _read_original(
    like: StrPath, scenario: Scenario, original: dict[str, CardData], chosen: ChosenColumns | None
) -> CardSheet:
    """Against the published cards; or the present ones, if it leans on those of a rules file."""
    cards, readings, refusals = _cards(scenario), [], []
    for known in (original, cards | original, cards):
        try:
            readings.append(CardSheet(like, scenario.game, known, chosen))
        except InputError as error:
            refusals.append(error)
            continue
        if readings[-1].cards.keys() <= cards.keys():
            return readings[-1]
    if not readings:
        raise refusals[0]
    return readings[0]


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
    shapes = card_shape(scenario.game).fields
    figures = [name for name in shapes if name not in ("name", "aliases")]
    optional = [n for n in figures if shapes[n].optional and str not in shapes[n].scalars]
    if any(card["aliases"] != original[key].get("aliases", []) for key, card in cards.items()):
        figures.append("aliases")
    naming = ["name" if "card" in figures else "card"]
    if needs_ids:
        naming = ["card" if "id" in figures else "id", "name"]
    rows: list[list[Value]] = [[*naming, count_heading(figures), *figures]]
    for key, card in cards.items():
        # A blank cell would leave a published figure as it is.
        emptied = [n for n in optional if card.get(n) is None and original[key].get(n) is not None]
        cells = (NONE if name in emptied else write_figure(card.get(name)) for name in figures)
        labels = [key, names[key]] if needs_ids else [names[key]]
        rows.append([*labels, data["deck"].get(key, 0), *cells])
    return rows


def _read_back(
    content: bytes,
    path: StrPath,
    tab: str | None,
    over: Scenario,
    chosen: ChosenColumns | None = None,
) -> CardSheet:
    with on_trial(content, path) as trial:
        return CardSheet(f"{trial}#{tab}" if tab else trial, over.game, _cards(over), chosen)


def _check_cards(
    scenario: Scenario, read: CardSheet, unlisted: dict[str, CardData], path: StrPath
) -> None:
    """Refuses a sheet that is not this deck. A card that it does not list is as in `unlisted`."""
    data = settings_data(scenario)
    cards = unlisted | {key: each.card for key, each in read.cards.items()}
    for key in cards | data["cards"]:
        count = read.cards[key].count if key in read.cards else 0
        same = _named(key, cards.get(key)) == _named(key, data["cards"].get(key))
        if not same or count != data["deck"].get(key, 0):
            raise InputError(f"{path}: a deck sheet cannot hold the change to '{key}'. {USE_RULES}")


def _named(key: str, card: CardData | None) -> CardData | None:
    return card and card | {"name": slug(card["name"] or key)}
