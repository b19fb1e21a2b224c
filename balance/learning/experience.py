"""The steps of some games of training, and what each turned out to be worth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from balance import native
from balance.learning.deciding import SCORE_BITS, Journal, Step
from balance.learning.network import Encoding
from balance.learning.senses import records_over
from balance.native.cards import MOST_SEATS
from balance.native.records import Record, row, table
from balance.native.rows import Row

STEP_FIELDS = list(Step._layout.fields)
_TRUST, _WORTH_TRUST = 0.9, 0.99
"""In what really followed a step, and not in the next guess at its worth (lambda): for judging the
choice, and for teaching the guess. A guess that is taught by guesses drifts, in a long game."""


class Hindsight(Record):
    steps: Row[Step] = table(Step)
    rewards: Row[float] = table(float)
    """`[game, seat]`"""
    seats: int
    is_one_line: bool
    """Whether the seats see the same and want the same, so that each one's guess serves all."""
    haste: float
    worst: float
    """Each step takes what lies ahead this share of the way to the worst reward."""
    advantages: Row[float] = table(float)
    targets: Row[float] = table(float)
    for_choice: Row[float] = row(float, MOST_SEATS)
    for_guess: Row[float] = row(float, MOST_SEATS)


def look_back(own: Hindsight) -> None:
    game = -1
    for at in range(len(own.steps) - 1, -1, -1):
        step = own.steps[at]
        if step.game != game:
            game = step.game
            for seat in range(own.seats):
                own.for_choice[seat] = own.for_guess[seat] = own.rewards[game * own.seats + seat]
        line, guess = 0 if own.is_one_line else step.seat, step.worth / (1 << SCORE_BITS)
        own.advantages[at], own.targets[at] = own.for_choice[line] - guess, own.for_guess[line]
        own.for_choice[line] = _earlier(own, guess + _TRUST * own.advantages[at])
        own.for_guess[line] = _earlier(own, guess + _WORTH_TRUST * (own.targets[at] - guess))


def _earlier(own: Hindsight, worth: float) -> float:
    return worth + own.haste * (own.worst - worth)


_look_back = native.compiled(look_back)


def prepare_to_look_back() -> None:
    _look_back(Hindsight())


def new_journal(encoding: Encoding, steps: int, traits: int) -> Journal:
    return Journal(
        steps=records_over(Step, np.zeros((steps, len(STEP_FIELDS)), np.int64)),
        seen=np.zeros(steps * (1 + len(encoding.seen)), np.int32),
        traits=np.zeros(traits, np.int32),
    )


def steps_in(journal: Journal) -> np.ndarray:
    """`[step, STEP_FIELDS]`"""
    steps = np.frombuffer(journal.steps._bytes, np.int64).reshape(-1, len(STEP_FIELDS))
    return steps[: journal.count]


@dataclass(frozen=True)
class Experience:
    steps: np.ndarray
    seen: np.ndarray
    traits: np.ndarray
    advantages: np.ndarray
    """How much better each went than was guessed."""
    targets: np.ndarray
    """What should have been guessed."""
    truths: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """For a forecast, in place of those two: see `Lesson.truths`."""

    @staticmethod
    def of(journal: Journal, rewards: np.ndarray, **hindsight: float) -> Experience:
        """`rewards` are `[seat, game]`. It shares the journal's memory."""
        count = journal.count
        advantages, targets = np.zeros((2, count))
        given = {"steps": journal.steps[:count], "rewards": rewards.T.ravel(), **hindsight}
        _look_back(Hindsight(**given, seats=len(rewards), advantages=advantages, targets=targets))
        seen = journal.seen.array.reshape(len(journal.steps), -1)[:count]
        traits = journal.traits.array[: journal.used]
        return Experience(steps_in(journal), seen, traits, advantages, targets)

    @staticmethod
    def joined(parts: Sequence[Experience]) -> Experience:
        names = [each.name for each in fields(Experience)]
        whole = Experience(*(np.concatenate([getattr(e, name) for e in parts]) for name in names))
        starts = np.cumsum([0, *(len(each.traits) for each in parts[:-1])])
        moved = np.repeat(starts, [len(each.steps) for each in parts])
        whole.steps[:, STEP_FIELDS.index("first")] += moved
        return whole
