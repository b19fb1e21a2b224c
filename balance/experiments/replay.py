"""`replay`: any one game of a run, told turn by turn."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from balance import files, inputs, report
from balance.analysis.forecasts import Sums
from balance.analysis.story import Story, Turn, tell_story
from balance.analysis.tension import Course
from balance.engine.playing import Engine
from balance.errors import InputError, RunError
from balance.experiments.request import GameName, Options, Request, whole
from balance.experiments.result import Result, about
from balance.experiments.since import Gist
from balance.learning.forecast.observer import Reader
from balance.report import Outline
from balance.report.contents import story as contents
from balance.running.description import describe

if TYPE_CHECKING:
    import pandas as pd

_LAST_INDEX = 10**18
_GAMES_TO_CHECK, _PLAIN_GAMES_TO_CHECK = 3000, 10


@files.command
def replay(
    game: GameName, index: int = 0, *, chances: bool | None = None, **options: Unpack[Options]
) -> Replay:
    """Game number `index`, from 0, of the run that has the same options.

    With `chances` it gives each side's at every turn, as `tension` forecasts them. By default only
    a report has those, as a forecast must first be learned.
    """
    request = Request(game, **options)
    scenario, index = request.baseline.alone, whole("the index", index, 0, _LAST_INDEX)
    log = Engine(scenario, compile_users=request.compile).replay(request.seed, index)
    command = f"{request.replay_command(scenario, request.seed)} --index {index}"
    if options.get("goal") is not None:
        command += f" --goal {request.goal}"
    if chances is not None:
        command += " --chances" if chances else " --no-chances"
    story = tell_story(scenario, request.seed, index, log)
    is_wanted = request.compile if chances is None else chances
    course = functools.partial(_course, request, index) if is_wanted and log.chunk else None
    result = Replay(story, command, request.notes, course, is_told=bool(chances))
    result._write(request.outputs)
    return result


def _course(request: Request, index: int) -> Course | str:
    """Or why there is none."""
    scenario = request.baseline.alone
    try:
        reader = Reader(scenario, request.aim, request.compile)
        games = _GAMES_TO_CHECK if request.compile else _PLAIN_GAMES_TO_CHECK
        sums = Sums(reader.sums(request.seed, range(games)))
    except (InputError, RunError) as error:
        return f"The chances are not shown, as no forecast could be learned: {error}"
    if sums.is_poor:
        return sums.fault
    names = ["The players" if scenario.settings.seat_count() > 1 else "The player"]
    if scenario.game.competitive:
        seats = list(scenario.game.axis("seat", scenario.settings).values())
        names = [" and ".join(seats[seat] for seat in party) for party in scenario.parties]
    return Course.of(reader.courses(request.seed, range(index, index + 1)), names)


class Replay(Result):
    """Print it to read the game. `outcome` is `error` if a strategy or the game failed."""

    def __init__(
        self,
        story: Story,
        command: str,
        notes: Sequence[str],
        course: Callable[[], Course | str] | None = None,
        is_told: bool = False,
    ) -> None:
        """Unless the `course` `is_told`, it is worked out only for a report."""
        super().__init__(notes)
        self._story, self._command, self._is_told = story, command, is_told
        self._find_course = course
        self.game, self.strategy = story.scenario.game.name, story.scenario.strategy_label
        self.seed, self.index, self.outcome = story.seed, story.index, story.outcome
        self.turns = story.turns[-1].number if story.turns else 0

    @functools.cached_property
    def _forecast(self) -> Course | str | None:
        """Or why there is none."""
        found = self._find_course() if self._find_course and self.turns else None
        if isinstance(found, str) and not self._is_told:
            self._note(found)
        return found

    @property
    def _course(self) -> Course | None:
        return self._forecast if isinstance(self._forecast, Course) else None

    @property
    def table(self) -> pd.DataFrame:
        """One row for each thing that happened."""
        import pandas as pd

        rows = [(turn.number, line) for turn in self._story.turns for line in turn.lines]
        return pd.DataFrame(rows, columns=["turn", "event"])

    @property
    def warnings(self) -> list[str]:
        warnings = describe(self._story.scenario).warnings
        if self._is_told and isinstance(self._forecast, str):
            return [*warnings, self._forecast]
        return warnings

    def _data(self) -> dict[str, Any]:
        own = ("game", "strategy", "seed", "index", "outcome", "turns")
        story = [
            {
                "turn": turn.number,
                "heading": turn.heading,
                "events": turn.lines,
                "board": _board(turn),
            }
            for turn in self._story.turns
        ]
        ending = self._story.ending
        data = {name: getattr(self, name) for name in own} | {"story": story, "ending": ending}
        if self._is_told and (course := self._course):
            data["chances"] = dict(zip(course.names, course.chances, strict=True))
            data["turning_point"] = course.turning_point
        return data

    def _gist(self) -> Gist:
        facts = {"Outcome": self.outcome, "Turns": f"{self.turns:,}"}
        return Gist(inputs.settings_data(self._story.scenario), facts)

    def _contents(self, whole: bool) -> Outline:
        described = about(describe(self._story.scenario), self._command)
        return contents.outline(
            self._story, described, self._course if whole or self._is_told else None
        )


def _board(turn: Turn) -> str:
    return report.board_text(turn.board) if turn.board else ""
