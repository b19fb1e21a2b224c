"""Finds a sheet's header row, and what each column is."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from balance.inputs.names import near_name, same_name, slug
from balance.inputs.sheets.grid import Grid, SheetRow, column_letters

# Both in order of preference. `card_name`, `Card name` and `CardName` are one heading.
_NAMES = (
    "id cardid card cardname name cardtitle title cards item names карта название названиекарты "
    "имя имякарты наименование карточка карты karte carte nom nombre carta nome"
).split()
_COUNTS = (
    "count qty quantity copies duplication duplicates cardcount numberofcopies numberofcards "
    "noofcopies ofcopies ofcards numcopies copiesindeck countindeck howmany количество колво "
    "количествокарт колвокарт копий копии штук шт anzahl menge quantité cantidad quantità"
).split()
# These mean the count only where nothing else does; the last may also number the cards.
_PERHAPS_COUNTS = ("amount", "indeck", "кол")
_NUMBERS = ("number", "num", "n", "число")
_DEEPEST_HEADER = 100

Known = Callable[[str], str | None]
"""From a name in a sheet to the id of the game's card, if there is one."""


@dataclass(frozen=True)
class ChosenColumns:
    """The columns that the user named, each by its heading or its letter."""

    name: str | None = None
    count: str | None = None


@dataclass
class Columns:
    header: SheetRow
    card: int
    """Says which card a row is."""
    other_names: list[int]
    counts: list[int]
    figures: dict[str, int]
    """By the name of the card's field."""
    ignored: list[int] = field(default_factory=list)

    @property
    def count(self) -> int | None:
        return self.counts[0] if self.counts else None

    @property
    def name(self) -> int | None:
        """Has the name to be shown, in a sheet that has ids too."""
        names = (each for each in self.other_names if heading_word(self.header[each]) == "name")
        return next(names, None) if heading_word(self.header[self.card]) in _NAMES[:3] else None

    def title(self, column: int) -> str:
        heading = " ".join(self.header[column].split())
        return f"'{heading}'" if heading else column_letters(column)


def heading_word(heading: str) -> str:
    bare = re.sub(r"\(.*\)|\[.*\]|,\s*шт\.?", "", heading[:200]).strip() or heading[:200]
    return slug(bare).replace("_", "")


def find_columns(grid: Grid, fields: Collection[str], known: Known) -> Columns | None:
    """The columns under the row that is most like a header, if any is."""
    best, best_merit, best_place = None, (False, False), -2
    for place, row in enumerate(grid.rows[:_DEEPEST_HEADER]):
        words = [heading_word(cell) for cell in row.cells]
        merit = (any(word in _COUNTS for word in words), any(word in _NAMES for word in words))
        # Of two in a row that are as good, the first is a title such as "Cards".
        if any(merit) and (merit > best_merit or (merit == best_merit and place == best_place + 1)):
            if columns := _columns(row, grid.rows[place + 1 :], fields, known):
                best, best_merit, best_place = columns, merit, place
        if best and any(map(known, row.cells)):
            break
    return best


def _columns(
    header: SheetRow, below: list[SheetRow], fields: Collection[str], known: Known
) -> Columns | None:
    filled = sorted({n for row in (header, *below) for n, cell in enumerate(row.cells) if cell})
    words = {column: heading_word(header[column]) for column in filled}
    by_word = {heading_word(name): name for name in fields}
    figures = {by_word[word]: column for column, word in words.items() if word in by_word}
    free = {column: word for column, word in words.items() if word not in by_word}
    counts = [column for column, word in free.items() if word in _COUNTS]
    counts = counts or [column for column, word in free.items() if word in _PERHAPS_COUNTS]

    def recognised(column: int) -> int:
        return sum(bool(known(row[column])) for row in below)

    def merit(column: int) -> tuple[int, bool, int]:
        has_words = any(re.search(r"[^\W\d]", row[column]) for row in below)
        return recognised(column), has_words, -_NAMES.index(free[column])

    names = sorted((each for each in free if free[each] in _NAMES), key=merit, reverse=True)
    if not names or not recognised(names[0]):
        # Whatever its heading, a column that is mostly the game's cards is the cards' column.
        others = [each for each in free if each not in names and recognised(each) * 2 > len(below)]
        names = others[:1] + names if not names or not merit(names[0])[1] else names
    if not names:
        return None
    if not counts and not has_repeats([row[names[0]] for row in below]):
        numbers = (column for column, word in free.items() if word in _NUMBERS)
        counts = [column for column in numbers if not _ascending([row[column] for row in below])]
    ignored = [column for column in free if column not in (*names, *counts)]
    return Columns(header, names[0], names[1:], counts, figures, ignored)


def has_repeats(names: list[str]) -> bool:
    """Whether cards recur as they do in a sheet with a row for each copy."""
    names = [name.casefold() for name in names if name]
    return len(names) >= 1.5 * len(set(names))


def _ascending(cells: list[str]) -> list[int]:
    """A column's whole numbers, if each is above the last."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return numbers if numbers == sorted(set(numbers)) else []


def is_serial(cells: list[str]) -> bool:
    """Whether a column plainly numbers its rows."""
    numbers = _ascending(cells)
    return len(numbers) > 4 and numbers[-1] - numbers[0] == len(numbers) - 1


def check_headings(grid: Grid, columns: Columns) -> None:
    """Refuses a heading that we use and that the sheet has twice."""
    header = columns.header
    for column in (columns.card, *columns.figures.values()):
        same = (
            slug if column == columns.card else heading_word
        )  # "Name (EN)" may stand by "Name (RU)".
        twins = [
            n for n, cell in enumerate(header.cells) if cell and same(cell) == same(header[column])
        ]
        if len(twins) > 1:
            letters = " and ".join(map(column_letters, sorted(twins)))
            raise grid.refusal(
                header,
                f"columns {letters} are both {columns.title(column)}. Keep one table, with one "
                "column of each name.",
            )


def count_heading(fields: Collection[str]) -> str:
    """For a new column of counts: a heading that is not also a field of the cards'."""
    taken = set(map(heading_word, fields))
    return next(word for word in ("count", "copies", *_COUNTS) if word not in taken)


def counts_taken_for_figures(columns: Columns) -> list[int]:
    """In a sheet with no counts, the columns that would be those but for the cards' own fields."""
    figures = [] if columns.counts else columns.figures.values()
    return [column for column in figures if heading_word(columns.header[column]) in _COUNTS]


def is_like_count(heading: str) -> bool:
    """Whether a heading is a slip for a count's, or has one among its words."""
    words = slug(heading).split("_")
    jumbled = any(sorted(heading_word(heading)) == sorted(each) for each in _COUNTS[:4])
    return (
        jumbled
        or bool(near_name(heading_word(heading), _COUNTS))
        or any(same_name(word, _COUNTS) for word in words)
    )
