"""Rival strategies in `ladder`, `compare`, `sweep` and `tune`, held to arithmetic."""

import pytest

import balance
from tests.competitive import dice_shop

DICE = list(dice_shop.DECK)
DEARER = "cards.large.cost=3"


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


def compare(variant=DEARER, **options):
    return balance.compare(dice_shop.game, variant, **{"games": 4000} | options)


@pytest.mark.parametrize("seats", [2, 3])
def test_a_ladder_ranks_by_the_rotated_figure_and_shows_the_first_seat_too(seats):
    result = balance.ladder(dice_shop.game, player=DICE, settings={"players": seats}, games=5000)
    for rung, data in zip(DICE, result.to_dict()["variants"], strict=True):
        tables = [[rung if at == seat else "small" for at in range(seats)] for seat in range(seats)]
        exact = sum(dice_shop.results(table)[seat] for seat, table in enumerate(tables)) / seats
        assert holds(data["rotated_win_rate_ci"], exact)
    assert result.table["rotated_win_rate"][2] == data["rotated_win_rate"]
    assert result.variants[2].verdict == "stronger"
    assert "Wins, seats rotated" in repr(result) and "Seat 1's win rate" in repr(result)


def test_a_ladder_tells_of_games_that_time_out_in_a_later_seat():
    settings = {"head_start": 0, "stall_at": 9}
    found = balance.ladder(dice_shop.game, player=DICE, settings=settings, games=200).findings
    assert any(each.startswith("Games timed out with large in a later seat") for each in found)


def test_a_ladder_rotates_a_goal_by_seat():
    result = balance.ladder(dice_shop.game, player=DICE, goal="points", games=5000)
    assert holds(result.variants[2].goal_ci, 4.5 + 0.5)  # the head start, in half of the games


def test_a_change_of_cost_is_judged_by_the_rivals():
    result = compare()
    variant = result.variants[1]
    assert [each["name"] for each in variant.rivals] == DICE
    for rival in variant.rivals:
        before, after = (
            dice_shop.strength(rival["name"]),
            dice_shop.strength(rival["name"], large=3),
        )
        assert holds(rival["strength_ci"], after) and holds(rival["difference_ci"], after - before)
    assert variant.verdict == "more even"
    assert "Losing: “large”" in result.findings[1] and "Gaining: “small”" in result.findings[1]
    assert result.table["strength.large_difference"][1] == variant.rivals[2]["difference"]
    assert "judged by what that does to rival strategies" in repr(result)


@pytest.mark.parametrize(
    ("variant", "options", "rivals"),
    [
        (DEARER, {"strategy": "large,small"}, ["large", "small"]),
        (DEARER, {"player": ["random", "large"]}, ["random", "large"]),
        (DEARER, {"goal": "win_rate"}, []),
        ("head_start=2", {}, []),
        ("head_start=2", {"player": DICE[:2]}, DICE[:2]),
        (f"{DEARER} strategy.2=large", {}, []),
    ],
)
def test_who_the_rivals_are(variant, options, rivals):
    found = compare(variant, games=10, **options).variants[1].rivals
    assert [each["name"] for each in found] == rivals


@pytest.mark.parametrize(
    ("variant", "verdict"),
    [
        ("cards.small.cost=3", "less even"),
        ("cards.large.cost=3 cards.medium.sides=10", "shifts the rivals"),  # the two change places
        ("margin=50", "shifts the rivals"),  # every game is a tie
        ("stall_at=98", "no difference seen among the rivals"),
        ("stall_at=0 head_start=9", "cannot tell"),
    ],
)
def test_verdicts(variant, verdict):
    result = compare(variant, player=DICE)
    assert result.variants[1].verdict == verdict
    assert "nan" not in repr(result)
    assert any("Timeouts" in each for each in result.warnings) == (verdict == "cannot tell")


def test_a_sweep_is_saved_and_plays_to_a_precision(tmp_path):
    result = balance.sweep(
        dice_shop.game, "cards.large.cost=0..6", precision=0.01, out=tmp_path / "a"
    )
    rivals = [rival for each in result.variants for rival in each.rivals]
    assert max(high - low for low, high in (each["difference_ci"] for each in rivals)) <= 0.02
    assert "The most even seen is “Large cost 3”" in " ".join(result.findings)
    assert balance.load(tmp_path / "a").findings == result.findings


@pytest.mark.parametrize(
    "asked",
    [
        {"target": "strength=45%..55%"},
        {"target": "large=45%..55%"},
        {"target": "strength.small:die=2=45%..55%", "player": ["small", "small:die=2"]},
    ],
)
def test_tune_sets_a_cost_by_the_strength_of_the_rivals(asked):
    fitting = [cost for cost in range(7) if 0.45 < dice_shop.strength("large", large=cost) < 0.55]
    result = balance.tune(dice_shop.game, "cards.large.cost=0..6", games=4000, **asked)
    assert result.reached and [result.changes["cards.large.cost"]] == fitting


def test_what_rivals_cannot_do_is_refused():
    with pytest.raises(balance.InputError, match="not competitive"):
        balance.compare("zombies", "players=2", player=["greedy", "random"])
    with pytest.raises(balance.InputError, match="Give each form of it as a --player"):
        compare("strategy.2=large", player=DICE)
    with pytest.raises(balance.InputError, match="'large' is not among the rivals"):
        balance.tune(dice_shop.game, "head_start", "large=50%", player=DICE[:2])
    with pytest.raises(balance.InputError, match="which --across sets too"):
        compare("strategy=large", across="strategy.2=small,medium")


def test_a_batch_shows_each_rivals_strength(tmp_path):
    study = tmp_path / "study.toml"
    run = f"command = 'compare'\ngames = 4000\nvariant = '{DEARER}'\n"
    study.write_text(f"game = '{dice_shop.__file__}'\n[[run]]\n{run}")
    batch = balance.batch(study, out=tmp_path / "runs")
    exact = [dice_shop.strength("large"), dice_shop.strength("large", large=3)]
    assert list(batch.table["strength.large"]) == pytest.approx(exact, abs=0.02)
    assert repr(batch).count("Strength") == 2 * len(DICE)
