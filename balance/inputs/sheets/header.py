"""Finds the row that heads a table, by its words and by the shape of what is below it."""

import re
import statistics
from functools import cached_property

from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_blank, is_number
from balance.inputs.sheets.grid import Grid, SheetRow
from balance.inputs.sheets.sought import Sought
from balance.inputs.sheets.vocabulary import heading_word, is_about

DEEPEST = 100
"""How far down a header is looked for."""
_SAMPLE, _LONGEST_HEADING = 50, 40
_NAMES, _COUNTS = {*words.NAMES, *words.OTHER_NAMES}, {*words.COUNTS, *words.OTHER_COUNTS}
_USUAL = words.NAME_PARTS + words.FIGURES + words.TEXTS + words.TAGS + words.DECKS


def is_letter(chosen: str | None) -> bool:
    return bool(chosen and re.fullmatch(r"[A-Za-z]{1,2}", chosen.strip()))


def headings_of(row: SheetRow) -> list[tuple[int, str]]:
    return [(column, cell.casefold()) for column, cell in enumerate(row.cells) if cell]


def find_header(grid: Grid, sought: Sought) -> SheetRow | None:
    best: _Candidate | None = None
    met_cards, widest = False, 0
    for place, row in enumerate(grid.rows[:DEEPEST]):
        this = _Candidate(row, grid.rows[place + 1 : place + 1 + _SAMPLE], sought)
        is_at_the_top = this.width >= widest and not met_cards
        if best is None:
            if this.may_head_by_words(None) or (not met_cards and this.may_head_by_shape()):
                best = this
        elif this.outdoes(best, is_at_the_top):
            best = this
        if best and any(map(sought.known, row.cells)):
            break
        if best is not this and not met_cards:
            met_cards = this.is_full and (best is None or this.width <= best.width)
        widest = max(widest, this.width)
    return best.row if best else None


def familiar_headings(row: SheetRow, sought: Sought) -> int:
    """How many of a row's cells are headings that mean something to us."""
    chosen = (sought.chosen.name or "", sought.chosen.count or "")
    familiar = _NAMES | _COUNTS | set(map(heading_word, (*sought.fields, *chosen)))
    return sum(heading_word(cell) in familiar for cell in row.cells if cell)


def is_doubtful(header: SheetRow, grid: Grid, sought: Sought) -> bool:
    """Whether nothing but its place says that a row is the header, and not the first card."""
    below = [row for row in grid.rows if row.number > header.number]
    found = _Candidate(header, below[:_SAMPLE], sought)
    return not (found.rank or found.labels_numbers or found.has_a_usual_word)


