"""Warnings of a result that has collapsed, of why games time out, and of changes not played."""

import contextlib
import shlex
import sys

import pytest

import balance
from balance import LOSS, TIMEOUT, WIN, chance, next_turn, setting
from balance.cli.main import main
from tests import lottery

RARE_PRIZE = {"deck.prize": 1, "deck.joker": 0, "deck.blank": 200}


def warned(result, start):
    return [each for each in result.warnings if each.startswith(start)]


def compare(*variants, games=2000, **options):
    return balance.compare(lottery.game, variant=list(variants), games=games, **options)


def test_a_variant_that_loses_nearly_all_its_wins_is_warned_of():
    # 1 win in 203, against 8 in 20.
    (warning,) = warned(compare(RARE_PRIZE), "Collapse")
    assert "The strategy keen may be the cause" in warning and "--strategy learned" in warning
    assert "To check: balance ladder" in warning and "--set deck.blank=200" in warning


@pytest.mark.parametrize(
    ("variant", "games"),
    [
        ({"deck.blank": 80}, 2000),  # 8 in 92 is over a tenth of 8 in 20
        (RARE_PRIZE, 20),
        ({"deck.prize": 0, "deck.joker": 0}, 2000),  # plainly cannot be won
        ({"max_turns": 1, "longest": 100}, 2000),
        ({"strategy.mistakes": 1.0} | RARE_PRIZE, 2000),
    ],
    ids=["harder", "noise", "unwinnable", "the limit", "another strategy"],
)
def test_no_collapse(variant, games):
    assert not warned(compare(variant, games=games), "Collapse")


def test_a_sweep_warns_once():
    options = {"settings": {"deck.blank": 1}, "games": 2000}
    result = balance.sweep(lottery.game, vary="deck.blank=20,200,220", **options)
    (warning,) = warned(result, "Collapse")
    assert "200" in warning and "220" in warning


def test_a_simulation_warns_only_under_changed_settings():
    assert warned(balance.simulate(lottery.game, settings=RARE_PRIZE, games=5000), "Collapse")
    assert not warned(balance.simulate(lottery.game, settings=RARE_PRIZE, games=50), "Collapse")
    assert not warned(
        balance.simulate("dungeon", strategy="greedy:mistakes=1", games=1000), "Collapse"
    )


def test_the_command_plays_the_variant_that_collapsed(capsys, monkeypatch):
    flat = {"dice.faces": [2, 3, 3, 4, 4, 5]}
    result = balance.compare("dungeon", variant=[flat], across="hero.speed=2,1", games=1500)
    (warning,) = warned(result, "Collapse")
    words = shlex.split(warning.partition("To check: ")[2])
    words += ["--player", "greedy", "--player", "random", "-n", "1500", "--json"]
    monkeypatch.setattr(sys, "argv", words)
    with contextlib.suppress(SystemExit):
        main()
    assert f'"wins": {result.variants[3].wins},' in capsys.readouterr().out


class Cave(balance.Settings):
    lost: float = setting(0.0, "The chance of wandering for ever.", 0, 1)
    stuck: float = setting(0.0, "Failing that, the chance of sticking fast.", 0, 1)


class Nothing(balance.Record):
    unused: int


GO = balance.Decision("go", "True to go in.")


def explore(game):
    next_turn(game)
    if chance(game.dice, game.rules.lost):
        game.measures.ending = 2
        return TIMEOUT
    if chance(game.dice, game.rules.stuck):
        game.measures.ending = 3
        return TIMEOUT
    game.measures.ending = chance(game.dice, 0.6)
    return WIN if GO(game, 0) and not game.measures.ending else LOSS


def go_in(view):
    return True


CAVE = balance.Game(
    name="cave",
    settings=Cave,
    state=Nothing,
    play=explore,
    decisions=[GO],
    strategies=[balance.Strategy("bold", go=go_in)],
    measures=[balance.Category("ending", "End", ("out", "eaten", "lost", "stuck"), role="ending")],
)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"lost": 0.03}, "The cause is “Lost”."),
        ({"lost": 0.03, "stuck": 0.1}, "The commonest cause is “Stuck”, in "),
        ({"lost": 0.7, "stuck": 0.1}, "The commonest cause is “Lost”, in "),
    ],
)
def test_timeouts_are_given_their_commonest_cause(settings, words):
    (warning,) = warned(balance.simulate(CAVE, settings=settings, games=2000), "Timeouts")
    assert words in warning


def test_a_cause_that_the_counts_do_not_show_is_not_guessed():
    runs = (balance.simulate(CAVE, settings={"lost": 0.5}, games=2, seed=n) for n in range(20))
    one_each = next(each for each in runs if each.timeouts == 1)
    assert "cause" not in warned(one_each, "Timeouts")[0]


def test_many_more_timeouts_are_a_collapse():
    (warning,) = warned(balance.compare(CAVE, variant=["stuck=0.2"], games=2000), "Collapse")
    assert "of games time out, against 0%. The cause is “Stuck”." in warning
    assert not warned(balance.compare(CAVE, variant=["stuck=0.03"], games=2000), "Collapse")


def test_a_class_that_is_changed_but_not_played():
    changed = {"settings": {"classes.wizard.uses": 2}, "games": 10}
    (warning,) = warned(balance.simulate("dungeon", **changed), "Not played")
    assert "classes.wizard" in warning and "--set hero.class=wizard" in warning
    assert warned(balance.sweep("dungeon", vary="classes.ranger.speed=0,1", games=10), "Not played")
    for result in (
        balance.simulate("dungeon", settings={"hero.class": "wizard"}, games=10),
        balance.compare("dungeon", variant=["hero.class=wizard"], **changed),
        balance.compare("dungeon", "hero.speed=2", across="hero.class=none,ranger", **changed),
    ):
        assert not warned(result, "Not played")
