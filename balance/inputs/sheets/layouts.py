"""Refuses the ways of laying out a list that would be read as another deck than was meant."""

import re

from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_count
from balance.inputs.sheets.rows import Listing
from balance.inputs.sheets.vocabulary import heading_word

_COUNT_IN_A_NAME = re.compile(r"\d{1,3} ?[x×х] \S.*|.*\S [x×х] ?\d{1,3}", re.IGNORECASE)


def check_layout(listing: Listing) -> None:
    """For a list with no column of counts, whose columns were not chosen."""
    entries = listing.entries
    _check_not_turned(listing)
    counted = [each for each in entries if _COUNT_IN_A_NAME.fullmatch(each.name)]
    if len(counted) > 1 and 2 * len(counted) > len(entries):
        raise counted[0].refusal(
            f"the names have counts in them, as '{counted[0].name}' has. Move those to a column "
            "'count'; or, if they are part of the names, say so with --name-column."
        )


def _check_not_turned(listing: Listing) -> None:
    """A noble may be called Count, but then his fellows are not called Cost and Attack."""
    others = listing.sheet.columns.others
    usual = [each for each in listing.entries if heading_word(each.name) in words.FIGURES]
    for entry in listing.entries:
        is_heading = heading_word(entry.name) in words.COUNTS + words.OTHER_COUNTS
        has_counts = bool(others) and all(is_count(entry.row[column]) for column in others)
        if is_heading and has_counts and usual:
            raise entry.refusal(
                f"'{entry.name}' heads a row, so each card seems to be a column. Copy the table, "
                "and paste it transposed; or, if it is a card, say so with --name-column."
            )
