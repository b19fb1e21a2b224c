"""The kernels, held to the same network and loss written out in NumPy."""

import numpy as np
import pytest

from balance import native
from balance.learning import descent
from balance.learning.directions import Direction
from balance.learning.experience import STEP_FIELDS, Experience, new_journal, steps_in
from balance.learning.features import Chosen
from balance.learning.network import NARROW, WIDE, Encoding, Feature
from balance.learning.pupil import Pace, Pupil

pytestmark = pytest.mark.xdist_group("learning")

SEEN = (Feature("a", "label", 0, 3), Feature("b", "label", 0, 2))
TRAITS = {"pick": (Feature("choice", "label", 0, 3), Feature("kind", "label", 0, 1))}
INPUTS, STEPS = 1 + 4 + 3, 12


def parts(weights):
    inputs, middle, outputs = np.split(weights, [2 * INPUTS, 2 * INPUTS + WIDE + 1])
    return inputs.reshape(-1, WIDE), middle, outputs


def forward(weights, seen, traits):
    inputs, middle, outputs = parts(weights)
    hidden = np.maximum(np.maximum(inputs[seen].sum(axis=0), 0) @ middle[:-1] + middle[-1], 0)
    hidden[-1] = 1
    scores = outputs[traits].sum(axis=1) @ hidden
    return scores - np.log(np.exp(scores).sum()), outputs[0] @ hidden


def loss(weights, anchor, experience, advantages, pace):
    total = 0.0
    for at, values in enumerate(experience.steps):
        step = dict(zip(STEP_FIELDS, values, strict=True))
        traits = experience.traits[step["first"] :][: 2 * step["choices"]].reshape(-1, 2)
        logs, worth = forward(weights, experience.seen[at], traits)
        anchors, _ = forward(anchor, experience.seen[at], traits)
        ratio = np.exp(logs[step["chosen"]]) * step["all_odds"] / step["odds"]
        total -= min(ratio * advantages[at], ratio.clip(0.8, 1.2) * advantages[at])
        total += np.exp(logs) @ (pace.entropy * logs + pace.pull * (logs - anchors))
        total -= pace.barrier * logs.mean()
        total += descent.WORTH_WEIGHT * (worth - experience.targets[at]) ** 2 / 2
    return total


def experience_of(random):
    steps, traits = np.zeros((STEPS, len(STEP_FIELDS)), np.int64), []
    for step in steps:
        count = int(random.integers(2, 5))
        own = {"first": len(traits), "choices": count, "traits": 2, "all_odds": 1000}
        own |= {"chosen": random.integers(count), "odds": random.uniform(600, 1500) / count}
        step[:] = [own.get(name, 0) for name in STEP_FIELDS]
        traits += [row for choice in range(count) for row in (1 + choice, 5 + random.integers(2))]
    seen = np.stack([np.zeros(STEPS), *random.integers([1, 5], [5, 8], (STEPS, 2)).T], axis=1)
    rest = random.normal(size=(2, STEPS))
    return Experience(steps, seen.astype(np.int32), np.array(traits, np.int32), *rest)


@pytest.mark.parametrize("add_slopes", [descent.add_slopes, native.compiled(descent.add_slopes)])
@pytest.mark.parametrize("pull", [0.0, 0.5])
def test_the_slopes_are_those_of_finite_differences(add_slopes, pull):
    random = np.random.default_rng(3)
    each_row = [Direction(np.array([row]), np.ones(1)) for row in range(1, INPUTS)]
    pupil = Pupil(Chosen(Encoding(SEEN, TRAITS), each_row, [], {}, []), None, random, 1.0)
    parts(pupil.weights)[2][:] = random.normal(0, 0.04, (7, NARROW))
    pupil.anchor[:] = pupil.weights
    parts(pupil.anchor)[2][:] = random.normal(0, 0.1, (7, NARROW))
    experience, pace = experience_of(random), Pace(0.0, 0.1, pull, STEPS, 1.0, barrier=0.05)
    lesson = pupil.lesson(experience, pace)
    add_slopes(lesson, 0, STEPS)

    weights, rest = pupil.weights.astype(float), (pupil.anchor.astype(float), experience)
    expected = np.zeros_like(weights)
    places = [divmod(at, NARROW) for at in random.permutation(weights.size)[:250]]
    for place in places:
        step = np.zeros_like(weights)
        step[place] = 1e-6
        up, down = (loss(weights + s, *rest, lesson.advantages.array, pace) for s in (step, -step))
        expected[place] = (up - down) / 2e-6
    found, wanted = (each[tuple(zip(*places, strict=True))] for each in (pupil.slopes, expected))
    assert np.count_nonzero(abs(wanted) > 0.01) > 60
    assert found == pytest.approx(wanted, abs=1e-4)


def test_each_seat_looks_back_along_its_own_steps():
    journal = new_journal(Encoding(SEEN, TRAITS), 4, 0)
    journal.count = 4
    # Game, seat and guess. Seat 0 is paid 1 in the first game, and seat 1 is paid -1.
    for step, own in zip(
        steps_in(journal), [(0, 0, 0), (0, 1, 0), (0, 0, 0.5), (1, 0, 0)], strict=True
    ):
        given = {"game": own[0], "seat": own[1], "worth": own[2] * 2**18}
        step[:] = [given.get(name, 0) for name in STEP_FIELDS]
    found = Experience.of(journal, np.array([[1.0, 3.0], [-1.0, 0.0]]))
    assert found.advantages == pytest.approx([0.5 + 0.9 * 0.5, -1, 0.5, 3])
    assert found.targets == pytest.approx([0.5 + 0.99 * 0.5, -1, 1, 3])