class _Candidate:
    def __init__(self, row: SheetRow, below: list[SheetRow], sought: Sought) -> None:
        self.row, self._below, self.sought = row, below, sought
        self.cells = {column: cell for column, cell in enumerate(row.cells) if cell}
        is_one_title = len(set(self.cells.values())) == 1  # It may be merged across the table.
        self.width = 1 if is_one_title else len(self.cells)
        self.names = self._columns_saying({*_NAMES, *sought.nouns}, sought.chosen.name)
        self.counts = self._columns_saying(_COUNTS, sought.chosen.count)
        self.rank = 2 * bool(self.names) + bool(self.counts)

    def _columns_saying(self, usual: set[str], chosen: str | None) -> dict[int, str]:
        if chosen and not is_letter(chosen):
            usual = usual | {heading_word(chosen)}
        said = {column: heading_word(cell) for column, cell in self.cells.items()}
        return {column: word for column, word in said.items() if word in usual}

    @cached_property
    def below(self) -> list[SheetRow]:
        own = headings_of(self.row)
        return [row for row in self._below if headings_of(row) != own]

    def _under(self, column: int) -> list[str]:
        return [row[column] for row in self.below if not is_blank(row[column])]

    @cached_property
    def is_full(self) -> bool:
        """Whether it spans the table, as no title does."""
        widths = [sum(map(bool, row.cells)) for row in self.below]
        return 2 * self.width > statistics.median(widths or [0])

    @cached_property
    def _over_numbers(self) -> list[str]:
        """Its cells in the columns of numbers."""
        under = {column: self._under(column) for column in self.cells}
        numeric = (n for n, cells in under.items() if 2 * sum(map(is_number, cells)) > len(cells))
        return [self.cells[column] for column in numeric if not is_blank(self.cells[column])]

    @property
    def has_figures(self) -> bool:
        return 2 * sum(map(is_number, self._over_numbers)) > len(self._over_numbers)

    @property
    def labels_numbers(self) -> bool:
        labels = [cell for cell in self._over_numbers if not is_number(cell)]
        return 2 * len(labels) > len(self._over_numbers)

    def _is_like_those_below(self, column: int) -> bool:
        cell, under, known = self.cells[column], self._under(column), self.sought.known
        if known(cell) and any(map(known, under)) and not familiar_headings(self.row, self.sought):
            return True
        return not is_number(cell) and cell.casefold() in map(str.casefold, under)

    @property
    def _has_a_sure_word(self) -> bool:
        return bool(self.counts) or any(w not in words.ALSO_IN_CELLS for w in self.names.values())

    @property
    def has_a_usual_word(self) -> bool:
        short = [cell for cell in self.cells.values() if len(cell) <= _LONGEST_HEADING]
        is_usual = any(is_about(cell, _USUAL) for cell in short if len(cell.split()) <= 3)
        return is_usual or familiar_headings(self.row, self.sought) > 0

    @property
    def _is_all_usual_words(self) -> bool:
        return all(heading_word(cell) in _USUAL for cell in self.cells.values())

    @property
    def _heads_decks_again(self) -> bool:
        decks = [n for n, cell in self.cells.items() if heading_word(cell) in words.DECKS]
        return self.has_a_usual_word and any(
            4 * self._under(n).count(self.cells[n]) < len(self._under(n)) for n in decks
        )

    def may_head_by_words(self, earlier: "_Candidate | None") -> bool:
        if not self.rank:
            return False
        if not self._has_a_sure_word and all(map(self._is_like_those_below, self.names)):
            return self.labels_numbers
        if not self.has_figures:
            return True
        # Headings may be numbers, such as those of the players; but so are a card's figures.
        is_first = earlier is None or 2 * earlier.width <= self.width
        return is_first and (self._has_a_sure_word or "card" in self.names.values())

    def may_head_by_shape(self) -> bool:
        if self.width < 2 or not self.is_full or self.has_figures:
            return False
        if not self.below:
            return self._is_all_usual_words
        echoes = sum(map(self._is_like_those_below, self.cells))
        if self.labels_numbers:
            return echoes < len(self._over_numbers) or self.has_a_usual_word
        if echoes:  # Unless by the header of another table.
            return self._heads_decks_again
        has_letters = is_letter(self.sought.chosen.name) or is_letter(self.sought.chosen.count)
        is_short = all(len(cell) <= _LONGEST_HEADING for cell in self.cells.values())
        return self.has_a_usual_word or (is_short and not has_letters)

    def outdoes(self, best: "_Candidate", is_at_the_top: bool) -> bool:
        """Whether the earlier row is only a title, or heads something other than the cards."""
        if best.rank == 3:
            return False
        by_words = self.may_head_by_words(best)
        if by_words and (self._has_a_sure_word or self.labels_numbers):
            is_better = self.width > best.width or self.labels_numbers or not best._has_a_sure_word
            if self.rank > best.rank or (self.rank == best.rank and is_at_the_top and is_better):
                return True
        if is_at_the_top and not best.rank and self._is_all_usual_words and self.labels_numbers:
            return not best._is_all_usual_words
        if not is_at_the_top or 2 * best.width > self.width:
            return False
        is_plain = self.labels_numbers or self.has_a_usual_word
        return by_words or (is_plain and self.may_head_by_shape())
