"""`impact --pairs`, held to games whose every pair is known by arithmetic."""

import contextlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pypdf
import pytest

import balance
from balance import ABSENT, InputError, RunError, inputs
from balance.analysis.estimates import z_score
from balance.analysis.pairs.square import Square
from balance.analysis.played import Played
from balance.engine.pairings import Pairings
from balance.engine.playing import Engine
from balance.running import engines
from balance.running.job import Job
from balance.running.runner import Runner
from tests.pairs import charms
from tests.running.local_cluster import Cluster

pytestmark = [pytest.mark.xdist_group("pairs"), pytest.mark.slow]
CHARMS = charms.__file__
GIVING, TAKING = charms.rivals(give=charms.give), charms.rivals()


@pytest.fixture(autouse=True)
def _without_the_guard(monkeypatch):
    """Holding each round to plain Python would take most of the time."""
    monkeypatch.setattr(engines, "check_once", lambda *given: None)


def pairs(game=charms.game, games=10_000, card=None, goal=None, across=None, **settings):
    own = {"card": card, "goal": goal, "across": across}
    return balance.impact(game, pairs=True, games=games, settings=settings, **own)


def linked(result):
    return {each["label"]: each for each in result.pairs if each["linked"]}


def holds(pair, truth, name="difference", widest=0.05):
    low, high = pair[f"{name}_ci"]
    return low <= truth <= high < low + widest


@pytest.mark.parametrize(("link", "verdict"), [(10, "above the sum"), (-10, "below the sum")])
def test_a_planted_pair_is_found_and_nothing_else(link, verdict):
    result = pairs(link=link)
    (label, pair), *others = linked(result).items()
    assert (label, pair["verdict"], others) == ("Bell + Fern", verdict, [])
    assert holds(pair, link / 100) and holds(pair, 0.03 + link / 100, "together")
    assert holds(pair, 0.03, "first_alone") and holds(pair, 0, "second_alone")
    side = "more" if link > 0 else "less"
    assert result.findings[0] == f"Of 36 pairs of cards, 1 is worth {side} together than its sum."


@pytest.mark.parametrize("shared_luck", [True, False])
def test_where_effects_add_up_nothing_is_named(shared_luck):
    result = pairs(shared_luck=shared_luck)
    assert {each["verdict"] for each in result.pairs} == {"no difference seen"}
    assert all(holds(each, 0, widest=0.2) for each in result.dropped)
    assert "none is shown" in result.findings[0]


def test_the_likely_pairs_get_the_games_and_the_last_are_fresh():
    data = pairs(link=10).to_dict()
    assert (len(data["pairs"]), len(data["dropped"]), data["pairs_looked_at"]) == (8, 28, 36)
    assert min(each["games"] for each in data["dropped"]) < data["games"] == 10_000
    reach = max(abs(end) for each in data["dropped"] for end in each["difference_ci"])
    assert data["groups"][0]["could_have_missed"] == reach
    both = {"link": 10, "deck.bell": 1, "deck.fern": 1}
    rates = [
        balance.simulate(charms.game, games=10_000, seed=data["fresh_seed"], settings=each).win_rate
        for each in (both, {})
    ]
    assert data["fresh_seed"] != data["seed"]
    assert data["pairs"][0]["together"] == pytest.approx(rates[0] - rates[1])


def test_the_interval_allows_for_every_pair_looked_at():
    """The difference is 1 in one game of ten, and 0 in the rest."""
    pair = pairs(link=10).pairs[0]
    margin = z_score(36) * np.sqrt(pair["difference"] * (1 - pair["difference"]) / 10_000)
    assert pair["difference_ci"][1] - pair["difference"] == pytest.approx(margin, rel=0.01)


def test_independent_chances_are_saturation_and_no_link():
    result = pairs(rule="each")
    assert not linked(result)
    pair = result.pairs[0]
    assert (pair["label"], pair["verdict"]) == ("Dart + Egg", "saturation could explain it")
    assert holds(pair, -0.6 * 0.75 * 0.9)


