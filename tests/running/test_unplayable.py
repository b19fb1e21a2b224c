"""A variant in which a game fails is listed apart, and the rest go on."""

import functools
import math
import shutil
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance import RunError, inputs
from balance.engine.playing import Engine, GameFailed
from balance.experiments.tune.failures import to_avoid
from balance.experiments.tune.space import Knob, Space
from balance.running import engines
from balance.running.job import Job
from balance.running.runner import Runner
from balance.running.tally import Failure
from tests.running.support import chunk_files, figures

GAME = str(Path(__file__).with_name("fragile.py"))
LINES = Path(GAME).read_text(encoding="utf-8").splitlines()
DIVIDING = next(at for at, line in enumerate(LINES, 1) if "// share" in line)
RARELY = {"bad_from": 40, "bad_to": 50, "one_in": 9000}


def scenario(**settings):
    return inputs.change(inputs.read_baseline(GAME).scenario, settings)


@functools.cache
def first_failure(seed=0):
    """Under `RARELY`, found with no runner."""
    with pytest.raises(GameFailed) as caught:
        Engine(scenario(chance=40, **RARELY)).play(seed, 0, 500_000)
    return caught.value.index


def sweep(values=(30, 40, 60), games=30_000, **options):
    return balance.sweep(GAME, {"chance": values}, settings=RARELY, games=games, **options)


def labels(result):
    return [each["label"] for each in result.unplayable]


@pytest.fixture
def chunks(monkeypatch):
    """The `chance`, seed and first game of each chunk played, but for the guard's few games."""
    seen, play = [], Engine.play

    def noted(self, seed, first, count, stop=None):
        if stop is not None:
            seen.append((self.scenario.settings.chance, seed, first))
        return play(self, seed, first, count, stop)

    monkeypatch.setattr(Engine, "play", noted)
    return seen


def test_impact_lists_it_apart_everywhere(cli):
    shutil.copy(GAME, ".")
    ran = cli("impact fragile.py -n 300 --csv table.csv")
    replay = "balance replay fragile.py --set deck.gem=1 --seed 0 --index 0"
    assert ran.status == 0 and f"To see that game: {replay}" in ran.err
    assert [line for line in ran.out.splitlines() if "Gem -1" in line] == [
        "Left out, because a game failed: Gem -1. The warnings say why."
    ]
    assert "all 3 hold together" in ran.out
    last = pd.read_csv("table.csv").iloc[-1].dropna()
    assert list(last.index) == ["label", "strategy", "verdict", "failure", "replay"]
    assert (last.label, last.verdict, last.replay) == ("Gem -1", "cannot be played", replay)
    data = cli("impact fragile.py -n 300 --json").json
    assert [each["label"] for each in data["variants"]] == [
        "baseline",
        "Rock +1",
        "Rock -1",
        "Gem +1",
    ]
    [failed] = data["unplayable"]
    assert (failed["changes"], failed["index"], failed["replay"]) == ({"deck.gem": 1}, 0, replay)
    again = cli(replay.removeprefix("balance "))
    assert again.status == 1 and "index 6 is outside 0..3" in again.out


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_a_late_failure_leaves_no_figure_and_changes_no_other(threads):
    assert 5000 < first_failure() < 25_000
    result = sweep(threads=threads)
    [failed] = result.unplayable
    assert (failed["label"], failed["index"]) == ("chance=40", first_failure())
    assert f"line {DIVIDING}), in game {first_failure()} of seed 0" in failed["reason"]
    assert figures(result)["variants"] == figures(sweep([30, 60]))["variants"]
    assert "chance=40" not in set(result.differences.label)


def test_plain_python_goes_on_too():
    result = balance.impact(GAME, games=20, no_compile=True)
    assert labels(result) == ["Gem -1"] and "--no-compile" in result.unplayable[0]["replay"]


def test_no_later_chunk_of_it_is_started(chunks):
    balance.sweep(GAME, "chance=30,40", settings={"bad_from": 40}, games=20_000, threads=1)
    assert [first for chance, _, first in chunks if chance == 40] == [0]


