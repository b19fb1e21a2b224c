"""Makes the scenarios of `choices`: who plays in each, and under what handicap."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from balance.analysis.choices.record import Question, Tried, Way
from balance.core.strategy import (
    ALWAYS_CHOOSES,
    AT_RANDOM,
    FIRST_CHOOSES,
    NEVER_CHOOSES,
    PLAYERS,
    Player,
)
from balance.engine.builds import has_rivals, with_subject
from balance.engine.counting import Counting
from balance.engine.restrictions import restricted
from balance.engine.rotation import Rotation
from balance.engine.scenario import Scenario
from balance.experiments.experiment import Entry
from balance.inputs.player_files import StoredPlayer
from balance.learning.adaptive import LEARNED, Adaptive, correcting

_HANDICAPS: Mapping[Way, str] = {
    "random": AT_RANDOM,
    "never": NEVER_CHOOSES,
    "always": ALWAYS_CHOOSES,
    "first": FIRST_CHOOSES,
}
DECISIONS_OF_A_TRAINING, _STEPS_OF_A_TRAINING = 40_000_000, 600_000
"""About how many its games hold: of every kind, or of the kind that is learned."""
_FEWEST_GAMES, _MOST_GAMES = 4000, 60_000


def training_games(decisions: float, steps: float) -> int:
    """Given how many decisions a game has, and how many of them are to be learned."""
    games = min(DECISIONS_OF_A_TRAINING / decisions, _STEPS_OF_A_TRAINING / steps)
    games = min(max(games, _FEWEST_GAMES), _MOST_GAMES)
    return int(round(games, -math.floor(math.log10(games))))


class Cast:
    """Among rivals, what is tried is tried by one seat, which is moved round the table."""

    def __init__(self, baseline: Scenario, aim: str) -> None:
        self.baseline, self._aim = baseline.alone, aim
        self.written: dict[str, Player] = {}
        """Other strategies, by label."""
        self.training_games: dict[str, int] = {}
        """By the decision that is learned."""

    def learner(self, player: Player, decision: str) -> Player:
        """One that corrects this player in that decision alone; or itself, if it learns all."""
        if isinstance(player.strategy, Adaptive):
            return player
        if isinstance(player.strategy, StoredPlayer):
            player = player.strategy.base_player
        own = correcting(self.baseline.game, player)
        values = {"learns": decision, "training_games": self.training_games[decision]}
        if self._aim or self.baseline.game.goal:
            values["plays_for"] = self._aim or "win_rate"
        return replace(own, values={**own.values, **values})

    def _change(self, tried: Tried) -> Callable[[Player], Player]:
        adapts = tried.question != "own" and tried.way != "always"

        def change(player: Player) -> Player:
            if tried.player == LEARNED:
                player = self.learner(player, tried.decision)
            elif tried.player:
                player = self.written[tried.player]
            if tried.way == "free":
                return player
            if isinstance(player.strategy, Adaptive) and not (adapts and tried.player):
                player = replace(player, values={**player.values, "adapts": False})
            return restricted(player, _HANDICAPS[tried.way], tried.decision, tried.option)

        return change

    def _side(self, tried: Tried) -> str:
        sides = (each.side for each in self.baseline.game.decisions if each.name == tried.decision)
        return next(sides, PLAYERS)

    def scenario(self, tried: Tried, field: Tried | None = None) -> Scenario:
        """Any rivals play as `field` has it, or else as in the baseline."""
        own, side, change = self.baseline, self._side(tried), self._change(tried)
        if side != PLAYERS:
            own = replace(own, sides={**own.sides, side: change(own.player(side, 0))})
        elif field and has_rivals(own):
            first, others = change(own.players[0]), self._change(field)(own.players[0])
            players = (first, *[others] * (own.settings.seat_count() - 1))
            own = replace(own, players=(first,) if first == others else players)
        elif tried.player or tried.way != "free":
            own = with_subject(own, change)
        return replace(own, companions=Rotation(self._aim)) if has_rivals(own) else own

    def group(self, lead: Tried, others: list[Tried]) -> list[Entry]:
        """A test of one way of playing has every seat play so, but for the one that departs."""
        field = lead if lead.question in ("builds", "dominance") else None
        entries = [self._entry(each, field) for each in (lead, *others)]
        if not field:
            observed = replace(entries[0].scenario, observer=Counting())
            entries[0] = replace(entries[0], scenario=observed)
        return entries

    def _entry(self, tried: Tried, field: Tried | None) -> Entry:
        what = f"{tried.decision}.{tried.option}".rstrip(".")
        words = [tried.player, "" if tried.way == "free" else f"{_HANDICAPS[tried.way]}={what}"]
        label = " ".join(filter(None, words)) or "baseline"
        return Entry(label, self.scenario(tried, field), role=tried)


def lead_of(question: Question, player: str = "", decision: str = "") -> Tried:
    return Tried(question, "free", decision, player=player)
