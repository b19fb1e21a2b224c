"""A game whose every figure follows from arithmetic: draw one card, and win if it is a prize.

It lasts 1 to `longest` turns, each length as likely. A `joker` wins half the time, a `dud` never.
"""

import balance
from balance import LOSS, TIMEOUT, WIN, draw, next_turn, roll, setting, shuffle


class Card(balance.Card):
    halves: int = setting(0, "Its chance of winning, in halves.", 0, 2)


DECK = {
    "prize": (6, Card(name="Prize", halves=2)),
    "joker": (4, Card(name="Joker", halves=1)),
    "blank": (8, Card(name="Blank")),
    "dud": (2, Card(name="Dud")),
}


class Settings(balance.with_deck(DECK)):
    longest: int = setting(4, "The most turns a game takes.", 1, 100)
    extra_blanks: int = setting(0, "Blanks that the table adds, as more players might.", 0, 100)
    max_turns: int = setting(100, "The turn limit.", 1, 1000)

    def unwinnable(self):
        lucky = sum(count for card, count in self.deck.items() if self.cards[card].halves)
        return None if lucky else "no card wins"


def win_rate(prize=6, joker=4, blank=8, dud=2, extra_blanks=0):
    return (prize + joker / 2) / (prize + joker + blank + dud + extra_blanks)


class State(balance.Record):
    card: int


class Hidden(balance.Record):
    pile: balance.Deck


CLAIM = balance.Decision("claim", "True to claim a win; a win not claimed is lost.")


def play(game):
    rules, pile = game.rules, game.hidden.pile
    shuffle(pile, rules.cards, game.setup)
    length, coin = roll(game.setup, rules.longest), roll(game.setup, 2)
    added = roll(game.setup, pile.size + rules.extra_blanks) > pile.size
    while game.turns < length:
        if not next_turn(game):
            return TIMEOUT
    game.measures.level = length
    card = game.state.card = draw(pile)
    game.measures.drawn = card
    if not added and coin <= rules.cards[card].halves and CLAIM(game, 0):
        return WIN
    game.measures.death_turn = length
    return LOSS


def always(view):
    return True


game = balance.Game(
    name="lottery",
    settings=Settings,
    state=State,
    hidden=Hidden,
    play=play,
    decisions=[CLAIM],
    strategies=[balance.Strategy("keen", "Always claims.", claim=always)],
    measures=[
        balance.Stage("level", "Level reached", lambda settings: range(1, settings.longest + 1)),
        balance.Category("drawn", "Card drawn", "card"),
        balance.Time("death_turn", "Turn of death", role="death_turn", headline=True),
    ],
)
