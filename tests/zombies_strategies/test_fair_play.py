"""The strategies play legally under any settings, the same compiled or not, and never peep."""

import random
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import settings as limits
from hypothesis import strategies as st
from pydantic import ValidationError

from balance.engine.bases import choose, lineage
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.games.zombies import each_cell, kernel
from balance.games.zombies.game import game
from balance.games.zombies.setup import set_up
from tests.zombies.table import settings
from tests.zombies.test_games import variants

TEAM = ("expert", "cautious", "aggressive", "selfish", "casual")
MIXED = Scenario(
    game,
    settings(players=5, monster_strategy="guard", deck={"zombie": 30, "planks": 16}, max_rounds=40),
    tuple(choose(game, game.strategy(name), {}) for name in TEAM),
)


def at_extremes(name, luck):
    """The strategy with a few of its parameters at the ends of their ranges."""
    strategy, values = game.strategy(name), {}
    params = lineage(game, strategy).params
    for key in luck.sample(sorted(params), luck.choice([0, 0, 4])):
        switch = isinstance(params[key].default, bool)
        values[key] = luck.choice([False, True] if switch else [params[key].low, params[key].high])
    return choose(game, strategy, values)


@pytest.mark.slow
@limits(max_examples=40)
@given(variants(), st.integers(0, 2**32))
def test_every_choice_is_legal_and_in_bounds_under_any_settings(changes, seed):
    luck = random.Random(seed)
    try:
        drawn = settings(**changes | {"monster_strategy": "guard", "max_rounds": 60})
    except ValidationError:
        assume(False)
    players = tuple(at_extremes(luck.choice(TEAM), luck) for _ in range(drawn.players))
    assert Engine(Scenario(game, drawn, players), checked=True).play(seed, 0, 15).games == 15


def test_plain_python_equals_compiled_with_a_different_strategy_in_each_seat():
    plain, compiled = (Engine(MIXED, compile=how).play(5, 0, 3) for how in (False, True))
    assert plain.decisions == compiled.decisions
    assert np.array_equal(plain.rows, compiled.rows)


@pytest.mark.parametrize("index", range(2))
def test_swapping_cards_that_stay_face_down_changes_no_choice(index):
    events = Engine(MIXED).replay(6, index).events
    unturned = list(each_cell(events[-1].state.face_down))
    cards = [events[-1].hidden.cards[cell] for cell in unturned]
    assert len(set(cards)) > 3

    def swapped(play):
        set_up(play)
        for cell, card in zip(unturned, cards[1:] + cards[:1], strict=True):
            play.hidden.cards[cell] = card

    with mock.patch.object(kernel, "set_up", swapped):
        again = Engine(MIXED, compile=False).replay(6, index).events
    assert [again[-1].hidden.cards[cell] for cell in unturned] != cards
    choices = [[each.values for each in log if each.name == "decide"] for log in (events, again)]
    assert choices[0] == choices[1]
