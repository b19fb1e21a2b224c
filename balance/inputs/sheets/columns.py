"""What each column of a table is: the cards' names, their counts, a figure, or none of those."""

import difflib
import itertools
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from balance.core.cards import MOST_CARDS
from balance.errors import InputError, suggestion
from balance.inputs.names import near_name, same_name, slug
from balance.inputs.shapes import Shape
from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_blank, is_count, is_dice, is_number
from balance.inputs.sheets.field_names import field_names
from balance.inputs.sheets.grid import Grid, SheetRow, column_letters
from balance.inputs.sheets.header import find_header, headings_of, is_letter
from balance.inputs.sheets.sought import Sought
from balance.inputs.sheets.vocabulary import heading_word, is_about, words_in

_LONGEST_LIKELY_NAME = 40
_ANY_COUNT = words.COUNTS + words.OTHER_COUNTS + words.PERHAPS_COUNTS


class NoSuchColumn(InputError):
    """A sheet lacks a column that the user chose."""


@dataclass
class Columns:
    header: SheetRow
    """Numbered 0, and empty, if the table has none."""
    card: int | None
    """Says which card a row is. None if the cards have no names."""
    other_names: list[int]
    counts: list[int]
    figures: dict[str, int]
    """By the name of the card's field."""
    ignored: list[int]
    field_names: dict[int, str]
    """The field that each column would be in a new game."""
    notes: list[str] = field(default_factory=list)

    @property
    def count(self) -> int | None:
        return self.counts[0] if self.counts else None

    @property
    def name(self) -> int | None:
        """Has the name to be shown, in a sheet that has ids too."""
        names = (each for each in self.other_names if heading_word(self.header[each]) == "name")
        return next(names, None) if heading_word(self.header[self.card]) in words.IDS else None

    @property
    def others(self) -> list[int]:
        """Those that describe the cards, whether or not the game reads them."""
        return sorted([*self.figures.values(), *self.ignored])

    def stands_apart(self, column: int) -> bool:
        """Whether an empty column parts it from the names, as it does a table beside the list."""
        own = min(self.field_names) if self.card is None else self.card
        return any(n not in self.field_names for n in range(min(own, column), max(own, column)))

    def title(self, column: int) -> str:
        heading = " ".join(self.header[column].split())
        return f"'{heading}'" if heading else column_letters(column)


def find_columns(grid: Grid, sought: Sought, header: SheetRow | None = None) -> Columns:
    return _Finder(grid, sought, header or find_header(grid, sought) or SheetRow(0, [])).columns()


