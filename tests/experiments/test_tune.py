"""`tune`, on a game where the truth about any deck is a line of arithmetic."""

import pytest

import balance
from tests import lottery


def truth(changes, **more):
    return lottery.win_rate(**{key.removeprefix("deck."): n for key, n in changes.items()} | more)


def tune(vary, target, **options):
    return balance.tune(lottery.game, vary, target, **{"games": 30_000} | options)


@pytest.mark.parametrize("planted", [2, 9, 13])
def test_it_recovers_a_planted_count(planted):
    result = tune("deck.prize=0..20", {"win_rate": lottery.win_rate(prize=planted)})
    assert (result.changes, result.reached) == ({"deck.prize": planted}, True)


def test_it_recovers_two_planted_settings_from_two_targets():
    vary = {"deck.blank": range(20), "longest": (1, 20)}
    result = tune(vary, {"win_rate": lottery.win_rate(blank=3), "mean_level": 6})
    assert result.changes == {"deck.blank": 3, "longest": 11}


@pytest.mark.slow
def test_it_recovers_a_planted_fraction():
    # A mistake forgets to claim half the time: 0.4 * (1 - 0.3 / 2).
    result = tune("strategy.mistakes=0..1", "win_rate=34%")
    assert result.changes["strategy.mistakes"] == pytest.approx(0.3, abs=0.05)


def test_it_makes_the_smallest_change_and_offers_different_ones():
    result = tune("deck.*", "win_rate=48%..52%", keep="deck_size")
    # Two prizes for two blanks or duds give 50%, and nothing smaller comes near.
    assert result.changes["deck.prize"] == 8
    assert len(result.changes) == 2
    assert result.alternatives
    for changes in [result.changes, *(each["changes"] for each in result.alternatives)]:
        assert truth(changes) == pytest.approx(0.5, abs=0.02)
        counts = {f"deck.{card}": count for card, (count, _) in lottery.DECK.items()} | changes
        assert sum(counts.values()) == 20
    assert all(each["changes"].keys() != result.changes.keys() for each in result.alternatives)


def test_a_game_already_on_target_is_left_alone():
    result = tune("deck.*", {"win_rate": (0.3, 0.5), "minutes": (None, 5)})
    assert (result.changes, result.reached) == ({}, True)


def test_the_winner_is_measured_on_seeds_that_the_search_never_saw(monkeypatch):
    from balance.running.runner import Runner

    seeds, play = [], Runner.play
    monkeypatch.setattr(
        Runner, "play", lambda self, job, step="": seeds.append(job.seed) or play(self, job, step)
    )
    result = tune("deck.prize=0..20", "win_rate=50%")
    assert len(set(seeds)) == len(seeds) > 1
    again = balance.simulate(lottery.game, settings=result.changes, games=30_000, seed=seeds[-1])
    assert result.targets[0]["got"] == again.win_rate


def test_an_impossible_target_gets_the_nearest_and_saves_nothing(tmp_path):
    result = tune("deck.prize=4..9", "win_rate=90%..", save=tmp_path / "tuned.toml")
    assert (result.changes, result.reached) == ({"deck.prize": 9}, False)
    assert [each["met"] for each in result.targets] == [False]
    assert not (tmp_path / "tuned.toml").exists()


def test_a_family_of_measures_is_a_target_on_each():
    # 12 blanks of 24 cards leave the prizes at 25%.
    result = tune("deck.blank=0..20", {"drawn": (None, 0.27), "drawn.blank": (0.49, 0.51)})
    assert result.changes == {"deck.blank": 12}
    assert sorted(each["wanted"][1] for each in result.targets) == [0.27, 0.27, 0.27, 0.51]


def test_across_holds_the_target_everywhere():
    result = tune("deck.prize=0..20", "win_rate=48%..58%", across="extra_blanks=0,2")
    assert result.reached
    assert [each["scenario"] for each in result.targets] == ["extra_blanks=0", "extra_blanks=2"]
    assert all(0.48 <= truth(result.changes, extra_blanks=n) <= 0.58 for n in (0, 2))


@pytest.mark.slow
def test_if_no_one_deck_will_do_each_table_gets_a_set_up_change():
    result = tune("deck.prize=0..30", "win_rate=46%..54%", across={"extra_blanks": [0, 12]})
    assert not result.reached
    assert result.set_ups
    for set_up in result.set_ups:
        blanks = int(set_up["scenario"].removeprefix("extra_blanks="))
        assert 0.46 <= truth(result.changes | set_up["changes"], extra_blanks=blanks) <= 0.54


def test_the_saved_rules_are_the_tuned_game_without_the_across_values(tmp_path):
    file = tmp_path / "tuned.toml"
    result = tune("deck.prize=0..20", "win_rate=48%..58%", across="extra_blanks=1,2", save=file)
    saved = balance.rules(lottery.game, rules=file).settings
    assert (saved["deck"]["prize"], saved["extra_blanks"]) == (result.changes["deck.prize"], 0)
    with pytest.raises(balance.InputError, match="force"):
        tune("deck.prize", "win_rate=50%", save=file)


@pytest.mark.parametrize(
    ("vary", "target", "options", "cause"),
    [
        (None, "win_rate=50%", {}, "something to vary"),
        ("deck.*", None, {}, "needs a target"),
        ("deck.*", "win_rate=60", {}, "60%"),
        ("deck.*", "winrate=60%", {}, "Did you mean 'win_rate'"),
        ("deck.*", "turns=60%", {}, "not a rate"),
        ("deck.prize=-2..3", "win_rate=60%", {}, "deck.prize"),
        ("deck.prize=1.5..3", "win_rate=60%", {}, "whole numbers"),
        ("deck.prize=5..7", "win_rate=60%", {"keep": "deck_size=30"}, "19 to 21 cards"),
        ("deck.*", "win_rate=60%", {"keep": "size"}, "deck_size"),
        ("longest", "turns=3", {"across": "longest=1,2"}, "both --vary and --across"),
        ("longest", "turns=3", {"save": "deck.csv"}, "longest"),
        ("longest", "turns=3", {"save": "x.csv", "csv": "x.csv"}, "both name"),
        (["longest=1..3", "longest=2..4"], "turns=3", {}, "varied twice"),
        ("longest=2..6", "level_reach=10%..", {}, "changes what the target level_reach covers"),
        ("deck.prize", "turns=3", {"keep": "deck_size", "across": "deck.dud=1,2"}, "--keep"),
    ],
)
def test_bad_input_is_refused(vary, target, options, cause):
    with pytest.raises(balance.InputError, match=cause):
        tune(vary, target, **options)


def test_a_varied_parameter_is_set_in_every_strategy_even_at_the_first_ones_value():
    result = tune(
        "strategy.mistakes=0,0.5", "win_rate=38%..", across="strategy=keen,keen:mistakes=1"
    )
    assert (result.changes, result.reached) == ({"strategy.mistakes": 0}, True)


def test_too_few_games_for_the_band_are_warned_of():
    assert "too few" in tune("deck.prize", "win_rate=40%", games=500).warnings[0]


def test_a_sheet_is_saved_with_word_of_what_it_cannot_hold(tmp_path, caplog):
    tune("deck.prize", "win_rate=40%..", settings="extra_blanks=2", save=tmp_path / "deck.csv")
    assert "play it with the same extra_blanks" in caplog.text
