"""Each figure's definition, on chances that are written out."""

import numpy as np
import pytest

from balance.core.measures import ABSENT
from balance.learning.forecast.courses import Courses
from balance.learning.forecast.outcomes import TIMED_OUT


def figures(chances, winner=0, outcome=1):
    """Whether it was a comeback, its changes of lead, and the 1,000ths gone when decided."""
    chances = np.array([each if isinstance(each, list) else [each, 1 - each] for each in chances])
    has_won = np.arange(chances.shape[1])[None] == winner
    games = np.zeros(len(chances), int)
    found = Courses(games, chances, chances, np.array([outcome]), np.array([winner]), has_won)
    return [int(each[0]) for each in found.rows()[:3]]


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ([0.6, 0.95, 0.97, 0.99], [0, 0, 250]),
        ([0.6, 0.95, 0.8, 0.99], [0, 0, 750]),
        ([0.6, 0.2, 0.7, 0.85], [1, 2, 1000]),
        ([0.6, 0.25, 0.3, 0.91], [0, 2, 750]),
        ([0.05, 0.05, 0.05, 0.05], [1, 0, 1000]),
        ([0.501, 0.499, 0.501, 0.6], [0, 0, 1000]),
        ([0.95], [0, 0, 0]),
    ],
)
def test_between_two(chances, expected):
    assert figures(chances) == expected


def test_among_four_a_comeback_is_from_under_an_eighth():
    assert figures([[0.13, 0.4, 0.27, 0.2]])[0] == 0
    assert figures([[0.11, 0.4, 0.29, 0.2]])[0] == 1


def test_a_timeout_has_none():
    assert figures([0.6, 0.2], outcome=TIMED_OUT) == [ABSENT] * 3
