"""`compare`, `sweep`, `impact` and `ladder`, on games whose answers are known."""

import pytest

import balance
from balance.native import compiler
from tests import lottery
from tests.conftest import EXAMPLES

PIG = EXAMPLES / "pig.py"


def covers(variant, truth, slack=1.5):
    low, high = variant.difference_ci
    return abs(variant.difference - truth) < slack * (high - low) / 2


def test_compare_says_easier_harder_or_how_many_more_games():
    variants = [{"deck.prize": 7}, "deck.blank=10 deck.dud=3", "deck.dud=1 deck.blank=9"]
    baseline, easier, harder, level = balance.compare(lottery.game, variants, games=5000).variants
    assert (baseline.label, baseline.changes, baseline.difference) == ("baseline", {}, 0)
    assert (easier.verdict, harder.verdict) == ("easier", "harder")
    assert harder.changes == {"deck.blank": 10, "deck.dud": 3}
    assert covers(easier, lottery.win_rate(prize=7) - 0.4)
    assert covers(harder, lottery.win_rate(blank=10, dud=3) - 0.4)
    assert level.verdict.startswith("no difference seen; about ")
    assert level.verdict.endswith(" more games would tell")


def test_a_scenario_against_itself_differs_by_exactly_nothing():
    result = balance.compare(lottery.game, "deck.prize=6", games=2000)
    assert (result.variants[1].difference, result.variants[1].difference_ci) == (0, (0, 0))
    assert (result.differences[["difference", "low", "high"]] == 0).all(axis=None)


def test_a_change_that_decides_no_game_does_not_ask_for_more_games():
    verdict = balance.compare(lottery.game, "longest=6", games=2000).variants[1].verdict
    assert verdict == "no difference seen; it did not change who won in any game"


def test_every_measure_is_compared():
    differences = balance.compare(lottery.game, "longest=6", games=5000).differences
    turns = differences.set_index("measure").loc["turns"]
    assert turns.low < 1 < turns.high
    assert {"death_turn", "minutes", "mean_level", "drawn.prize"} <= set(differences.measure)


def test_precision_applies_to_each_difference():
    result = balance.compare(lottery.game, ["deck.prize=7", "deck.prize=20"], precision=0.004)
    widths = [high - low for low, high in (each.difference_ci for each in result.variants[1:])]
    assert 0.007 < max(widths) <= 0.008


def never(view):
    return False


def test_across_repeats_the_comparison_and_flags_a_disagreement():
    shy = balance.Strategy("shy", claim=never)
    across = {"strategy": ["keen", shy]}
    result = balance.compare(lottery.game, "deck.prize=12", across=across, games=5000)
    assert [each.strategy for each in result.variants] == ["keen", "keen", "shy", "shy"]
    assert result.variants[3].difference == 0
    assert any("easier with the keen strategy" in warning for warning in result.warnings)


def test_a_variant_may_not_undo_across():
    with pytest.raises(balance.InputError, match="which --across sets too"):
        balance.compare(lottery.game, "longest=9", across="longest=2,3")


def test_a_competitive_game_gets_fairer_or_less_fair():
    # The first move matters more in a shorter race.
    result = balance.compare(PIG, ["target=10", "target=600"], games=20_000)
    assert [each.verdict for each in result.variants[1:]] == ["less fair", "fairer"]
    assert list(result.table.seat_gap) == pytest.approx(list(2 * result.table.win_rate - 1))


def test_sweep_plays_the_whole_grid_without_compiling_again(monkeypatch):
    balance.sweep(lottery.game, "deck.prize=1", games=10)
    monkeypatch.setattr(compiler, "build", None)
    table = balance.sweep(
        lottery.game, {"deck.prize": range(1, 6), "Deck.Blank": "0,9"}, games=4000
    ).table
    assert list(table.iloc[0][["label", "deck.prize", "deck.blank"]]) == ["baseline", 6, 8]
    assert len(table) == 11
    for _, row in table.iterrows():
        truth = lottery.win_rate(prize=row["deck.prize"], blank=row["deck.blank"])
        assert row.win_rate == pytest.approx(truth, abs=0.03)


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        (None, "needs something to vary"),
        ("deck.prize", "give the values"),
        ("deck.prise=1..3", "deck.prize"),
        ("longest=99..101", "with longest=101"),
        (["longest=1,2", "longest=3"], "given twice"),
        (["deck.prize=0..200", "deck.blank=0..200"], "the limit is 10,000"),
    ],
)
def test_a_bad_sweep_is_refused(vary, cause):
    with pytest.raises(balance.InputError, match=cause):
        balance.sweep(lottery.game, vary)


def test_impact_moves_each_card_both_ways_with_widened_intervals():
    result = balance.impact(lottery.game, games=10_000)
    assert len(result.variants) == 9
    for variant in result.variants[1:]:
        ((key, count),) = variant.changes.items()
        assert covers(variant, lottery.win_rate(**{key.removeprefix("deck."): count}) - 0.4, 1)
    alone = balance.compare(lottery.game, "deck.prize=7", games=10_000).variants[1]
    among = next(each for each in result.variants if each.changes == alone.changes)
    widths = [each.difference_ci[1] - each.difference for each in (among, alone)]
    assert widths[0] / widths[1] == pytest.approx(2.7344 / 1.96, abs=0.001)  # z for 0.05 / 8


def test_impact_lists_apart_what_cannot_be_won():
    result = balance.impact(lottery.game, games=500, settings="deck.prize=1 deck.joker=0")
    assert list(result.table.query("verdict == 'cannot be won'").label) == ["Prize -1"]
    assert "Cannot be won: Prize -1" in repr(result)
    assert "Joker -1" not in set(result.table.label)


def test_a_swap_keeps_the_size_and_names_a_familiar_card():
    result = balance.impact(lottery.game, card="Prize", instead_of="blank", games=40_000)
    assert result.variants[1].changes == {"deck.prize": 7, "deck.blank": 7}
    assert covers(result.variants[1], 1 / 20)
    assert any("about two Joker cards" in sentence for sentence in result.findings)


def test_a_ladder_plays_every_strategy_with_the_baseline_first():
    keen, random = balance.ladder(lottery.game, games=5000).variants
    assert (keen.label, random.label, random.verdict) == ("keen", "random", "weaker")
    assert covers(random, -0.2)


def test_a_competitive_ladder_seats_each_rung_against_the_baseline():
    random = balance.ladder(PIG, games=2000).variants[1]
    assert random.strategy == "random,hold"
    assert random.win_rate < 0.1


def test_a_ladder_draws_each_strategys_way_through_the_stages():
    figure = balance.ladder(lottery.game, games=4000).figures()["level_reach"]
    lines = [line.get_ydata() for axes in figure.axes for line in axes.lines]
    curves = [list(line) for line in lines if len(line) == 4]
    assert curves == [pytest.approx([1, 0.75, 0.5, 0.25], abs=0.03)] * 2


def test_a_parameter_has_one_label_under_every_strategy():
    variant, across = {"strategy.mistakes": 1}, "strategy=keen,random"
    result = balance.compare(lottery.game, variant, across=across, games=5000)
    assert result.variants[1].label == result.variants[3].label == "strategy.mistakes=1"
    assert any("harder with the keen strategy" in warning for warning in result.warnings)
