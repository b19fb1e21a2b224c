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
    result = tune("longest=4..12", {"level_reach": (0.2, None), "level_reach.4": (0.38, 0.42)})
    assert result.changes == {"longest": 5}
    assert len(result.targets) == 4


def test_across_holds_the_target_everywhere():
    result = tune("deck.prize=0..20", "win_rate=48%..58%", across="extra_blanks=0,2")
    assert result.reached
    assert [each["scenario"] for each in result.targets] == ["extra_blanks=0", "extra_blanks=2"]
    assert all(0.48 <= truth(result.changes, extra_blanks=n) <= 0.58 for n in (0, 2))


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
    ],
)
def test_bad_input_is_refused(vary, target, options, cause):
    with pytest.raises(balance.InputError, match=cause):
        tune(vary, target, **options)
