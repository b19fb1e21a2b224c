"""Works out the fewest edits that make a designer's own sheet hold another deck."""

import dataclasses
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from balance.inputs.names import listed
from balance.inputs.sheets.block import filled
from balance.inputs.sheets.cards import CardSheet
from balance.inputs.sheets.cells import is_blank, is_none, write_figure
from balance.inputs.sheets.columns import count_heading
from balance.inputs.sheets.editing import Copy, Editor, Plan, edited
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.figures import CardData
from balance.inputs.sheets.grid import (
    NewRow,
    SheetRow,
    Value,
)
from balance.inputs.sheets.labelling import Cards, Labels
from balance.inputs.sheets.listing import blank_count
from balance.inputs.sheets.making import Listed
from balance.inputs.sheets.rows import CardRow, Listing


@dataclass(frozen=True)
class Wanted:
    """A copy lists `cards`, and makes them when it is laid over `published`.

    A card that the sheet has and `cards` has not loses its rows.
    """

    deck: Mapping[str, int]
    cards: Cards
    published: Cards
    counted: Collection[str] | None = None
    """If given, a sheet with a row for each copy gains a column of counts: 1, or 0 for these."""
    by_figures: bool = False
    """Whether to do without ids for the cards that share a name or have none."""


def edited_copy(sheet: CardSheet, wanted: Wanted) -> Copy:
    shares = _shares(sheet, wanted)
    return edited(sheet.listings, lambda listing, editor: _DeckPlan(sheet, listing, editor, shares))


def _shares(sheet: CardSheet, wanted: Wanted) -> dict[Listing, Wanted]:
    """Each table's part of the deck. A new card goes to the table that has its deck."""
    decks: dict[Listing, dict[str, int]] = {listing: {} for listing in sheet.listings}
    for key, found in sheet.cards.items():
        more = wanted.deck.get(key, 0) - found.count
        for listing in reversed(sheet.listings):
            if counts := [each.count for each in found.entries if each.sheet is listing.sheet]:
                step = max(more, -sum(counts))
                decks[listing][key], more = sum(counts) + step, more - step
    for key, card in wanted.cards.items():
        if key not in sheet.cards:
            last = _last_of_deck(sheet.cards, card)
            homes = (each for each in sheet.listings if last and each.sheet is last.sheet)
            decks[next(homes, sheet.listings[-1])][key] = wanted.deck.get(key, 0)
    shares = {}
    for listing, deck in decks.items():
        cards = {key: card for key, card in wanted.cards.items() if key in deck}
        shares[listing] = dataclasses.replace(wanted, deck=deck, cards=cards)
    return shares


def _last_of_deck(listed: Mapping[str, Listed], card: CardData) -> CardRow | None:
    if not isinstance(card.get(DECK), str):
        return None
    fellows = (each for each in listed.values() if each.card.get(DECK) == card[DECK])
    entries = (entry for each in fellows for entry in each.entries)
    return max(entries, key=lambda entry: entry.row.number, default=None)


