"""Lays a deck sheet over the settings so far, and says what it read."""

from collections.abc import Iterator, Mapping

from balance.core.settings import DeckSettings, Settings
from balance.errors import InputError, plural
from balance.files import StrPath
from balance.inputs.draft import Draft
from balance.inputs.names import listed, near_name
from balance.inputs.sheets.cards import CardSheet, card_shape
from balance.inputs.sheets.columns import Columns, count_heading, counts_taken_for_figures
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.figures import CardData, figures_of
from balance.inputs.sheets.listing import deck_column
from balance.inputs.sheets.remarks import by_tab, notes_on_cards
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.values import shown


def lay_sheet(
    draft: Draft, path: StrPath, *, adding: bool, chosen: ChosenColumns | None = None
) -> tuple[CardSheet, list[str]]:
    """Makes the sheet the whole deck, or adds it. Returns it with notes for the designer."""
    card_shape(draft.game)
    cards, deck = draft.data["cards"], draft.data["deck"]
    sheet = CardSheet(path, draft.game, cards, chosen, adding=adding)
    new_cards, new_deck = dict(cards), dict(deck) if adding else dict.fromkeys(deck, 0)
    for key, found in sorted(sheet.cards.items()):
        new_cards[key] = found.card
        if found.count or key not in cards:
            new_deck[key] = new_deck.get(key, 0) + found.count
        place = f"{found.entries[0].sheet.grid.name}, {found.entries[0].row.place}"
        draft.places["cards", key] = draft.places["deck", key] = place
    draft.data["cards"], draft.data["deck"] = new_cards, new_deck
    notes = [_summary(sheet, deck, new_deck, new_cards, adding), *_remarks(sheet, new_cards)]
    return sheet, [f"{sheet.name}: {note}" for note in notes]


def check_whole_deck(settings: Settings, sheet: CardSheet, added: CardSheet | None) -> None:
    """Refuses a deck sheet that does not so much as list a card that the game needs."""
    assert isinstance(settings, DeckSettings)
    counts = {key: count for key, count in settings.deck.items() if count}
    listed_cards = sheet.cards if added is None else sheet.cards | added.cards
    named = [key for key in listed_cards if key in settings.cards]
    missing = settings.model_copy(update={"deck": dict.fromkeys(named, 1) | counts}).missing_cards()
    if missing:
        names = " or ".join(settings.card_names().get(key, key) for key in missing)
        raise InputError(
            f"{sheet.name} does not list {names}, and with --deck a sheet is the whole deck. "
            "Add the missing rows; or, to add its cards to the present deck, use --add-cards."
        )


def _name(key: str, cards: Mapping[str, CardData]) -> str:
    """Its id, if its name does not say which card it is."""
    name = cards[key].get("name")
    return name if name and sum(card.get("name") == name for card in cards.values()) == 1 else key


def _summary(
    sheet: CardSheet,
    before: Mapping[str, int],
    after: Mapping[str, int],
    cards: Mapping[str, CardData],
    adding: bool,
) -> str:
    copies = plural(sum(each.count for each in sheet.cards.values()), "card")
    kinds = plural(sum(bool(each.count) for each in sheet.cards.values()), "kind")
    read = f"{copies} of {kinds}"
    if not sheet.has_counts:
        read += ", one for each row"
    if adding:
        read = f"adds {read}, making {sum(after.values())}"
    changes = [
        f"{_name(key, cards)} {before.get(key, 0)} → {count}"
        + ("" if key in sheet.cards else " (not listed)")
        for key, count in after.items()
        if count != before.get(key, 0)
    ]
    if not changes:
        return f"{read}. The counts are unchanged."
    return f"{read}. The deck had {sum(before.values())}: {listed(changes, 40)}."


def _remarks(sheet: CardSheet, cards: Mapping[str, CardData]) -> Iterator[str]:
    for key in sorted(sheet.cards):
        card, old = cards[key], sheet.before.get(key)
        if old is None:
            yield _about_new(key, sheet, cards)
            continue
        changed = [
            f"{name} {shown(old[name])} → {shown(value)}"
            if name in old
            else f"{name} {shown(value)}"
            for name, value in card.items()
            if value != old.get(name, value if name not in sheet.figures else None)
        ]
        if changed:
            yield f"Every copy of {_name(key, sheet.before)} is changed: {listed(changed)}."
    yield from notes_on_reading(sheet)


def notes_on_reading(sheet: CardSheet) -> Iterator[str]:
    """What was passed over or taken in some way, whatever the deck was before."""
    yield from notes_on_cards(sheet.cards)
    if DECK not in sheet.figures and len(groups := _groups(sheet)) > 1:
        cause = (
            "are not the game's decks" if DECK in sheet.shape.fields else "are merged into one deck"
        )
        yield f"Its groups {cause}: {listed(map(repr, groups))}."
    yield from by_tab(
        {each: [*each.notes, *_on_columns(each.sheet.columns, sheet)] for each in sheet.listings}
    )
    yield from sheet.notes


def _groups(sheet: CardSheet) -> list[str]:
    entries = (entry for listing in sheet.listings for entry in listing.entries)
    groups = (entry.deck or entry.row[deck_column(entry.sheet)] for entry in entries)
    return list(dict.fromkeys(filter(None, groups)))


def _on_columns(columns: Columns, sheet: CardSheet) -> Iterator[str]:
    ignored = sorted(
        each for each in (*columns.ignored, *columns.other_names) if each != columns.name
    )
    for column in counts_taken_for_figures(columns):
        yield (
            f"Column {columns.title(column)} is read as the cards' own field. For the number of "
            f"copies, add a column '{count_heading(sheet.shape.fields)}'."
        )
    if ignored:
        yield f"Columns ignored: {listed(map(columns.title, ignored), 30)}."


def _about_new(key: str, sheet: CardSheet, cards: Mapping[str, CardData]) -> str:
    figures = figures_of(cards[key])
    said = listed(f"{name} {shown(value)}" for name, value in figures.items())
    note = f"New card {_name(key, cards)} ({said})."
    twins = [_name(old, cards) for old in sheet.before if figures_of(cards[old]) == figures]
    if twins and sheet.is_for_own_game:
        note += (
            f" It has the figures of {listed(twins, 3)}, but nothing that the code does by name."
        )
    elif twins:
        note += f" It plays exactly like {listed(twins, 3)}."
    unlisted = [_name(old, cards) for old in sheet.before if old not in sheet.cards]
    if near := near_name(_name(key, cards), unlisted):
        note += f" If it is meant to be {near}, correct its name."
    return note
