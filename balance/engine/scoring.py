"""From a game's scores to its winners, its places, its margin and whether it was close."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from balance.core.game import Game
from balance.core.goal import Goal
from balance.core.measures import ABSENT, LARGEST_VALUE, Chance, Measure, Number, decimals_of
from balance.core.settings import Settings
from balance.core.standing import Party
from balance.engine import winners
from balance.engine.added import Added
from balance.engine.schema import OUTCOME_ROW, OUTCOMES, WINNER_ROW, Schema

PLACE = Number("finishing_place", "Place", axis="seat", optional=True)
MARGIN = "winning_margin"
CLOSE = Chance("close_finish", "Close finishes", optional=True, headline=True)
TIE_BROKEN = Chance("won_on_tie_break", "Won on a tie-break", optional=True, headline=True)
CLOSE_WITHIN = 10
"""A finish is close if the margin is at most this many hundredths of the winner's score."""
_WON, _LOST, _TIED, _TIMED_OUT = range(len(OUTCOMES))
_NO_SCORE = np.iinfo(np.int64).min // 4


def measures_of(game: Game) -> list[Measure]:
    if not game._scores:
        return []
    first = next(each for each in game.measures if each.name == game._scores[0].measure)
    unit, decimals = getattr(first, "unit", ""), decimals_of(first)
    margin = Number(MARGIN, "Winning margin", unit, optional=True, headline=True, decimals=decimals)
    found = [PLACE, margin, CLOSE]
    if len(game._scores) > 1:
        found.append(TIE_BROKEN)
    taken = {each.name for each in game.measures}
    return [each for each in found if each.name not in taken]


def lay_out(added: Added, game: Game, settings: Settings) -> None:
    for measure in measures_of(game):
        if measure.axis:
            added.family(measure, game.axis("seat", settings))
        else:
            added.figure(measure)


def totals(schema: Schema, rows: np.ndarray, score: Goal, parties: Sequence[Party]) -> np.ndarray:
    """`[party, game]`, turned so that more is better. One with no score at all comes last."""
    by_seat = rows[schema.columns_of(score.measure)].astype(np.int64)
    present = by_seat != ABSENT
    signed = np.where(present, score.sign * by_seat, 0)
    return np.array(
        [
            np.where(present[list(party)].any(axis=0), signed[list(party)].sum(axis=0), _NO_SCORE)
            for party in parties
        ]
    )


def places_by(keys: Sequence[np.ndarray]) -> np.ndarray:
    """`[party, game]`, from 1. Each key settles what those before it leave level."""
    parties, games = keys[0].shape
    is_level = np.ones((parties, parties, games), bool)
    ahead = np.zeros((parties, games), np.int64)
    for key in keys:
        ahead += (is_level & (key[None] > key[:, None])).sum(axis=1)
        is_level &= key[None] == key[:, None]
    return ahead + 1


def by_seat(by_party: np.ndarray, parties: Sequence[Party]) -> np.ndarray:
    owner = {seat: at for at, party in enumerate(parties) for seat in party}
    return by_party[[owner[seat] for seat in range(len(owner))]]


def settle(
    game: Game, schema: Schema, parties: Sequence[Party], rows: np.ndarray
) -> list[np.ndarray]:
    """Write the winners that `play` left to the scores into `rows`, and return the added rows.

    Those whom `play` named as winners come first, whatever their scores.
    """
    outcome, winner = rows[OUTCOME_ROW], rows[WINNER_ROW]
    is_left = winner == winners.BY_SCORE
    named = winners.won(np.where(is_left, ABSENT, winner), sum(map(len, parties)))
    is_named = np.array([named[list(party)].any(axis=0) for party in parties])
    keys = [totals(schema, rows, score, parties) for score in game._scores]
    places = places_by([is_named, *keys])
    is_first = places == 1
    has_one = is_first.sum(axis=0) == 1
    has_won = by_seat(is_first, parties) & has_one
    outcome[is_left] = np.select([has_won[0], has_one], [_WON, _LOST], _TIED)[is_left]
    winner[is_left] = winners.column_of(has_won)[is_left]

    is_over, ranked = outcome != _TIMED_OUT, np.sort(keys[0], axis=0)
    best, next_best = ranked[-1], ranked[max(len(parties) - 2, 0)]
    leads = ((keys[0] == best) & is_first).any(axis=0)
    has_margin = is_over & leads & (next_best != _NO_SCORE) & (len(parties) > 1)
    margin = (best - next_best).clip(0, LARGEST_VALUE)
    is_close = 100 * margin <= CLOSE_WITHIN * abs(best.clip(-LARGEST_VALUE * 100))
    found = {
        PLACE.name: np.where(is_over, by_seat(places, parties), ABSENT),
        MARGIN: np.where(has_margin, margin, ABSENT),
        CLOSE.name: np.where(has_margin, is_close, ABSENT),
        TIE_BROKEN.name: np.where(is_over, has_margin & (margin == 0) & (outcome != _TIED), ABSENT),
    }
    return [found[each.name] for each in measures_of(game)]
