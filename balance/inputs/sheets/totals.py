"""Tells a total from a card called `Total war`, and checks it against the counts."""

import itertools
import re

from balance.inputs.names import slug
from balance.inputs.sheets.cells import is_blank, is_number, number_in
from balance.inputs.sheets.grid import SheetRow, column_letters
from balance.inputs.sheets.opening import Opened
from balance.inputs.sheets.rows import CardRow, Listing, Total

_SURE_WORD = r"(grand_|sub_?)?totals?|deck_size|итого?|всего|подытог|общий_итог|gesamt|totale"
_WORD = rf"{_SURE_WORD}|sum|сумма|summe|suma|somme|razem|totaal|totalt|celkem|összesen|yhteensä"
_TOTAL = re.compile(rf"({_WORD})(_(cards|карт|in_deck|count|в_колоде))*")
_PART_TOTAL = re.compile(rf"({_WORD})_.*|.*_({_WORD})")
_AVERAGE = re.compile(
    "averages?|avg|mean|median|highest|lowest|maximum|minimum|среднее|mittelwert|moyenne|średnia"
)
_NEVER_A_CARD = re.compile(rf".*_({_SURE_WORD})|(sub_?total|подытог|deck_size).*")


def _label(row: SheetRow, sheet: Opened) -> str:
    """The words in a row that call it a total, if any do."""
    name = row[sheet.columns.card] or row[sheet.columns.name]
    labels = [slug(cell[:100]) for cell in ([name] if name else row.cells) if cell]
    labels = [re.sub(r"_\d+(_cards|_карт)?$", "", label) for label in labels]
    return next((each for each in labels if _TOTAL.fullmatch(each)), "") or next(
        (each for each in labels if _PART_TOTAL.fullmatch(each)), ""
    )


def _sums_its_column(row: SheetRow, sheet: Opened, functions: str = "SUM|AVERAGE") -> bool:
    if re.match(r"=\s*(SUM|SUBTOTAL)\(", row.formulas.get(sheet.columns.count or 0, ""), re.I):
        if not re.search(rf"[A-Z]\$?{row.number}\b", row.formulas[sheet.columns.count or 0]):
            return True
    return any(
        re.match(rf"=\s*({functions})\(\$?{letter}\$?\d+:\$?{letter}\$?\d+\)", formula, re.I)
        for column, formula in row.formulas.items()
        for letter in [column_letters(column)]
    )


def _texts(row: SheetRow) -> set[str]:
    return {cell for cell in row.cells if not is_blank(cell) and not is_number(cell)}


def may_be_a_total(row: SheetRow, sheet: Opened) -> bool:
    columns, label = sheet.columns, _label(row, sheet)
    if _TOTAL.fullmatch(label):
        return True
    if row[columns.card] or row[columns.name]:
        # "Total war" is a card if the sheet describes it as it does the others.
        described = any(row[each] in _texts(row) for each in columns.others)
        return bool(label and columns.counts) and not described
    if (label and len(_texts(row)) == 1) or _sums_its_column(row, sheet):
        return True
    if row is not sheet.grid.rows[-1] or columns.count is None:
        return False
    if columns.card is None and any(row[each] for each in columns.others):
        return False
    if any(row[each] in _texts(row) for each in columns.figures.values()):
        return False
    awaits_result = columns.count in row.formulas and columns.count in row.faults
    return (is_number(row[columns.count]) or awaits_result) and len(_texts(row)) < 2


def sums_up(row: SheetRow, sheet: Opened) -> bool:
    """In a list with no counts to check it against: whether a row is a total or an average."""
    is_average = _AVERAGE.fullmatch(slug(next(filter(None, row.cells), "")[:100]))
    is_worked_out = _sums_its_column(row, sheet, "SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?")
    return bool(is_average) or is_worked_out or may_be_a_total(row, sheet)


