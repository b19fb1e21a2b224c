"""Tells a list of cards from whatever else its designer keeps in the same sheet."""

from collections import Counter

from balance.inputs.sheets.grid import Block, SheetRow
from balance.inputs.sheets.listing import Listing, headings_of


def filled(row: SheetRow) -> set[int]:
    return {column for column, cell in enumerate(row.cells) if cell} | row.formulas.keys()


def block_of(listing: Listing) -> Block:
    columns, entries = listing.sheet.columns, listing.entries
    read = {columns.card, *columns.counts, *columns.figures.values()}
    if columns.name is not None:
        read.add(columns.name)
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
        captions=frozenset(
            (row.number, columns.card) for row in listing.asides if row[columns.card]
        ),
    )


def headers(listing: Listing) -> list[SheetRow]:
    """The header, and the rows that repeat it further down."""
    header = listing.sheet.columns.header
    rows = [row for row in listing.sheet.grid.rows if row.number >= header.number]
    return [row for row in rows if headings_of(row) == headings_of(header)]
