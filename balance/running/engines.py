"""A job's engines: all checked before any game is played, but not all held in memory."""

from collections.abc import Sequence
from typing import Any

from balance import native
from balance.engine.agreement import Rehearsal, check_once, spread
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.running.second_core import compiling_beside
from balance.running.tally import prepare_to_tally

_MOST_KEPT = 500


class Engines:
    """Call it with a scenario's position."""

    def __init__(self, scenarios: Sequence[Scenario], compile: bool) -> None:
        self._scenarios, self._compile = scenarios, compile
        self._kept: dict[int, Engine] = {}
        self._bound: dict[Any, Any] = {}

    def __call__(self, scenario: int) -> Engine:
        engine = self._kept.get(scenario)
        if engine is None:
            engine = Engine(
                self._scenarios[scenario], compile_users=self._compile, bound=self._bound
            )
            # Scenarios come round in order, so dropping the oldest would keep none long enough.
            if len(self._kept) < _MOST_KEPT:
                self._kept[scenario] = engine
        return engine

    def check(self) -> None:
        """Compile everything, and let each game and strategy refuse its settings."""
        by_code: dict[tuple[Any, ...], list[tuple[int, Scenario | None]]] = {}
        rehearsal = Rehearsal(self._scenarios)
        with compiling_beside(self._scenarios), native.while_optimising(rehearsal.play):
            for at in range(len(self._scenarios)):
                own = self(at)
                by_code.setdefault(own.users_functions, []).append((at, None))
                for companion, engine in own.companions.items():
                    by_code.setdefault(engine.users_functions, []).append((at, companion))
            prepare_to_tally()
        for functions, alike in by_code.items():
            if self._compile and functions:
                check_once([self._of(*alike[at]) for at in spread(len(alike))], rehearsal)

    def _of(self, scenario: int, companion: Scenario | None) -> Engine:
        return self(scenario).companions[companion] if companion else self(scenario)
