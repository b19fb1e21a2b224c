"""Which of a workbook's tabs hold the cards: one of them, or several that are each a deck."""

import itertools
import re
from dataclasses import dataclass
from functools import cached_property

from balance.errors import InputError
from balance.inputs.names import listed, slug
from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_number
from balance.inputs.sheets.columns import Columns, find_columns, is_numeric
from balance.inputs.sheets.grid import Grid, SheetRow
from balance.inputs.sheets.groups import deck_named
from balance.inputs.sheets.sought import Sought
from balance.inputs.sheets.vocabulary import heading_word, is_about, words_in

_FEW_NUMBERS = 5


@dataclass(eq=False)
class _Tab:
    grid: Grid
    columns: Columns

    @cached_property
    def rows(self) -> list[SheetRow]:
        return [row for row in self.grid.rows if row.number > self.columns.header.number]

    @cached_property
    def names(self) -> set[str]:
        card = self.columns.card
        labels = ("|".join(row.cells) if card is None else row[card] for row in self.rows)
        return {slug(label[:200]) for label in labels if label}

    @cached_property
    def numbers(self) -> list[str]:
        return [cell for row in self.rows for cell in row.cells if is_number(cell)]

    @property
    def headings(self) -> set[str]:
        headings = {heading_word(self.columns.header[n]) for n in self.columns.others}
        return headings - {"", *words.NUMBERS}  # In one tab, that may be taken for the count.

    @property
    def has_counts(self) -> bool:
        count = self.columns.count
        is_unsure = heading_word(self.columns.header[count]) in words.PERHAPS_COUNTS
        return count is not None and (not is_unsure or any(row[count] for row in self.rows))

    @property
    def has_numbers(self) -> bool:
        return any(is_numeric([row[n] for row in self.rows]) for n in self.columns.others)

    @property
    def is_headed_as_cards(self) -> bool:
        heading = heading_word(self.columns.header[self.columns.card])
        return bool(self.columns.counts) or heading in words.NAMES + words.OTHER_NAMES

    @property
    def is_titled_as_cards(self) -> bool:
        return is_about(self.grid.tab, words.CARDS + words.DECKS)

    @property
    def is_helper(self) -> bool:
        return words_in(self.grid.tab)[-1] in words.HELPER_TABS or (
            is_about(self.grid.tab, words.HELPER_TABS) and not self.is_titled_as_cards
        )

    @property
    def may_be_a_version(self) -> bool:
        title = self.grid.tab
        is_dated = re.search(r"\d[-./]\d|\d{4}|\(\d+\)$|^\d+$", title)
        return bool(is_dated) or is_about(title, words.VERSIONS + words.UNTITLED_TABS)


def choose_tabs(grids: list[Grid], file: str, sought: Sought) -> tuple[list[Grid], list[str]]:
    """The tabs to read, and a note of the others."""
    tables = _tables(grids, file, sought)
    shown = [tab for tab in tables if not tab.grid.hidden]
    if not shown:
        raise only_hidden(file, tables[0].grid, "a deck")
    decks = [tab for tab in shown if deck_named(tab.grid.tab, sought.decks)]
    shown = [tab for tab in shown if tab.is_headed_as_cards] or shown
    shown = [tab for tab in shown if not tab.is_helper] or shown
    if len(decks) > 1:
        chosen = decks
    elif sought.has_cards:
        chosen = _for_a_game(shown, file, sought)
    else:
        chosen = _likely(shown)
        if len(chosen) > 1 and not _are_decks(chosen):
            raise _question(chosen, shown, file)
    read = [tab.grid for tab in chosen]
    notes = tabs_not_read(grids, read)
    if others := [tab.grid.tab for tab in shown if tab not in chosen]:
        both = f"{file}#{read[0].tab},{others[0]}"
        notes = [f'{note} To read one as a deck too, name them, as in "{both}".' for note in notes]
    return read, notes


def only_hidden(file: str, tab: Grid, what: str) -> InputError:
    return InputError(
        f'{file}: only a hidden tab looks like {what}. To read it, give "{tab.name}".'
    )


