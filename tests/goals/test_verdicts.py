"""Experiments judged by a goal, against figures that follow from the games' rules."""

import dataclasses
import statistics

import pytest

import balance
from balance.experiments.since import what_moved
from balance.running import kept
from tests import lottery
from tests.goals import haul, rerolls, wager
from tests.goals.wager import shrewd, stubborn

GAMES = 20_000


def holds(interval, truth):
    """Within the 95% interval made half as wide again, as these tests have many."""
    low, high = interval
    return abs(truth - (low + high) / 2) <= 0.75 * (high - low)


def said(result):
    return " ".join(result.findings)


def shown(result):
    return " ".join(repr(result).split())


def rows(result, panel):
    chart = next(each.chart for each in result._outline(True).panels() if each.name == panel)
    return chart.rows


def test_a_ladder_ranks_by_payout_though_the_worse_strategy_wins_more_hands():
    assert wager.win_rate(stubborn) > wager.win_rate(shrewd)
    assert (wager.payout(stubborn), wager.payout(shrewd)) == (0, 10 / 36)
    result = balance.ladder(wager.game, goal="payout", games=GAMES)
    rung = next(each for each in result.to_dict()["variants"] if each["label"] == "shrewd")
    assert (rung["verdict"], rung["goal"], rung["goal_better"]) == ("higher", "payout", "higher")
    assert holds(rung["goal_ci"], 10 / 36) and holds(rung["goal_difference_ci"], 10 / 36)
    assert holds(rung["difference_ci"], -1 / 36) and rung["difference"] < 0
    assert [each.label for each in rows(result, "ladder")] == ["random", "stubborn", "shrewd"]
    assert "From stubborn to shrewd" in said(result)
    assert "Stubborn wins more games than shrewd" in said(result)


def test_with_low_the_ranking_turns_round_and_the_words_say_which_is_better():
    result = balance.ladder(wager.game, goal="payout:low", games=GAMES)
    assert [each.label for each in rows(result, "ladder")] == ["shrewd", "stubborn", "random"]
    assert dict(zip(result.table.label, result.table.verdict, strict=True))["shrewd"] == "higher"
    assert "higher (worse)" in shown(result) and "lower (better)" in shown(result)


def test_a_change_that_moves_no_win_is_seen_in_the_goal_and_its_charts():
    result = balance.compare(wager.game, {"pays": 2}, goal="payout", games=GAMES)
    row, gain = result.table.iloc[1], wager.payout(stubborn, pays=2)
    assert (row.verdict, row.difference, row.goal) == ("higher", 0, "payout")
    assert holds((row.goal_difference_low, row.goal_difference_high), gain)
    assert holds(rows(result, "differences")[0].marks[0].estimate[1:3], gain)
    assert rows(result, "side_by_side")[0][0] == "Payout"
    assert {"goal_curves", "payout"} <= result.figures().keys()


def test_a_sweep_maps_the_goal():
    vary = {"edge": [0, 1, 2], "pays": [1, 3]}
    result = balance.sweep(wager.game, vary, goal="payout", games=GAMES)
    main = next(result._outline(True).panels())
    for pays, row in zip(vary["pays"], main.chart.charts[0][1].rows, strict=True):
        exact = [wager.payout(stubborn, edge=edge, pays=pays) for edge in vary["edge"]]
        assert list(map(float, row.texts)) == pytest.approx(exact, abs=0.04)


def test_a_cards_worth_is_in_the_goal():
    result = balance.impact(haul.game, card="gem", goal="gold", games=GAMES)
    assert result.findings[0].startswith("One more Gem raises “Gold” by 3: it is worth about three")
    verdicts = {each.label: each.verdict for each in result.variants}
    assert (verdicts["Gem +1"], verdicts["Gem -1"]) == ("higher", "lower")
    assert verdicts["Stone +1"] == "no difference seen; it was the same in every game"


@pytest.mark.parametrize(
    ("goal", "verdict", "change"),
    [
        ("turns:low", "higher", 1),
        ("mean_level", "higher", 1),
        ("level", "higher", 1),
        ("turns.p90", "higher", 2),
        ("turns.by_2", "lower", 2 / 6 - 2 / 4),
        ("level_reach.3", "higher", 4 / 6 - 2 / 4),
    ],
)
def test_any_statistic_may_be_the_goal(goal, verdict, change):
    variant = balance.compare(lottery.game, {"longest": 6}, goal=goal, games=5000).variants[1]
    assert variant.verdict == verdict and holds(variant.goal_difference_ci, change)


