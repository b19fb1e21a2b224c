"""Each seat buys one die, and scores its roll less its cost. A clear best score wins."""

import itertools
from fractions import Fraction

import balance
from balance import TIE, TIMEOUT, next_turn, roll, setting


class Card(balance.Card):
    cost: int = setting(0, "Taken from its roll.", 0, 20)
    sides: int = setting(6, "Of its die.", 1, 20)


DECK = {
    "small": (1, Card(name="Small", sides=4)),
    "medium": (1, Card(name="Medium", sides=6, cost=1)),
    "large": (1, Card(name="Large", sides=10, cost=1)),
}


class Settings(balance.with_deck(DECK)):
    players: int = setting(2, "How many play.", 2, 4)
    head_start: int = setting(1, "The first seat's extra points.", 0, 10)
    margin: int = setting(1, "A smaller lead is a tie.", 1, 50)
    stall_at: int = setting(99, "A game never ends if anyone scores this much.", 0, 99)


class State(balance.Record):
    scores = balance.row(int, 4)


BUY = balance.Decision("buy", "The die to buy.", 3)


def play(game):
    rules, scores, best = game.rules, game.state.scores, 0
    if not next_turn(game):
        return TIMEOUT
    for seat in range(game.seats):
        card = rules.cards[BUY(game, seat)]
        scores[seat] = roll(game.dice, card.sides) - card.cost + (seat == 0) * rules.head_start
        game.measures.points[seat] = scores[seat]
        if scores[seat] > scores[best]:
            best = seat
    if scores[best] >= rules.stall_at:
        return TIMEOUT
    for seat in range(game.seats):
        if seat != best and scores[best] - scores[seat] < rules.margin:
            return TIE
    return best


def usual_die(view):
    return view.params.die


small = balance.Strategy("small", params={"die": 0}, buy=usual_die)
game = balance.Game(
    name="dice_shop",
    competitive=True,
    settings=Settings,
    state=State,
    play=play,
    decisions=[BUY],
    strategies=[
        small,
        balance.Strategy("medium", base=small, params={"die": 1}),
        balance.Strategy("large", base=small, params={"die": 2}),
    ],
    measures=[balance.Number("points", "Points", axis="seat")],
)


def results(table, **costs):
    """Each seat's exact part of a win, when they buy these dice. A tie is split among all."""
    cards = [(DECK[name][1].sides, costs.get(name, DECK[name][1].cost)) for name in table]
    faces = [[face - cost for face in range(1, sides + 1)] for sides, cost in cards]
    faces[0] = [face + 1 for face in faces[0]]
    rolls, parts = list(itertools.product(*faces)), [Fraction(0)] * len(table)
    for scores in rolls:
        is_won = scores.count(max(scores)) == 1
        for seat in [scores.index(max(scores))] if is_won else range(len(table)):
            parts[seat] += Fraction(1, len(rolls) * (1 if is_won else len(table)))
    return parts


def share(own, rival, seats=2, **costs):
    """Over every way to fill the table with the two as evenly as it can be."""
    tables = [
        table
        for table in itertools.product((own, rival), repeat=seats)
        if abs(table.count(own) - table.count(rival)) <= 1
    ]
    taken = [
        part
        for table in tables
        for name, part in zip(table, results(table, **costs), strict=True)
        if name == own
    ]
    return float(sum(taken) / len(tables))


def strength(own, **costs):
    return sum(share(own, rival, **costs) for rival in DECK if rival != own) / (len(DECK) - 1)
