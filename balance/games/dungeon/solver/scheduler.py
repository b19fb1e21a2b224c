"""Gets tasks done: from the cache if it can, or else on threads, against the clock."""

import contextlib
import logging
import math
import os
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence, Sized
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import Self

from balance import progress
from balance.errors import InputError
from balance.games.dungeon.rules import Rules
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver import store
from balance.games.dungeon.solver.graph import arrangements, check_size
from balance.games.dungeon.solver.levels import Solved, Task, compile_loops, graph_for, solve_level
from balance.games.dungeon.solver.limits import MOST_THREADS, Halt, OutOfTime

_GLANCE = 0.05
"""Seconds between looks at the clock."""
_LONG = 2.0
"""Seconds after which the user is told what they are waiting for."""


class Scheduler:
    """Refuses at once what plainly cannot be solved. Use it in a `with`, to tidy the cache."""

    def __init__(self, settings: DungeonSettings, rules: Rules, notice: str) -> None:
        if settings.ability != "none":
            name = settings.hero.hero_class
            raise InputError(
                f"hero.class: the solver does not model the {name}'s ability. Set hero.class=none "
                f"or classes.{name}.uses=0, or simulate with the strategy expert"
            )
        for number in settings.level_numbers():
            check_size(rules.levels[number])
        self.settings, self.rules, self._notice = settings, rules, notice
        self._started: float | None = None
        self._stack, self._task = contextlib.ExitStack(), progress.Task()
        self._seconds_told = 0.0
        self.seconds = math.inf
        """This long after the solving began, `do` finds only what is in the cache."""

    def __enter__(self) -> Self:
        self._task = self._stack.enter_context(progress.task("Solving"))
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        store.CACHE.trim()

    def expect(self, route: Mapping[int, Sized]) -> None:
        """Say which levels are to be solved next, each with its heroes, for the time left."""
        if self.seconds == math.inf:
            self._task.expect(sum(len(route[number]) * self._cost(number) for number in route))

    def _cost(self, number: int) -> float:
        """What solving a level for one hero counts for. Under a time limit only seconds count."""
        return arrangements(self.rules.levels[number]) if self.seconds == math.inf else 0

    def do(self, tasks: Sequence[Task], tables: bool) -> list[Solved]:
        """The answer to each task, with its tables if asked. May raise `OutOfTime`."""
        done: dict[Task, Solved] = {}
        batches = defaultdict(list)
        for task in tasks:
            kept = store.fetch(store.name_of(self.settings, task))
            if kept and (len(kept.keys) or not tables):
                done[task] = kept if tables else kept.without_tables()
                self._task.skip(self._cost(task.number))
            else:
                batches[task.graph_key].append(task)
        if batches:
            self._start()
            self._watch_clock()
            done |= self._share_out(sorted(batches.values(), key=len, reverse=True), tables)
        return [done[task] for task in tasks]

    def _start(self) -> None:
        if self._started is None and self.seconds:
            progress.before_long_wait("for the solver")
            compile_loops()
            self._task.restart_clock()
            self._started = time.monotonic()
            if self.seconds < math.inf:
                self._task.expect(self.seconds, "at most")

    def _share_out(self, batches: list[list[Task]], tables: bool) -> dict[Task, Solved]:
        halt, pool = Halt(), ThreadPoolExecutor(_threads())
        try:
            futures = [pool.submit(self._solve, batch, tables, halt) for batch in batches]
            self._wait(futures)
        finally:
            halt.set()
            pool.shutdown(cancel_futures=True)
        return {task: solved for future in futures for task, solved in future.result().items()}

    def _wait(self, futures: list[Future[dict[Task, Solved]]]) -> None:
        waiting = set(futures)
        while waiting:
            self._watch_clock()
            finished, waiting = wait(waiting, _GLANCE, FIRST_EXCEPTION)
            for future in finished:
                self._task.advance(sum(self._cost(task.number) for task in future.result()))

    def _watch_clock(self) -> None:
        spent = 0.0 if self._started is None else time.monotonic() - self._started
        if spent >= self.seconds:
            raise OutOfTime
        if self.seconds < math.inf:
            self._task.advance(spent - self._seconds_told)
            self._seconds_told = spent
        progress.checkpoint()
        if spent >= _LONG and self._notice:
            logging.getLogger("balance").warning(self._notice)
            self._notice = ""

    def _solve(self, batch: list[Task], tables: bool, halt: Halt) -> dict[Task, Solved]:
        graph, done = graph_for(self.rules, batch[0], halt), {}
        for task in batch:
            solved = solve_level(self.rules, graph, task, halt)
            done[task] = solved if tables else solved.without_tables()
            store.keep(store.name_of(self.settings, task), done[task])
        return done


def _threads() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, MOST_THREADS)
