"""The sentences about one scenario, against results that were planted."""

from dataclasses import replace

import numpy as np
import pytest

import balance
from balance import report
from balance.core.measures import ABSENT
from balance.report import paper
from tests.report import outlines
from tests.report.planted import ABOUT, LOSS, RACE, TIE, TIMEOUT, WIN, runs, scenario, summary, wins

GAMES = 10_000


def said(result):
    return " ".join(report.findings(result))


def warned_of(result):
    return [sentence.partition(":")[0] for sentence in report.cautions(result)]


def title(result, figure):
    panels = outlines.of_simulation(result, ABOUT).panels()
    return next(panel.title for panel in panels if panel.name == figure)


def rates(name, shares, games=GAMES, ids="1234"):
    counts = [round(share * games) for share in shares]
    return {f"{name}.{at}": runs(1, n, 0, games - n) for at, n in zip(ids, counts, strict=False)}


def race(first_wins, games, strategies=("bold",)):
    columns = wins(first_wins, games) | {"winner": runs(0, first_wins, 1, games - first_wins)}
    return summary(games, columns, scenario(RACE, strategies))


def test_the_win_rate_comes_with_its_interval_strategy_and_timeouts():
    first = report.findings(summary(1000, wins(250, 1000)))[0]
    # 0.25 ± 1.96 × √(0.25 × 0.75 / 1,000) is 0.25 ± 0.027.
    assert "bold strategy, 25% (22% to 28%) of 1,000 games are won" in first
    assert first.endswith("No game timed out.")


def test_length_is_told_by_its_median_and_minutes_are_called_an_estimate():
    result = summary(100, {"turns": np.arange(1, 101) * 2})
    assert "lasts 100 turns (50 minutes), and nine in ten are over within 180" in said(result)
    assert "Minutes are an estimate, at 30 seconds a turn." in said(result)


@pytest.mark.parametrize("timeouts", [20, 60])
def test_lengths_are_said_to_be_those_of_finished_games(timeouts):
    ended = 100 - timeouts
    columns = {
        "outcome": runs(WIN, ended, TIMEOUT, timeouts),
        "turns": runs(10, ended, 999, timeouts),
    }
    result = summary(100, columns)
    assert f"{timeouts}% of games time out." in said(result)
    assert "Of the games that finish, a typical one lasts 10 turns" in said(result)
    assert title(result, "length") == "Half of finished games end within 10 turns"


def test_one_timeout_in_many_games_is_still_shown():
    result = summary(GAMES, {"outcome": runs(WIN, 4999, TIE, 5000, TIMEOUT, 1)})
    assert "50% of games are tied. 0.01% of games time out." in said(result)
    assert warned_of(result) == ["Timeouts"]


def test_no_wins_are_not_taken_for_a_win_rate_of_zero():
    # Wilson's upper bound for none in ten is 1.96² / (10 + 1.96²).
    assert "no win in 10 games; the win rate is probably under 28%" in said(summary(10))
    assert "Nobody died." in said(summary(10))


