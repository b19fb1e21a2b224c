"""`replay`: any one game of a run, told turn by turn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from balance import files, inputs, report
from balance.analysis.story import Story, Turn, tell_story
from balance.engine.playing import Engine
from balance.experiments.request import GameName, Options, Request, whole
from balance.experiments.result import Result, about
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import story as contents
from balance.running.description import describe

if TYPE_CHECKING:
    import pandas as pd

_LAST_INDEX = 10**18


@files.command
def replay(game: GameName, index: int = 0, **options: Unpack[Options]) -> Replay:
    """Game number `index`, from 0, of the run that has the same options."""
    request = Request(game, **options)
    scenario, index = request.baseline.alone, whole("the index", index, 0, _LAST_INDEX)
    log = Engine(scenario, compile_users=request.compile).replay(request.seed, index)
    command = f"{request.replay_command(scenario, request.seed)} --index {index}"
    result = Replay(tell_story(scenario, request.seed, index, log), command, request.notes)
    result._write(request.outputs)
    return result


class Replay(Result):
    """Print it to read the game. `outcome` is `error` if a strategy or the game failed."""

    def __init__(self, story: Story, command: str, notes: Sequence[str]) -> None:
        super().__init__(notes)
        self._story, self._command = story, command
        self.game, self.strategy = story.scenario.game.name, story.scenario.strategy_label
        self.seed, self.index, self.outcome = story.seed, story.index, story.outcome
        self.turns = story.turns[-1].number if story.turns else 0

    @property
    def table(self) -> pd.DataFrame:
        """One row for each thing that happened."""
        import pandas as pd

        rows = [(turn.number, line) for turn in self._story.turns for line in turn.lines]
        return pd.DataFrame(rows, columns=["turn", "event"])

    @property
    def warnings(self) -> list[str]:
        return describe(self._story.scenario).warnings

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
        return {name: getattr(self, name) for name in own} | {"story": story, "ending": ending}

    def _gist(self) -> Gist:
        facts = {"Outcome": self.outcome, "Turns": f"{self.turns:,}"}
        return Gist(inputs.settings_data(self._story.scenario), facts)

    def _contents(self, whole: bool) -> Outline:
        return contents.outline(self._story, about(describe(self._story.scenario), self._command))


def _board(turn: Turn) -> str:
    return report.board_text(turn.board) if turn.board else ""