class _Finder:
    def __init__(self, grid: Grid, sought: Sought, header: SheetRow) -> None:
        self.grid, self.sought, self.header, self.notes = grid, sought, header, list[str]()
        own = headings_of(header)
        below = [r for r in grid.rows if r.number > header.number and headings_of(r) != own]
        filled = {n for row in (header, *below) for n, cell in enumerate(row.cells) if cell}
        self.cells = {n: [row[n] for row in below if not is_blank(row[n])] for n in sorted(filled)}
        self.rows = len(below)
        self.free = {column: heading_word(header[column]) for column in self.cells}
        """The columns that are not yet anything, with their headings' words."""

    def columns(self) -> Columns:
        field_of = field_names(self.header, self.cells)
        name = self._chosen(self.sought.chosen.name, "--name-column")
        count = self._chosen(self.sought.chosen.count, "--count-column")
        figures = self._figures(field_of)
        counts = count or self._take(self._headed_counts() if self.sought.has_counts else [])
        names = self._take(self._beside_ids(name[0]) if name else self._names(counts))
        names = name + names
        if names and not counts and self.sought.has_counts:
            counts = self._take(self._numbers_that_count(names[0]))
        card, ignored = names[0] if names else None, list(self.free)
        return Columns(self.header, card, names[1:], counts, figures, ignored, field_of, self.notes)

    def _take(self, columns: list[int]) -> list[int]:
        for column in columns:
            self.free.pop(column, None)
        return columns

    def _saying(self, headings: Collection[str]) -> list[int]:
        return [column for column, word in self.free.items() if word in headings]

    def _note(self, column: int, meaning: str, option: str) -> None:
        title = f"'{self.header[column]}'" if self.header[column] else column_letters(column)
        self.notes.append(f"Column {title} is taken for {meaning}. {option} chooses another.")

    def _chosen(self, given: str | None, option: str) -> list[int]:
        """A heading comes before a letter."""
        if given is None:
            return []
        given, headings = given.strip(), {n: self.header[n] for n in self.cells if self.header[n]}
        heading = same_name(given, headings.values())
        found = [n for n in headings if headings[n] == heading]
        if not found and is_letter(given):
            found = [n for n in self.cells if column_letters(n) == given.upper()]
        found = found or [n for n in headings if heading_word(headings[n]) == heading_word(given)]
        start = f"{self.grid.name}: {option} '{given}'"
        if not found and is_letter(given):
            raise NoSuchColumn(
                f"{start} is no column's heading, and column {given.upper()} is empty"
            )
        if not found:
            hint = suggestion(given, headings.values()) if headings else "Give its letter."
            raise NoSuchColumn(f"{start} is no column's heading. {hint}")
        if len(found) > 1:
            letters = " or ".join(map(column_letters, found))
            raise InputError(f"{start} could be column {letters}. Give the letter.")
        if found[0] not in self.free:
            raise InputError(f"{start} is the column of names too. Choose another.")
        return self._take(found)

    def _figures(self, field_of: dict[int, str]) -> dict[str, int]:
        """By the name that a new game would give it, then more loosely, then by the game's word."""
        fields, figures = self.sought.fields, dict[str, int]()
        by_word = {heading_word(name): name for name in fields}
        declared = {heading_word(h): name for name in fields for h in fields[name].headings}
        exact = {n: field_of[n] for n in self.free if field_of[n] in fields}
        # `Pile` is a game's `pile` if it has one, and otherwise its `deck`.
        exact |= {
            n: by_word[word]
            for n, word in self.free.items()
            if word in by_word and word in words.DECKS
        }
        loose = {n: by_word[word] for n, word in self.free.items() if word in by_word}
        other = {
            column: declared[word]
            for column, word in self.free.items()
            if word in declared and _suit(self.cells[column], fields[declared[word]])
        }
        for matches in (exact, loose, other):
            for column, name in matches.items():
                if column in self.free and name not in figures:
                    figures[name] = self._take([column])[0]
        return dict(sorted(figures.items(), key=lambda figure: figure[1]))

    def _are_counts(self, column: int) -> bool:
        return 2 * sum(map(is_count, self.cells[column])) > len(self.cells[column])

    def _headed_counts(self) -> list[int]:
        if usual := self._saying(words.COUNTS) or self._saying(words.PERHAPS_COUNTS):
            return usual
        numeric = list(filter(self._are_counts, self.free))
        if foreign := [column for column in numeric if self.free[column] in words.OTHER_COUNTS]:
            return foreign
        likely = [column for column in numeric if _says_count(self.header[column])]
        if len(likely) != 1:
            return []
        self._note(likely[0], "the number of copies", "--count-column")
        return likely

    def _numbers_that_count(self, names: int) -> list[int]:
        """A column called `Number` is the count, unless it numbers the cards or their copies."""
        if has_repeats(self.cells[names]):
            return []
        found = [n for n in self._saying(words.NUMBERS) if not _counts_up(self.cells[n])]
        if any(is_about(self.header[n], words.SUITS) for n in self.cells):
            found = []  # Beside a suit, it is what is printed on the card.
        found = found or [
            column
            for column in filter(self._are_counts, self._saying(words.OTHER_NUMBERS))
            if self.free[column] == "nombre" or has_repeats(self.cells[column])
        ]
        for column in found:
            self._note(column, "the number of copies", "--count-column")
        return found

    def _beside_ids(self, card: int) -> list[int]:
        return self._saying(["name"]) if heading_word(self.header[card]) in words.IDS else []

    def _recognised(self, column: int) -> int:
        return sum(bool(self.sought.known(cell)) for cell in self.cells[column])

    def _has_words(self, column: int) -> bool:
        return any(re.search(r"[^\W\d]", cell) for cell in self.cells[column])

    def _names(self, counts: list[int]) -> list[int]:
        """The cards' column first, and then any others that are headed as names are."""

        def merit(column: int) -> tuple[int, bool, int]:
            order = words.NAMES.index(self.free[column])
            return self._recognised(column), self._has_words(column), -order

        names = sorted(self._saying(words.NAMES), key=merit, reverse=True)
        if nouns := self._saying(self.sought.nouns):
            numbers = self._saying(words.ROW_NUMBERS)  # `No.` may only number the lines.
            nouns.sort(key=lambda column: (column in numbers, -self._recognised(column)))
            names = list(dict.fromkeys([nouns[0], *names]))
            return sorted(names, key=lambda column: not self._recognised(column))
        if not counts:  # `Nombre` is Spanish for a name, and French for a number.
            names = [n for n in names if self.free[n] != "nombre" or not self._are_counts(n)]
        if names and (self._recognised(names[0]) or self._has_words(names[0])):
            return [column for column in names if self._names_as_many(column, names[0])]
        # Whatever its heading, a column that is mostly the game's cards is the cards' column.
        others = [n for n in self.free if n not in names and 2 * self._recognised(n) > self.rows]
        others = others or list(filter(self._has_words, self._saying(words.OTHER_NAMES)))
        if others or names:
            return others[:1] + names
        likely = [n for n in self.free if _says_name(self.header[n]) and self._has_words(n)]
        likely = likely or list(filter(self._looks_like_names, self.free))
        if likely:
            self._note(likely[0], "the cards' names", "--name-column")
        return likely[:1]

    def _names_as_many(self, column: int, first: int) -> bool:
        """Beside the names, a column `Item` with a few values that recur is a figure."""
        cells = self.cells[column]
        is_figure = has_repeats(cells) and 0 < 2 * len(set(cells)) <= len(set(self.cells[first]))
        return not is_figure or self.free[column] == "name" or self._recognised(column) > 0

    def _looks_like_names(self, column: int) -> bool:
        cells = self.cells[column]
        usual = words.FIGURES + words.TEXTS + words.TAGS + words.DECKS
        if is_about(self.header[column], usual) or 4 * len(cells) < 3 * self.rows:
            return False
        named = [cell for cell in set(cells) if _could_be_a_name(cell)]
        return 4 * len(named) >= 3 * len(cells) > 0


