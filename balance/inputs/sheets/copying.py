"""Works out the fewest edits that make a designer's own sheet hold another deck."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol

from balance.errors import InputError
from balance.inputs.keys import entry_named
from balance.inputs.names import listed, slug
from balance.inputs.sheets.block import block_of, filled, headers
from balance.inputs.sheets.cards import CardData, CardSheet, Listed
from balance.inputs.sheets.cells import is_blank, write_figure
from balance.inputs.sheets.columns import count_heading, heading_word
from balance.inputs.sheets.delimited import TextEditor
from balance.inputs.sheets.grid import Block, Edits, NewRow, SheetRow, Value, column_letters

Cards = Mapping[str, CardData]

_ID_HEADINGS = ("id", "card", "cardid")


class Copy(NamedTuple):
    content: bytes
    notes: list[str]


class Editor(Protocol):
    """Makes the edits in one format."""

    notes: list[str]

    def taken_columns(self) -> set[int]: ...

    def needed_rows(self, dropped: set[int]) -> dict[int, str]: ...

    def edited(self, edits: Edits) -> bytes: ...


def edited_copy(
    sheet: CardSheet,
    deck: Mapping[str, int],
    cards: Cards,
    published: Cards,
    counted: Collection[str] | None = None,
) -> Copy:
    """A copy of `sheet` that lists `cards`, and makes them when it is laid over `published`.

    A card that it has and `cards` has not loses its rows. Given `counted`, a sheet with a row for
    each copy gains a column of counts: 1, or 0 for the cards named, which keep a row.
    """
    opened, block = sheet.listing.sheet, block_of(sheet.listing)
    if opened.text:
        editor = TextEditor(opened.text, sheet.grid, block)
        return _Plan(sheet, block, editor, published).copy(deck, cards, counted)
    from balance.inputs.sheets.xlsx.editing import WorkbookEditor, refusing

    with refusing(sheet.grid.name):
        book = WorkbookEditor(opened.content, sheet.grid, block)
        return _Plan(sheet, block, book, published).copy(deck, cards, counted)


class _Plan:
    def __init__(self, sheet: CardSheet, block: Block, editor: Editor, published: Cards) -> None:
        self.sheet, self.block, self.editor, self.published = sheet, block, editor, published
        self.columns, self.edits, self.notes = sheet.columns, Edits(), list[str]()
        self.entries = sheet.listing.entries
        self.figures = dict(sheet.columns.figures)
        self.id_column, self.name_column = sheet.columns.card, sheet.columns.name
        self.counts = {entry.row.number: entry.count for entry in self.entries}
        """The copies that each row will stand for, with the rows added after it."""
        below = (row for row in sheet.grid.rows if row.number >= block.header)
        self.taken = editor.taken_columns().union(*map(filled, below))
        self.shared = {
            entry.row.number: "it has other cells, beside the list of cards"
            for entry in self.entries
            if filled(entry.row) - block.columns
        }

    def copy(self, deck: Mapping[str, int], cards: Cards, counted: Collection[str] | None) -> Copy:
        listed_before = self.sheet.cards
        deck = {**deck, **dict.fromkeys(listed_before.keys() & (counted or ()), 1)}
        new = [key for key in cards if key not in listed_before]
        if not self.columns.counts:
            new = [key for key in new if deck.get(key)]
        self._name_cards({key: cards[key] for key in (*listed_before, *new) if key in cards})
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
        self._keep_needed_rows()
        self._update_totals()
        if self.edits == Edits():
            return Copy(self.sheet.listing.sheet.content, [])
        content = self.editor.edited(self.edits)
        return Copy(content, self.notes + self.editor.notes)

    def _new_column(self, heading: str) -> int:
        """Right beside the list, unless that would close the gap to something else."""
        column = max([*self.block.columns, *self.edits.headings]) + 1
        if {column, column + 1} & self.taken:
            column = max(self.taken) + 2
            self.notes.append(
                f"There is no room beside the cards for the new columns from "
                f"{column_letters(column)} on. Move them there before you sort the list."
            )
        self.edits.headings[column] = heading
        for row in headers(self.sheet.listing):
            self.edits.put(row, column, heading)
        return column

    def _identifies(self, label: str, key: str) -> bool:
        try:
            return (entry_named(label, self.published) or slug(label)) == key
        except InputError:  # Two cards have that name.
            return False

    def _is_plain(self, key: str, label: str, card: CardData) -> bool:
        """Whether `label` alone says both which card a row is and what it is called."""
        implied = (self.published[key]["name"] or key) if key in self.published else label
        return self._identifies(label, key) and slug(implied) == slug(card["name"] or key)

    def _name_cards(self, cards: Cards) -> None:
        """Gives the sheet ids and names apart, if some card's name does not imply its id."""
        rows = {key: found.entries for key, found in self.sheet.cards.items() if key in cards}
        labels = {key: card["name"] or key for key, card in cards.items()}
        labels |= {key: entries[0].name for key, entries in rows.items()}
        odd = {key for key in cards if not self._is_plain(key, labels[key], cards[key])}
        odd |= {k for k in rows if not all(self._identifies(e.name, k) for e in rows[k])}
        if self.name_column is not None:
            odd |= {key for key in rows if self.sheet.cards[key].card["name"] != cards[key]["name"]}
        elif odd:
            header, columns = self.columns.header, (self.id_column, *self.columns.other_names)
            names = {heading_word(header[column]): column for column in columns}
            if heading_word(header[self.id_column]) not in _ID_HEADINGS:
                heading = next((each for each in _ID_HEADINGS if each not in names), "id")
                self.id_column, odd = self._new_column(heading), set(cards)
            self.name_column = names["name"] if "name" in names else self._new_column("name")
        for key in odd & rows.keys():
            assert self.name_column is not None
            name = cards[key]["name"] or key
            for entry in rows[key]:
                if self.id_column != self.columns.card or not self._identifies(entry.name, key):
                    self.edits.put(entry.row, self.id_column, key)
                shown = entry.row[self.name_column]
                if not self._is_plain(key, shown, cards[key]) and slug(shown) != slug(name):
                    self.edits.put(entry.row, self.name_column, name)

    def _cells(self, card: CardData, old: CardData) -> dict[int, Value]:
        """The figures that make `old` into `card`, by their columns, which are added if need be."""
        cells = {}
        for name in card | old:
            if name == "name" or card.get(name) == old.get(name):
                continue
            if name not in self.figures:
                if card.get(name) is None or (card[name] in ("", []) and not old.get(name)):
                    continue
                self.figures[name] = self._new_column(name)
            cells[self.figures[name]] = write_figure(card.get(name))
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
        name = card["name"] or key
        cells = self._cells(card, self.published.get(key, {}))
        cells |= dict.fromkeys(self.columns.counts, count)
        cells[self.columns.card] = name
        if self.name_column is not None:
            cells |= {self.name_column: name, self.id_column: key}
        last = self.entries[-1].row.number
        copies = 1 if self.columns.counts else count
        self.edits.after.setdefault(last, []).extend([NewRow(cells, False)] * copies)
        self.counts[last] += count

    def _add_counts(self, unused: set[str]) -> None:
        column = self._new_column(count_heading(self.sheet.shape.fields))
        for key, found in self.sheet.cards.items():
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
        for total in self.sheet.listing.totals:
            size = sum(self.counts[entry.row.number] for entry in total.of)
            is_typed = total.column not in total.row.formulas
            if is_typed and size != sum(entry.count for entry in total.of):
                self.edits.put(total.row, total.column, size)
