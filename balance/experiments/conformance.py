"""`check`: the conformance check that the built-in games pass, for authors to run on theirs."""

from __future__ import annotations

import dataclasses
import linecache
import time
from collections.abc import Iterator
from typing import Unpack

import numpy as np

from balance import inputs, progress
from balance.analysis.story import tell_story
from balance.analysis.summary import Summary
from balance.core.game import RANDOM
from balance.core.strategy import Player
from balance.engine.agreement import SEED, agrees
from balance.engine.coverage import Coverage, coverage_of
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.errors import RunError, plural
from balance.experiments.experiment import replayable
from balance.experiments.request import GameName, GameOptions, Request
from balance.native.watchdog import PATIENCE
from balance.running.job import Job
from balance.running.runner import Runner

_GAMES, _PLAIN_GAMES, _REPLAYS = 600, 100, 3
_PLAIN_SECONDS = 2.0
NOTE = "Note: "


def check(game: GameName, *, no_compile: bool = False, **options: Unpack[GameOptions]) -> list[str]:
    """Test a game under its strategy and under `random`, with every index checked.

    Returns what passed, and raises `RunError` at the first thing that does not. Last come any
    notes, each beginning `Note: `: what was not tested, slips, and the lines that no game reached.
    """
    request = Request(game, no_compile=no_compile, **options)
    chosen = request.baseline.alone
    at_random = dataclasses.replace(chosen, players=(Player(chosen.game.strategy(RANDOM)),))
    passed: list[str] = []
    findings = _Findings()
    with replayable(request), progress.task("Checking"):
        for scenario in {each.strategy_label: each for each in (at_random, chosen)}.values():
            checks = _checks(scenario, request.compile, findings, must_end=scenario is chosen)
            passed += [f"{scenario.strategy_label}: {line}" for line in checks]
    return [*passed, _check_settings(chosen), *(NOTE + each for each in findings.notes())]


@dataclasses.dataclass
class _Findings:
    """What is news to the author, though no failure."""

    sentences: dict[str, None] = dataclasses.field(default_factory=dict)
    coverages: list[Coverage] = dataclasses.field(default_factory=list)

    def notes(self) -> Iterator[str]:
        yield from self.sentences
        found = [item for each in self.coverages for item in each.reached.items()]
        unreached = {line for line, _ in found} - {line for line, game in found if game is not None}
        games = plural(sum(each.games for each in self.coverages), "game")
        for line in sorted(unreached):
            yield f"none of {games} reached {line}: {linecache.getline(*line).strip()}"


def _require(holds: bool | np.bool_, scenario: Scenario, failure: str) -> None:
    if not holds:
        raise RunError(f"{scenario.game.name}, played by {scenario.strategy_label}: {failure}")


def _checks(
    scenario: Scenario, compile: bool, findings: _Findings, must_end: bool
) -> Iterator[str]:
    engine = Engine(scenario, compile_users=compile, checked=True)
    chunk = engine.play(SEED, 0, _GAMES)
    rows = chunk.rows
    findings.sentences |= dict.fromkeys(chunk.slips)
    yield "every choice is legal, every index valid and every measure in range"

    later = _GAMES // 3
    _require(
        np.array_equal(rows[:, later:], engine.play(SEED, later, _GAMES - later).rows),
        scenario,
        "a game depends on those played before it. Keep nothing in a `cache` that changes a "
        "choice, and take all chance from the game's and the view's streams.",
    )
    yield "each game repeats, whatever was played before it"

    one, two = (_summary(scenario, compile, *way) for way in ((1, _GAMES), (2, _GAMES // 7)))
    same = np.array_equal(one.tally.sums, two.tally.sums)
    same &= all(np.array_equal(one.tally.cells[n], two.tally.cells[n]) for n in one.tally.cells)
    _require(same, scenario, "the results change with the threads or the size of a chunk.")
    yield "the results are the same on one thread or two, in chunks of any size"

    if must_end:
        ended = one.games - one.outcome_count("timeout")
        _require(ended > 0, scenario, "every game reaches the turn limit: none is won or lost.")
        yield f"{ended} of {one.games} games end before the turn limit"

    if compile:
        yield from _agreement(engine, findings)

    for index in range(_REPLAYS):
        log = engine.replay(SEED, index)
        tell_story(scenario, SEED, index, log)
        same = log.chunk is not None and np.array_equal(log.chunk.rows[:, 0], rows[:, index])
        _require(same, scenario, f"the replay of game {index} is not the game that was played.")
    yield "a replay tells the game that was played"


def _agreement(engine: Engine, findings: _Findings) -> Iterator[str]:
    """First the games that reach every line, however long they take, and then a few more."""
    scenario, chosen, reaching = engine.scenario, [], ""
    if engine.users_functions:
        coverage = coverage_of(scenario)
        findings.coverages.append(coverage)
        findings.sentences |= dict.fromkeys(coverage.slips)
        chosen = coverage.chosen
        reaching = f", which reach every line that {plural(coverage.games, 'game')} do"
    plain = engine.as_plain() if engine.users_functions else Engine(scenario, compile=False)
    left = [index for index in chosen if not agrees(engine, plain, index)]
    compared, ends = len(chosen) - len(left), time.perf_counter() + _PLAIN_SECONDS
    for index in range(_PLAIN_GAMES):
        compared += index not in chosen and agrees(engine, plain, index)
        if time.perf_counter() > ends:
            break
    if left:
        reaching = ""
        findings.sentences[
            f"{scenario.strategy_label}: {plural(len(left), 'game')}, such as game {left[0]}, "
            f"could not be compared, being too slow or too deep for plain Python. {PATIENCE} sets "
            "the seconds that a turn may take."
        ] = None
    if compared:
        yield f"plain Python plays the same games as compiled code: {compared} compared{reaching}"


def _summary(scenario: Scenario, compile: bool, threads: int, chunk_games: int) -> Summary:
    with Runner(threads, compile=compile) as runner:
        totals = runner.play(Job([scenario], SEED, _GAMES, chunk_games=chunk_games))
    return Summary(totals.descriptions[0], SEED, totals.tallies[0])


def _check_settings(scenario: Scenario) -> str:
    again = inputs.settings_from_data(scenario.game, inputs.settings_data(scenario))
    _require(again == scenario.settings, scenario, "its settings change when saved and read back.")
    return "the settings can be saved and read back"
