"""Sorts a sheet's rows into cards, totals and asides, and reads the counts."""

import itertools
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.names import listed, slug, tidy
from balance.inputs.sheets.cells import is_blank, is_number, number_text, read_count
from balance.inputs.sheets.columns import Known, has_repeats, is_like_count, is_serial
from balance.inputs.sheets.grid import SheetRow
from balance.inputs.sheets.opening import Opened, open_sheet
from balance.inputs.typed import parse_number

LONGEST_NAME = 1000

_TOTAL_WORD = (
    r"(grand_|sub_?)?totals?|sum|deck_size|итого?|всего|подытог|сумма|общий_итог"
    r"|summe|gesamt|totale"
)
_TOTAL = re.compile(rf"({_TOTAL_WORD})(_(cards|карт|in_deck|count|в_колоде))*")
_PART_TOTAL = re.compile(rf"({_TOTAL_WORD})_.*|.*_({_TOTAL_WORD})")


@dataclass
class CardRow:
    """A row that is a card."""

    row: SheetRow
    name: str
    count: int


@dataclass
class Total:
    row: SheetRow
    column: int
    of: list[CardRow]
    """The rows that it adds up."""


@dataclass
class Listing:
    sheet: Opened
    entries: list[CardRow] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    asides: list[SheetRow] = field(default_factory=list)
    """Rows with neither a count nor figures, such as a group's heading."""
    notes: list[str] = field(default_factory=list)


def read_listing(path: StrPath, fields: Collection[str], known: Known) -> Listing:
    sheet = open_sheet(path, fields, known)
    grid, columns = sheet.grid, sheet.columns
    listing, totals = Listing(sheet, notes=list(sheet.notes)), []
    for row in grid.rows:
        if row.number < columns.header.number:
            if known(row[columns.card]) and is_number(row[columns.count]):
                raise grid.refusal(row, "this card is above the header row. Move it below.")
        elif headings_of(row) == headings_of(columns.header):
            continue
        elif len(row[columns.card]) > LONGEST_NAME:
            raise grid.refusal(row, f"a card's name is limited to {LONGEST_NAME:,} letters")
        elif _is_total(row, sheet, known):
            totals.append(row)
        elif entry := _entry(row, sheet, known):
            listing.entries.append(entry)
        else:
            listing.asides.append(row)
    if not listing.entries:
        raise InputError(f"{grid.name} lists no cards under its header")
    if not columns.counts:
        _refuse_unread_counts(listing, is_like_count)
    for row in totals:
        _check_total(row, listing)
    return listing


def headings_of(row: SheetRow) -> list[tuple[int, str]]:
    return [(column, cell.casefold()) for column, cell in enumerate(row.cells) if cell]


def _name(row: SheetRow, sheet: Opened, known: Known) -> str:
    columns = sheet.columns
    name = row[columns.card] or row[columns.name]
    for other in columns.other_names:
        if known(name) and known(row[other]) not in (None, known(name)):
            raise sheet.grid.refusal(
                row,
                f"column {columns.title(columns.card)} says '{name}', but "
                f"{columns.title(other)} says '{row[other]}'. Make them agree.",
            )
    return tidy(name)


def _is_total(row: SheetRow, sheet: Opened, known: Known) -> bool:
    columns = sheet.columns
    name = row[columns.card] or row[columns.name]
    if known(name):
        return False
    labels = [slug(cell[:100]) for cell in ([name] if name else row.cells)]
    labels = [re.sub(r"_\d+(_cards|_карт)?$", "", label) for label in labels]
    figures = [row[column] for column in columns.figures.values()]
    if any(map(_TOTAL.fullmatch, labels)):
        return all(is_blank(cell) or is_number(cell) for cell in figures)
    if columns.count is None or not all(map(is_blank, figures)):
        return False
    if name:
        # "Total war" is a card if the sheet describes it as it does the others.
        described = any(row[each] and not is_number(row[each]) for each in columns.ignored)
        return bool(_PART_TOTAL.fullmatch(labels[0])) and not described
    is_sum = re.match(r"=\s*(SUM|SUBTOTAL)\(", row.formulas.get(columns.count, ""), re.I)
    awaits_result = (
        columns.count in row.formulas and columns.count in row.faults and not row[columns.count]
    )
    is_last = row is sheet.grid.rows[-1] and (is_number(row[columns.count]) or awaits_result)
    return bool(is_sum or is_last or any(map(_PART_TOTAL.fullmatch, labels)))


def _entry(row: SheetRow, sheet: Opened, known: Known) -> CardRow | None:
    grid, columns = sheet.grid, sheet.columns
    used = [columns.card, *columns.counts, *columns.figures.values()]
    for column in used:
        if column in row.faults:
            raise grid.refusal(row, row.faults[column])
    _check_shape(row, sheet, known, max(used))
    name = _name(row, sheet, known)
    has_figures = not all(is_blank(row[column]) for column in columns.figures.values())
    has_count = not all(is_blank(row[column]) for column in columns.counts)
    if not name and (has_count or has_figures or any(known(row[n]) for n in columns.other_names)):
        raise grid.refusal(row, f"no card is named in column {columns.title(columns.card)}")
    if not name or (
        name.startswith("#") and not (known(name) or has_figures or is_number(row[columns.count]))
    ):
        return None
    if not columns.counts:
        return CardRow(row, name, 1)
    if not has_count and (known(name) or has_figures):
        raise grid.refusal(row, f"'{name}' has no count. Write 0 to leave it out of the deck.")
    return CardRow(row, name, _count(row, name, sheet)) if has_count else None


