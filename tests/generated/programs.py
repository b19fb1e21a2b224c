"""The strategy: whole programs, each with a `State` and a `main(s, n)`."""

import itertools
from dataclasses import dataclass, replace
from random import Random
from textwrap import indent

import hypothesis
from hypothesis import strategies as st

from tests.generated.definitions import DEFINITIONS, record_classes
from tests.generated.expressions import EXPRESSIONS
from tests.generated.rules import FEATURES, RISKS
from tests.generated.statements import STATEMENTS
from tests.generated.writer import Scope, Writer

GRAMMAR = EXPRESSIONS + STATEMENTS + DEFINITIONS
MAIN_STATEMENTS = 10
FEATURE_CHANCE = 0.7
"""Each program leaves some features out, so that the rest meet each other more often."""
RISK_WEIGHT = 3
"""Multiplies the weight of every construct that may fail. Each spoils at most one input."""

_BATCH = 20
_HEAD = """\
import enum
import math
from typing import Literal

import numpy as np

import balance
from balance.native.records import field


class Phase(enum.Enum):
    DRAW = 1
    PLAY = 2
    END = 5"""
_ALWAYS = """\
def note(s, value):
    s.trace = (s.trace * 31 + value % 1009) % 1000003
    return value


def roll(s):
    s.trace = (s.trace * 4801 + 17) % 1000003
    return s.trace % 6 + 1"""
_DEAL = """\
s.luck = n
s.trace = (n + 9) * {}
s.x += roll(s)
s.y -= roll(s)
for i in range(6):
    s.dice[i % 5] = roll(s)
    s.grid[i % 2][i % 3] = roll(s) - 3
    s.players[i % 2].tokens[i % 3] = roll(s) - 1
    s.players[i % 2].score += roll(s)
    s.pieces[i % 3].a += roll(s) - 3
    s.pieces[i % 3].b = roll(s)
    s.pieces[i % 3].alive = roll(s) > 3"""


@dataclass(frozen=True)
class Program:
    name: str
    text: str

    def takes_a_risk_at(self, n):
        """Whether this input sets off one of the constructs that are meant to fail seldom."""
        return f"s.luck == {n})" in self.text


def programs(without=()):
    """Programs that use none of the features named in `without`.

    Hypothesis draws only a seed. Drawing each choice would make its first programs trivial, and
    its shrinker needs thousands of tries, each of which would be a compilation: see `shrinking`.
    """
    if unknown := set(without) - FEATURES.keys():
        raise ValueError(f"no such features: {', '.join(sorted(unknown))}")
    seeds = st.binary(min_size=6, max_size=6).filter(any)
    return seeds.map(lambda seed: program_named(seed.hex(), without))


def seeded_programs(seed, without=()):
    """What the strategy gives for this seed, without end."""
    for batch in itertools.count():
        yield from _examples(programs(without), f"{seed}/{batch}")


def _examples(strategy, seed):
    found = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=_BATCH,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def gather(example):
        found.append(example)

    gather()
    return found


def _reweighted(rule, random):
    """Each program has its favourite rules, so that a rare one is sometimes used often."""
    factor = random.lognormvariate(0, 0.6) * (RISK_WEIGHT if rule.needs & RISKS.keys() else 1)
    return replace(rule, weight=rule.weight * factor)


def program_named(name, without=()):
    """The one program that has this name, under these features."""
    random = Random(name)
    features = {each for each in FEATURES if random.random() < FEATURE_CHANCE} - set(without)
    writer = Writer(random, [_reweighted(rule, random) for rule in GRAMMAR], features)
    scope = Scope((("n", "counter"),), has_state=True, returns="int")
    deal = _DEAL.format(random.randrange(1000, 9999))
    body = [deal, *writer.block(scope, MAIN_STATEMENTS), f"return {writer.write('int', scope)}"]
    main = "def main(s, n):\n" + indent("\n".join(body), "    ")
    parts = [_HEAD, *record_classes(writer), _ALWAYS, *writer.definitions[None], main]
    return Program(name, "\n\n\n".join(parts) + "\n")
