"""One game's events, told in words, turn by turn."""

from __future__ import annotations

import string
from collections.abc import Sequence
from dataclasses import dataclass, field

from balance.core import seats
from balance.core.drawing import Drawing
from balance.core.game import Event
from balance.core.goal import Goal
from balance.core.measures import ABSENT, Number, from_steps
from balance.engine import winners
from balance.engine.chunks import Chunk
from balance.engine.playing import Log
from balance.engine.scenario import Scenario
from balance.engine.schema import OUTCOME_ROW, OUTCOMES, WINNER_ROW
from balance.errors import RunError, plural
from balance.native.cards import using

_BEGIN_TURN, _DECIDE = "begin_turn", "decide"
_ENDINGS = {"win": "A win", "loss": "A loss", "tie": "A tie", "timeout": "A timeout"}


@dataclass
class Turn:
    number: int
    """From 1; the set-up is turn 0."""
    heading: str
    lines: list[str] = field(default_factory=list)
    board: Drawing | None = None
    """As it stood when the turn was over."""


@dataclass(frozen=True)
class Story:
    scenario: Scenario
    seed: int
    index: int
    turns: Sequence[Turn]
    outcome: str
    """One of `OUTCOMES`, or `error`."""
    ending: str
    """The last sentence: how it ended, or what went wrong."""


class _Words(string.Formatter):
    """Fills a template, showing `{:card}` as the label on that axis."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    def format_field(self, value: int, spec: str) -> str:
        game = self.scenario.game
        if spec not in ("seat", "card", *game.axes):
            return format(value, spec)
        labels = list(game.axis(spec, self.scenario.settings).values())
        return labels[value] if 0 <= value < len(labels) else f"no {spec}"

    def of(self, event: Event) -> str:
        told = self.scenario.game.events.get(event.name, event.name)
        if callable(told):
            return told(self.scenario.settings, event)
        try:
            return self.format(told, *event.values)
        except (IndexError, KeyError, ValueError) as error:
            if not event.values and "{}" not in told:  # an f-string may have put braces in
                return told
            raise RunError(
                f"cannot tell {told!r} with the values {event.values}: {error}"
            ) from None


def tell_story(scenario: Scenario, seed: int, index: int, log: Log) -> Story:
    with using(scenario.game._in_play(scenario.settings)):  # for what the game's `events` read
        return _story(scenario, seed, index, log)


def _story(scenario: Scenario, seed: int, index: int, log: Log) -> Story:
    game, words = scenario.game, _Words(scenario)
    silent = all(event.name in (_BEGIN_TURN, _DECIDE, *seats.EVENTS) for event in log.events)
    turns, last_events = [Turn(0, "Set-up")], {}
    for event in log.events:
        if event.name == _BEGIN_TURN:
            turns.append(Turn(event.values[0], _heading(words, event)))
        elif event.name != _DECIDE or _DECIDE in game.events:
            turns[-1].lines += words.of(event).splitlines()
        elif silent or game.decisions[event.values[0]]._is_always_told:
            position, seat, choice = event.values
            name, label = game.decisions[position].name, scenario.choice_label(position, choice)
            turns[-1].lines.append(f"Seat {seat + 1}, {name}: {label}.")
        if event.name == _BEGIN_TURN:  # the next turn begins as the one before was left
            last_events[len(turns) - 2] = event
        last_events[len(turns) - 1] = event
    if game.picture:
        for at, event in last_events.items():
            turns[at].board = game.picture(scenario.settings, event)
    shown = [turn for turn in turns if turn.number or turn.lines or turn.board]
    return Story(scenario, seed, index, shown, *_ending(scenario, log, turns[-1].number))


def _heading(words: _Words, event: Event) -> str:
    number, seat, round_ = event.values
    if _BEGIN_TURN in words.scenario.game.events and (own := words.of(event)):
        return own
    if words.scenario.settings.seat_count() == 1:
        return f"Turn {number}"
    return f"Turn {number}: round {round_}, seat {seat + 1}"


def _ending(scenario: Scenario, log: Log, turns: int) -> tuple[str, str]:
    if log.chunk is None:
        return "error", str(log.failure)
    outcome, result = OUTCOMES[log.chunk.rows[OUTCOME_ROW, 0]], ""
    if scenario.game.competitive:
        result = _who_wins(winners.seats_in(int(winners.masks(log.chunk.rows[WINNER_ROW])[0])))
    result = "The game ends" if log.simply_ended else result or _ENDINGS[outcome]
    return outcome, f"{result} after {plural(turns, 'turn')}.{_goal_reached(scenario, log.chunk)}"


def _goal_reached(scenario: Scenario, chunk: Chunk) -> str:
    """A sentence to follow the ending, if the game's goal is one of its numbers."""
    goal = Goal.read(scenario.game.goal).measure.partition(".")[0] if scenario.game.goal else ""
    for measure in scenario.game.measures:
        if measure.name == goal and isinstance(measure, Number) and measure.axis in (None, "seat"):
            values = [
                "none" if steps == ABSENT else f"{from_steps(measure, steps):,.{measure.decimals}f}"
                for steps in chunk.rows[scenario.schema.columns_of(goal), 0]
            ]
            return f" {measure.title}{', by seat' if len(values) > 1 else ''}: {'; '.join(values)}."
    return ""


def _who_wins(seats: Sequence[int]) -> str:
    if not seats:
        return ""
    *others, last = (str(seat + 1) for seat in seats)
    return f"Seats {', '.join(others)} and {last} win" if others else f"Seat {last} wins"
