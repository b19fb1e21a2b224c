"""One seat's pairs, where the strategy would complete a pair for itself."""

import pytest

import balance
from balance.running import engines
from tests.pairs import orchard

pytestmark = pytest.mark.xdist_group("pairs")
GIVING, TAKING = orchard.orchard(give=orchard.give), orchard.orchard()


@pytest.fixture(autouse=True)
def _without_the_guard(monkeypatch):
    monkeypatch.setattr(engines, "check_once", lambda *given: None)


def pairs(game=GIVING, card="bee", goal="points", games=200, **settings):
    return balance.impact(game, pairs=True, card=card, goal=goal, games=games, settings=settings)


def figures(result, label):
    pair = next(each for each in result.pairs if each["label"] == label)
    return [pair[name] for name in ("first_alone", "second_alone", "together", "difference")]


def linked(result):
    return [each["label"] for each in result.pairs if each["linked"]]


@pytest.mark.parametrize(
    ("handicaps", "points"),
    [
        ("starts_with=bee", 1 + 2 + 10 + 4),
        ("never_takes=pear/plum", 2 + 1 + 10),
        ("takes_one=pear,never_takes=pear", 4 + 3),
    ],
)
def test_a_seat_makes_its_own_next_choice_without_two_cards(handicaps, points):
    result = balance.simulate(GIVING, games=10, strategy=f"keen:{handicaps},keen")
    assert result.to_dict()["measures"]["points.1"] == points


@pytest.mark.parametrize(
    ("game", "expected"),
    [(GIVING, [1, 2, 1 + 2 + 10, 10]), (TAKING, [1 - 4, 2 - 4, 1 + 2 + 10 - 8, 10])],
)
def test_alone_does_not_include_the_pair(game, expected):
    """With neither, the seat picks two pears. A forced pick may also crowd the flower out."""
    result = pairs(game)
    assert figures(result, "Bee + Flower") == expected
    above = [each["label"] for each in result.pairs if each["verdict"] == "above the sum"]
    assert above == ["Bee + Flower"]
    assert not linked(pairs(game, honey=0))


def test_the_win_rate_shows_it_too_and_the_baseline_has_no_ban():
    result = pairs(goal=None, games=4000, honey=6)
    low, high = result.pairs[0]["difference_ci"]
    assert linked(result) == ["Bee + Flower"] and low < 0.3 < high
    assert pairs(card="pear").to_dict()["groups"][0]["baseline"] == 8


def test_a_card_that_the_seat_cannot_do_without_is_not_banned():
    """Were it banned, a gift would score only along with a ladder. Given one, it picks a pear."""
    result = pairs(card="ladder", needs_ladder=True)
    assert result.to_dict()["groups"][0]["staples"] == ["Ladder"]
    assert figures(result, "Plum + Ladder") == [3, 4, 7, 0]
    assert not linked(result)


def test_two_that_are_needed_only_for_each_other_are_still_banned():
    result = pairs(**{"cards.bee.points": 5, "honey": 30})
    assert result.to_dict()["groups"][0]["staples"] == ["Bee", "Flower"]
    assert figures(result, "Bee + Flower") == [5, 2, 37, 30]


def test_a_ban_that_breaks_the_game_is_listed_apart():
    result = pairs(plums_rot=True)
    assert [each["label"] for each in result.unplayable] == ["Without Pear"]
    assert (linked(result), len(result.pairs)) == (["Bee + Flower"], 3)


def test_a_card_with_no_copies_is_paired_only_if_it_is_named():
    result = pairs()
    assert "Quince" not in "".join(result.table["label"]) and len(result.table) == 4
    assert "no copies in the deck: Quince" in repr(result)
    assert len(pairs(card="quince").table) == 5
