"""Plays spans on a Dask cluster, and hands them back in order."""

from __future__ import annotations

import base64
import itertools
import json
import os
import time
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import wait
from typing import Any

from balance import files, inputs
from balance.core.game import Game
from balance.core.strategy import Strategy
from balance.engine.bases import lineage
from balance.engine.playing import GameFailed
from balance.errors import InputError, RunError
from balance.running import provenance, worker
from balance.running.connection import Connection
from balance.running.dispatch import Dispatcher
from balance.running.job import Job, Part, Span
from balance.running.saved.stored_job import StoredJob

_FIRST_WORKER_SECONDS = 3
_ANSWER_SECONDS = 20
_TRIAL_SECONDS = 5
_POLL_SECONDS = 0.1
_TASK_SECONDS = 0.3
"""Quick spans are sent several at a time, as each task costs Dask some milliseconds."""
_MOST_SPANS_A_TASK = 64
_AHEAD = 3

_WORKER = f"__import__('importlib').import_module('{worker.__name__}')"
_ASK_BUILD = f"__import__('distributed').__version__, {_WORKER}.build(game)"
_ASK_TO_PLAY = f"{_WORKER}.play_order(order)"


def check_can_travel(stored: StoredJob) -> None:
    data = stored.data
    for what, each in [("game", data["game"]), *(("strategy", s) for s in data["strategies"])]:
        each = each.get("base", each)
        if each["origin"] == provenance.OBJECT:
            raise InputError(
                f"the {what} '{each['name']}' is a Python object, and a cluster is sent only "
                "source files. Put it in a .py file, and give that file's path."
            )


class Cluster:
    """A connection to a scheduler whose workers have all been checked."""

    def __init__(self, address: str, stored: StoredJob) -> None:
        self._address, self._connection = address, Connection(address)
        self._spans_a_task = 1
        try:
            with self._connection.explained(InputError):
                workers = self._wait_for_workers()
                silent = self._check_workers(workers, stored.data["game"]["name"])
                if self._connection.other_versions:
                    self._try_a_task(workers.keys() - silent)
                self._dispatcher = Dispatcher(self._connection, workers)
                for each in silent:
                    self._dispatcher.set_aside(each, "does not answer")
        except BaseException:
            self.close()
            raise

    def _wait_for_workers(self) -> dict[str, int]:
        deadline = time.monotonic() + _FIRST_WORKER_SECONDS
        while not (workers := self._connection.workers()):
            if time.monotonic() > deadline:
                message = (
                    f"the scheduler at {self._address} has no workers. "
                    f"Start one on each machine: dask worker {self._address}"
                )
                raise InputError(self._connection.with_versions(message))
            time.sleep(_POLL_SECONDS)
        return workers

    def _check_workers(self, workers: Mapping[str, int], game: str) -> list[str]:
        """Refuse a worker that would play otherwise, and return those that do not answer."""
        asked = {each: self._connection.ask(each, _ASK_BUILD, {"game": game}) for each in workers}
        own, silent = worker.build(game), []
        wait(asked.values(), _ANSWER_SECONDS)
        remedy = "Install the same release of balance and of Python as here, and restart it."
        for address, question in asked.items():
            if not question.done():
                silent.append(address)
                continue
            answer = question.result()
            if isinstance(answer, OSError):  # it has just gone, and the scheduler will notice
                continue
            if isinstance(answer, Exception):
                raise InputError(f"the worker {address} cannot load balance ({answer}). {remedy}")
            version, build = answer
            self._connection.note_version(f"the worker {address}", version)
            if others := [name for name in own if build.get(name) != own[name]]:
                raise InputError(
                    f"the worker {address} has other sources than this machine "
                    f"({', '.join(others)}). {remedy}"
                )
        if len(silent) == len(workers):
            raise InputError(f"no worker of {self._address} answers: restart {', '.join(silent)}")
        return silent

    def _try_a_task(self, workers: set[str]) -> None:
        """Among versions of Dask that do not mix, the first task fails, or ends its worker."""
        trials = [self._connection.submit_trial(each) for each in workers]
        deadline = time.monotonic() + _TRIAL_SECONDS  # after that, they may only be busy
        while not all(trial.done() for trial in trials) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        has_failed = any(trial.status in ("error", "cancelled") for trial in trials)
        if has_failed or workers - self._connection.workers().keys():
            message = f"the cluster at {self._address} cannot take a task"
            raise InputError(self._connection.with_versions(message))

    def close(self) -> None:
        self._connection.close()

    def play(
        self, job: Job, stored: StoredJob, spans: Iterable[Span]
    ) -> Generator[Part, None, None]:
        """Dask drops the tasks that are left when the iterator is closed."""
        orders, left, tasks = _Orders(job, stored), iter(spans), self._dispatcher
        try:
            while True:
                while len(tasks) < tasks.threads * _AHEAD:
                    if not (some := list(itertools.islice(left, self._spans_a_task))):
                        break
                    order = worker.order(orders.shared, orders.scenarios(some), some, tasks.threads)
                    tasks.send(_ASK_TO_PLAY, {"order": order})
                if not tasks:
                    return
                reply = tasks.next_result()
                yield from reply.parts
                self._raise_problem(job, reply)
                fitting = _TASK_SECONDS * len(reply.parts) / max(reply.seconds, 1e-6)
                self._spans_a_task = max(1, min(round(fitting), _MOST_SPANS_A_TASK))
        finally:
            tasks.clear()

    def _raise_problem(self, job: Job, reply: worker.Reply) -> None:
        if reply.failed_game:
            scenario, index = reply.failed_game
            raise GameFailed(reply.problem, job.seed, index, job.scenarios[scenario])
        if reply.problem:
            raise RunError(f"a worker of {self._address} cannot play this: {reply.problem}")


