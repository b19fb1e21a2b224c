"""Trains several forecasts for each scenario that wants them, and keeps them in the cache."""

from __future__ import annotations

import dataclasses
import functools
import hashlib
import json
import logging
import threading
from collections.abc import Sequence

import pydantic

from balance import files, progress
from balance.engine import digests
from balance.engine.bases import lineage
from balance.engine.scenario import Scenario
from balance.learning import adaptive, player_file
from balance.learning.forecast import training
from balance.learning.forecast.training import Facts, Forecast, Survey
from balance.learning.minds import Networked
from balance.learning.remembered import TRAININGS, entry_of, key_of, side_by_side

_CACHE = files.Cache("forecasts", most_bytes=2e8)
_FACTS = pydantic.TypeAdapter(Facts)
_known: dict[str, list[bytes]] = {}
_lock = threading.RLock()


def key_for(scenario: Scenario, goal: str) -> str:
    game, networks = scenario.game, []
    for player in scenario.everyone:
        for each in lineage(game, player.strategy).strategies:
            if isinstance(each, Networked):
                content = each.network.inputs.tobytes() + each.network.outputs.tobytes()
                networks.append([hashlib.sha256(content).hexdigest(), each.mixes])
    learned = sorted(adaptive.keys_in(scenario))
    sizes = [training.TURNS_OF_A_TRAINING, [repr(each) for each in game.measures if goal]]
    return digests.digest([key_of(scenario, goal), networks, learned, sizes])


def lend(key: str, contents: Sequence[bytes]) -> None:
    """Have these, from another machine, taken for the forecasts of this key."""
    _known[key] = list(contents)


def contents_for(scenario: Scenario, goal: str, threads: int) -> list[bytes]:
    """Trained now, unless they are remembered. Training is always compiled."""
    key = key_for(scenario, goal)
    with _lock:
        if key not in _known:
            kept = [_CACHE.fetch(entry_of(key, at)) for at in range(TRAININGS)]
            whole = [bytes(each) for each in kept if each is not None]
            _known[key] = whole if len(whole) == TRAININGS else _train(scenario, goal, key, threads)
        return _known[key]


def _train(scenario: Scenario, goal: str, key: str, threads: int) -> list[bytes]:
    progress.before_long_wait("for its forecast")
    adaptive.train_for([scenario], threads)
    survey = Survey(scenario, goal)
    logging.getLogger("balance").warning(
        "Learning to forecast, from %s games. That is remembered.", f"{TRAININGS * survey.games:,}"
    )

    def one(number: int, part: progress.Task) -> bytes:
        forecast = training.train(survey, number, part)
        file = player_file.encode(player_file.About(game=scenario.game.name), forecast.network)
        content = json.dumps(dataclasses.asdict(forecast.facts)).encode() + b"\n" + file.content
        _CACHE.keep(entry_of(key, number), content)
        return content

    works = [functools.partial(one, number) for number in range(TRAININGS)]
    with progress.task("Learning to forecast", progress.GAMES) as task:
        contents = side_by_side(works, TRAININGS * survey.games, threads, task)
    _CACHE.trim()
    return contents


@functools.lru_cache(maxsize=64)
def decoded(content: bytes) -> Forecast:
    facts, _, network = content.partition(b"\n")
    return Forecast(_FACTS.validate_json(facts), player_file.decode(network, "a forecast").network)
