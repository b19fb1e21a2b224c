"""A game whose chances are plain: one die must clear a wall, with the help of one card drawn.

With three ladders and a rock, it is won 3/4 × 4/6 + 1/4 × 2/6 = 7/12 of the time.
"""

import balance
from balance import LOSS, WIN, draw, next_turn, roll, setting, shuffle

print("The wall is loaded.")


class Card(balance.Card):
    lift: int = setting(0, "Added to the die.", 0, 6)


DECK = {"ladder": (3, Card(name="Ladder", lift=2)), "rock": (1, Card(name="Rock"))}


class Settings(balance.with_deck(DECK)):
    height: int = setting(5, "The least total that clears the wall.", 1, 20)
    slippery: bool = setting(False, "Whether one is taken from the total.")
    motto: str = setting("up", "Painted on the wall.")
    picture: str = setting("wall.png", "The file of its picture.")


class State(balance.Record):
    total: int


class Hidden(balance.Record):
    pile: balance.Deck


def play(game):
    shuffle(game.hidden.pile, game.rules.cards, game.setup)
    next_turn(game)
    card = draw(game.hidden.pile)
    game.state.total = roll(game.dice, 6) + game.rules.cards[card].lift - int(game.rules.slippery)
    return WIN if game.state.total >= game.rules.height else LOSS


game = balance.Game(name="wall", settings=Settings, state=State, hidden=Hidden, play=play)