def tabs_not_read(grids: list[Grid], read: list[Grid]) -> list[str]:
    passed = [
        f"{grid.tab!r} (hidden)" if grid.hidden else repr(grid.tab)
        for grid in grids
        if grid.rows and all(grid is not each for each in read)
    ]
    return [f"Tabs not read: {listed(passed, 30)}."] if passed else []


def _tables(grids: list[Grid], file: str, sought: Sought) -> list[_Tab]:
    tabs, refusals = [], []
    for grid in (each for each in grids if each.rows):
        try:
            tabs.append(_Tab(grid, find_columns(grid, sought)))
        except InputError as error:  # It lacks a column that was chosen.
            refusals.append(error)
    if not tabs:
        raise refusals[0] if refusals else InputError(f"{file} is empty")
    tabs = [tab for tab in tabs if tab.rows] or tabs
    return [tab for tab in tabs if tab.columns.header.number] or tabs


def _likely(tabs: list[_Tab]) -> list[_Tab]:
    """Those with counts, and any with other cards that has as good a claim."""
    counted = [tab for tab in tabs if tab.has_counts]
    if not counted:
        titled = [tab for tab in tabs if tab.is_titled_as_cards]
        rivals = [tab for tab in tabs if any(_are_alike(tab, each) for each in titled)]
        figured = [tab for tab in tabs if tab.has_numbers]
        return [tab for tab in tabs if tab in titled or tab in rivals] or figured or tabs
    headings = [heading_word(tab.columns.header[tab.columns.count]) for tab in counted]
    are_unsure = all(each in words.PERHAPS_COUNTS for each in headings)

    def has_a_claim(tab: _Tab) -> bool:
        if any(_overlap(tab, each) for each in counted):
            return False
        is_alike = any(_are_alike(tab, each) for each in counted)
        return is_alike or tab.is_titled_as_cards or (are_unsure and bool(tab.headings))

    return [tab for tab in tabs if tab in counted or has_a_claim(tab)]


def _for_a_game(tabs: list[_Tab], file: str, sought: Sought) -> list[_Tab]:
    likely = _likely(tabs)
    if len(likely) == 1 and likely[0].columns.figures.keys() >= sought.fields.keys() - {"aliases"}:
        return likely  # It has every one of the game's figures.
    if len(likely) > 1 and len(sought.decks) > 1 and _are_decks(likely):
        return likely
    possible = [
        tab
        for tab in tabs
        if tab.has_counts or any(sought.known(row[tab.columns.card]) for row in tab.rows)
    ] or likely
    if len(possible) > 1:
        raise _question(possible, tabs, file)
    return possible


def _overlap(one: _Tab, other: _Tab) -> bool:
    return 2 * len(one.names & other.names) > min(len(one.names), len(other.names))


def _are_alike(one: _Tab, other: _Tab) -> bool:
    return 2 * len(one.headings & other.headings) > max(len(one.headings), len(other.headings))


def _are_decks(tabs: list[_Tab]) -> bool:
    """Whether they are lists of different cards, and so not versions of one list."""
    if any(tab.may_be_a_version for tab in tabs):
        return False
    for one, other in itertools.combinations(tabs, 2):
        is_translated = len(one.numbers) > _FEW_NUMBERS and one.numbers == other.numbers
        if _overlap(one, other) or (is_translated and len(set(one.numbers)) > 2):
            return False
    return all(
        tab.is_titled_as_cards
        or any(_are_alike(tab, other) for other in tabs if other is not tab)
        or (tab.has_counts and all(other.has_counts for other in tabs))
        for tab in tabs
    )


def _question(tabs: list[_Tab], among: list[_Tab], file: str) -> InputError:
    tabs = sorted(tabs, key=lambda tab: not tab.is_titled_as_cards)
    titles = [tab.grid.tab for tab in tabs]
    others = listed(repr(tab.grid.tab) for tab in among if tab not in tabs)
    question = (
        f"{file} has {len(tabs)} tabs that could be the deck: {listed(map(repr, titles))}. "
        f'Choose one, as in "{tabs[0].grid.name}"; or, if each is a deck of its own, several, as '
        f'in "{file}#{",".join(titles[:2])}".'
    )
    return InputError(f"{question} Less likely: {others}." if others else question)
