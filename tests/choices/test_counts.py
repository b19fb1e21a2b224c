"""What each decision offers and what is taken, held to arithmetic."""

from dataclasses import replace

import pytest

import balance
from balance import Decision, Strategy, next_turn, roll
from balance.core.game import RANDOM
from balance.kit import Drawing
from tests.choices import planted
from tests.tension.planted import one_roll

pytestmark = pytest.mark.xdist_group("choices")
GAMES = 20_000


def up_to_the_die(view, number):
    return number < view.state.luck


def parity(view, number):
    return number % 2


PICK = Decision("pick", "A number under the die.", 4, up_to_the_die, labels=list("abcd"))
SORTED = Decision("sorted", "Likewise.", 4, up_to_the_die, labels=["even", "odd"], label_of=parity)
CELL = Decision("cell", "Where to stand.", 6)
UNUSED = Decision("unused", "It is never asked.")


def play(game):
    for _ in range(3):
        next_turn(game)
        game.state.luck = roll(game.dice, 4)
        PICK(game, 0)
        SORTED(game, 0)
    CELL(game, 0)
    return balance.WIN if roll(game.dice, 2) == 1 else balance.LOSS


def highest(view):
    return view.state.luck - 1


def boards(settings):
    return [Drawing("Yard", 3, 2)]


game = balance.Game(
    name="ladders",
    state=planted.State,
    play=play,
    decisions=[PICK, SORTED, CELL, UNUSED],
    strategies=[Strategy("high", pick=highest, sorted=highest, cell=highest)],
    boards=boards,
)


def by_name(result):
    return {each["name"]: each for each in result.decisions}


def column(decision, key):
    return [each[key] for each in decision["choices"]]


@pytest.fixture(scope="module")
def counted():
    return balance.choices(game, games=GAMES, no_learning=True)


def test_how_often_a_decision_comes_up_with_how_many_options(counted):
    pick = by_name(counted)["pick"]
    assert pick["per_game"] == 3
    assert pick["options"] == pytest.approx(2.5, abs=0.05)
    assert pick["forced"] == pytest.approx(0.25, abs=0.02)
    assert by_name(counted)["unused"]["verdict"] == "never comes up"


def test_how_often_each_label_is_offered_and_taken(counted):
    pick = by_name(counted)["pick"]
    assert column(pick, "label") == list("abcd")
    assert column(pick, "offered") == pytest.approx([3, 2.25, 1.5, 0.75], abs=0.07)
    assert column(pick, "taken") == pytest.approx([0.75] * 4, abs=0.02)
    assert sum(column(pick, "taken")) == pytest.approx(3)


def test_mistakes_are_counted_among_the_choices():
    found = balance.choices(game, strategy="high:mistakes=0.5", games=GAMES, no_learning=True)
    at_random = (1 + 1 / 2 + 1 / 3 + 1 / 4) / 4
    lowest = column(by_name(found)["pick"], "taken")[0]
    assert lowest == pytest.approx(3 * (0.25 + at_random) / 2, abs=0.02)


def test_choices_that_share_a_label_are_counted_as_one(counted):
    own = by_name(counted)["sorted"]
    assert column(own, "offered") == pytest.approx([3, 2.25], abs=0.07)
    assert column(own, "taken") == pytest.approx([1.5, 1.5], abs=0.03)


def test_cells_are_counted_on_the_board_and_not_one_by_one(counted):
    cell = by_name(counted)["cell"]
    ((first, second),) = cell["boards"]
    assert cell["choices"] == []
    assert [*first, *second] == pytest.approx([0.25] * 4 + [0, 0], abs=0.015)


def test_counting_changes_no_game(counted):
    assert counted.to_dict()["win_rate"] == balance.simulate(game, games=GAMES).win_rate


def test_where_nothing_depends_on_the_choices_none_is_said_to_matter(counted):
    assert [each["worth"] for each in counted.decisions] == [0, 0, 0, 0]
    assert {each["verdict"] for each in counted.decisions} == {"no difference", "never comes up"}


def test_threads_change_nothing(counted):
    again = balance.choices(game, games=GAMES, no_learning=True, threads=1)
    assert again.table.equals(counted.table)


def test_plain_python_counts_the_same():
    asked = {"games": 60, "no_learning": True, "builds": "pick", "strategy": RANDOM}
    plain = balance.choices(game, no_compile=True, **asked)
    assert plain.table.equals(balance.choices(game, **asked).table)


@pytest.mark.parametrize(
    ("declared", "said"),
    [
        ({"labels": ["a", "b"]}, "it has 3 choices, and 2 `labels`"),
        ({"labels": ["a", "a", "b"]}, "a name of its own"),
        ({"labels": [1, 2, 3]}, "a list of names"),
        ({"label_of": parity}, "`label_of` needs `labels`"),
        ({"labels": ["a"], "label_of": highest}, "a view and a choice"),
        ({"board": -1}, "a board's position"),
    ],
)
def test_labels_that_cannot_be_right_are_refused(declared, said):
    with pytest.raises(balance.InputError, match=said):
        Decision("pick", "Anything.", 3, **declared)


def test_labels_on_an_axis_that_the_game_lacks_are_refused():
    with pytest.raises(balance.InputError, match="floor"):
        odd = Decision("unused", "It is never asked.", labels="floor")
        balance.choices(replace(game, decisions=[PICK, SORTED, CELL, odd]), games=10)


def test_a_game_with_no_decisions_is_refused():
    with pytest.raises(balance.InputError, match="has no decisions"):
        balance.choices(one_roll)
