"""Shares a first run's compiling with a second process, since numba can use only one core.

That process takes the package's own code, which it can find by name: first the strategies, which
share many helpers, while this one takes the game. The loops go to whichever is free first. They
meet in the cache, so whatever becomes of it, only time is lost.
"""

import contextlib
import functools
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from balance import games, native
from balance.core.game import RANDOM
from balance.core.strategy import Strategy
from balance.engine.bases import lineage
from balance.engine.cores import core_count
from balance.engine.playing import prepare_to_play
from balance.engine.scenario import Scenario
from balance.engine.wiring import unasked
from balance.running.tally import prepare_to_tally

_PROGRAM = f"import gc; gc.disable(); import {__name__} as ours; ours._main()"
"""It lives for seconds, and is quicker if it never looks for garbage."""


class _Decider(NamedTuple):
    """One function of a built-in strategy."""

    game: str
    side: str
    strategy: str
    decision: str


@contextlib.contextmanager
def compiling_beside(scenarios: Sequence[Scenario]) -> Iterator[None]:
    """While these scenarios' engines are made."""
    deciders, process = list(dict.fromkeys(_deciders(scenarios))), None
    has_python = sys.executable and not getattr(sys, "frozen", False)
    if has_python and core_count() > 1:
        if native.needs_compiling(functools.partial(_compile, deciders)):
            process = _start(deciders)
    try:
        if process and deciders:
            _compile_games(deciders)
        yield
    finally:
        if process:
            process.kill()
            process.wait()


def _deciders(scenarios: Sequence[Scenario]) -> Iterator[_Decider]:
    names = games.names()
    seated = dict.fromkeys(
        (scenario.game, strategy, unasked(scenario))
        for scenario in scenarios
        if scenario.game.name in names and scenario.game is games.built_in(scenario.game.name)
        for strategy in _strategies(scenario)
    )
    for game, strategy, spared in seated:
        for decision in game.decisions:
            if decision.side == strategy.side and decision.name not in spared:
                maker = lineage(game, strategy).maker(decision.name).strategy
                if maker in game.strategies:
                    yield _Decider(game.name, maker.side, maker.name, decision.name)
                elif maker.decisions[decision.name] is decision.at_random:
                    yield _Decider(game.name, maker.side, RANDOM, decision.name)


def _strategies(scenario: Scenario) -> Iterator[Strategy]:
    game = scenario.game
    for player in (*scenario.players, *(scenario.player(side, 0) for side in game.sides)):
        usual = lineage(game, player.strategy).params["mistakes"].default
        if player.values.get("mistakes", usual):
            yield game.strategy(RANDOM, player.strategy.side)
        yield player.strategy


def _compile_games(deciders: Sequence[_Decider]) -> None:
    for game in map(games.built_in, dict.fromkeys(each.game for each in deciders)):
        native.address_of(game.play, game.match_class, "write", native.Care())
    prepare_to_tally()
    prepare_to_play()


def _compile(deciders: Sequence[_Decider]) -> None:
    for each in reversed(deciders):  # the first process will come to them from the other end
        game = games.built_in(each.game)
        maker = lineage(game, game.strategy(each.strategy, each.side)).maker(each.decision)
        function = maker.strategy.decisions[each.decision]
        native.address_of(function, maker.view_class, "read", native.Care())
    prepare_to_play()
    prepare_to_tally()


def _start(deciders: Sequence[_Decider]) -> subprocess.Popen[bytes] | None:
    folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    path = os.pathsep.join(filter(None, folders))
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, json.dumps(deciders)],
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        return None


def _main() -> None:
    _compile([_Decider(*each) for each in json.loads(sys.argv[1])])