class _DeckPlan(Plan):
    def __init__(
        self, sheet: CardSheet, listing: Listing, editor: Editor, shares: dict[Listing, Wanted]
    ) -> None:
        super().__init__(listing, editor)
        self.sheet = sheet
        self.later = getattr(sheet.shape.model, "_later", ())
        """The figures that the game has gained, which at their defaults are worth no column."""
        self.wanted, self.published = shares[listing], shares[listing].published
        earlier = (each for each in shares if each.entries[0] in listing.earlier)
        self.copies_above = sum(sum(shares[each].deck.values()) for each in earlier)
        self.labels = Labels(self.columns, self.published, self.edits, self._new_column)
        self.listed = {
            key: dataclasses.replace(found, rows=rows)
            for key, found in sheet.cards.items()
            if (rows := [row for row in found.rows if row.entry.sheet is listing.sheet])
        }
        self.decks_by_place = DECK in sheet.figures and any(each.deck for each in self.entries)
        """Whether a card is in a deck by where its row stands."""
        self.counts = {entry.row.number: entry.count for entry in self.entries}
        """The copies that each row will stand for, with the rows added after it."""
        self.shared = {
            entry.row.number: "it has other cells, beside the list of cards"
            for entry in self.entries
            if filled(entry.row) - self.block.columns
        }

    def decide(self) -> None:
        listed_before, cards, counted = self.listed, self.wanted.cards, self.wanted.counted
        if self.columns.counts:
            counted = None
        deck = {**self.wanted.deck, **dict.fromkeys(listed_before.keys() & (counted or ()), 1)}
        new = [key for key in cards if key not in listed_before]
        if not self.columns.counts:
            new = [key for key in new if deck.get(key)]
        shown = {key: cards[key] for key in (*listed_before, *new) if key in cards}
        self.labels.settle(listed_before, shown, by_figures=self.wanted.by_figures)
        if self.decks_by_place and not self._places_will_do(shown, deck):
            self._write_decks(shown)
        wanted = set[int]()
        if not self.columns.counts:
            wanted = {*self.shared, *self.editor.needed_rows(set())}
        for key, found in listed_before.items():
            if key not in cards:
                self._drop([entry.row for entry in found.entries])
            elif self.columns.counts:
                self._change_figures(key, found, cards[key])
                self._change_counts(found, deck.get(key, 0))
            else:
                if deck.get(key):
                    self._change_figures(key, found, cards[key])
                self._change_rows(found, deck.get(key, 0), wanted)
        for key in new:
            self._add(key, deck.get(key, 0), cards[key])
        if counted is not None:
            self._add_counts(listed_before.keys() & counted)
        self._fill_blank_counts()
        self._keep_needed_rows()
        self._update_totals()

    def _places_will_do(self, cards: Cards, deck: Mapping[str, int]) -> bool:
        """Whether every card's row can stand in its deck, and say so by standing there."""
        for key, card in cards.items():
            if key in self.listed and self.listed[key].card.get(DECK) != card.get(DECK):
                return False
            if key not in self.listed and not _last_of_deck(self.listed, card):
                return False
        if DECK not in self.figures:
            return True
        # The row that names a deck for those below it must neither go nor be repeated.
        return all(
            key in cards and (self.columns.counts or deck.get(key, 0) == found.count)
            for key, found in self.listed.items()
            if any(entry.row[self.figures[DECK]] for entry in found.entries)
        )

    def _write_decks(self, cards: Cards) -> None:
        if DECK not in self.figures:
            self.figures[DECK] = self._new_column(DECK)
        for key in cards.keys() & self.listed.keys():
            for entry in self.listed[key].entries:
                self.edits.put(entry.row, self.figures[DECK], write_figure(cards[key].get(DECK)))
        self.decks_by_place = False
        self.notes.append("Each row now names its deck, since its place no longer could.")

    def _cells(self, card: CardData, old: CardData) -> dict[int, Value]:
        """The figures that make `old` into `card`, by their columns, which are added if need be."""
        cells: dict[int, Value] = {}
        for name in card | old:
            value = card.get(name)
            if name == "name" or value == old.get(name) or (name == DECK and self.decks_by_place):
                continue
            is_usual = is_none(value) and value == self.sheet.defaults.get(name)
            if name not in self.figures:
                # A column that only another table has is not for this one's cards.
                is_needless = value in ("", []) or name in (*self.sheet.figures, *self.later)
                if value is None or (is_usual and is_needless and is_none(old.get(name))):
                    continue
                self.figures[name] = self._new_column(name)
            if is_usual and value in ("", []):
                cells[self.figures[name]] = "-" if old.get(name) else ""
            else:
                cells[self.figures[name]] = self._as_written(value, self.figures[name])
        return cells

    def _change_figures(self, key: str, found: Listed, card: CardData) -> None:
        old = found.card
        if self.sheet.before != self.published:
            # The sheet leans on a rules file for the figures that it leaves blank.
            old = self.published.get(key, {}) | {
                name: found.card.get(name)
                for name, column in self.columns.figures.items()
                if not all(is_blank(entry.row[column]) for entry in found.entries)
            }
        rows = [entry.row for entry in found.entries]
        if key not in self.published:
            # Further copies of a new card say either all about it, or nothing.
            rows = list(filter(self._describes, rows)) or rows
        for column, value in self._cells(card, old).items():
            for row in rows:
                self.edits.put(row, column, value)

    def _describes(self, row: SheetRow) -> bool:
        return not all(is_blank(row[column]) for column in self.columns.figures.values())

    def _change_counts(self, found: Listed, count: int) -> None:
        more = count - found.count
        for entry in reversed(found.entries):
            step = max(more, -entry.count)
            more -= step
            self.counts[entry.row.number] += step
            if step:
                for column in self.columns.counts:
                    self.edits.put(entry.row, column, entry.count + step)

    def _change_rows(self, found: Listed, count: int, wanted: set[int]) -> None:
        """The last rows go first, but those that are `wanted` last of all."""
        rows, more = [entry.row for entry in found.entries], count - found.count
        if more > 0:
            self.edits.after[rows[-1].number] = [NewRow({}, True)] * more
            self.counts[rows[-1].number] += more
        elif more < 0:
            # The row that describes a new card may be the only one that does.
            rows.sort(key=lambda row: (self._describes(row), row.number in wanted, -row.number))
            self._drop(rows[:-more])

    def _drop(self, rows: list[SheetRow]) -> None:
        for row in rows:
            self.edits.dropped.add(row.number)
            self.counts[row.number] = 0

    def _add(self, key: str, count: int, card: CardData) -> None:
        old = self.published.get(key, {})
        if self.wanted.by_figures:  # It is known by all that its row says.
            old = {name: value for name, value in old.items() if name not in self.figures}
        cells = self._cells(card, old) | self.labels.of_new_row(key, card)
        cells |= dict.fromkeys(self.columns.counts, count)
        last = (_last_of_deck(self.listed, card) or self.entries[-1]).row.number
        copies = 1 if self.columns.counts else count
        self.edits.after.setdefault(last, []).extend([NewRow(cells, False)] * copies)
        self.counts[last] += count

    def _add_counts(self, unused: set[str]) -> None:
        column = self._new_column(count_heading(self.sheet.shape.fields))
        for key, found in self.listed.items():
            for entry in found.entries:
                self.edits.put(entry.row, column, 0 if key in unused else 1)
                if key in unused:
                    self.counts[entry.row.number] = 0
        for rows in self.edits.after.values():
            for row in rows:
                row.cells[column] = 1
        if unused:
            cause = f"it must list {listed(sorted(unused))} even with no copies"
        else:
            cause = "another column of numbers could be taken for that"
        self.notes.append(
            f"It has a new column 'count', since {cause}. To count the cards, add that column up: "
            "a row need no longer be one copy."
        )

    def _fill_blank_counts(self) -> None:
        """Types in what they mean, if the other edits would have them read otherwise."""
        column, uncounted = self.columns.count, self.listing.uncounted
        if column is None or not uncounted:
            return
        edited = {
            number: cells[column] for number, cells in self.edits.cells.items() if column in cells
        }
        kept = [entry for entry in self.entries if entry.row.number not in self.edits.dropped]
        blanks = [e for e in kept if e in uncounted and e.row.number not in edited]
        typed = [edited.get(e.row.number, e.count) for e in kept if e not in blanks]
        typed += [row.cells[column] for rows in self.edits.after.values() for row in rows]
        meaning = blank_count(self.columns.header[column], list(map(int, typed)), len(blanks))
        for entry in blanks:
            if entry.count != meaning:
                self.edits.put(entry.row, column, entry.count)

    def _keep_needed_rows(self) -> None:
        dropped = self.edits.dropped
        if not dropped:
            return
        causes = self.editor.needed_rows(dropped - self.shared.keys()) | self.shared
        self.edits.emptied = dropped & causes.keys()
        dropped -= self.edits.emptied
        if self.edits.emptied:
            rows = [f"{row} ({causes[row]})" for row in sorted(self.edits.emptied)]
            self.notes.append(
                f"These rows of your sheet are emptied, and not removed: {listed(rows, 4)}."
            )

    def _update_totals(self) -> None:
        for total in self.listing.totals:
            size = sum(self.counts.get(entry.row.number, 0) for entry in total.of)
            if total.of[0] in self.listing.earlier:
                size += self.copies_above
            is_typed = total.column not in total.row.formulas
            if is_typed and size != sum(entry.count for entry in total.of):
                self.edits.put(total.row, total.column, size)
