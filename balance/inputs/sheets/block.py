"""Tells a list of cards from whatever else its designer keeps in the same sheet."""

from collections import Counter

from balance.inputs.sheets.grid import Block, SheetRow
from balance.inputs.sheets.header import headings_of
from balance.inputs.sheets.rows import Listing


def filled(row: SheetRow) -> set[int]:
    return {column for column, cell in enumerate(row.cells) if cell} | row.formulas.keys()


def block_of(listing: Listing) -> Block:
    columns, entries = listing.sheet.columns, listing.entries
    names = {column for column in (columns.card, columns.name) if column is not None}
    read = {*names, *columns.counts, *columns.figures.values()}
    uses = Counter(column for entry in entries for column in filled(entry.row))
    # A column is the cards' if it says something of each; or if it is headed, or mostly filled,
    # and no gap parts it from them.
    own = read | {column for column, count in uses.items() if count == len(entries)}
    likely = filled(columns.header) | {n for n, count in uses.items() if count * 2 > len(entries)}
    while beside := {n for n in likely - own if n - 1 in own or n + 1 in own}:
        own |= beside
    cards = {entry.row.number for entry in entries}
    others = {row.number for row in (*listing.asides, *headers(listing))}
    below = {row.number for row in listing.sheet.grid.rows if row.number > columns.header.number}
    return Block(
        header=columns.header.number,
        rows=frozenset(cards),
        columns=frozenset(own),
        read=frozenset(read),
        totals=frozenset(below - cards - others),
        captions=frozenset((row.number, n) for row in listing.asides for n in names if row[n]),
    )


def headers(listing: Listing) -> list[SheetRow]:
    """The header, and the rows that repeat it further down."""
    header = listing.sheet.columns.header
    rows = [row for row in listing.sheet.grid.rows if row.number >= header.number]
    return [row for row in rows if headings_of(row) == headings_of(header)]
