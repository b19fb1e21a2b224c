"""Which columns are chosen for a sheet: those that were typed, or else the game's own."""

from typing import Any

from balance.core.game import Game
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.sheets.own import own_sheet
from balance.inputs.sheets.sought import ChosenColumns


def chosen_columns(name: Any, count: Any) -> ChosenColumns:
    for what, given in ("name", name), ("count", count):
        if given is not None and not (isinstance(given, str) and given.strip()):
            raise InputError(
                f"the {what} column is given by its heading or its letter, such as 'B', "
                f"not {given!r}"
            )
    return ChosenColumns(name, count)


def columns_for(path: StrPath, game: Game, typed: ChosenColumns | None) -> ChosenColumns:
    typed, own = typed or ChosenColumns(), own_sheet(game)
    if own is None:
        return typed
    return ChosenColumns(typed.name or own.chosen.name, typed.count or own.chosen.count)
