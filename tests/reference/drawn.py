"""Scenarios drawn by hypothesis: every setting, small and crowded so that rare rules come up."""

import functools

from hypothesis import reject
from hypothesis import strategies as st

from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.inputs import read_baseline, settings_data, settings_from_data
from tests.reference.drawn_dungeon import dungeon_settings
from tests.reference.drawn_zombies import zombies_settings

GREEDY = ("greedy", "greedy:mistakes=0.1", "greedy:mistakes=0.4")
WRITTEN = ("aggressive", "casual", "cautious", "expert", "expert:mistakes=0.2")
STRATEGIES = {
    "dungeon": (*["random"] * 2, *GREEDY, *WRITTEN),
    "zombies": (*["random"] * 4, *GREEDY, *WRITTEN, "selfish"),
}


@functools.cache
def published(game):
    return settings_data(read_baseline(game).scenario)


def scenario(game, strategy="greedy", **settings):
    """The published game with whole settings replaced."""
    base = read_baseline(game, strategy=strategy).scenario
    changed = settings_from_data(base.game, settings_data(base) | settings)
    return Scenario(base.game, changed, base.players)


def invented(game, rng):
    """The arguments for `scenario`, so that a failure can be pasted back."""
    invent = {"dungeon": dungeon_settings, "zombies": zombies_settings}[game]
    return {"game": game, "strategy": rng.choice(STRATEGIES[game]), **invent(rng, published(game))}


def scenarios(game):
    """Hypothesis draws the generator's seed, and not each value.

    Left to itself it spends a small budget on near copies of the simplest case.
    """
    return st.randoms(use_true_random=True).map(lambda rng: invented(game, rng))


def accepted(arguments):
    try:
        return scenario(**arguments)
    except InputError:
        reject()
