"""The baseline and its variants, from everything that a command was given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from balance.core.errors import InputError
from balance.core.game import Game
from balance.core.scenario import Scenario
from balance.core.strategy import PLAYERS
from balance.inputs.changes import as_published
from balance.inputs.declared import load_game
from balance.inputs.draft import Draft
from balance.inputs.files import StrPath
from balance.inputs.strategies import read_players
from balance.inputs.typed import split_assignment


@dataclass(frozen=True)
class Reading:
    scenario: Scenario
    notes: tuple[str, ...] = ()
    """What was read from files, for the designer to check."""
    label: str = ""


def read_baseline(game, *, rules=None, deck=None, add_cards=None, settings=None, strategy=None):
    draft = Draft(as_published(*load_game(game)))
    if strategy is not None:
        draft.seated[PLAYERS] = read_players(draft.game, strategy, PLAYERS, ())
    if isinstance(settings, str):
        settings = [settings]
    draft.apply(
        settings.items() if isinstance(settings, Mapping) else map(split_assignment, settings or ())
    )
    return Reading(draft.finish(), (), "baseline")