def test_the_earliest_game_is_reported_and_later_chunks_are_stopped(monkeypatch):
    """The second chunk fails first. The third, which would never end, is under way by then."""
    third_began, second_failed, play = threading.Event(), threading.Event(), Engine.play

    def staged(self, seed, first, count, stop=None):
        if stop is None or self.scenario.settings.chance != 40:
            return play(self, seed, first, count, stop)
        if first == 20:
            third_began.set()
            deadline = time.monotonic() + 20
            while not stop[0] and time.monotonic() < deadline:
                time.sleep(0.001)
            stopped.append(bool(stop[0]))
            second_failed.set()
        else:
            (second_failed if first == 0 else third_began).wait(30)
        raise GameFailed(f"at {first + 3}", seed, first + 3, self.scenario)

    stopped = []
    monkeypatch.setattr(Engine, "play", staged)
    job = Job([scenario(), scenario(chance=40)], 0, 30, chunk_games=10, may_fail=frozenset([1]))
    with Runner(threads=4) as runner:
        totals = runner.play(job)
    assert (totals.results[1], totals.tallies[0].games, stopped) == (Failure(3, "at 3"), 30, [True])


def test_precision_is_that_of_the_rest():
    # A paired difference of 40 points has a half-width of 1.96 × √(0.24 / n): 0.006 at 25,600.
    result = sweep(games=None, precision=0.006)
    assert (labels(result), result.variants[0].games) == (["chance=40"], 30_000)


def test_a_group_whose_baseline_fails_is_listed_once(out):
    result = balance.impact(GAME, across="table=9,2", games=6000, out=out)
    assert [(each["label"], each["across"]) for each in result.unplayable] == [
        ("the whole group", {"table": 9}),
        ("Gem -1", {"table": 2}),
    ]
    assert [each.across for each in result.variants] == [{"table": 2}] * 4
    assert figures(balance.load(out)) == figures(result)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: balance.impact(GAME, settings="table=9"),
        lambda: balance.impact(GAME, settings="table=9", across="table=2,9"),
        lambda: balance.sweep(GAME, "table=2,3", settings="table=9"),
        lambda: balance.tune(GAME, "table=2..9", "win_rate=20%", settings="table=9"),
        lambda: balance.tune(GAME, "chance=10..30", "win_rate=25%", across="table=2,9"),
        lambda: balance.compare(GAME, ["table=3", "table=9"]),
        lambda: balance.ladder(GAME, across="table=2,9"),
    ],
)
def test_what_the_user_named_still_stops_the_command(ask):
    with pytest.raises(RunError, match=r"(?s)^The game.*IndexError.*--set table=9 --seed"):
        ask()


def test_with_no_variant_left_the_command_fails(chunks):
    with pytest.raises(RunError, match=r"(?s)No variant tried can be played.*--set chance=40"):
        balance.sweep(GAME, "chance=40,50", settings={"bad_from": 40}, games="100M")
    assert len(chunks) < 100
    with pytest.raises(RunError, match=r"(?s)No variant tried can be played.*--index 0"):
        balance.tune(GAME, "chance=40..50", "win_rate=45%", settings={"bad_from": 40})


def test_a_disagreement_with_plain_python_stops_everything(monkeypatch):
    def disagree(self):
        raise GameFailed("They differ.", 0, 0, self._scenarios[-1])

    monkeypatch.setattr(engines.Engines, "check", disagree)
    with pytest.raises(RunError, match=r"^They differ"):
        sweep()


def test_a_saved_run_is_extended_resumed_cut_short_and_loaded(out, chunks):
    values = [*range(39, 52), 60]  # the second file of each range has rows after those that lack
    whole, short = (figures(sweep(values, games)) for games in (30_000, first_failure()))
    assert (len(whole["unplayable"]), short["unplayable"]) == (11, [])
    sweep(values, 5000, out=out)
    assert figures(sweep(values, out=out)) == whole == figures(balance.load(out))
    chunks.clear()
    assert (figures(sweep(values, out=out)), chunks) == (whole, [])
    assert figures(sweep(values, first_failure(), out=out)) == short
    chunk_files(out)[-1].unlink()
    (out / "_totals.tallies").unlink()
    chunks.clear()
    longer = sweep(values, 35_000, out=out)
    assert {chance for chance, *_ in chunks} == {20, 39, 51, 60}
    assert figures(longer) == figures(sweep(values, 35_000))
    last = balance.load(out).variants[-1]
    assert (last.table.outcome == "win").sum() == last.wins == longer.variants[-1].wins


def test_a_file_with_only_failed_scenarios_is_read(out):
    result = balance.sweep(GAME, "chance=21..45", settings={"bad_from": 30}, games=50, out=out)
    assert figures(balance.load(out)) == figures(result)
    assert len(pd.read_parquet(out)) == 50 * 10