class _Orders:
    """A job's description, cut up so that a task carries only the scenarios that it plays."""

    def __init__(self, job: Job, stored: StoredJob) -> None:
        self._job, self._data = job, stored.data
        game = self._data["game"]
        shared = {
            "build": worker.build(game["name"]),
            "game": _placed(game),
            "sheets": _sheets(job),
        }
        self.shared = json.dumps(shared | {"settings": self._data["settings"]})
        self._kernels: dict[str, str] = {}

    def scenarios(self, spans: Sequence[Span]) -> dict[int, str]:
        needed = {at for span in spans for at in (*span.scenarios, *span.baselines)}
        return {at: self._scenario(at) for at in needed}

    def _scenario(self, at: int) -> str:
        own, strategies = self._data["scenarios"][at], self._data["strategies"]
        company = own.get("companions")
        seating = repr((own["players"], own["sides"], company and company["players"]))
        if seating not in self._kernels:
            self._kernels[seating] = worker.kernels_of(self._job.scenarios[at])
        if company:
            company = company | {"players": [_placed(strategies[at]) for at in company["players"]]}
        return json.dumps(
            {
                "changes": own["changes"],
                "players": [_placed(strategies[place]) for place in own["players"]],
                "sides": {side: _placed(strategies[place]) for side, place in own["sides"].items()},
                "companions": company,
                "observer": own.get("observer"),
                "kernels": self._kernels[seating],
                **worker.learned_in(self._job.scenarios[at]),
            }
        )


def _sheets(job: Job) -> dict[str, str]:
    """Those from which the game takes its deck, for it and for any strategy that imports it."""
    players = (each for s in job.scenarios for each in s.everyone)
    game = job.scenarios[0].game
    code: list[Game | Strategy] = [game]
    code += [each for player in players for each in lineage(game, player.strategy).strategies]
    return {
        key: base64.b64encode(content).decode()
        for loaded in dict.fromkeys(code)
        for key, content in sorted(inputs.sheets_of(loaded).items())
    }


def _placed(code: Mapping[str, Any]) -> Mapping[str, Any]:
    """With where its file is here, so that every worker's failures and slips name the same one."""
    if "base" in code:
        return {**code, "base": _placed(code["base"])}
    if code["origin"] != provenance.FILE:
        return code
    return {**code, "place": os.path.abspath(files.named(code["path"]))}
