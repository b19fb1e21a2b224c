"""Threads, chunks and memory."""

import gc
import tracemalloc
import weakref

import pytest

import balance
from balance import inputs
from balance.engine.playing import Engine
from balance.running import engines
from balance.running.job import Job
from balance.running.runner import Runner
from tests.running.support import PIG, figures
from tests.running.test_tally import arrays


def scenarios(count):
    baseline = inputs.read_baseline(PIG).scenario
    return [inputs.change(baseline, {"target": 20 + at}) for at in range(count)]


def play(job, **options):
    with Runner(**options) as runner:
        return [arrays(tally) for tally in runner.play(job).tallies.values()]


def test_threads_and_chunks_cannot_change_a_result():
    listed, baselines = scenarios(7), [0, 0, 0, 0, 4, 4, 4]
    expected = play(Job(listed, 3, 300, baselines), threads=1)
    for threads, games, together in [(2, 300, 10), (2, 7, 3), (1, 299, 1), (5, 64, 2)]:
        job = Job(listed, 3, 300, baselines, chunk_games=games, chunk_scenarios=together)
        assert play(job, threads=threads) == expected


def test_plain_python_pairs_scenarios_as_threads_do():
    job = Job(scenarios(5), 3, 12, [0, 0, 0, 3, 3], chunk_games=7, chunk_scenarios=2)
    assert play(job, compile=False) == play(job)


def test_precision_stops_at_the_first_chunk_that_is_enough():
    # 1.96 × √(0.535 × 0.465 / n) falls to 0.005 at n = 38,227.
    results = [balance.simulate(PIG, precision=0.005, threads=threads) for threads in (1, 2, 7)]
    assert [result.games for result in results] == [40_000] * 3
    assert figures(results[0]) == figures(results[2])


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.slow
def test_memory_does_not_grow_with_the_games(saved, tmp_path):
    [scenario] = scenarios(1)

    def peak(chunks):
        out = tmp_path / str(chunks) if saved else None
        gc.collect()
        tracemalloc.start()
        try:
            play(Job([scenario], 0, 5000 * chunks), threads=1, out=out)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    one_chunk = 5000 * len(scenario.schema.columns) * 4
    assert peak(40) < peak(8) + 10 * one_chunk


@pytest.mark.slow
def test_a_long_list_of_scenarios_keeps_few_engines(monkeypatch):
    listed, alive, counts = scenarios(40), weakref.WeakSet(), []
    expected = play(Job(listed, 0, 20, chunk_games=10))

    def watched(*arguments, **options):
        alive.add(engine := Engine(*arguments, **options))
        return engine

    def count(tallies):
        gc.collect()
        counts.append(len(alive))

    monkeypatch.setattr(engines, "_MOST_KEPT", 3)
    monkeypatch.setattr(engines, "Engine", watched)
    assert play(Job(listed, 0, 20, enough=count, chunk_games=10), threads=1) == expected
    assert 3 <= max(counts) < 10
