"""Played for a score alone: each card of the deck is found half the time, and gives its gold."""

import balance
from balance import WIN, chance, next_turn, setting


class Card(balance.Card):
    gold: int = setting(0, "What it gives.", 0, 99)


DECK = {
    "coin": (4, Card(name="Coin", gold=2)),
    "gem": (1, Card(name="Gem", gold=6)),
    "stone": (2, Card(name="Stone")),
}


class Settings(balance.with_deck(DECK)):
    pass


class State(balance.Record):
    found: int


def play(game):
    next_turn(game)
    for card in game.rules.cards:
        for copy in range(9):  # as many rolls whatever the deck, so that variants stay in step
            if chance(game.dice, 0.5) and copy < card.count:
                game.measures.gold += card.gold
                game.measures.cards += 1
    return WIN


GOLD, CARDS = balance.Number("gold", "Gold", headline=True), balance.Number("cards", "Cards found")
game = balance.Game(name="haul", settings=Settings, state=State, play=play, measures=[GOLD, CARDS])
