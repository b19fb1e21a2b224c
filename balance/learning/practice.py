"""Plays a pupil's training games, a batch at a time: against itself, and against a panel."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from balance.core.match import Empty
from balance.core.strategy import Player
from balance.engine.schema import OUTCOME_ROW, OUTCOMES
from balance.learning.arena import Arena, Bout
from balance.learning.course import PRACTICE, Course, seed_for
from balance.learning.experience import STEP_FIELDS, Experience, new_journal, steps_in
from balance.learning.minds import Networked
from balance.learning.pupil import Pupil
from balance.learning.rewards import Rewards

NAME = "learned player"
BOUTS = 4
"""Of a batch. They are as many on any number of threads."""
_ROOM = 3
"""A journal holds so many times the steps that are expected."""
_LEAST_ROOM = 20_000
_KEPT = 0.9
_SHORTEST = 10
_KEENNESS = 8.0
"""How much more often the rivals that it does worst against are met."""


class Practice:
    def __init__(self, course: Course, arena: Arena, random: np.random.Generator) -> None:
        self._course, self._arena, self._random = course, arena, random
        self.rewards = Rewards(arena.payoffs)
        game = course.scenario.game
        self._is_one_line = not game.competitive and game.private is Empty and not course.aim
        self._opens_by_lot = arena.has_rivals and not course.mixes and game.private is Empty
        """In one bout, so that it learns the positions to which it would never lead itself. Among
        hidden hands that would mislead it about what a move means."""
        self._rivals: list[Player] = []
        self._leads: list[float] = []
        """The pupil's over each of them, lately."""
        self._played, self._waste, self._length = 0, 0.0, math.inf
        for each in course.panel:
            self.add_rival(each)

    def add_rival(self, rival: Player) -> None:
        """One who mixes plays only itself, as that is what leads to an equilibrium."""
        if self._arena.has_rivals and not self._course.mixes:
            self._rivals.append(rival)
            self._leads.append(0.0)

    def seat(self, pupil: Pupil, steps: int, choices: float) -> None:
        """For batches of about so many steps, each with about so many choices."""
        encoding, room = pupil.network.encoding, max(_ROOM * steps // BOUTS, _LEAST_ROOM)
        traits = int(2 * room * choices * max(map(len, encoding.traits.values())))
        self._journals = [new_journal(encoding, room, traits) for _ in range(BOUTS)]
        course = self._course
        self._players = [
            Player(Networked(NAME, course.base, pupil.network, True, journal), course.limits)
            for journal in self._journals
        ]

    def play(self, games: int, done: float, steps_a_game: float) -> Experience:
        """`done` is the share of training gone."""
        rivals, bouts = self._draw_rivals(), []
        seatings = self._random.integers(max(len(self._arena.seatings), 1), size=BOUTS).tolist()
        ends = [self._played + at * games // BOUTS for at in range(BOUTS + 1)]
        for at, (player, rival) in enumerate(zip(self._players, rivals, strict=True)):
            players: tuple[Player, ...] = (player,)
            if rival is not None:
                players = self._arena.facing(player, self._rivals[rival], seatings[at])
            version = int(self._random.integers(len(self._arena.versions)))
            bouts.append(Bout(players, range(ends[at], ends[at + 1]), version))
            self._journals[at].count = self._journals[at].used = 0
        if self._opens_by_lot:
            self._journals[0].opening = math.ceil(steps_a_game / 2)
        self._played += games
        batch = self._arena.play(seed_for(self._course.seed, PRACTICE), bouts)
        rewards = self.rewards.of(batch, done)
        for rival, seating, own in zip(rivals, seatings, rewards, strict=True):
            if rival is not None and own.size:
                is_own = np.array(self._arena.seatings[seating])
                lead = (own[is_own].mean() - own[~is_own].mean()) / 2
                self._leads[rival] += (1 - _KEPT) * (lead - self._leads[rival])
        hindsight = {
            "is_one_line": self._is_one_line,
            "haste": self._haste(batch),
            "worst": np.hstack(rewards).min(),
        }
        pairs = zip(self._journals, rewards, strict=True)
        return Experience.joined([Experience.of(*each, **hindsight) for each in pairs])

    def _haste(self, batch: Sequence[np.ndarray]) -> float:
        """Dithering costs nothing until the turn limit, which is too far off to learn from.

        So time has a price, as far as steps are going to waste in games that time out.
        """
        wasted = useful = finished = 0
        for journal, rows in zip(self._journals, batch, strict=True):
            is_cut_off = rows[OUTCOME_ROW] == OUTCOMES.index("timeout")
            own = int(is_cut_off[steps_in(journal)[:, STEP_FIELDS.index("game")]].sum())
            wasted, useful = wasted + own, useful + journal.count - own
            finished += int((~is_cut_off).sum())
        self._waste += (1 - _KEPT) * (wasted / max(wasted + useful, 1) - self._waste)
        if useful:
            lines = 1 if self._is_one_line else self._course.scenario.settings.seat_count()
            self._length = max(useful / finished / lines, _SHORTEST)
        return self._waste / self._length

    def _draw_rivals(self) -> Sequence[int | None]:
        """For each bout; None for itself. Half are against rivals while any rival is ahead."""
        if not self._rivals:
            return [None] * BOUTS
        odds = np.exp(-_KEENNESS * np.clip(self._leads, -0.25, 1))
        count = 2 if min(self._leads) < 0 else 1
        drawn = self._random.choice(len(odds), count, p=odds / odds.sum())
        return [None] * (BOUTS - count) + drawn.tolist()
