"""A network in training: its weights as fractions, and what the optimiser remembers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from balance import native
from balance.learning import descent
from balance.learning.choices import ADVISED, MOST_CHOICES
from balance.learning.deciding import Step
from balance.learning.descent import Adam, Layers, Lesson, NarrowRow, Share, WideRow
from balance.learning.experience import Experience, prepare_to_look_back
from balance.learning.features import Chosen
from balance.learning.network import LARGEST_WEIGHT, NARROW, WEIGHT_BITS, WIDE, Network, aligned
from balance.learning.senses import records_over

_study = native.compiled(descent.study)
_HALVES = WIDE // NARROW
_QUICKEST_FALL, _QUICKEST_RISE = 0.5, 1.3
_TRAITS_GAIN = 1.5
"""Shared among a choice's traits, as all their moves add up in its score."""
_FIRST_SPREAD, _ANCHOR_PACE = 0.7, 0.05
_CALM = 0.05
"""Added to the advantages' spread, so that mere noise is not made to look like a signal."""


class Pace(NamedTuple):
    rate: float
    entropy: float
    pull: float
    steps_at_once: int
    most_drift: float
    """Of its chances in one lesson. The rate is eased to keep to it."""
    barrier: float = 0.0
    is_averaged: bool = False
    """Whether the weights that come of it count towards the mean that is handed over."""


def prepare_to_learn() -> None:
    """Compile or load the kernels, so that this is not timed as training."""
    _study(Lesson(), Adam(), 0.0, 0)
    prepare_to_look_back()