def _check_shape(row: SheetRow, sheet: Opened, known: Known, last_used: int) -> None:
    """Refuses a line of a text file that a stray delimiter or quote has put out of joint."""
    grid, columns = sheet.grid, sheet.columns
    if not grid.delimiter:
        return
    if any(row.cells[len(columns.header.cells) :]) and is_number(row[last_used + 1]):
        raise grid.refusal(
            row,
            f"it has more cells than the header. Quote any cell with {grid.delimiter!r} in it.",
        )
    for line in row.further_lines:
        inner = SheetRow(0, [cell.strip() for cell in line.split(grid.delimiter)])
        whole = len(inner.cells) == len(columns.header.cells) > 1
        counted = is_number(inner[columns.count]) if columns.counts else whole
        if known(inner[columns.card]) and counted:
            raise grid.refusal(
                row, "a quote opened here takes in the rows below. Close or remove it."
            )
    if len(row.cells) == 1 and (other := re.search(r"[,;\t]\s*\d+\s*($|[,;\t])", row[0])):
        if columns.counts:
            raise grid.refusal(
                row, f"it is divided by {other[0][0]!r}, and the header by {grid.delimiter!r}"
            )


def _count(row: SheetRow, name: str, sheet: Opened) -> int:
    columns, counts = sheet.columns, {}
    for column in columns.counts:
        try:
            if row[column]:
                counts[column] = read_count(row[column])
        except ValueError as error:
            raise sheet.grid.refusal(row, f"the count of '{name}' {error}") from None
    if len(set(counts.values())) > 1:
        said = " and ".join(f"{columns.title(column)} says {n}" for column, n in counts.items())
        raise sheet.grid.refusal(
            row, f"two columns give the count of '{name}': {said}. Rename or remove one."
        )
    return next(iter(counts.values()))


def _refuse_unread_counts(listing: Listing, suspect: Callable[[str], bool]) -> None:
    columns = listing.sheet.columns
    for column in columns.ignored:
        cells = [entry.row[column] for entry in listing.entries if entry.row[column]]
        numeric = sum(map(is_number, cells)) * 2 > len(cells)
        if numeric and not is_serial(cells) and suspect(columns.header[column]):
            raise listing.sheet.grid.refusal(
                columns.header,
                f"no column is called 'count', so each row would be one copy. If column "
                f"{columns.title(column)} has the counts, call it 'count'; if not, add one.",
            )


def refuse_possible_counts(listing: Listing) -> None:
    """Where cards are hardly repeated, any unread column of numbers may be the counts."""
    names = [entry.name for entry in listing.entries]
    if not listing.sheet.columns.counts and not has_repeats(names):
        _refuse_unread_counts(listing, lambda heading: True)


def _check_total(row: SheetRow, listing: Listing) -> None:
    grid, columns = listing.sheet.grid, listing.sheet.columns
    numbers = [column for column, cell in enumerate(row.cells) if is_number(cell)]
    size = sum(entry.count for entry in listing.entries)
    for column in columns.counts or numbers[:1]:
        if column in row.faults or column not in numbers:
            continue
        cause = f"the total is {row[column]}, but the cards add up to {size}"
        if group := _added_up(row, float(parse_number(number_text(row[column])) or 0), listing):
            listing.totals.append(Total(row, column, group))
        elif column in row.formulas or not columns.counts:
            listing.notes.append(f"On {row.place} {cause}.")
        elif any(cell for each, cell in enumerate(row.cells) if each not in numbers):
            raise grid.refusal(row, f"{cause}. Correct the total, or the count that is wrong.")
        else:
            raise grid.refusal(row, f"it names no card. If it is a total: {cause}.")


def _added_up(row: SheetRow, total: float, listing: Listing) -> list[CardRow]:
    """The rows whose counts make `total`: all of them, or else a group that ends just above."""
    entries = listing.entries
    if total == sum(entry.count for entry in entries):
        return entries
    above = [entry for entry in entries if entry.row.number < row.number]
    labels = [slug(cell) for cell in row.cells if cell and not is_number(cell)]
    of_a_part = any(_PART_TOTAL.fullmatch(each) and not _TOTAL.fullmatch(each) for each in labels)
    of_a_part |= any(each.startswith(("sub", "подытог")) for each in labels)
    if len(above) == len(entries) and not listing.totals and not of_a_part:
        return []
    sums = itertools.accumulate(entry.count for entry in reversed(above))
    return next((above[-length:] for length, each in enumerate(sums, 1) if each == total), [])


def aside_notes(listing: Listing) -> list[str]:
    rows = [f"{row.place} ('{next(filter(None, row.cells), '')[:30]}')" for row in listing.asides]
    return [f"Passed over, having no count: {listed(rows, 6)}."] if rows else []
