"""`solve`: the best possible chance of winning, for a game that brings a solver."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Unpack

from balance import files, inputs
from balance.analysis.wording import percent
from balance.core.solution import Solution
from balance.errors import InputError, UsageError
from balance.experiments.request import GameName, Options, Request
from balance.experiments.result import Result, about
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import solution as contents
from balance.running.description import describe

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_SECONDS = 150


@files.command
def solve(
    game: GameName, *, seconds: float = DEFAULT_SECONDS, **options: Unpack[Options]
) -> Solved:
    """Proven bounds on a perfect player's win rate, as tight as `seconds` of work can make them."""
    request = Request(game, **options)
    scenario = request.baseline
    if scenario.game.solve is None:
        raise InputError(f"{scenario.game.name} has no solver: `ladder` shows what skill is worth")
    if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise UsageError(f"seconds must be a number above 0, not {seconds}")
    result = Solved(request, scenario.game.solve(scenario.settings, seconds), seconds)
    result._write(request.outputs)
    return result


class Solved(Result):
    """`win_rate` is the lower bound, which can be reached; `bounds` coincide when it is exact."""

    def __init__(self, request: Request, solution: Solution, seconds: float) -> None:
        super().__init__(request.notes)
        self._scenario, self._solution = request.baseline, solution
        self._command = request.command("solve", ["--seconds", f"{seconds:g}"], plays=False)
        self.game = request.baseline.game.name
        self.win_rate, self.bounds = solution.low, (solution.low, solution.high)

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(list(self._solution.table))

    @property
    def warnings(self) -> list[str]:
        return describe(self._scenario).warnings

    def _data(self) -> dict[str, Any]:
        solution = self._solution
        own = {"game": self.game, "win_rate": self.win_rate, "bounds": self.bounds}
        return own | {"table": solution.table, "notes": solution.notes, **solution.details}

    def _gist(self) -> Gist:
        ends = dict.fromkeys(percent(each, 3) for each in self.bounds)
        return Gist(inputs.settings_data(self._scenario), {"Best chance": " to ".join(ends)})

    def _contents(self, whole: bool) -> Outline:
        described = about(describe(self._scenario), self._command)
        title, seats = self._scenario.game.full_title, self._scenario.settings.seat_count()
        return contents.outline(title, seats, self._solution, described)
