"""Gaps between seats and between characters: as figures, as verdicts and as targets."""

import dataclasses
import itertools

import pytest

import balance
from tests.competitive.rollers import EDGE, chance, game, holds, roller
from tests.competitive.test_outcomes import GAMES, figure, simulate

SET, DEALT = roller(characters=["first", "second"]), roller(characters="plays")


def verdict(variant, of=game, **settings):
    return balance.compare(of, variant, settings=settings, games=GAMES).variants[1].verdict


def test_the_seat_gap_is_the_best_seats_wins_less_the_worsts():
    assert holds(figure(simulate(bonus=1), "seat_gap"), 10 / 16 - 3 / 16)
    low, high = figure(simulate(players=5), "seat_gap")[1:]
    assert low == 0 < high < 0.03


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ("bonus=0", "fairer"),
        ("bonus=2", "less fair"),
        ("margin=1", "less fair"),  # 6 to 1, where it was 10 to 3
        ("margin=3", "less fair"),  # 1 to none
        ("margin=9", "no difference seen in fairness; one of the two had no game that anybody won"),
        ("needed=3", "no difference seen in fairness; the gap closes only as more games tie"),
        ("stalls_on=4", "no difference seen in fairness; the gap closes only as more games tie"),
    ],
)
def test_ties_and_timeouts_never_make_a_game_fairer(variant, expected):
    assert verdict(variant, bonus=1).startswith(expected)


def test_with_a_lot_fairness_is_that_of_the_turn_order():
    assert verdict("bonus=0", bonus=1, by_lot=True) == "fairer"
    assert verdict("by_lot=true", bonus=1) == "fairer"


def test_tune_closes_the_seat_gap():
    tuned = balance.tune(game, "bonus=-3..3", "seat_gap=..2%", settings={"bonus": 2}, games=GAMES)
    assert tuned.reached
    assert tuned.to_dict()["changes"] == {"bonus": 0}


@pytest.mark.parametrize("vary", ["margin=0..9", "needed=0..9"])
def test_tune_cannot_close_it_with_ties(vary):
    options = {"settings": {"bonus": 1}, "games": GAMES}
    assert not balance.tune(game, vary, "seat_gap=..2%", **options).reached


def beats(own, other, bonus):
    """Of the games that one of them wins, with either going first."""
    edge = EDGE[own] - EDGE[other]
    won = sum(chance(lambda a, b, by=by: a + edge + by > b, 2) for by in (bonus, -bonus))
    lost = sum(chance(lambda a, b, by=by: a + edge + by < b, 2) for by in (bonus, -bonus))
    return won, won + lost


@pytest.mark.parametrize(("of", "settings"), [(SET, {"second": "bee"}), (DEALT, {"dealt": True})])
def test_characters_are_measured_apart_from_their_seats(of, settings, tmp_path):
    options = {"settings": {"bonus": 1, **settings}, "games": GAMES}
    result = balance.simulate(of, **options, out=tmp_path / "run")
    for own in EDGE:
        won, games = map(sum, zip(*(beats(own, o, 1) for o in EDGE if o != own), strict=True))
        assert holds(figure(result, f"win_rate_by_character.{own}"), won / games)
    matchups = {(each["character"], each["against"]): each for each in result.to_dict()["matchups"]}
    for pair in itertools.permutations(EDGE, 2):
        won, games = beats(*pair, 1)
        assert holds((matchups[pair]["win_rate"], *matchups[pair]["win_rate_ci"]), won / games)
    assert any(each.startswith("Unequal characters: Cat wins") for each in result.warnings)
    assert balance.load(tmp_path / "run").to_dict()["matchups"] == result.to_dict()["matchups"]


def test_a_change_is_judged_by_the_gap_between_characters():
    assert verdict("sides=12", DEALT, dealt=True) == "fairer"


def test_line_ups_that_the_game_ignores_are_not_called_equal():
    result = simulate(SET, dealt=True)
    assert any(each.startswith("Line-ups changed nothing") for each in result.warnings)
    assert "win_rate_by_character" not in result.to_dict()


