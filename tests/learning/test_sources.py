"""What a player sees of each kind of field, and how its weights follow a changed game."""

import enum
from typing import Literal

import numpy as np
import pytest

import balance
from balance import SEATS, CardId, Hand, Pile, Pool, inputs, kit, row
from balance.core.strategy import Player
from balance.learning.arena import Arena, Bout
from balance.learning.network import NARROW, WIDE, Encoding, Feature, Network
from balance.learning.sources import Source, sources_of
from balance.learning.survey import Survey, sample_of
from tests.competitive import rollers

pytestmark = pytest.mark.xdist_group("learning")


class Season(enum.Enum):
    WET = "wet"
    DRY = "dry"


class Settings(balance.with_deck({n: (3, balance.Card(name=n)) for n in ("ant", "bee", "cat")})):
    players: int = 3


class State(balance.Record):
    small: int = kit.field(np.int8)
    unsigned: int = kit.field(np.uint8)
    single: float = kit.field(np.float32)
    double: float
    maybe: int | None
    season: Season
    mood: Literal["calm", "wild"]
    best: CardId
    market: Pile
    dice: Pool
    coins = row(int, SEATS)


class Hidden(balance.Record):
    secret: int


def twice(view, place):
    return 2 * place


TAKE = balance.Decision("take", "A place in the market.", 3, features=[twice])


def play(game):
    state = game.state
    state.small, state.unsigned, state.single, state.double = -7, 200, 0.5, -1.25
    state.maybe, state.season, state.mood, state.best = 4, Season.DRY, "wild", "cat"
    state.market.add("cat", 2)
    state.market.add("bee")
    state.dice.roll(game.dice, 2)
    state.dice[0], state.dice[1] = 6, 6
    game.hidden.secret = 99
    for seat in SEATS:
        state.coins[seat] = 10 + seat
        game.private[seat].add("ant", seat + 1)
    balance.next_turn(game)
    TAKE(game, 2)
    return 0


GAME = balance.Game(
    name="everything",
    competitive=True,
    settings=Settings,
    state=State,
    hidden=Hidden,
    private=Hand,
    play=play,
    decisions=[TAKE],
)


@pytest.mark.parametrize("compile", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_every_kind_of_field_is_read_from_the_seats_own_side(compile):
    scenario = inputs.read_baseline(GAME).scenario
    survey = Survey(scenario, ["take"])
    with Arena(scenario, "", 1, compile) as arena:
        arena.play(0, [Bout((survey.of(Player(GAME.default())),), range(1))])
    seen = dict(zip((each.name for each in survey.sources), survey.seen.first, strict=True))
    of_state = {
        **{"small": -7, "unsigned": 200, "single": 512, "double": -1280, "maybe": 4},
        **{"maybe.is_set": 1, "season": 1, "mood": 1, "best": 2, "market.size": 3},
        **{"market.count.ant": 0, "market.count.cat": 2, "market.depth.0": 1, "market.depth.3": -1},
        **{"dice.count.6": 2, "dice.die.1": 6, "dice.die.2": -1, "coins.@0": 12, "coins.@1": 10},
    }
    assert {name: seen[f"state.{name}"] for name in of_state} == of_state
    assert (seen["private.count.ant"], seen["seat"], seen["round"]) == (3, 2, 1)
    assert 99 not in seen.values()
    traits = dict(
        zip(survey.trait_sources["take"], sample_of(survey.traits["take"]).T, strict=True)
    )
    assert traits["features.twice"].tolist() == [0, 2, 4]
    assert traits["state.market.depth.*"].tolist() == [1, 2, 2]


def test_weights_follow_their_cards_and_a_new_card_is_an_average_one():
    def rows(*values, width):
        return np.array(values, np.int16)[:, None].repeat(width, axis=1)

    card = Feature("state.best", "label", -1, 1, labels=("ant", "bee"))
    gone = Feature("state.gone", "number", 0, 1, usual=1)
    traits = {"take": (Feature("choice", "label", 0, 1),)}
    layers = (
        rows(5, 0, 30, 60, 1, 2, width=WIDE),
        rows(0, width=NARROW),
        rows(0, 0, 0, width=NARROW),
    )
    old = Network(Encoding((card, gone), traits), *layers)
    now = {"state.best": Source("state.best", "", labels=("bee", "cat", "ant"))}
    new = old.recoded(Encoding((card,), traits).relabelled(now, {}))
    assert new.inputs[:, 0].tolist() == [5 + 2, 0, 60, 30, 30]


def test_features_are_named_functions_of_whole_numbers():
    with pytest.raises(balance.InputError, match="name of its own"):
        balance.Decision("take", "", features=[lambda view, choice: 1])
    with pytest.raises(balance.InputError, match="each of one view"):
        balance.Game(name="x", play=play, state=State, features=[twice])


def test_it_sees_the_characters_that_the_settings_seat():

    game = rollers.roller(characters=["first", "second"])
    scenario = inputs.read_baseline(game).scenario
    first, second = (sources_of(scenario, seat)["character.@0"] for seat in (0, 1))
    seated = [each.labels[each.index] for each in (first, second)]
    assert seated == [scenario.settings.first, scenario.settings.second]