def test_a_goal_that_some_games_lack_says_which_it_is_taken_from():
    variants = [{"edge": 2}, {"edge": 6}]
    result = balance.compare(wager.game, variants, goal="won_by", games=GAMES)
    _, fewer, none = result.variants
    assert holds(fewer.goal_ci, (3 * 1 + 2 * 2 + 1 * 3) / 6)
    assert none.verdict.startswith("cannot tell")
    assert "only from the games that have it: from 0% to 4" in said(result)
    assert "Games counted" in shown(result) and result.figures()
    cut = balance.simulate(lottery.game, goal="turns", settings={"max_turns": 2}, games=GAMES)
    assert "only from the games that finished: 50% of them all" in said(cut)


def test_a_game_that_cannot_be_won_still_has_a_figure_for_a_goal():
    variant = {"deck.prize": 0, "deck.joker": 0, "longest": 2}
    result = balance.compare(lottery.game, variant, goal="mean_level", games=2000)
    assert result.table.verdict[1] == "lower" and result.to_dict()["variants"][1]["unwinnable"]
    assert any("cannot be won" in each for each in result.warnings)


def test_a_game_with_no_winner_is_not_reported_as_always_won():
    for result in (
        balance.simulate(haul.game, goal="gold", games=2000),
        balance.compare(haul.game, {"deck.gem": 2}, goal="gold", games=2000),
    ):
        outline = result._outline(True)
        text = " ".join([shown(result), *(each.title for each in outline.panels())])
        assert not any(word in text.lower() for word in ("100%", " win", " won"))
    assert (
        balance.simulate(haul.game, goal="gold", games=2000)._outline(True).headlines.figures[0][0]
        == "Gold"
    )


def test_with_no_goal_and_no_loser_the_one_headline_is_judged_but_not_called_better():
    result = balance.compare(haul.game, {"deck.gem": 2}, games=2000)
    data = result.to_dict()["variants"][1]
    assert (data["verdict"], data["goal"], data["goal_better"]) == ("higher", "gold", None)
    assert "--goal gold" in said(result)
    named = balance.compare(haul.game, {"deck.gem": 2}, goal="win_rate", games=2000)
    assert named.variants[1].verdict.startswith("no difference seen")
    assert "--goal" not in said(balance.compare(wager.game, {"pays": 2}, games=2000))


def test_with_several_headlines_they_are_named_and_none_is_chosen():
    measures = [haul.GOLD, dataclasses.replace(haul.CARDS, headline=True)]
    game = dataclasses.replace(haul.game, measures=measures)
    result = balance.compare(game, {"deck.gem": 2}, games=200, no_compile=True)
    assert result.variants[1].goal is None
    assert "tells nothing" in result.findings[0]
    assert "--goal gold or --goal cards" in result.findings[0]


def test_a_measure_by_seat_is_the_first_seats_unless_another_seat_alone_changes():
    variants = [{"bonus": 1}, {"strategy.2.under": 4}]
    result = balance.compare(rerolls.game, variants, goal="points", games=GAMES)
    _, bonus, seat = result.variants
    assert (bonus.goal, seat.goal) == ("points.1", "points.2")
    assert bonus.goal_difference == pytest.approx(1)
    assert holds(seat.goal_difference_ci, rerolls.points(4) - rerolls.points(2))
    alone = balance.simulate(rerolls.game, goal="points", games=200)
    assert "this goes by Seat 1's" in said(alone)
    named = balance.compare(rerolls.game, variants[1], goal="points.1", games=200)
    assert named.variants[1].goal == "points.1"


def test_a_best_reply_can_be_swept():
    result = balance.sweep(rerolls.game, {"strategy.2.under": [1, 2, 4]}, games=GAMES)
    assert [each.verdict for each in result.variants[1:]] == ["weaker", "the same game", "stronger"]
    curve = next(result._outline(True).panels()).chart.curves[0]
    for under, (_, *interval) in zip(curve.xs, curve.estimates, strict=True):
        assert holds(interval, rerolls.win_rate(under, against=2))
    assert "every seat" not in said(result)


def test_one_seats_strategy_is_judged_by_its_wins_and_a_rule_by_fairness():
    variants = [{"strategy.2.under": 4}, {"bonus": 1}, {"bonus": 1, "strategy.2.under": 4}]
    result = balance.compare(rerolls.game, variants, games=GAMES)
    assert [each.verdict for each in result.variants[1:]] == ["stronger", "less fair", "less fair"]
    first_seat = rerolls.win_rate(2, against=4) - rerolls.win_rate(2, against=2)
    assert holds(result.variants[1].difference_ci, first_seat)