class Pupil:
    """`network` has its weights as whole numbers, and is changed in place by each lesson."""

    def __init__(
        self, chosen: Chosen, before: Network | None, random: np.random.Generator, ease: float
    ) -> None:
        """`ease` is the share of the rate at which it begins."""
        self._encoding, self._random = chosen.encoding, random
        self._sizes = [
            chosen.encoding.input_starts[-1] * _HALVES,
            WIDE + 1,
            chosen.encoding.output_starts[-1],
        ]
        self.weights, self.ease = self._zeros(), ease
        self.network = Network(
            chosen.encoding, *self._parts(aligned(self.weights.astype(np.int16)))
        )
        gain = min(1.0, 3 / math.sqrt(len(chosen.encoding.seen) + 1))
        if before:
            own = before.recoded(chosen.encoding)
            for part, whole in zip(self._parts(self.weights), _arrays(own), strict=True):
                part[:] = whole / (1 << WEIGHT_BITS)
        else:
            self._begin(chosen)
        self._trust_new_advice(chosen, before)
        self.anchor, self.slopes = aligned(self.weights), self._zeros()
        self._mean, self._averaged = self._zeros(), 0
        layers = {"weights": self._layers(self.weights), "slopes": self._layers(self.slopes)}
        self._adam = self._new_adam(chosen, gain, layers)
        self._lesson = Lesson(**layers, anchor=self._layers(self.anchor))
        self._lesson.width = 1 + len(chosen.encoding.seen)
        self._lesson.is_free.values[:-1] = 1.0
        for name in ("logs", "anchor_logs", "chances"):
            setattr(self._lesson, name, np.zeros(MOST_CHOICES))
        self._round(self.weights, self.network)

    def learn(self, experience: Experience, pace: Pace) -> None:
        if count := len(experience.steps):
            rounds = max(round(count / pace.steps_at_once), 1)
            lesson = self.lesson(experience, pace)
            _study(lesson, self._adam, pace.rate * self.ease, rounds)
            room = math.sqrt(pace.most_drift * count / lesson.drift) if lesson.drift else math.inf
            self.ease = min(self.ease * min(max(room, _QUICKEST_FALL), _QUICKEST_RISE), 1.0)
            self._round(self.weights, self.network)
        if pace.pull:
            self.anchor += _ANCHOR_PACE * (self.weights - self.anchor)
        if pace.is_averaged:
            self._averaged += 1
            self._mean += (self.weights - self._mean) / self._averaged

    def lesson(self, experience: Experience, pace: Pace) -> Lesson:
        advantages = experience.advantages
        lesson: Any = self._lesson
        lesson.steps = records_over(Step, experience.steps)
        lesson.seen, lesson.traits = experience.seen.ravel(), experience.traits
        lesson.advantages = (advantages - advantages.mean()) / (advantages.std() + _CALM)
        lesson.targets, lesson.order = experience.targets, self._random.permutation(len(advantages))
        lesson.entropy, lesson.pull, lesson.drift = pace.entropy, pace.pull, 0.0
        lesson.barrier, lesson.truths = pace.barrier, experience.truths
        return lesson

    def lean(self, rows: np.ndarray, scores: np.ndarray) -> None:
        """Give these rows of the outputs a score, whatever is seen."""
        self._parts(self.weights)[-1][rows, -1] = scores.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        self._round(self.weights, self.network)

    def snapshot(self) -> Network:
        network = Network(self._encoding, *self._parts(aligned(self.weights.astype(np.int16))))
        self._round(self._mean if self._averaged else self.weights, network)
        return network

    def _zeros(self) -> np.ndarray:
        return aligned(np.zeros((sum(self._sizes), NARROW), np.float32))

    def _parts(self, weights: np.ndarray) -> list[np.ndarray]:
        inputs, middle, outputs = np.split(weights, np.cumsum(self._sizes[:-1]))
        return [inputs.reshape(-1, WIDE), middle, outputs]

    def _round(self, weights: np.ndarray, network: Network) -> None:
        for whole, part in zip(_arrays(network), self._parts(weights), strict=True):
            whole[:] = np.rint(part * (1 << WEIGHT_BITS))

    def _layers(self, weights: np.ndarray) -> Layers:
        inputs, middle, outputs = self._parts(weights)
        return Layers(
            inputs=records_over(WideRow, inputs),
            middle=records_over(NarrowRow, middle),
            outputs=records_over(NarrowRow, outputs),
            all=records_over(NarrowRow, weights),
        )

    def _begin(self, chosen: Chosen) -> None:
        """Its first choices are all as likely."""
        inputs, middle, _ = self._parts(self.weights)
        spread, own = (
            _FIRST_SPREAD / math.sqrt(len(self._encoding.seen) + 1),
            len(self._encoding.traits),
        )
        inputs[:own] = self._random.normal(0.1, 0.3, (own, WIDE))
        for rows, weights in chosen.seen_directions:
            inputs[rows] += np.outer(weights, self._random.normal(0, spread, WIDE))
        middle[:WIDE, :-1] = self._random.normal(0, math.sqrt(1 / WIDE), (WIDE, NARROW - 1))
        middle[WIDE] = [0.1] * (NARROW - 1) + [1.0]
        self.weights[:] = self.weights.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)

    def _trust_new_advice(self, chosen: Chosen, before: Network | None) -> None:
        outputs = self._parts(self.weights)[-1]
        for name in self._encoding.traits:
            for feature, start in self._encoding.spans(name):
                if feature.source == ADVISED and not (before and name in before.encoding.traits):
                    outputs[start + 1, -1] = chosen.trust[name]

    def _new_adam(self, chosen: Chosen, gain: float, layers: dict[str, Layers]) -> Adam:
        directions = list(self._directions(chosen, gain))
        shares = np.zeros(sum(len(rows) for rows, _ in directions), [("row", "i8"), ("by", "f8")])
        shares["row"], shares["by"] = map(np.concatenate, zip(*directions, strict=True))
        moments = aligned(np.zeros((2, len(directions), NARROW), np.float32))
        return Adam(
            **layers,
            ends=np.cumsum([len(rows) for rows, _ in directions], dtype=np.int64),
            shares=records_over(Share, shares),
            means=records_over(NarrowRow, moments[0]),
            squares=records_over(NarrowRow, moments[1]),
        )

    def _directions(self, chosen: Chosen, gain: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The rows that each moves, and how far."""
        inputs, middle = self._sizes[:2]
        own = range(len(self._encoding.traits) * _HALVES)
        for row in (*own, *range(inputs, inputs + middle + 1)):
            yield np.array([row]), np.ones(1)
        for rows, weights in chosen.seen_directions:
            for half in range(_HALVES):
                yield rows * _HALVES + half, gain * weights
        own_gain = min(_TRAITS_GAIN / max(map(len, self._encoding.traits.values())), 1.0)
        for rows, weights in chosen.trait_directions:
            yield inputs + middle + rows, own_gain * weights


def _arrays(network: Network) -> list[np.ndarray]:
    return [network.inputs, network.middle, network.outputs]
