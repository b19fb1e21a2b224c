"""Each character's result in each game, from who played it and who won."""

from __future__ import annotations

from typing import Any

import numpy as np

from balance.core.game import Game
from balance.core.measures import ABSENT, Chance
from balance.engine import winners
from balance.engine.added import Added
from balance.engine.schema import WINNER_ROW, Schema

WINS = Chance("win_rate_by_character", "Wins", axis="character", optional=True)
"""Absent for one who did not play, and in a game that nobody won."""
MATTERED = Chance("changed_by_line_up", "Games that another line-up changed")


def results(who: np.ndarray, has_won: np.ndarray, characters: int, turn: Any = 0) -> np.ndarray:
    """`[character, game]`, from two of `[seat, game]`.

    Of several seats with one character, the game's `turn` picks one, so that each counts as often.
    """
    plays = who == np.arange(characters)[:, None, None]
    copies = plays.sum(axis=1)
    is_picked = plays & (plays.cumsum(axis=1) - 1 == (turn % copies.clip(1))[:, None])
    counts = (copies > 0) & has_won.any(axis=0)
    return np.where(counts, (is_picked & has_won).any(axis=1), ABSENT)


def lay_out(added: Added, game: Game, schema: Schema) -> None:
    """If the game deals them, and records who has which."""
    if game._dealt_characters:
        added.family(WINS, schema.columns[schema.columns_of(game._dealt_characters)[0]].options)


def of_dealt(game: Game, schema: Schema, rows: np.ndarray, games: range) -> np.ndarray:
    places = schema.columns_of(game._dealt_characters)
    has_won = winners.won(rows[WINNER_ROW], len(places))
    turn = games.start + games.step * np.arange(rows.shape[1])
    return results(rows[places], has_won, len(schema.columns[places[0]].options), turn)
