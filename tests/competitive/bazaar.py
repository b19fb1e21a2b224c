"""A game whose cards' worth can be worked out: buy a card or two, and add a die to their points.

Every card scores its cost, but for the Idol.
"""

import balance
from balance import CARDS, PASS, SEATS, TIE, next_turn, row, setting


class Card(balance.Card):
    cost: int = 0
    points: int = 0


NAMES = ("Pin", "Cup", "Hat", "Rug", "Urn", "Gem")
DECK = {
    name.lower(): (9, Card(name=name, cost=cost, points=cost)) for cost, name in enumerate(NAMES, 1)
}
DECK["idol"] = (9, Card(name="Idol", cost=2, points=9))


class Settings(balance.with_deck(DECK)):
    players: int = setting(2, "How many play.", 1, 4)
    coins: int = 5
    buys: int = 1
    sides: int = 20
    head_start: int = 0


class State(balance.Record):
    points = row(int, SEATS)


def can_buy(view, card):
    return view.rules.cards[card].cost <= view.rules.coins


BUY = balance.Decision("buy", "A card.", CARDS, can_buy, may_pass=True)


def give(game, seat, card):
    game.state.points[seat] += game.rules.cards[card].points


def play(game):
    points = game.state.points
    for seat in SEATS:
        points[seat] = game.rules.head_start if seat == 0 else 0
    for seat in SEATS:
        next_turn(game)
        points[seat] += balance.below(game.dice, game.rules.sides)
        for _ in range(game.rules.buys):
            card = BUY(game, seat)
            if card != PASS:
                give(game, seat, card)
        game.measures.score[seat] = points[seat]
    return points.index(max(points)) if points.count(max(points)) == 1 else TIE


def most_points(view):
    best, most = PASS, 0
    for card in CARDS:
        if can_buy(view, card) and view.rules.cards[card].points > most:
            best, most = card, view.rules.cards[card].points
    return best


def the_idol(view):
    return "idol"


game = balance.Game(
    name="bazaar",
    competitive=True,
    settings=Settings,
    state=State,
    play=play,
    give=give,
    decisions=[BUY],
    strategies=[
        balance.Strategy("greedy", buy=most_points),
        balance.Strategy("stubborn", buy=the_idol),
    ],
    measures=[balance.Number("score", "Score", axis="seat")],
)
