"""Which columns are chosen for a sheet: those that were typed, or else the game's own."""

from typing import Any

from balance.core.game import Game
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.sheets.opening import open_sheet
from balance.inputs.sheets.own import OwnSheet, own_sheet
from balance.inputs.sheets.sought import ChosenColumns, Sought
from balance.inputs.sheets.vocabulary import heading_word


def chosen_columns(name: Any, count: Any) -> ChosenColumns:
    for what, given in ("name", name), ("count", count):
        if given is not None and not (isinstance(given, str) and given.strip()):
            raise InputError(
                f"the {what} column is given by its heading or its letter, such as 'B', "
                f"not {given!r}"
            )
    return ChosenColumns(name, count)


def columns_for(path: StrPath, game: Game, typed: ChosenColumns | None) -> ChosenColumns:
    """What was typed holds for every sheet; what the game chose, for those that it fits."""
    typed, own = typed or ChosenColumns(), own_sheet(game)
    if own is None or own.chosen == ChosenColumns():
        return typed
    name, count = own.chosen.name, own.chosen.count
    for trial in (name, count), (name, None), (None, count):
        if _fits(path, own, ChosenColumns(*trial)):
            return ChosenColumns(typed.name or trial[0], typed.count or trial[1])
    return typed


def _fits(path: StrPath, own: OwnSheet, chosen: ChosenColumns) -> bool:
    """Any sheet has a column B, so it must be headed as in the game's own, or alike not at all."""
    theirs, ours = _headings(path, chosen), _headings(own.path, own.chosen)
    if theirs is None or ours is None:
        return False
    pairs = zip((chosen.name, chosen.count), theirs, ours, strict=True)
    return all(there == here for column, there, here in pairs if column)


def _headings(path: StrPath, chosen: ChosenColumns) -> list[str] | None:
    """Those of the names and of the counts; None if the sheet has no such columns."""
    try:
        columns = open_sheet(path, Sought(chosen))[0][0].columns
    except InputError:
        return None
    return [heading_word(columns.header[column]) for column in (columns.card, columns.count)]
