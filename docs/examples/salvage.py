"""Salvage: dive on a wreck three times. Stay down too long, and that dive's haul is lost."""

import balance
from balance import LOSS, NO_CARD, TIMEOUT, WIN, draw, next_turn, setting, shuffle, tell


class Card(balance.Card):
    gold: int = setting(0, "What it is worth, once brought up.", 0, 100)
    air: int = setting(1, "The air that it costs.", -10, 10)


DECK = {
    "coins": (14, Card(name="Coins", gold=1)),
    "chest": (5, Card(name="Chest", gold=4, air=2)),
    "silt": (8, Card(name="Silt")),
    "eel": (5, Card(name="Eel", air=4)),
}


class Settings(balance.with_deck(DECK)):
    dives: int = setting(3, "How many dives the diver has.", 1, 20)
    air: int = setting(10, "The air in a full tank.", 1, 100)
    goal: int = setting(15, "The gold that wins.", 1, 1000)


class State(balance.Record):
    banked: int
    haul: int
    air: int


class Hidden(balance.Record):
    wreck: balance.Deck


GO_DEEPER = balance.Decision(
    "go_deeper", "True to draw another card, False to surface.", labels=["surface", "draw"]
)


def play(game):
    shuffle(game.hidden.wreck, game.rules.cards, game.setup)
    while next_turn(game):
        dive(game)
        game.measures.gold = game.state.banked
        if game.state.banked >= game.rules.goal:
            return WIN
        if game.turns == game.rules.dives:
            return LOSS
    return TIMEOUT


def dive(game):
    state = game.state
    state.haul, state.air = 0, game.rules.air
    while GO_DEEPER(game, game.seat):
        card = draw(game.hidden.wreck)
        if card == NO_CARD:
            break
        state.haul += game.rules.cards[card].gold
        state.air -= game.rules.cards[card].air
        tell(game, "Finds {:card}: {} gold in hand, {} air left.", card, state.haul, state.air)
        if state.air <= 0:
            tell(game, "Out of air: the haul is dropped.")
            game.measures.blacked_out = 1
            return
    state.banked += state.haul
    tell(game, "Surfaces, and has {} gold.", state.banked)


def keep_a_reserve(view):
    state = view.state
    if state.banked + state.haul >= view.rules.goal:
        return False
    last_dive = view.round == view.rules.dives
    return last_dive or state.haul == 0 or state.air > view.params.reserve


careful = balance.Strategy(
    "careful",
    "Surfaces when air runs low, unless it is the last chance.",
    params={"reserve": balance.Param(2, "The air left at which to surface.", 0, 100)},
    go_deeper=keep_a_reserve,
)
game = balance.Game(
    name="salvage",
    title="Salvage",
    settings=Settings,
    state=State,
    hidden=Hidden,
    play=play,
    decisions=[GO_DEEPER],
    strategies=[careful],
    measures=[
        balance.Number("gold", "Gold brought up", headline=True),
        balance.Chance("blacked_out", "Ran out of air at least once", headline=True),
    ],
)
