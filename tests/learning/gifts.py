"""Two pairs of partners. Each seat gives a card from its hand to any seat, which scores its worth.

So the best play is to give the best card to one's own side. A seat may not give to itself.
"""

import balance
from balance import CARDS, SEATS, Hand, Pile, setting


class Card(balance.Card):
    worth: int = 0


DECK = {f"gem{worth}": (4, Card(name=f"Gem {worth}", worth=worth)) for worth in range(1, 5)}


class Settings(balance.with_deck(DECK)):
    players: int = setting(4, "Two pairs.", 4, 4)


class State(balance.Record):
    stock: Pile


def is_held(view, card):
    return card in view.private


def is_another(view, seat):
    return seat != view.seat


def worth_of(view, card):
    return view.rules.cards[card].worth


def cards_held(view):
    return len(view.private.kinds)


CARD = balance.Decision("card", "What to give.", CARDS, is_held, features=[worth_of])
TO = balance.Decision("to", "Who gets it.", SEATS, is_another)


def play(game):
    game.state.stock.fill(game.rules.cards)
    game.state.stock.shuffle()
    for seat in SEATS:
        game.state.stock.deal(game.private[seat], 2)
    for _ in SEATS:
        balance.next_turn(game)
        card, to = CARD(game, game.seat), TO(game, game.seat)
        game.measures.points[to] += game.rules.cards[card].worth
        game.measures.to_partner += to == (game.seat + 2) % 4
        for held in game.private[game.seat]:
            if game.rules.cards[held].worth > game.rules.cards[card].worth:
                game.measures.kept_better += 1


game = balance.Game(
    name="gifts",
    competitive=True,
    scores="points",
    teams=[(0, 2), (1, 3)],
    settings=Settings,
    state=State,
    private=Hand,
    play=play,
    decisions=[CARD, TO],
    features=[cards_held],
    measures=[
        balance.Number("points", "Points", axis="seat"),
        balance.Number("to_partner", "Cards given to a partner"),
        balance.Number("kept_better", "Better cards kept back"),
    ],
)
