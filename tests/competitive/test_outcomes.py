"""Teams, shared wins, scores and turn order, held to a list of the rolls."""

import pandas as pd
import pytest

import balance
from balance import InputError, RunError
from tests.competitive.rollers import chance, game, holds, roller

GAMES = 20_000
PARTNERS = {"players": 4, "sides": 6, "ending": "partners"}
SCORED = {"players": 3, "ending": "nothing"}


def simulate(of=game, games=GAMES, **settings):
    return balance.simulate(of, games=games, settings=settings)


def figure(result, name):
    data = result.to_dict()
    return data["measures"][name], *data["measures_ci"][name]


def test_each_of_a_team_has_won():
    result = simulate(**PARTNERS)
    rates = result.to_dict()["win_rate_by_seat"]
    assert rates[0] == rates[2] == result.win_rate
    assert rates[1] == rates[3]
    assert holds(figure(result, "win_rate_by_seat.4"), 575 / 1296)
    assert holds(figure(result, "tie_rate"), 146 / 1296)
    assert "Seats 1 and 3 win" in result.findings[0]
    assert result.distribution("winner")["count"].tolist() == [round(r * GAMES) for r in rates]


def test_a_win_may_be_shared_by_any_number():
    result = simulate(players=3, ending="shared")
    assert holds(figure(result, "win_rate_by_seat.2"), chance(lambda a, b, c: b >= max(a, c), 3))
    shared = {tuple(each["seats"]): each["games"] for each in result.to_dict()["shared_wins"]}
    assert shared.keys() == {(1, 2), (1, 3), (2, 3), (1, 2, 3)}
    assert shared[1, 2, 3] / GAMES == pytest.approx(1 / 16, abs=0.006)


def test_shared_wins_are_listed_saved_and_replayed(tmp_path):
    options = {"settings": {"players": 3, "ending": "shared"}, "games": 200}
    table = balance.simulate(game, **options, out=tmp_path / "run", csv=tmp_path / "a.csv").table
    points = table[["points.1", "points.2", "points.3"]].to_numpy(int)
    best = [[seat + 1 for seat in range(3) if row[seat] == row.max()] for row in points]
    assert table.winners.tolist() == [" & ".join(map(str, each)) for each in best]
    assert table.winner.tolist() == [each[0] for each in best]
    assert (table.outcome == "win").tolist() == [1 in each for each in best]
    assert pd.read_csv(tmp_path / "a.csv").winners.tolist() == table.winners.tolist()
    pd.testing.assert_frame_equal(balance.load(tmp_path / "run").table, table)
    pd.testing.assert_frame_equal(balance.simulate(game, **options, no_compile=True).table, table)
    told = balance.replay(game, best.index([2, 3]), settings=options["settings"])
    assert told.to_dict()["ending"] == "Seats 2 and 3 win after 3 turns."


@pytest.mark.parametrize("no_compile", [False, True])
@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("nobody", "returned no seats at all"),
        ("stranger", "one is not at this table"),
        ("nothing", r"returned nothing.*Game\(scores="),
    ],
)
def test_an_ending_that_names_no_winner_is_refused(ending, message, no_compile):
    with pytest.raises(RunError, match=message):
        balance.simulate(game, settings={"ending": ending}, games=10, no_compile=no_compile)


def test_scores_give_places_with_tie_breaks():
    table = simulate(roller(scores=["points", "second_roll:low"]), 500, **SCORED).table
    for row in table.to_dict("records"):
        keys = [(row[f"points.{seat}"], -row[f"second_roll.{seat}"]) for seat in (1, 2, 3)]
        places = [1 + sum(other > own for other in keys) for own in keys]
        margin = sorted(keys)[2][0] - sorted(keys)[1][0]
        assert [row[f"finishing_place.{seat}"] for seat in (1, 2, 3)] == places
        assert row["winning_margin"] == margin
        if places.count(1) == 1:
            assert row["winner"] == places.index(1) + 1
            assert row["outcome"] == ("win" if places[0] == 1 else "loss")
            assert row["won_on_tie_break"] == (margin == 0)
        else:
            assert (row["outcome"], row["won_on_tie_break"]) == ("tie", 0)


def test_the_margin_and_close_finishes_of_teams():
    teams = roller(scores="points", teams=[(0, 2), (1, 3)])
    result = simulate(teams, players=4, sides=6, ending="nothing", stalls_on=1)

    def finished(event):
        return chance(lambda a, b, c, d: (a > 1) * event(a + c, b + d), 4, 6) * 6 / 5

    assert holds(figure(result, "winning_margin"), finished(lambda x, y: abs(x - y)))
    close = finished(lambda x, y: 10 * abs(x - y) <= max(x, y))
    assert holds(figure(result, "close_finish"), close)
    assert holds(figure(result, "win_rate_by_seat.3"), finished(lambda x, y: x > y) * 5 / 6)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"scores": "point"}, "Did you mean 'points'"),
        ({"scores": "plays"}, "must be a Number"),
        ({"scores": 3}, "a name, or a list of names"),
        ({"teams": [(1, 2)]}, "has the seat 2, and there are 2 seats"),
        ({"teams": [(0, 1), (1,)]}, "seat 1 twice"),
        ({"teams": (0, 1)}, "lists each team's seats"),
        ({"characters": "points"}, "must be a Category"),
        ({"characters": ["first", "secnd"]}, "Did you mean 'second'"),
        ({"characters": ["first", "sides"]}, "must list the same characters"),
        ({"characters": "first"}, "a setting for each of the 2 seats"),
    ],
)
def test_a_wrong_declaration_is_named(declared, message):
    with pytest.raises(InputError, match=message):
        simulate(roller(**declared), 10)


def test_a_first_player_drawn_by_lot_shows_in_the_turn_order():
    result = simulate(players=3, bonus=1, by_lot=True)
    first = chance(lambda a, b, c: a + 1 > max(b, c), 3)
    later = chance(lambda a, b, c: b > max(a + 1, c), 3)
    for place, truth in enumerate([first, later, later], 1):
        assert holds(figure(result, f"win_rate_by_order.{place}"), truth)
        assert holds(figure(result, f"win_rate_by_seat.{place}"), (first + 2 * later) / 3)
    assert [each.partition(":")[0] for each in result.warnings] == ["Unfair turn order"]


def test_a_fixed_first_player_has_no_turn_order():
    assert "win_rate_by_order" not in simulate(bonus=1).to_dict()