@pytest.mark.parametrize(("games", "warnings"), [(10, ["Too few games to tell"]), (1000, [])])
def test_too_few_games(games, warnings):
    assert warned_of(summary(games, wins(games // 2, games))) == warnings


def test_where_players_die_and_of_what():
    columns = rates("peril", [0.1, 0.2, 0.25, 0.3]) | {
        "level": runs(1, 3000, 2, 3000, 3, 3000, 4, 1000),
        "died.1": runs(4, 3000, 9, 2000, ABSENT, 5000),
        "killer.n1": runs(1, 4000, 0, 1000, ABSENT, 5000),
    }
    text = said(summary(GAMES, columns))
    assert "70% of games reach Level 2, and 10% reach the last, Level 4." in text
    assert "Level 4 is the deadliest: 30%" in text
    assert "25% of players die, half of them by their own turn 4." in text
    assert "commonest killer is Thing 2, with 80% of deaths" in text


@pytest.mark.parametrize(
    ("shares", "games", "spike"),
    [
        ([0.1, 0.3, 0.1, 0.1], GAMES, "Level 2 (30%, against 10% on Level 1)"),
        ([0.1, 0.1, 0.1, 0.4], GAMES, "Level 4 (40%, against 10% on Level 3)"),
        ([0.4, 0.1, 0.1, 0.1], GAMES, "Level 1 (40%, against 10% on Level 2)"),
        ([0.1, 0.3, 0.1, 0.1], 20, None),  # could be chance
        ([0.01, 0.04, 0.01, 0.01], GAMES, None),  # sure, but too small to matter
        ([0.1, 0.18, 0.3, 0.5], GAMES, None),  # a steady climb
    ],
)
def test_a_spike_must_be_sure_and_large(shares, games, spike):
    cautions = report.cautions(summary(games, rates("peril", shares, games)))
    expected = [f"Difficulty spike: the chance of dying jumps on {spike}."] if spike else []
    assert [each for each in cautions if "spike" in each] == expected


def test_fifty_equal_levels_seldom_give_a_finding():
    random, levels, games = np.random.default_rng(1), scenario(levels=50), 200
    alarms = 0
    for _ in range(40):
        columns = {f"peril.{n}": random.random(games) < 0.1 for n in range(1, 51)}
        result = summary(games, columns, levels)
        alarms += "Difficulty spike" in warned_of(result) or "deadliest" in said(result)
    assert alarms <= 2


@pytest.mark.parametrize(
    ("result", "is_unfair"),
    [
        ((5500, GAMES), True),
        ((5200, GAMES), False),  # sure, but small
        ((55, 100), False),
        ((7000, GAMES, ("bold", "shy")), False),  # the strategies differ, so the seats may not
    ],
)
def test_an_unfair_seat(result, is_unfair):
    assert ("Unfair seat" in warned_of(race(*result))) == is_unfair


def test_a_competitive_game_is_told_by_seat():
    result = race(4000, GAMES)
    assert "Seat 1 wins 40% of 10,000 games; Seat 2 wins 60%" in said(result)
    assert title(result, "outcome") == "Seat 2 wins most often: 60% of games"
    assert title(race(52, 100), "outcome") == "No seat stands out"


def test_an_unfair_character_is_named():
    result = summary(GAMES, rates("hero_dies", [0.5, 0.7, 0.4], ids=["n1", "n2", "n3"]))
    assert report.cautions(result) == [
        "Unfair hero: Thing 2 dies in 70% of games, and Thing 3 in only 40%."
    ]


def test_characters_who_keep_their_seats_are_not_told_apart_from_them():
    columns = rates("hero_dies", [0.7, 0.4], ids=["n1", "n3"]) | rates("seat_dies", [0.7, 0.4])
    assert warned_of(summary(GAMES, columns)) == ["Unfair seat or hero"]


@pytest.mark.parametrize(("turn", "warnings"), [(5, ["Early elimination"]), (6, [])])
def test_early_elimination_is_within_a_quarter_of_the_game(turn, warnings):
    columns = {"rounds": 20, "died.2": runs(turn, 3000, ABSENT, 7000)}
    assert warned_of(summary(GAMES, columns)) == warnings


def test_a_few_equal_values_do_not_stand_out():
    columns = {"found.c0": 5, "found.c1": 1}
    assert title(summary(3, columns), "found") == "Copies found: no card stands out"
    assert title(summary(300, columns), "found") == "Copies found: highest for Card c0 (5)"


def test_a_heat_map_claims_a_pattern_only_from_enough_counts():
    hot = [900, *[10] * 6, 0, *[5] * 8]  # the eighth cell is a wall
    assert "90% on just 1 of the 15 cells" in title(summary(GAMES, falls=hot), "falls")
    assert "too few to show a pattern" in title(summary(10, falls=[9, 1]), "falls")


def test_the_bars_are_as_long_as_the_planted_rates():
    result = summary(1000, {"outcome": runs(WIN, 250, LOSS, 700, TIMEOUT, 50)})
    outline = outlines.of_simulation(result, ABOUT)
    first = replace(outline, sections=outline.sections[:1])
    figures = paper.figures(first)
    assert [bar.get_width() for bar in figures["outcome"].axes[0].patches] == [0.25, 0.7, 0.05]
    assert sum(bar.get_height() for bar in figures["length"].axes[0].patches) == pytest.approx(1)


def test_a_card_that_is_never_found_does_not_hide_one_that_stands_out():
    columns = {"found.c0": np.arange(300) % 7, "found.c1": 0}
    assert title(summary(300, columns), "found").startswith("Copies found: highest for Card c0")
    columns["found.c0"] = runs(1000, 1, 0, 299)
    assert title(summary(300, columns), "found") == "Copies found: no card stands out"


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        (runs(1000, 1, 0, 1999), "too rare to tell"),
        (0, "always 0, or too rare to tell"),
        (7, "always 7"),
        (runs(1000, 100, 0, 1900), "50 on average"),
    ],
)
def test_a_rare_mean_is_not_given_as_known(scores, words):
    assert title(summary(2000, {"score": scores}), "score").endswith(f": {words}")


@pytest.mark.parametrize(("players", "is_drawn"), [(4, True), (5, False)])
def test_zombies_has_no_wins_by_character_when_all_are_always_dealt(players, is_drawn):
    outline = balance.simulate("zombies", settings={"players": players}, games=100)._outline(True)
    assert ("character_win_rate" in [each.name for each in outline.panels()]) == is_drawn
