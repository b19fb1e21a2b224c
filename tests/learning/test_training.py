"""Tiny players, trained on games whose best play is known."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import balance
from balance import progress
from tests.conftest import EXAMPLES
from tests.learning import references
from tests.learning.conftest import DOORS, HERE

pytestmark = pytest.mark.xdist_group("learning")

DEALS = np.array(list(itertools.product(range(10), repeat=3)))


def hasty(enough):
    """Its exact win rate."""
    door = np.where(DEALS[:, 0] >= enough, 0, np.where(DEALS[:, 1] >= enough, 1, 2))
    return (DEALS[np.arange(1000), door] == DEALS.max(axis=1)).mean()


def test_it_learns_from_nothing_and_is_held_against_each_strategy(doors_player):
    _, result = doors_player
    data = result.to_dict()
    assert data["games"] == 30_000
    assert data["win_rate"] > 0.97
    assert data["improved"] and not data["corrects"]
    against = {each["strategy"]: each for each in data["against"]}
    assert list(against) == ["random", "hasty"]
    assert against["hasty"]["own"] == pytest.approx(hasty(1), abs=0.025)
    assert against["hasty"]["score"] == pytest.approx(
        (1 + data["win_rate"] - hasty(1)) / 2, abs=0.02
    )
    assert [each["games"] for each in data["curve"]] == list(range(0, 30_001, 3000))
    assert "optimal" not in str(result)
    assert {"against", "curve"} <= result.figures().keys()


def test_swapping_face_down_coins_never_changes_a_choice():
    coin = {"won_by": "coin"}
    result = balance.learn(DOORS, games=4000, settings=coin, mix=True)
    usual, swapped = (
        balance.simulate(DOORS, strategy=result.strategy, games=3000, settings=coin | own).table
        for own in ({}, {"swapped": True})
    )
    assert (usual["outcome"] != swapped["outcome"]).all()
    assert usual["guess"].nunique() == 2
    assert usual[["door", "guess"]].equals(swapped[["door", "guess"]])
    assert not result.improved
    assert result.findings[0].startswith("It learned nothing")


def test_a_seed_trains_one_player_on_any_threads(tmp_path):
    def trained(**options):
        balance.learn(DOORS, games=2000, save=tmp_path / "x.player", force=True, **options)
        return (tmp_path / "x.player").read_bytes()

    assert trained(threads=1) == trained(threads=3) != trained(threads=1, seed=1)


def test_it_plays_for_a_goal_either_way():
    result = balance.learn(DOORS, games=15_000, goal="prize:low").to_dict()
    assert result["goal_value"] == pytest.approx(DEALS.min(axis=1).mean(), abs=0.12)
    assert all(each["lead"] > 2 and each["verdict"] == "ahead" for each in result["against"])


def test_decisions_that_are_not_named_are_left_to_the_strategy():
    both = {"won_by": "both"}
    result = balance.learn(DOORS, games=15_000, strategy="hasty", decisions="guess", settings=both)
    own, written = (
        balance.simulate(DOORS, strategy=each, games=5000, settings=both)
        for each in (result.strategy, "hasty")
    )
    assert own.table["door"].equals(written.table["door"])
    assert own.win_rate == pytest.approx(hasty(1), abs=0.03)  # it reads the lamp, a fraction


def test_it_corrects_a_strategy_from_a_file_that_lies_beside_it(cli):
    Path("bots").mkdir()
    Path("bots/last.py").write_text("def door(view):\n    return 2\n")
    ran = cli(f"learn {DOORS} --strategy bots/last.py -n 20k --save bots/better.player --json")
    assert ran.json["corrects"] and ran.json["win_rate"] > 0.9
    assert ran.json["curve"][0]["values"][0] == pytest.approx(hasty(10), abs=0.03)
    Path("bots").rename("moved")
    ran = cli(f"simulate {DOORS} --strategy moved/better.player -n 2000 --json")
    assert ran.json["win_rate"] > 0.9 and not ran.json["warnings"]
    assert "last.py: running it" in ran.err
    Path("moved/last.py").write_text("def door(view):\n    return 1\n")
    assert "has changed since" in cli(f"simulate {DOORS} --strategy moved/better.player -n 9").err
    Path("moved/last.py").unlink()
    assert "which is not there" in cli(f"simulate {DOORS} --strategy moved/better.player").err


def test_ctrl_c_keeps_the_best_so_far_and_training_goes_on_from_the_file(cli):
    def press():
        if progress.current().title == "Learning" and progress.current().reading().done >= 3000:
            if next(presses):
                raise KeyboardInterrupt

    presses = itertools.chain([True], itertools.repeat(False))
    with progress.checkpoints(press):
        ran = cli(f"learn {DOORS} -n 20k --save x.player --json")
    assert (ran.status, ran.json["games"], ran.json["stopped"]) == (130, 3000, True)
    stopped = cli(f"simulate {DOORS} --strategy x.player -n 20k --json").json["win_rate"]
    assert stopped > 0.6
    more = cli(f"learn {DOORS} --strategy x.player -n 20k --save x.player --force --json").json
    assert more["curve"][0]["values"][0] == pytest.approx(stopped, abs=0.02)
    assert more["win_rate"] >= stopped
    assert more["against"][-1]["strategy"] == "x.player"


def test_a_search_finds_the_best_parameter():
    result = balance.learn(DOORS, params=True, games=200_000)
    best = max(range(11), key=hasty)
    assert result.strategy == f"hasty:enough={best}"
    assert f"--strategy hasty:enough={best}" in str(result)
    again = balance.learn(DOORS, params=True, games=50_000, strategy=result.strategy)
    assert not again.improved and "--strategy" not in str(again)


def test_it_starts_from_how_far_it_got_and_still_prefers_winning():
    result = balance.learn(HERE / "tower.py", games=100_000).to_dict()
    assert result["against"][0]["own"] == 0
    assert result["win_rate"] == pytest.approx(0.2, abs=0.015)


@pytest.mark.slow
def test_partners_learn_cards_and_seats_counted_from_their_own(tmp_path):
    game = HERE / "gifts.py"
    result = balance.learn(game, games=30_000, save=tmp_path / "x.player")
    assert any("sees the top card of state.stock" in each for each in result.warnings)
    assert result.against[0]["score"] > 0.9

    def measures(**options):
        played = balance.simulate(game, strategy=tmp_path / "x.player", games=2000, **options)
        return played.to_dict()["measures"]

    assert measures()["to_partner"] == 4
    assert measures()["kept_better"] < 0.1
    assert (
        measures(settings={"deck.gem1": 0, "cards.new.name": "New", "deck.new": 4})["to_partner"]
        == 4
    )
    plain, compiled = (
        balance.simulate(game, strategy=result.strategy, games=30, no_compile=each).table
        for each in (True, False)
    )
    assert plain.equals(compiled)


@pytest.mark.slow
def test_one_that_mixes_is_hard_to_exploit_at_kuhn_poker():
    player = balance.learn(EXAMPLES / "kuhn.py", games=600_000, mix=True).strategy
    games = balance.simulate(EXAMPLES / "kuhn.py", strategy=player, games=200_000).table
    assert references.kuhn_exploitability(references.kuhn_policy(games)) < 0.03


def test_the_reference_for_kuhn_poker_knows_an_equilibrium():
    third = 1 / 3
    places = {"open": [0, 0, 0], "call_open": [0, third, 1], "bet_late": [third, 0, 1]}
    equilibrium = places | {"call_late": [0, third, 1]}
    assert references.kuhn_exploitability(equilibrium) == pytest.approx(0)
    assert references.kuhn_exploitability(dict.fromkeys(equilibrium, [0.5] * 3)) == pytest.approx(
        11 / 24
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--save x.toml", "such as x.player"),
        ("--save pig.py --force", "such as pig.player"),
        ("--decisions dor", "Did you mean 'door'?"),
        ("--seconds 0", "above 0"),
        ("--params --save x.player", "leave out --save"),
        ("--params --mix", "leave out --decisions"),
        ("--params --strategy random", "no parameters to search"),
        ("--strategy learned", "trains itself"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_training(cli, flags, message):
    ran = cli(f"learn {DOORS} {flags}")
    assert ran.status == 2 and message in ran.err


def test_a_batch_learns_once_and_then_finds_its_player_saved(cli):
    Path("study.toml").write_text(
        f"game = '{DOORS}'\n[[run]]\nname = 'a'\ncommand = 'learn'\nseconds = 0.3\n"
        "save = 'a.player'\n"
    )
    first, again = (cli("batch study.toml --json").json["runs"][0] for _ in range(2))
    assert (first["games"], first["against"]) == (again["games"], again["against"])
    loaded = balance.load("study-runs/a")
    assert loaded.to_dict()["curve"] == first["curve"]
    loaded.save("b.player")
    assert Path("b.player").read_bytes() == Path("a.player").read_bytes()


NIM = """import balance


