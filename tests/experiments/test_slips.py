"""Things that a game's author would naturally write, which must work or be refused."""

from typing import Literal

import pytest

import balance
from balance import LOSS, TIMEOUT, WIN, next_turn, roll

both_ways = pytest.mark.parametrize("no_compile", [False, True])


class Nothing(balance.Record):
    pass


class Settings(balance.Settings):
    players: int = 2
    mode: Literal["easy", "fair", "hard"] = "fair"


def simulate(play, no_compile, competitive=False, **options):
    game = balance.Game(
        name="slip", play=play, state=Nothing, settings=Settings, competitive=competitive
    )
    return balance.simulate(game, **{"games": 20, "no_compile": no_compile} | options)


def another_turn_for_a_six(game):
    """The first to roll a 1 wins."""
    while next_turn(game):
        die = roll(game.dice, 6)
        if die == 1:
            return game.seat
        if die == 6:
            game.next_seat = game.seat
    return TIMEOUT


def random_first_player(game):
    game.next_seat = roll(game.setup, 2) - 1
    return another_turn_for_a_six(game)


@pytest.mark.parametrize(
    # p = 1/6 + p/6 + 4/6 (1 - p), and every roll ends the game one time in six.
    ("play", "first_seat"),
    [(another_turn_for_a_six, 5 / 9), (random_first_player, 1 / 2)],
)
def test_the_order_of_turns_can_change_and_each_turn_has_new_dice(play, first_seat):
    result = simulate(play, False, competitive=True, games=50_000)
    assert result.win_rate == pytest.approx(first_seat, abs=0.008)
    assert result.mean_turns == pytest.approx(6, abs=0.08)


def by_mode(game):
    mode = game.rules.mode
    if mode == "easy":
        return WIN
    return LOSS if game.rules.mode not in ("easy", "fair") and mode == 2 else balance.TIE


@both_ways
def test_a_literal_can_be_compared_with_its_word(no_compile):
    for mode, outcome in {"easy": "win", "fair": "tie", "hard": "loss"}.items():
        assert simulate(by_mode, no_compile, settings={"mode": mode}).outcomes.rate[outcome] == 1


def misspelt_mode(game):
    return WIN if game.rules.mode != "esay" else LOSS


def truth_for_an_outcome(game):
    return roll(game.dice, 6) > 6


@both_ways
@pytest.mark.parametrize(
    ("play", "cause"),
    [(misspelt_mode, "Did you mean 'easy'"), (truth_for_an_outcome, "must return WIN")],
)
def test_what_would_give_a_wrong_number_is_refused(play, cause, no_compile):
    with pytest.raises(balance.BalanceError, match=cause):
        simulate(play, no_compile)


def test_a_number_compared_with_text_is_refused():
    with pytest.raises(balance.InputError, match="compared with text"):
        simulate(lambda game: WIN if game.seats == "two" else LOSS, False)


HAND, CALLS = [], []


def forgets_to_empty_the_hand(game):
    HAND.append(roll(game.dice, 6))
    return WIN if len(HAND) < 3 else LOSS


def counts_its_calls(game):
    CALLS.append(1)
    return WIN


def test_plain_python_may_not_carry_one_game_into_the_next():
    with pytest.raises(balance.RunError, match="through a global"):
        simulate(forgets_to_empty_the_hand, True)
    result = simulate(counts_its_calls, True)
    assert result.wins == 20
    assert any("next_turn" in warning for warning in result.warnings)


def test_another_games_strategy_file_is_refused(cli, tmp_path):
    for text in (
        "PARAMS = {}\ndef keep(v):\n    return 1",
        "def roll_again(view):\n    return 0\ndef keep(view):\n    return 1",
    ):
        (tmp_path / "mine.py").write_text(text)
        ran = cli("simulate pig.py --strategy mine.py")
        assert ran.status == 2
        assert "roll_again" in ran.err


def reads_before_setting(game):
    if roll(game.dice, 6) > 3:
        bonus = 5
    return WIN if bonus == 5 else LOSS


def halves(game):
    return WIN if 2 ** -roll(game.dice, 2) > 0.3 else LOSS


@pytest.mark.parametrize(
    ("play", "cause"), [(reads_before_setting, "UnboundLocalError"), (halves, "negative power")]
)
def test_code_that_compiles_to_something_else_is_refused_every_time(play, cause):
    for _ in range(2):
        with pytest.raises(balance.RunError, match=cause):
            simulate(play, False)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("import balance", "import balance, random\nFIRST = random.choice([0, 1])"), "line 4"),
        (("settings=Settings", "settings=Settings()"), "with no ()"),
        (("strategies=[", "strategies=[hold_at, "), "a Strategy(...) for each"),
        (("players: int", "n_players: int"), "a setting called `players`"),
        (("strategies=[", "strategies=[balance.Strategy('idle'), "), "makes no decision"),
        (("score = balance.row(int, 6)", "score: list[int]"), "row(int, 6)"),
        (('labels=["hold", "roll"]', 'choices=["a", 2]'), "`choices` is how many"),
        (("setting(6,", "setting(60,"), "sides must be from 2 to 20"),
    ],
)
def test_a_slip_in_a_games_declaration_gets_a_plain_message(cli, tmp_path, edit, cause):
    (tmp_path / "slip.py").write_text((tmp_path / "pig.py").read_text().replace(*edit))
    ran = cli("simulate slip.py")
    assert ran.status == 2
    assert cause in ran.err


@pytest.mark.parametrize(
    "line",
    [
        "compare zombies --variant deck.zombie=+2",
        "simulate dungeon --set hero.attack=+1",
        "sweep zombies --vary deck.zombie=+1,+2",
        "tune zombies --vary deck.zombie=0..+2 --target win_rate=60%",
    ],
)
def test_plus_two_is_not_taken_for_two(cli, line):
    ran = cli(line)
    assert (ran.status, "give the" in ran.err) == (2, True)


def test_a_figure_that_can_be_negative_may_have_a_sign():
    settings = balance.rules("zombies", settings="cards.zombie.speed_bonus=+2").settings
    assert settings["cards"]["zombie"]["speed_bonus"] == 2