def keeping_count(game):
    """An author's own record of each character's wins, with nothing declared."""
    first = balance.below(game.setup, 3) if game.rules.dealt else 0
    second = (first + 1 + game.rules.dealt * balance.below(game.setup, 2)) % 3
    balance.next_turn(game)
    is_first = balance.roll(game.dice, 10) <= 5 + 2 * (first - second)
    game.measures.won[first], game.measures.won[second] = is_first, not is_first
    return 0 if is_first else 1


def test_an_authors_own_count_of_characters_is_understood():
    own = dataclasses.replace(
        game,
        play=keeping_count,
        axes={"hero": lambda settings: {name: name.title() for name in EDGE}},
        measures=[balance.Chance("won", "Wins when played", axis="hero", optional=True)],
    )
    options = {"games": 2000, "no_compile": True}
    dealt = balance.simulate(own, settings={"dealt": True}, **options)
    rates = dealt.to_dict()["win_rate_by_character"]
    assert rates == pytest.approx({"ant": 0.2, "bee": 0.5, "cat": 0.8}, abs=0.04)
    assert any("--target won=equal" in each for each in dealt.warnings)
    fixed = balance.simulate(own, **options)
    assert any("cannot be told from the seats'" in each for each in fixed.findings)
    assert [each.partition(":")[0] for each in fixed.warnings] == ["Unfair line-up"]


def test_a_target_on_one_seat_shows_the_other_and_the_ties():
    settings = {"sides": 10, "margin": 1}
    tuned = balance.tune(game, "bonus=0..1", "win_rate=44%..46%", settings=settings)
    now, before = next(each for each in tuned.findings if "Before" in each).split("Before")
    assert "Seat 1 wins 45%, Seat 2 wins 28% and 27% are tied" in now
    assert "Seat 1 wins 36%, Seat 2 wins 36% and 28% are tied" in before


def test_a_gap_that_shrinks_does_not_hide_one_that_grows():
    settings = {"dealt": True, "bonus": 4, "sides": 6}
    assert verdict("bonus=0 sides=3", DEALT, **settings).startswith("fairer in one way, less fair")


def test_a_larger_table_is_no_fairer_for_its_smaller_shares():
    """With d20s, a bonus of 2 is worth a gap of about 20 points among two, and 14 among five."""
    assert verdict("players=5", sides=20, bonus=2) == "less fair"


def test_a_sweep_leads_with_the_gap_that_it_judges():
    swept = balance.sweep(game, "bonus=0..2", settings={"by_lot": True}, games=2000)
    assert swept.findings[0].startswith("Gap between turn orders")
    assert swept.table.order_gap.iloc[-1] == pytest.approx(13 / 16 - 1 / 16, abs=0.04)


def test_a_character_in_several_seats_has_the_wins_of_each():
    result = simulate(DEALT, players=3, second="bee", bonus=2)
    wins = [
        chance(lambda a, b, c: a + 2 > max(b + 1, c), 3),
        chance(lambda a, b, c: b + 1 > max(a + 2, c), 3),
        chance(lambda a, b, c: c > max(a + 2, b + 1), 3),
    ]
    assert holds(figure(result, "win_rate_by_character.ant"), (wins[0] + wins[2]) / 2 / sum(wins))


def test_equal_levels_the_turn_order_at_each_table():
    options = {"settings": {"by_lot": True, "bonus": 2}, "across": "players=2,3", "games": 50_000}
    tuned = balance.tune(game, "bonus=-2..2", "win_rate_by_order=equal", **options)
    assert (tuned.reached, tuned.changes) == (True, {"bonus": 0})


def test_even_seats_do_not_hide_an_unfair_turn_order():
    options = {"settings": {"by_lot": True, "bonus": 2}, "games": GAMES}
    tuned = balance.tune(game, "bonus=-2..2", "seat_gap=..5%", **options)
    assert not tuned.changes
    assert [each.partition(":")[0] for each in tuned.warnings] == ["Unfair turn order"]


@pytest.mark.slow
def test_a_game_with_line_ups_passes_its_check():
    assert any("plain Python plays the same" in each for each in balance.check(SET))