def _suit(cells: list[str], shape: Shape) -> bool:
    """Whether cells are of a figure's sort. `Тип` may be a designer's own, and not the game's."""
    choices = [word for word in shape.words if isinstance(word, str)]
    return not choices or 2 * sum(bool(same_name(cell, choices)) for cell in cells) > len(cells)


def _could_be_a_name(cell: str) -> bool:
    is_file = re.search(r"\.\w{3,4}$|^#", cell)
    has_a_word = re.search(r"[^\W\d_]{2}|[^\W\0-\u2fff]", cell)
    is_short = len(cell) <= _LONGEST_LIKELY_NAME
    return bool(is_short and has_a_word and not is_file and not is_dice(cell))


def _says_name(heading: str) -> bool:
    return is_about(heading, words.NAME_PARTS) and not is_about(heading, words.TEXTS + words.DECKS)


def _says_count(heading: str) -> bool:
    """As `Copies in the deck` and `Quantiy` do, and `Gem count` does not."""
    parts, word = words_in(heading), heading_word(heading)
    rest = [each for each in parts if each not in words.LINKS + words.CARDS + words.DECKS]
    numbers = words.NUMBERS + words.OTHER_NUMBERS
    if rest and all(each in _ANY_COUNT + numbers for each in rest):
        # `Card number` numbers the cards, and `Number of cards` counts them.
        is_number_of = parts[0] in numbers and len(parts) > 1 and parts[-1] not in ("card", "carte")
        return is_number_of or any(each in _ANY_COUNT for each in rest)
    is_jumbled = any(sorted(word) == sorted(each) for each in words.COUNTS[:4])
    is_slip = len(word) > 5 and difflib.get_close_matches(word, words.COUNTS[:4], cutoff=0.87)
    return is_jumbled or bool(is_slip)


def has_repeats(names: list[str]) -> bool:
    """Whether cards recur as they do in a sheet with a row for each copy."""
    names = [name.casefold() for name in names if name]
    return len(names) >= 1.5 * len(set(names))


def _ascending(cells: list[str]) -> list[int]:
    """A column's whole numbers, if each is above the last."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return numbers if numbers == sorted(set(numbers)) else []


def _counts_up(cells: list[str]) -> bool:
    """Whether a column numbers cards, perhaps afresh in each set, or in some other order."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    steps = sum(after == before + 1 for before, after in itertools.pairwise(numbers))
    is_shuffled = len(numbers) > 8 and is_serial(list(map(str, sorted(numbers))))
    runs_on = len(numbers) > 8 and 4 * steps > 3 * len(numbers)
    return bool(_ascending(cells)) or is_shuffled or runs_on or sum(numbers) > MOST_CARDS


def is_serial(cells: list[str]) -> bool:
    """Whether a column plainly numbers its rows."""
    numbers = _ascending(cells)
    return len(numbers) > 4 and numbers[-1] - numbers[0] == len(numbers) - 1


def is_numeric(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled)


def check_headings(grid: Grid, columns: Columns, sought: Sought) -> None:
    """Refuses a heading that we use and that the sheet has twice."""
    header = columns.header
    spare = [n for n in (*columns.ignored, *columns.other_names) if header[n]]
    # "Name (EN)" may stand by "Name (RU)", and "Cost" by "Cost (foil)".
    used = {} if sought.chosen.name or columns.card is None else {columns.card: True}
    used |= {n: columns.field_names[n] == name for name, n in columns.figures.items()}
    for column, is_exact in used.items():
        same = slug if is_exact else heading_word
        if twins := [n for n in spare if same(header[n]) == same(header[column])]:
            letters = " and ".join(map(column_letters, sorted([column, *twins])))
            raise grid.refusal(
                header,
                f"columns {letters} are both {columns.title(column)}. Keep one table, with one "
                "column of each name.",
            )


def count_heading(fields: Collection[str]) -> str:
    """For a new column of counts: a heading that is not also a field of the cards'."""
    taken = set(map(heading_word, fields))
    return next(word for word in ("count", "copies", *words.COUNTS) if word not in taken)


def counts_taken_for_figures(columns: Columns) -> list[int]:
    """In a sheet with no counts, the columns that would be those but for the cards' own fields."""
    figures = [] if columns.counts else columns.figures.values()
    return [column for column in figures if heading_word(columns.header[column]) in words.COUNTS]


def is_like_count(heading: str) -> bool:
    """Whether a heading is near a count's, or has one among its words."""
    if heading_word(heading) in words.FIGURES:
        return False
    return bool(near_name(heading_word(heading), words.COUNTS)) or is_about(heading, _ANY_COUNT)