class Settings(balance.Settings):
    players: int = 2


class State(balance.Record):
    heaps = balance.row(int, 3)


def is_there(view, move):
    return view.state.heaps[move // 5] > move % 5


TAKE = balance.Decision("take", "Five times the heap, and one less than is taken.", 15, is_there)


def play(game):
    heaps = game.state.heaps
    heaps[0], heaps[1], heaps[2] = 3, 4, 5
    while balance.next_turn(game):
        move = TAKE(game, game.seat)
        heaps[move // 5] -= move % 5 + 1
        if sum(heaps) == 0:
            return game.seat
    return balance.TIMEOUT


game = balance.Game(
    name="nim", competitive=True, settings=Settings, state=State, play=play, decisions=[TAKE]
)
"""
PERFECT = """def take(view):
    heaps = view.state.heaps
    odd = heaps[0] ^ heaps[1] ^ heaps[2]
    for heap in range(3):
        if heaps[heap] ^ odd < heaps[heap]:
            return 5 * heap + heaps[heap] - (heaps[heap] ^ odd) - 1
    return 0 if heaps[0] else 5 if heaps[1] else 10
"""


@pytest.mark.slow
def test_it_finds_the_win_at_nim_and_does_not_spoil_a_perfect_player(cli):
    Path("nim.py").write_text(NIM)
    Path("perfect.py").write_text(PERFECT)
    assert cli("learn nim.py -n 500k --save nim.player").status == 0
    assert cli("simulate nim.py --strategy nim.player,perfect.py -n 9 --json").json["wins"] == 9
    corrected = cli("learn nim.py --strategy perfect.py -n 50k --json").json
    assert not corrected["improved"]
    assert corrected["against"][0]["score"] > 0.995  # against random


def test_a_short_game_with_secrets_warns_wherever_a_player_who_does_not_mix_plays():
    kuhn = EXAMPLES / "kuhn.py"
    player = balance.learn(kuhn, games=500, strategy="random").strategy
    assert "--mix" in balance.simulate(kuhn, strategy=player, games=20_000).warnings[0]
    assert not balance.learn(kuhn, games=500, mix=True).warnings
