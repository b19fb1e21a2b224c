"""Turns a second on one core, against OpenSpiel's C++ Pig and the tests' plain-Python games."""

import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyspiel

import balance
from balance import inputs, native
from balance.engine.playing import Engine
from balance.games import built_in
from balance.running.job import Job
from balance.running.runner import Runner
from benchmarks.timing import Finding, at_least, ratio_at_most, seconds, side_by_side
from tests.reference import dungeon, zombies

PIG = Path(__file__).parent.parent / "docs" / "examples" / "pig.py"
GREEDY_TARGETS = {"dungeon": 0.35, "zombies": 0.25}
_ROLLOUTS, _SAMPLE = 100_000, 5000


def _open_spiel() -> tuple[Callable[[], object], float]:
    """OpenSpiel's fastest loop, random rollouts inside C++, and the decisions that it makes."""
    game, chooser, decisions = pyspiel.load_game("pig"), random.Random(0), 0
    for _ in range(_SAMPLE):  # the loop does not count its decisions, so a sample is counted here
        state = game.new_initial_state()
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(chooser.choice(state.legal_actions()))
    # A search of one simulation does nothing but evaluate the opening position by rollouts.
    evaluator = pyspiel.RandomRolloutEvaluator(_ROLLOUTS, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 0, False)
    return lambda: bot.mcts_search(game.new_initial_state()), _ROLLOUTS * decisions / _SAMPLE


def _playing(game: Any, strategy: Any, about_seconds: float = 1.0) -> tuple[Callable, Any]:
    """A run of about that long on one thread, summing included, and its result."""
    options = {"strategy": strategy, "threads": 1}
    trial = balance.simulate(game, games=2000, **options)
    games = max(round(2000 * about_seconds / trial.compute_seconds / 5000), 1) * 5000
    result = balance.simulate(game, games=games, **options)
    return lambda: balance.simulate(game, games=games, **options), result


def against_open_spiel() -> Iterator[Finding]:
    rollouts, their_decisions = _open_spiel()
    pig = inputs.read_baseline(PIG, strategy="random").scenario
    job, runner = Job([pig], 0, 1_000_000), Runner(threads=1)
    our_decisions = runner.play(job).tallies[0].decisions
    greedy = {name: _playing(name, "greedy", 2.0) for name in GREEDY_TARGETS}
    works = [rollouts, lambda: runner.play(job), *(work for work, _ in greedy.values())]
    theirs, ours, *times = side_by_side(*works, repeats=5)
    yardstick = their_decisions / theirs
    yield Finding("OpenSpiel's Pig, random play", f"{yardstick / 1e6:.1f} M decisions/s")
    rate = our_decisions / ours
    shown = f"{rate / yardstick:.2f}× ({rate / 1e6:.1f} M decisions/s)"
    yield at_least("The Pig example, random play, against OpenSpiel", rate / yardstick, 5, shown)
    for (name, (_, result)), taken in zip(greedy.items(), times, strict=True):
        rate = result.games * result.mean_turns / taken
        shown = f"{rate / yardstick:.2f}× ({rate / 1e6:.2f} M turns/s)"
        what = f"{name}, `greedy`, against OpenSpiel"
        yield at_least(what, rate / yardstick, GREEDY_TARGETS[name], shown)


def strategies() -> Iterator[Finding]:
    for name, reference in {"dungeon": dungeon, "zombies": zombies}.items():
        runs = {each: _playing(name, each, 0.5) for each in built_in(name).strategies_of()}
        times = side_by_side(*(work for work, _ in runs.values()))
        rates = {
            each: result.games * result.mean_turns / taken
            for (each, (_, result)), taken in zip(runs.items(), times, strict=True)
        }
        for each, rate in rates.items():
            share = rate / rates["greedy"]
            what, shown = f"{name}, `{each}`", f"{share:.2f}× `greedy` ({rate / 1e6:.2f} M turns/s)"
            has_target = (name, each) == ("dungeon", "expert")
            yield at_least(what, share, 0.05, shown) if has_target else Finding(what, shown)
        plain = _reference_rate(reference, balance.rules(name).settings)
        shown = f"{rates['random'] / plain:,.0f}× (the reference: {plain:,.0f} turns/s)"
        yield Finding(f"{name}, `random`, against the plain-Python reference", shown)


def _reference_rate(reference: Any, settings: dict[str, Any]) -> float:
    chooser, turns, started = random.Random(0), 0, time.perf_counter()
    while time.perf_counter() - started < 2:
        turns += reference.play_random_game(settings, chooser)
    return turns / (time.perf_counter() - started)


def _as_a_users(function: Callable[[Any], int]) -> Callable[[Any], int]:
    """Being defined outside the package, this is compiled with every index checked."""
    return lambda view: function(view)


def users_strategy() -> Iterator[Finding]:
    for name in GREEDY_TARGETS:
        decisions = built_in(name).strategy("greedy").decisions
        own = balance.Strategy(
            "own", base="greedy", **{k: _as_a_users(f) for k, f in decisions.items()}
        )
        _, result = _playing(name, "greedy")
        works = [
            lambda each=each, name=name, games=result.games: balance.simulate(
                name, strategy=each, games=games, threads=1
            )
            for each in (own, "greedy")
        ]
        seconds(works[0])  # compiles
        yield ratio_at_most(f"{name}: `greedy` as a user's strategy", side_by_side(*works), 1.5)


class _Unchecked(Engine):
    """Compiles users' code as the built-in games are compiled, with no checks at all."""

    def _find(self, function: Any, cls: Any, access: Any) -> Any:
        return native.address_of(function, cls, access, native.Care())


def checks() -> Iterator[Finding]:
    for path in (PIG, PIG.with_name("salvage.py")):
        scenario = inputs.read_baseline(path).scenario
        engines = Engine(scenario), _Unchecked(scenario)
        works = [lambda engine=engine: engine.play(0, 0, 200_000) for engine in engines]
        checked, unchecked = side_by_side(*works, repeats=15)
        shown = f"{checked / unchecked:.2f}× ({checked:.2f} s against {unchecked:.2f} s)"
        yield Finding(f"The {path.stem.title()} example with every check, against none", shown)
