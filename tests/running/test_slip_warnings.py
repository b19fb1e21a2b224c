"""Warnings about an author's code reach every result, each once and counted exactly."""

import dataclasses
import pickle
import shutil
from pathlib import Path

import pytest

import balance
from balance import inputs
from balance.engine.playing import Engine
from balance.engine.slips import CUT_OFF
from balance.running.saved import tallyfile
from balance.running.tally import tally
from tests.running.support import figures

GAME = str(Path(__file__).with_name("fragile.py"))
SLIP = "mine.py, line 15: NO_CARD was put on a pile."


@pytest.fixture
def slip(monkeypatch):
    """Makes a sentence arise in every hundredth game, under the settings that `where` accepts."""
    play = Engine.play

    def add(sentence=SLIP, where=lambda settings: True):
        def slipping(self, seed, first, count, stop=None):
            chunk = play(self, seed, first, count, stop)
            games = sum(index % 100 == 0 for index in range(first, first + count))
            if games and where(self.scenario.settings):
                return dataclasses.replace(chunk, slips={sentence: games})
            return chunk

        monkeypatch.setattr(Engine, "play", slipping)

    return add


def told(result):
    [warning] = [each for each in result.warnings if SLIP in each]
    assert warning in repr(result) and warning in result.to_dict()["warnings"]
    return warning.replace(f"{SLIP} This arose in ", "")


def test_every_command_tells_it_once(slip):
    slip()
    few = {"games": 1000}
    assert told(balance.simulate(GAME, games=12_000, threads=3)) == "120 of 12,000 games."
    assert told(balance.compare(GAME, "chance=5", **few)) == "20 of 2,000 games over 2 scenarios."
    assert told(balance.sweep(GAME, "chance=1..3", **few)) == "40 of 4,000 games over 4 scenarios."
    assert told(balance.impact(GAME, **few)) == "40 of 4,000 games over 4 scenarios."
    assert told(balance.ladder(GAME, **few)) == "10 of 1,000 games."
    tuned = balance.tune(GAME, "chance=20,50", "win_rate=40%..60%", **few)
    assert told(tuned) == "20 of 2,000 games of the last measurement."


def test_one_that_only_the_search_met_is_told_and_saved(slip, out):
    slip(where=lambda settings: settings.chance == 90)
    tuned = balance.tune(GAME, "chance=20,50,90", "win_rate=40%..60%", games=1000, out=out)
    searched = tuned._tuning.games_searched
    assert told(tuned) == told(balance.load(out)) == f"8 of {searched:,} games of the search."


def test_a_batch_tells_it_once_for_all_its_runs(slip, tmp_path):
    slip()
    shutil.copy(GAME, tmp_path)
    study = 'game = "fragile.py"\n[run.a]\ngames = 1000\n[run.b]\ngames = 3000\n'
    (tmp_path / "study.toml").write_text(study, encoding="utf-8")
    assert told(balance.batch(tmp_path / "study.toml")) == "a, b: 40 of 4,000 games over 2 runs."


def test_it_is_saved_extended_and_loaded(slip, out):
    slip()
    balance.simulate(GAME, games=7000, out=out)
    longer = balance.simulate(GAME, games=16_000, out=out)
    assert told(longer) == "160 of 16,000 games."
    assert figures(balance.load(out)) == figures(longer)


def test_it_survives_the_way_back_from_a_cluster(slip):
    slip()
    engine = Engine(inputs.read_baseline(GAME).scenario)
    half = tally(engine.scenario.schema, engine.play(0, 0, 300))
    assert (pickle.loads(pickle.dumps(half)) + half).slips == {SLIP: 6}


def test_games_saved_before_slips_were_looked_for_are_not_counted_as_clean(slip, out, monkeypatch):
    line = tallyfile._line
    with monkeypatch.context() as earlier:
        earlier.setattr(
            tallyfile,
            "_line",
            lambda data: line({k: v for k, v in data.items() if k not in ("slips", "unwatched")}),
        )
        balance.simulate(GAME, games=5000, out=out)
    slip()
    balance.simulate(GAME, games=15_000, out=out)
    expected = "100 of 10,000 games (an earlier release saved 5,000 more, unchecked)."
    assert told(balance.load(out)) == expected


def test_no_report_says_that_none_timed_out_if_some_were_cut_off(slip):
    assert "No game timed out." in repr(balance.simulate(GAME, games=1000))
    slip(CUT_OFF, where=lambda settings: settings.chance == 20)
    alone, compared = (
        balance.simulate(GAME, games=1000),
        balance.compare(GAME, "chance=5", games=1000),
    )
    for result in (alone, compared):
        assert "No game timed out" not in repr(result) and CUT_OFF in repr(result)
        assert "10 games met the turn limit, but were not counted as timeouts." in repr(result)
    assert alone._outline(whole=True).headlines.figures[-1][:2] == ("Met the turn limit", "10")
