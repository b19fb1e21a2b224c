"""A game with no luck in its points, whose strategy completes a pair when it holds half of it."""

import balance
from balance import CARDS, PASS, SEATS, Number, below, row, setting


class Card(balance.Card):
    points: int = setting(0, "What a copy scores.", 0, 99)


DECK = {
    "bee": (2, Card(name="Bee", points=1)),
    "flower": (2, Card(name="Flower", points=2)),
    "pear": (2, Card(name="Pear", points=4)),
    "plum": (2, Card(name="Plum", points=3)),
    "ladder": (2, Card(name="Ladder")),
    "quince": (0, Card(name="Quince")),
}


class Settings(balance.with_deck(DECK)):
    players: int = setting(2, "How many play.", 2, 2)
    honey: int = setting(10, "Added for having both a bee and a flower.", 0, 99)
    needs_ladder: bool = setting(False, "Whether a seat with no ladder scores nothing.")
    plums_rot: bool = setting(False, "Whether two plums break the game.")


class State(balance.Record):
    on_offer = row(int, CARDS)
    held = row(int, SEATS, CARDS)


PICK = balance.Decision(
    "pick", "A card.", CARDS, lambda view, card: view.state.on_offer[card] > 0, may_pass=True
)


def play(game):
    """Each seat picks twice. The first wins 50 games in 100, plus five times its lead."""
    rules, held, points = game.rules, game.state.held, game.measures.points
    for card in CARDS:
        game.state.on_offer[card] = rules.cards[card].count
    for _ in range(4):
        balance.next_turn(game)
        if (card := PICK(game, game.seat)) != PASS:
            held[game.seat][card] += 1
    for seat in SEATS:
        points[seat] = sum(rules.cards[card].points * held[seat][card] for card in CARDS)
        if held[seat]["bee"] and held[seat]["flower"]:
            points[seat] += rules.honey
        if rules.plums_rot and held[seat]["plum"] > 1:
            raise ValueError("rotten plums")
        if rules.needs_ladder:
            points[seat] = points[seat] + 20 if held[seat]["ladder"] else 0
    return 0 if below(game.setup, 100) < 50 + 5 * (points[0] - points[1]) else 1


def worth(view, card):
    mine, face = view.state.held[view.seat], view.rules.cards[card]
    if card == "ladder" and view.rules.needs_ladder and not mine[card]:
        return 99
    completes = (card == "bee" and mine["flower"]) or (card == "flower" and mine["bee"])
    return face.points + (view.rules.honey if completes and not mine[card] else 0)


def best(view):
    offers = [card for card in CARDS if view.state.on_offer[card]]
    return max(offers, key=lambda card: worth(view, card))


def give(game, seat, card):
    game.state.held[seat][card] += 1


def orchard(**declared):
    return balance.Game(
        name="orchard",
        competitive=True,
        settings=Settings,
        state=State,
        play=play,
        decisions=[PICK],
        strategies=[balance.Strategy("keen", "Takes what scores most.", pick=best)],
        measures=[Number("points", "Points", axis="seat")],
        **declared,
    )