def test_a_change_for_every_seat_is_not_advice():
    swept = balance.sweep(rerolls.game, {"strategy.under": [4, 7]}, games=GAMES)
    compared = balance.compare(rerolls.game, {"strategy": "random"}, games=200)
    for result in swept, compared:
        assert "every seat at once" in result.findings[0]
        assert "strategy.N.PARAM" in result.findings[0]
        assert not {"stronger", "weaker"} & set(result.table.verdict)
    assert "every seat" in next(swept._outline(True).panels()).title


def half_width(result):
    return (result.goal_ci[1] - result.goal_ci[0]) / 2


def test_precision_is_in_the_goals_units():
    assert balance.simulate(haul.game, goal="gold", precision=2).games == 5000
    result = balance.simulate(haul.game, goal="gold", precision=0.04)
    needed = (4 * 2**2 + 6**2) / 4 * (1.96 / 0.04) ** 2
    assert half_width(result) <= 0.04 and abs(result.games - needed) < 6000
    short = balance.simulate(haul.game, goal="gold", precision=0.04, games=1000)
    assert any("short of 0.04" in each for each in short.warnings)


def test_a_percentage_is_of_the_mean_or_of_the_spread_if_that_is_larger():
    gold = balance.simulate(haul.game, goal="gold", precision="0.5%")
    assert 0.9 < half_width(gold) / (0.005 * 7) < 1.01
    assert "--precision 0.5%" in gold._played.plan.command
    payout = balance.simulate(wager.game, goal="payout", precision="1%")  # whose mean is 0
    assert 0.9 < half_width(payout) / (0.01 * statistics.pstdev(wager.payouts(stubborn))) < 1.01


def test_precision_does_not_wait_for_ever_for_a_goal_that_never_comes_up():
    result = balance.simulate(wager.game, goal="won_by", settings={"edge": 6}, precision=0.1)
    assert any("precision is not known" in each for each in result.warnings)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"goal": "pay"}, "payout"),
        ({"goal": "payout:less"}, "payout:low"),
        ({"precision": 2}, "name it with --goal"),
        ({"goal": True}, "name of a measure"),
        ({"goal": "payout", "precision": 0}, "in the units of payout"),
        ({"goal": "doubled", "precision": 2}, "a rate cannot be 2"),
    ],
)
def test_what_cannot_be_a_goal_is_refused(options, words):
    with pytest.raises(balance.InputError, match=words):
        balance.simulate(wager.game, **options)


def test_a_family_is_no_goal():
    with pytest.raises(balance.InputError, match=r"drawn\.prize"):
        balance.simulate(lottery.game, goal="drawn")


def test_a_saved_run_remembers_the_goal_that_it_was_last_given(tmp_path):
    for goal, verdict in ("payout:low", "higher"), ("won_by", "no difference seen"):
        options = {"goal": goal, "games": 2000, "out": tmp_path / "run"}
        played = balance.compare(wager.game, {"pays": 2}, **options)
        loaded = balance.load(tmp_path / "run")
        assert loaded.variants[1].verdict.startswith(verdict) and shown(loaded) == shown(played)


def test_a_batch_shows_each_runs_own_goal(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(
        f"game = '{wager.__file__}'\ncommand = 'compare'\nvariant = 'edge=1'\nn = 2000\n"
        "[[run]]\ngoal = 'payout'\n[[run]]\n"
    )
    result = balance.batch(study)
    assert list(result.table.verdict) == ["", "lower", "", "harder"]
    assert result.table.goal_value[1] == pytest.approx(wager.payout(stubborn, edge=1), abs=0.07)
    assert "Payout" in shown(result) and "Win rate" in shown(result)


def test_a_watch_pairs_a_goal_that_is_no_headline():
    with kept.wanted():
        before, now = (
            balance.simulate(haul.game, goal="cards:low", settings={"deck.stone": n}, games=2000)
            for n in (2, 3)
        )
    now._moved = what_moved(before._gist(), now._gist(), ["haul.py"])
    since = now.to_dict()["since_last_run"]
    assert since["scenarios"][0]["verdict"] == "higher"
    assert holds(since["scenarios"][0]["goal_difference_ci"], 0.5)
    assert "Higher (worse): “Cards found” moved by +0.5" in " ".join(since["findings"])


def test_tune_shows_what_its_answer_does_to_the_goal():
    options = {"vary": {"edge": "0..2"}, "target": "win_rate=25%..30%", "games": 5000}
    result = balance.tune(wager.game, goal="payout", **options)
    assert result.changes == {"edge": 1} and "Payout" in shown(result)
    payout = next(row for row in rows(result, "side_by_side") if row[0] == "Payout")
    assert float(payout[2]) == pytest.approx(wager.payout(stubborn, edge=1), abs=0.05)
