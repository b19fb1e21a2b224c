"""Sorts a table's rows into cards, totals and asides, and reads the counts."""

import functools
import re
import statistics

from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.names import listed, tidy
from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_blank, is_count, is_number, read_count
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.grid import SheetRow, column_letters
from balance.inputs.sheets.groups import caption_of, deck_named, filled_down, groups_of
from balance.inputs.sheets.header import headings_of, is_doubtful
from balance.inputs.sheets.joints import check_joints
from balance.inputs.sheets.opening import Opened, open_sheet
from balance.inputs.sheets.rows import CardRow, Listing
from balance.inputs.sheets.sought import Sought
from balance.inputs.sheets.totals import check_total, is_a_card_after_all, may_be_a_total

LONGEST_NAME = 1000


def read_listings(path: StrPath, sought: Sought) -> tuple[list[Listing], list[str]]:
    """One for each table of cards, and notes on the file as a whole."""
    sheets, notes = open_sheet(path, sought)
    listings: list[Listing] = []
    for sheet in sheets:
        tab = sheet.grid.tab
        earlier = [e for each in listings if each.sheet.grid.tab == tab for e in each.entries]
        is_stacked = sum(each.grid.tab == tab for each in sheets) > 1
        listings.append(_Sorter(sheet, sought, earlier, is_stacked).sorted())
        if len({each.grid.tab for each in sheets}) > 1 and deck_column(sheet) is None:
            for entry in listings[-1].entries:
                entry.deck = tidy(tab)
    return listings, notes


def deck_column(sheet: Opened) -> int | None:
    return next((n for n in sheet.columns.others if sheet.columns.field_names[n] == DECK), None)


def blank_count(heading: str, typed: list[int], blanks: int) -> int:
    """What a blank count means: 1 where that is plainly how the sheet writes it, or else 0."""
    is_a_habit = 1 not in typed and blanks > 1 and 3 * blanks >= len(typed)
    return int(is_a_habit or heading.casefold() in words.ONE_IF_BLANK)


def is_a_rule(row: SheetRow) -> bool:
    """Whether it is a line that is drawn across the table."""
    return all(re.fullmatch(r"[-=_:–— ]{3,}", cell) for cell in row.cells if cell)


def places(rows: list[SheetRow]) -> str:
    said = (f"{row.place} ('{tidy(next(filter(None, row.cells), ''))[:30]}')" for row in rows)
    return listed(said, 6)