def is_a_card_after_all(row: SheetRow, listing: Listing, doubtful: list[SheetRow]) -> bool:
    """Of a row that may be a total: whether only its name says so."""
    sheet, columns = listing.sheet, listing.sheet.columns
    label = _label(row, sheet)
    if not label or _NEVER_A_CARD.fullmatch(label) or _sums_its_column(row, sheet):
        return False
    if columns.counts and not is_number(row[columns.count]):
        return False
    filled = [n for n in columns.others if not is_blank(row[n])]
    numbers = [n for n in filled if is_number(row[n])]
    is_last = row is sheet.grid.rows[-1]
    is_like_the_rest = bool(filled) or not (
        is_last or any(map(any, map(listing.cells, columns.others)))
    )
    if not columns.counts:
        above = [entry for entry in listing.entries if entry.row.number < row.number]
        adds_up = any(_is_sum(row, n, above) or number_in(row[n]) == len(above) for n in numbers)
        has_text = any(row[n] in _texts(row) for n in columns.figures.values())
        return (
            bool(filled)
            and (has_text or not (adds_up or is_last))
            and label == slug(row[columns.card])
        )
    count = number_in(row[columns.count])
    group = _added_up(row, count, listing, of_a_part=True)
    if group and (len(group) > 1 or _starts_a_group(group[0], listing)):
        is_plain = _TOTAL.fullmatch(label) and len(group) > 1
        if is_plain or not numbers or any(_is_sum(row, n, group) for n in numbers):
            return False
    if not _TOTAL.fullmatch(label):
        return not _names_a_group(label, listing)
    is_small = count <= max((entry.count for entry in listing.entries), default=0)
    is_alone = [_label(each, sheet) for each in doubtful].count(label) == 1
    return is_like_the_rest and is_small and is_alone


def _is_sum(row: SheetRow, column: int, group: list[CardRow]) -> bool:
    plain = sum(number_in(entry.row[column]) for entry in group)
    weighted = sum(number_in(entry.row[column]) * entry.count for entry in group)
    return number_in(row[column]) in (plain, weighted)


def _starts_a_group(entry: CardRow, listing: Listing) -> bool:
    return all(each.row.number != entry.row.number - 1 for each in listing.entries)


def _names_a_group(label: str, listing: Listing) -> bool:
    """As `Total monsters` does under a heading `Monsters`."""
    captions = {slug(cell[:100]) for row in listing.asides for cell in row.cells if cell}
    return label.partition("_")[2] in captions


def check_total(row: SheetRow, listing: Listing) -> None:
    grid, columns = listing.sheet.grid, listing.sheet.columns
    numbers = [column for column, cell in enumerate(row.cells) if is_number(cell)]
    size = sum(entry.count for entry in listing.entries)
    label = _label(row, listing.sheet)
    of_a_part = bool(label and not _TOTAL.fullmatch(label)) or label.startswith(("sub", "подытог"))
    for column in columns.counts or numbers[:1]:
        if column in row.faults or column not in numbers:
            continue
        cause = f"the total is {row[column]}, but the cards add up to {size}"
        if group := _added_up(row, number_in(row[column]), listing, of_a_part):
            listing.totals.append(Total(row, column, group))
        elif column in row.formulas or not columns.counts:
            listing.notes.append(f"On {row.place} {cause}.")
        elif any(cell for each, cell in enumerate(row.cells) if each not in numbers):
            raise grid.refusal(row, f"{cause}. Correct the total, or the count that is wrong.")
        else:
            raise grid.refusal(row, f"it names no card. If it is a total: {cause}.")


def _added_up(row: SheetRow, total: float, listing: Listing, of_a_part: bool) -> list[CardRow]:
    """The rows whose counts make `total`: all of them, or else a group that ends just above."""
    entries = listing.entries
    if total == sum(entry.count for entry in entries):
        return entries
    if total == sum(entry.count for entry in (*listing.earlier, *entries)):
        return [*listing.earlier, *entries]
    above = [entry for entry in entries if entry.row.number < row.number]
    if len(above) == len(entries) and not listing.totals and not of_a_part:
        return []
    sums = itertools.accumulate(entry.count for entry in reversed(above))
    return next((above[-length:] for length, each in enumerate(sums, 1) if each == total), [])