def test_a_pair_that_wins_only_together_is_no_saturation():
    result = pairs(games=1000, card="fern", base=0, link=30, **{"cards.bell.boost": 0})
    assert list(linked(result)) == ["Bell + Fern"]


@pytest.mark.parametrize(
    ("link", "claim"), [(4, "they do less harm than their sum"), (20, "but the two help")]
)
def test_two_harmful_cards_are_said_to_do_harm_together_only_if_they_do(link, claim):
    boosts = {"cards.bell.boost": -3, "cards.fern.boost": -3}
    assert claim in pairs(games=1000, card="fern", goal="score", link=link, **boosts).findings[1]


def test_cards_that_only_thin_each_other_are_dilution_and_no_link():
    """The score gains five times the boost of one card drawn from all."""
    result = pairs(games=50_000, card="egg", goal="score", rule="draw", **{"deck.pebble": 4})
    assert not linked(result)
    pair = next(each for each in result.pairs if each["first"] == "dart")
    assert pair["verdict"] == "dilution could explain it"
    assert holds(pair, 55 / 6 - 55 / 5, widest=0.5)


def test_a_goal_is_followed_whether_it_is_named_or_plain_to_see():
    for result in pairs(goal="score", link=7), pairs(rule="won", link=7):
        assert [(k, v["measure"], v["difference"]) for k, v in linked(result).items()] == [
            ("Bell + Fern", "score", 7)
        ]
    assert "1 is worth less" in pairs(card="bell", goal="score:low", link=7).findings[0]


def test_a_goal_with_decimals_is_taken_from_the_games_that_have_it():
    """Each hundredth of a chance lets in one higher roll, which adds a twentieth to the mean."""
    result = pairs(card="bell", goal="prize", link=20)
    assert list(linked(result)) == ["Bell + Fern"]
    assert holds(result.pairs[0], 1.0, widest=0.3)
    assert any("only from the games that have it" in each for each in result.findings)


def test_the_variance_is_that_of_the_four_versions_rows():
    main = inputs.read_baseline(charms.game, settings={"link": 20}).scenario
    cards = {(0,): ["bell"], (1,): ["fern"], (0, 1): ["bell", "fern"]}
    versions = {k: inputs.change(main, {f"deck.{c}": 1 for c in v}) for k, v in cards.items()}
    company = Pairings("prize", {key: each.settings for key, each in versions.items()})
    with Runner() as runner:
        totals = runner.play(Job([replace(main, companions=company)], 3, 12_000))
    found = Square.of(Played(totals).summaries[0], [(), *cards]).contrast((1, -1, -1, 1), 1, False)
    value = errors = 0
    for sign, scenario in zip((1, -1, -1, 1), (main, *versions.values()), strict=True):
        row = Engine(scenario).play(3, 0, 12_000).rows[scenario.schema.columns_of("prize")[0]]
        has = row != ABSENT
        mean = row[has].mean() / 10
        value += sign * mean
        errors += sign * has * (row / 10 - mean) / has.sum()
    assert found.value == pytest.approx(value)
    assert found.half_width == pytest.approx(np.sqrt(errors @ errors), rel=0.01)


@pytest.mark.parametrize(
    ("breaks", "label", "left"),
    [("gem", "Gem", 28), ("ash_and_egg", "Ash + Egg", 35)],
)
def test_what_fails_is_listed_apart_and_the_rest_go_on(breaks, label, left):
    result = pairs(games=2000, link=10, breaks=breaks)
    assert [each["label"] for each in result.unplayable] == [label]
    assert "a cursed charm" in result.unplayable[0]["reason"]
    assert (list(linked(result)), len(result.pairs + result.dropped)) == (["Bell + Fern"], left)
    assert result.table["verdict"].iloc[-1] == "cannot be played"