class _Sorter:
    def __init__(
        self, sheet: Opened, sought: Sought, earlier: list[CardRow], is_stacked: bool
    ) -> None:
        self.is_stacked = is_stacked
        self.sheet, self.sought, self.known = sheet, sought, sought.known
        self.grid, self.columns = sheet.grid, sheet.columns
        self.listing = Listing(sheet, earlier, notes=list(sheet.columns.notes))
        header, others = self.columns.header, self.columns.others
        self.others = [column for column in others if header[column] or not header.number]
        own = headings_of(header)
        self.above = [row for row in self.grid.rows if row.number < header.number]
        below = [row for row in self.grid.rows if row.number > header.number]
        self.repeats = {row.number for row in below if own and headings_of(row) == own}
        self.body = [row for row in below if row.number not in self.repeats]
        self.further = list(filter(self._is_part_of_the_row_above, self.body))
        further = {row.number for row in self.further}
        self.body = [row for row in self.body if row.number not in further]
        named = [row for row in self.body if row[self.columns.card] and self._said(row)]
        filled = [len(self._said(row)) for row in named or self.body]
        self.usual = statistics.median([each for each in filled if each] or [0])
        """How many cells describe a card."""
        self.headings = set() if self.columns.counts else self._headings_among_copies()

    def sorted(self) -> Listing:
        listing, doubtful = self.listing, []
        for row in self.above:
            if self.known(row[self.columns.card]) and is_number(row[self.columns.count]):
                raise self.grid.refusal(row, "this card is above the header row. Move it below.")
        for row in self.body:
            name = row[self.columns.card] or row[self.columns.name]
            if len(name) > LONGEST_NAME:
                raise self.grid.refusal(
                    row, f"a card's name is limited to {LONGEST_NAME:,} letters"
                )
            if not self.known(name) and may_be_a_total(row, self.sheet):
                doubtful.append(row)
            else:
                self._sort(row)
        self._count_blanks()
        totals = []
        for row in doubtful:
            if is_a_card_after_all(row, listing, doubtful):
                self._sort(row)
                listing.entries.sort(key=lambda entry: entry.row.number)
                listing.notes.append(f"Read as a card, and not as a total: {places([row])}.")
            else:
                totals.append(row)
        if not listing.entries:
            raise InputError(f"{self.grid.name} lists no cards under its header")
        for row in totals:
            check_total(row, listing)
        self._note_the_rest(totals, self._find_decks())
        return listing

    def _is_part_of_the_row_above(self, row: SheetRow) -> bool:
        """As when a card's name and count are merged over two lines of its text."""
        card, own = self.columns.card, [n for n in self.others if n not in row.merged]
        if card not in row.merged or not row.continues([card, *self.columns.counts]):
            return False
        figures = self.columns.figures.values()
        return not any(is_number(row[n]) or (row[n] and n in figures) for n in own)

    def _said(self, row: SheetRow) -> list[str]:
        return [row[column] for column in self.others if row[column]]

    def _is_described(self, row: SheetRow) -> bool:
        """Whether a row says as much of a card as a heading or a remark would not."""
        said = [cell for cell in self._said(row) if cell != row[self.columns.card]]
        if (
            self.columns.card is None
            and caption_of(row)
            and self.usual + bool(self.columns.counts) > 1
        ):
            return False
        return bool(said) and (any(map(is_number, said)) or 2 * len(said) >= self.usual)

    def _headings_among_copies(self) -> set[int]:
        """With no counts, a bare name is a card unless it plainly heads a group."""
        bare = {row.number: caption_of(row) for row in self.body if caption_of(row)}
        bare = {number: text for number, text in bare.items() if not self.known(text)}
        plain = {n for n in bare if n + 1 in self.repeats or deck_named(bare[n], self.sought.decks)}
        if len(bare) < 2 or self.body[0].number not in bare:
            return plain
        are_apart = self.body[-1].number not in bare and not any(n + 1 in bare for n in bare)
        if are_apart and self.usual > 1:
            return set(bare)
        decks = {number for number in bare if words.is_about(bare[number], words.DECKS)}
        return plain | decks if self.body[0].number in decks else plain

    def _sort(self, row: SheetRow) -> None:
        columns = self.columns
        # It may be merged across the table, or stand in the first column, whatever that is for.
        is_over_counts = row[columns.count] and not is_count(row[columns.count])
        if row.number in self.headings or is_a_rule(row) or (is_over_counts and caption_of(row)):
            self.listing.asides.append(row)
            return
        for column in (columns.card, *columns.counts):
            if column is not None and column in row.faults:
                raise self.grid.refusal(row, row.faults[column])
        check_joints(row, self.grid, columns, self.sought)
        name = self._name(row)
        counted = [column for column in columns.counts if not is_blank(row[column])]
        if not self._is_a_card(row, name, bool(counted)):
            self.listing.asides.append(row)
            return
        entry = CardRow(self.sheet, row, name, 0 if columns.counts else 1)
        self.listing.entries.append(entry)
        if counted:
            entry.count = _count(entry, counted)
        elif columns.counts and not any(row[column] for column in columns.counts):
            self.listing.uncounted.append(entry)

    def _name(self, row: SheetRow) -> str:
        columns, known = self.columns, self.known
        name = row[columns.card] or row[columns.name]
        for other in columns.other_names:
            assert columns.card is not None
            if known(name) and known(row[other]) and not known(name) & known(row[other]):
                raise self.grid.refusal(
                    row,
                    f"column {columns.title(columns.card)} says '{name}', but "
                    f"{columns.title(other)} says '{row[other]}'. Make them agree.",
                )
        return tidy(name)

    def _is_a_card(self, row: SheetRow, name: str, has_count: bool) -> bool:
        columns, is_described = self.columns, self._is_described(row)
        if not name:
            return self._is_a_nameless_card(row, has_count)
        if self.known(name):
            return True
        if self.sought.has_cards:
            is_described &= not all(is_blank(row[column]) for column in columns.figures.values())
        if name.startswith("#"):
            is_numbered = is_described and re.match(r"#\d", name)
            return bool(is_numbered) or is_number(row[columns.count])
        is_all_there_is = not self.usual and blank_count(columns.header[columns.count], [1], 0)
        return has_count or not columns.counts or is_described or bool(is_all_there_is)

    def _is_a_nameless_card(self, row: SheetRow, has_count: bool) -> bool:
        columns, said = self.columns, self._said(row)
        is_named_elsewhere = any(self.known(row[column]) for column in columns.other_names)
        if is_named_elsewhere or (has_count and not said):
            where = "" if columns.card is None else f" in column {columns.title(columns.card)}"
            raise self.grid.refusal(row, f"no card is named{where}")
        if len(said) == 1 and re.match(r"#(?![\da-fA-F]{3,8}$)", said[0]) and not has_count:
            return False
        if columns.card is None or has_count:
            return has_count or self._is_described(row)
        # Among named cards, a few cells are a remark, and numbers alone are sums or averages.
        if columns.counts or all(map(is_number, said)):
            return False
        return 3 * len(said) > 2 * self.usual > 2 or (len(said) > 2 and self._has_many_nameless)

    @functools.cached_property
    def _has_many_nameless(self) -> bool:
        nameless = (row for row in self.body if not row[self.columns.card])
        return sum(len(self._said(row)) > 2 for row in nameless) > 4

    def _count_blanks(self) -> None:
        listing, blanks = self.listing, self.listing.uncounted
        if not blanks:
            return
        heading = self.columns.header[self.columns.count]
        typed = [entry.count for entry in listing.entries if entry not in blanks]
        count = blank_count(heading, typed, sum(self._is_described(each.row) for each in blanks))
        for entry in blanks:
            entry.count = count
            unused = (
                self.sought.unused & self.known(entry.name) if entry.name else self.sought.unused
            )
            if not count and self.sought.has_cards and not unused:
                raise entry.refusal(
                    f"{entry.label} has no count. Write 0 to leave it out of the deck."
                )
        meaning = "one copy" if count else "no copies"
        listing.notes.append(
            f"A blank count is taken for {meaning}: {places([entry.row for entry in blanks])}."
        )

    def _find_decks(self) -> list[SheetRow]:
        """Gives rows the decks that their own cells do not. Returns the groups' headings."""
        entries, column = self.listing.entries, deck_column(self.sheet)
        if column is not None:
            if decks := filled_down(self.listing.cells(column)):
                for entry, deck in zip(entries, decks, strict=True):
                    entry.deck = deck
                self.listing.notes.append(
                    f"A blank in column {self.columns.title(column)} is taken for the deck above."
                )
            return []
        # Where each group has the header again, the first one's heading is above the first header.
        captions = self.listing.asides
        if self.repeats:
            captions = self.above[-1:] + captions
        captions = list(filter(self._stands_as_a_heading, captions))
        heads = groups_of(captions, [entry.row for entry in entries])
        if self.is_stacked and not heads and self.above and caption_of(self.above[-1]):
            heads = self.above[-1:] * len(entries)
        for entry, head in zip(entries, heads, strict=False):
            entry.deck = caption_of(head)
        return heads

    def _stands_as_a_heading(self, row: SheetRow) -> bool:
        """Further right than the names, a lone cell is a remark or the start of a card."""
        columns = self.columns
        first = min([*columns.others, *columns.counts], default=0)
        return any(row.cells[: (first if columns.card is None else columns.card) + 1])

    def _note_the_rest(self, totals: list[SheetRow], heads: list[SheetRow]) -> None:
        notes, headings = self.listing.notes, {row.number for row in heads}
        if not self.columns.header.number:
            notes.append("It has no header row, so its columns go by their letters.")
        elif is_doubtful(self.columns.header, self.grid, self.sought):
            letter = column_letters(self.columns.card or 0)
            notes.append(
                f"Taken for the header: {places([self.columns.header])}. If that is a card, give "
                f"--name-column {letter}."
            )
        nameless = [entry.row for entry in self.listing.entries if not entry.name]
        if self.columns.card is None:
            notes.append(
                "No column names the cards, so they go by their figures. If one does, give it "
                "with --name-column."
            )
        elif nameless:
            notes.append(f"Having no names, these go by their figures: {places(nameless)}.")
        counts = self.columns.counts
        dashed = [
            entry.row
            for entry in self.listing.entries
            if any(entry.row[n] for n in counts) and all(is_blank(entry.row[n]) for n in counts)
        ]
        if dashed:
            notes.append(f"A dash for a count is taken for no copies: {places(dashed)}.")
        for cause, rows in [
            ("being above the header", self.above),
            ("being a total", totals),
            ("being merged with the row above", self.further),
            ("having no count" if self.columns.counts else "being no card", self.listing.asides),
        ]:
            if passed := [row for row in rows if row.number not in headings]:
                notes.append(f"Passed over, {cause}: {places(passed)}.")


def _count(entry: CardRow, counted: list[int]) -> int:
    columns, counts = entry.sheet.columns, {}
    for column in counted:
        try:
            counts[column] = read_count(entry.row[column])
        except ValueError as error:
            raise entry.refusal(f"the count of {entry.label} {error}") from None
    if len(set(counts.values())) > 1:
        said = " and ".join(f"{columns.title(column)} says {n}" for column, n in counts.items())
        raise entry.refusal(
            f"two columns give the count of {entry.label}: {said}. Choose one with --count-column."
        )
    return next(iter(counts.values()))
