"""Notes on how a sheet's rows became cards, for a new game or an old one."""

import re
from collections.abc import Iterable, Iterator, Mapping

from balance.inputs.names import listed, slug, tidy
from balance.inputs.sheets.making import Listed
from balance.inputs.sheets.rows import CardRow, Listing
from balance.inputs.values import shown


def name_of(listings: list[Listing]) -> str:
    """The file, with its tab if just one of several is read."""
    return listings[0].sheet.file if _has_tabs(listings) else listings[0].sheet.grid.name


def by_tab(notes: Mapping[Listing, Iterable[str]]) -> list[str]:
    """Each note once, with the tabs that it is about if there are several."""
    tabs: dict[str, dict[str, None]] = {}
    for listing, said in notes.items():
        for note in said:
            tabs.setdefault(note, {})[repr(listing.sheet.grid.tab)] = None
    if not _has_tabs(list(notes)):
        return list(tabs)
    return [f"{'Tabs' if len(of) > 1 else 'Tab'} {listed(of)}: {note}" for note, of in tabs.items()]


def _has_tabs(listings: list[Listing]) -> bool:
    return len({listing.sheet.grid.tab for listing in listings}) > 1


def notes_on_cards(cards: Mapping[str, Listed]) -> Iterator[str]:
    by_name: dict[str, list[str]] = {}
    for key, found in cards.items():
        if name := found.entries[0].name:
            by_name.setdefault(slug(name), []).append(key)
    if shared := [key for keys in by_name.values() if len(keys) > 1 for key in sorted(keys)]:
        yield f"Rows that share a name but differ are separate cards: {listed(shared)}."
    added = [key for key, found in cards.items() if _is_added_up(found.entries)]
    if added:
        yield f"Rows for one card are added up: {listed(_label(k, cards) for k in added)}."
    completed = [
        _label(key, cards)
        for key, found in cards.items()
        if len({frozenset(row.given) for row in found.rows} - {frozenset()}) > 1
        if not found.is_by_figures
    ]
    if completed:
        yield (
            f"Some rows leave blank what others of the same name fill in: {listed(completed)}. "
            "They are one card each. If they differ, write 0 or a dash."
        )
    if spelt := [names for found in cards.values() if len(names := _spellings(found)) > 1]:
        alike = (" and ".join(f"'{name}'" for name in names) for names in spelt)
        yield f"Names that differ only in their signs are one card: {listed(alike)}."
    units = {pair for found in cards.values() for row in found.rows for pair in row.units.items()}
    for figure, unit in sorted(units):
        yield f"Each {figure} is read as a number, without its '{unit}'."
    odd: dict[str, dict[str, None]] = {}
    for key, found in cards.items():
        for row in found.rows:
            for figure, cell in row.odd.items():
                value = found.card.get(figure)
                said = f"{shown(tidy(cell))} for {_label(key, cards)} ({row.entry.row.place})"
                odd.setdefault(figure, {})[f"{said} is read as {value}"] = None
    for figure, cells in odd.items():
        yield f"Not every {figure} is a number: {listed(cells, 8)}."


def _label(key: str, cards: Mapping[str, Listed]) -> str:
    return key if cards[key].is_by_figures else cards[key].card["name"] or key


def _spellings(found: Listed) -> list[str]:
    """Of one name, where they differ by more than letter case, spaces and hyphens."""
    names = [entry.name for entry in found.entries]
    alike = [name for name in names if slug(name) == slug(names[0])]
    return list({re.sub(r"[\w\s'’-]", "", name): name for name in alike}.values())


def _is_added_up(entries: list[CardRow]) -> bool:
    return len(entries) > 1 and any(entry.sheet.columns.counts for entry in entries)