@pytest.mark.xdist_group("cluster")
@pytest.mark.slow
def test_a_cluster_finds_the_same(cluster, out, monkeypatch):
    """The game's path is relative, and the worker is in another folder."""
    monkeypatch.chdir(Path(GAME).parent)
    ask = functools.partial(balance.sweep, "fragile.py", "chance=30,40", settings=RARELY)
    there = ask(scheduler=cluster.keep(1), out=out)
    assert GAME in there.unplayable[0]["reason"]
    assert figures(there) == figures(ask()) == figures(balance.load(out))


def test_a_sweep_draws_nothing_where_it_failed(tmp_path):
    curve = next(sweep()._outline(whole=True).panels()).chart.curves[0]
    assert list(curve.xs) == [30, 40, 60]
    assert [math.isnan(each[0]) for each in curve.estimates] == [False, True, False]
    grid = balance.sweep(GAME, {"chance": [10, 30], "table": [2, 9]}, games=50)
    maps, lines, *_ = grid._outline(whole=True).panels()
    assert [each.label for each in lines.chart.curves] == ["table 2"]
    [(_, heat)] = maps.chart.charts
    assert [[math.isnan(each) for each in row.values] for row in heat.rows] == [
        [False, False],
        [True, True],
    ]
    grid.report(tmp_path / "grid.png")


def test_tune_goes_round_settings_that_fail_and_tries_none_twice(chunks):
    """A chance over 40 is the cheaper way to the target, since its range is the wider."""
    vary = {"chance": (0, 100), "bonus": (0, 30)}
    tuned = balance.tune(GAME, vary, "win_rate=58%..64%", settings={"bad_from": 41}, games=20_000)
    assert tuned.reached and tuned.changes["chance"] <= 40
    assert all(each["changes"]["chance"] > 40 for each in tuned.unplayable)
    assert len([each for each in chunks if each[0] > 40]) == len(tuned.unplayable) > 0
    assert tuned.table.got.tail(len(tuned.unplayable)).isna().all()


def test_an_answer_that_fails_on_fresh_games_gives_way_to_the_next(out, monkeypatch):
    play, failures = Engine.play, []

    def fail_late(self, seed, first, count, stop=None):
        if (self.scenario.settings.chance, seed, first) == (40, 1_000_000, 10_000):
            failures.append(first)
            raise GameFailed("It failed.", seed, first + 1, self.scenario)
        return play(self, seed, first, count, stop)

    def tune(**options):
        vary = {"chance": [20, 40, 60, 80]}
        return balance.tune(GAME, vary, "win_rate=35%..65%", games=20_000, **options)

    assert tune().changes == {"chance": 40}
    monkeypatch.setattr(Engine, "play", fail_late)
    tuned = tune(out=out)
    assert (tuned.changes, tuned.reached, tuned.alternatives) == ({"chance": 60}, True, [])
    assert tuned.unplayable[0]["replay"].endswith("--set chance=40 --seed 1000000 --index 10001")
    assert figures(tune(out=out)) == figures(tuned) == figures(balance.load(out))
    assert len(failures) == 1 and len(pd.read_parquet(out)) == 2 * 20_000
    assert figures(tune()) == figures(tuned)


def test_a_search_avoids_a_stretch_of_failures_but_not_the_neighbours_of_one():
    space = Space([Knob(key, key, 0, range(11)) for key in "ab"], ())
    assert to_avoid(space, [(5, 0)], [(0, 0), (10, 0)]) == []
    assert to_avoid(space, [(8, 0), (10, 0)], [(0, 0), (4, 0)]) == [(0, at) for at in range(7, 11)]
    assert to_avoid(space, [(5, 1), (5, 2)], [(0, 0)]) == [(0, 5)]


def test_a_batch_lists_it_and_is_done(cli):
    shutil.copy(GAME, ".")
    study = 'game = "fragile.py"\ngames = 50\n[run.cards]\ncommand = "impact"\n'
    Path("study.toml").write_text(study, encoding="utf-8")
    for line in ("batch study.toml", "report study-runs"):
        ran = cli(f"{line} --csv table.csv")
        assert ran.status == 0 and "cards: Cannot be played: Gem -1." in ran.err
        last = pd.read_csv("table.csv").iloc[-1]
        assert (last.label, last.verdict) == ("Gem -1", "cannot be played")
        assert math.isnan(last.win_rate)