def test_a_finalist_that_fails_on_the_fresh_games_is_listed_apart():
    result = pairs(games=60_000, card="bell", link=10, breaks="rarely")
    (failed,) = result.unplayable
    assert (failed["label"], failed["seed"]) == ("Ash + Bell", result.to_dict()["fresh_seed"])
    assert (list(linked(result)), len(result.pairs)) == (["Bell + Fern"], 7)


def test_with_nothing_left_to_play_it_stops():
    with pytest.raises(RunError, match="No variant tried can be played"):
        pairs(card="gem", breaks="gem")


def test_each_group_has_its_own_pairs():
    result = pairs(card="fern", across={"link": [0, 10]})
    assert [each["across"] for each in linked(result).values()] == [{"link": 10}]
    assert result.to_dict()["pairs_looked_at"] == len(result.table) == 16
    assert list(result.table["link"].unique()) == [0, 10]


@pytest.mark.parametrize(("game", "way"), [(GIVING, "starts_with"), (TAKING, "takes_one")])
def test_in_a_competitive_game_one_seat_has_both(game, way):
    result = pairs(game, link=10)
    assert list(linked(result)) == ["Bell + Fern"]
    assert holds(result.pairs[0], 0.1) and holds(result.pairs[0], 0.13, "together")
    group = result.to_dict()["groups"][0]
    assert (group["tried_as"], group["baseline"]) == (way, 0.5)
    assert pairs(game, 100, goal="power", link=10).pairs[0]["difference"] == 10


def test_a_goal_that_is_no_one_seats_falls_back_on_the_deck():
    result = pairs(GIVING, 100, goal="spare")
    assert result.to_dict()["groups"][0]["tried_as"] == "one_more_copy"
    assert "not for one seat" in repr(result)
    assert "nothing can be told" in result.findings[0]


def test_precision_is_that_of_the_widest_difference():
    result = balance.impact(charms.game, pairs=True, card="bell", precision="0.4%")
    widths = [each["difference_ci"][1] - each["difference"] for each in result.pairs]
    assert 0.003 < max(widths) <= 0.004 and not result.warnings


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"instead_of": "pebble"}, "leave out --instead-of"),
        ({"measure": "score"}, "leave out --measure"),
        ({"goal": "score.median"}, "needs a plain mean or rate"),
        ({"card": "bel"}, "there is no card 'bel'"),
    ],
)
def test_what_it_cannot_do_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        balance.impact(charms.game, pairs=True, **options)


def test_a_run_is_saved_resumed_loaded_and_reported(cli, monkeypatch):
    line = f"impact '{CHARMS}' --pairs --set link=10 -n 2000 --out run --json"
    first = cli(f"{line} --csv pairs.csv --report pairs.pdf").json
    assert first["pairs"][0]["label"] == "Bell + Fern"
    assert len(pd.read_csv("pairs.csv")) == 36
    assert "1 is worth more together" in pypdf.PdfReader("pairs.pdf").pages[0].extract_text()
    monkeypatch.setattr(Engine, "play", None)
    assert cli(line).json == balance.load("run").to_dict() == first


def test_a_batch_may_ask_for_pairs(cli):
    run = "[[run]]\ncommand = 'impact'\npairs = true\ncard = 'fern'\nset.link = 10\n"
    Path("study.toml").write_text(f"game = '{CHARMS}'\ngames = 2000\n{run}", encoding="utf-8")
    assert list(balance.batch("study.toml").table["verdict"]) == ["Bell + Fern above the sum"]


@pytest.mark.parametrize("game", [CHARMS, "harbour.py"])
def test_a_cluster_gives_the_same(game, cli, tmp_path_factory):
    line = f"impact '{game}' --pairs -n 300 --json"
    with contextlib.ExitStack() as stack:
        address = Cluster(tmp_path_factory.mktemp("cluster"), stack).keep(1)
        assert cli(f"{line} --scheduler {address}").json == cli(line).json


def test_a_game_with_no_deck_pairs_its_figures():
    result = balance.impact(charms.product, pairs=True, games=500)
    assert [(k, v["difference"]) for k, v in linked(result).items()] == [("dice + bonus", 1)]
