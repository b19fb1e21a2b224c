"""Columns that are not read, though they look meant for one of the game's figures."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from balance.inputs.names import listed, near_name
from balance.inputs.shapes import Shape, shape_of
from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_blank, is_number, read_figure
from balance.inputs.sheets.columns import Columns, is_serial
from balance.inputs.sheets.rows import CardRow, Listing
from balance.inputs.sheets.units import without_unit
from balance.inputs.sheets.vocabulary import heading_word, words_in


class Likeness(IntEnum):
    NONE = 0
    CELLS = 1
    """They are the figure's own words, as `monster` is a kind."""
    PART = 2
    """`Base attack` for `attack`, `Weapon` for `built_in_weapon`."""
    SENSE = 3
    """`HP` for `health`."""
    WORDING = 4
    """`No flee` for `no_flight`."""
    SPELLING = 5
    """`Peek` for `peeks`."""


class Guess(NamedTuple):
    column: int
    figure: str
    likeness: Likeness


def guesses(listing: Listing, fields: Mapping[str, Shape], columns: Iterable[int]) -> list[Guess]:
    """For each of `columns`, any figure that has none and that its heading and its cells suit."""
    read = listing.sheet.columns
    unread = [name for name in fields if name not in (*read.figures, "name", "aliases")]
    found = [
        Guess(column, name, likeness)
        for column in columns
        for name in unread
        if (likeness := _likeness(read.header[column], listing.cells(column), name, fields[name]))
    ]
    best: list[Guess] = []
    for guess in sorted(found, key=lambda guess: -guess.likeness):
        if all(guess.column != each.column and guess.figure != each.figure for each in best):
            best.append(guess)
    return sorted(best)


def fits(cells: list[str], shape: Shape) -> bool:
    """Whether most of those that are filled are of a figure's sort."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return 2 * sum(_is_of_its_sort(cell, shape) for cell in filled) > len(filled)


def _is_of_its_sort(cell: str, shape: Shape) -> bool:
    if shape.is_number and is_number(without_unit(cell)):
        return True
    try:
        read_figure(cell, shape)
    except ValueError:
        return False
    return True


def _likeness(heading: str, cells: list[str], figure: str, shape: Shape) -> Likeness:
    if not heading or all(map(is_blank, cells)):
        return Likeness.NONE
    if near_name(heading, [figure]):
        return Likeness.SPELLING
    if not fits(cells, shape):
        return Likeness.NONE
    ours, theirs = _senses(figure), _senses(heading)
    if heading_word(heading) in words_in(figure):  # `Move` is `move_bonus` before it is a speed
        return Likeness.SENSE
    if ours == theirs or _sense(heading_word(heading)) == _sense(figure):
        is_reworded = len(ours) > 1 and set(words_in(figure)) & set(words_in(heading))
        return Likeness.WORDING if is_reworded else Likeness.SENSE
    is_short_for_it = len(heading) > 2 and figure.startswith(heading_word(heading))
    if is_short_for_it or (theirs and ours and (ours < theirs or theirs < ours)):
        return Likeness.PART
    has_words = any(isinstance(word, str) for word in shape.words) and not shape.scalars
    return Likeness.CELLS if has_words else Likeness.NONE


def _sense(word: str) -> str:
    akin = (group[0] for group in words.AKIN if word in group or word.removesuffix("s") in group)
    return next(akin, word.removesuffix("s"))


def _senses(heading: str) -> set[str]:
    return {_sense(word) for word in words_in(heading) if word not in (*words.LINKS[:4], "")}


def only_of_the_new(listing: Listing, columns: Iterable[int], new: list[CardRow]) -> list[int]:
    """Those of `columns` with numbers or ticks for new entries alone, as an effect would have."""
    found = []
    for column in columns:
        having = [each for each in listing.entries if not is_blank(each.row[column])]
        cells = [each.row[column] for each in having]
        is_figure = fits(cells, shape_of(float, bool)) and not is_serial(cells)
        if is_figure and all(any(each is other for other in new) for each in having):
            found.append(column)
    return found


def unread_caution(listing: Listing, columns: list[int], fields: Mapping[str, Shape]) -> str:
    titles = listed(map(listing.sheet.columns.title, columns))
    rows = (e for e in listing.entries if not all(is_blank(e.row[at]) for at in columns))
    return (
        f"{listing.sheet.grid.name}: what stands under {titles} is ignored, so "
        f"{listed(dict.fromkeys(each.label for each in rows), 4)} may not play as you mean. "
        + figures_in_words(fields)
    )


def would_be_ignored(columns: Columns, likely: list[Guess], fields: Mapping[str, Shape]) -> str:
    """Every heading to change at once, to follow a colon."""
    titles = listed(columns.title(each.column) for each in likely)
    if len(likely) == 1:
        cause = f"column {titles} would be ignored. Did you mean '{likely[0].figure}'?"
        return f"{cause} If not, give it a name less like that. {figures_in_words(fields)}"
    meant = ", ".join(f"'{each.figure}' for {columns.title(each.column)}" for each in likely)
    return (
        f"columns {titles} would be ignored. Did you mean {meant}? If not, give them names less "
        f"like those. {figures_in_words(fields)}"
    )


def figures_in_words(fields: Mapping[str, Shape]) -> str:
    return f"The figures are: {listed((n for n in fields if n not in ('name', 'aliases')), 40)}."
