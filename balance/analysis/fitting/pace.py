"""The seconds that a turn takes at the real table: all its seconds over all its turns."""

import math

import numpy as np

from balance.analysis.estimates import CONFIDENCE, UNKNOWN, Estimate
from balance.analysis.fitting.games import Field, Log, Sample, means_of
from balance.engine.schema import TURNS

_ENOUGH_COUNTED = 5
"""With this many games both timed and counted, the rest are not guessed at."""


def _logged_turns(log: Log) -> np.ndarray:
    return np.array(log.playtests.values.get(TURNS.name, [None] * log.games), float)


def counted_pace(log: Log) -> Estimate:
    """From the log alone; unknown if too few of its timed games had their turns counted."""
    turns, is_timed = _logged_turns(log), ~np.isnan(log.seconds)
    has_both = is_timed & ~np.isnan(turns)
    if has_both.sum() < min(_ENOUGH_COUNTED, is_timed.sum()):
        return UNKNOWN
    return _ratio(log.seconds[has_both], turns[has_both])


def inferred_pace(log: Log, field: Field, candidate: int) -> Estimate:
    """With the turns that the candidate takes over games like each of those that were timed."""
    turns, unsure = _logged_turns(log), 0.0
    for ending, places in log.endings.items():
        places = places[np.isnan(turns[places]) & ~np.isnan(log.seconds[places])]
        alike = field.alike(candidate, ending) if len(places) else None
        if alike is None:
            continue
        is_filled = ~np.isnan(log.values[places])
        for filled in np.unique(is_filled, axis=0):
            some = places[(is_filled == filled).all(1)]
            turns[some], variance = _expected_turns(log, alike, some, filled)
            unsure += len(some) * len(places) * variance / alike.games
    is_known = ~np.isnan(log.seconds + turns)
    return _ratio(log.seconds[is_known], turns[is_known], unsure)


def _expected_turns(
    log: Log, alike: Sample, places: np.ndarray, filled: np.ndarray
) -> tuple[np.ndarray, float]:
    """By a straight line through the numbers that were logged; and the variance about it."""
    is_number = np.array([not column.options for column in log.columns], bool)
    played, logged = alike.values[:, filled & is_number], log.values[places][:, filled & is_number]
    means, turns = means_of(played, otherwise=0), alike.turns
    centred = np.nan_to_num(played - means)
    slopes = np.linalg.lstsq(centred, turns - turns.mean(), rcond=1e-9)[0]
    expected = turns.mean() + (logged - means) @ slopes
    return expected.clip(0, turns.max()), float(np.var(turns - centred @ slopes))


def _ratio(seconds: np.ndarray, turns: np.ndarray, unsure: float = 0.0) -> Estimate:
    """`unsure` is the variance of the sum of `turns`, if they come from simulated games."""
    games, total = len(seconds), float(turns.sum())
    if total <= 0:
        return UNKNOWN
    pace = float(seconds.sum()) / total
    others = total - turns
    if games < 2 or not (others > 0).all():
        return Estimate(pace, math.nan, math.nan, games)
    # The jackknife, on the logarithm: a few long games may hold most of the turns.
    without_each = np.log((seconds.sum() - seconds) / others)
    error = math.sqrt((games - 1) * without_each.var() + unsure / total**2)
    factor = math.exp(_student(games - 1) * error)
    return Estimate(pace, pace / factor, pace * factor, games)


def _student(freedom: int) -> float:
    """Student's t. As the tangent of an angle, its density is a power of the cosine."""
    edges = np.linspace(0, math.pi / 2, 20_001)
    area = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * area[-1], area, edges[1:]))
