"""Games of one roll, in which what any two cards do together can be had by arithmetic."""

from typing import Literal

import balance
from balance import CARDS, LOSS, PASS, SEATS, TIE, WIN, Number, below, draw, row, setting, shuffle

BOOSTS = {"ash": 2, "bell": 3, "coin": 4, "dart": 5, "egg": 6, "fern": 0, "gem": -3, "horn": -5}


class Card(balance.Card):
    boost: int = setting(0, "What a copy adds, in hundredths.", -100, 100)


DECK = {card: (0, Card(name=card.capitalize(), boost=boost)) for card, boost in BOOSTS.items()}
DECK["pebble"] = (38, Card(name="Pebble"))


class Settings(balance.with_deck(DECK)):
    base: int = setting(40, "The chance with no charm, in hundredths.", 0, 100)
    link: int = setting(0, "Added for having both the bell and the fern.", -100, 100)
    rule: Literal["add", "each", "draw", "won"] = "add"
    breaks: Literal["never", "gem", "ash_and_egg", "rarely"] = "never"
    shared_luck: bool = setting(True, "Whether every deck gets the same roll.")


class State(balance.Record):
    rolled: int


class Hidden(balance.Record):
    pile: balance.Deck


def breaks(game):
    cards, when = game.rules.cards, game.rules.breaks
    if when == "gem":
        return cards["gem"].count > 0
    if when == "rarely":
        return cards["bell"].count > 0 and cards["ash"].count > 0 and below(game.setup, 9000) == 0
    return when == "ash_and_egg" and cards["ash"].count > 0 and cards["egg"].count > 0


def any_charm_works(game):
    works = below(game.dice, 100) < game.rules.base
    for card in game.rules.cards:
        if below(game.dice, 100) < 15 * card.boost * card.count:
            works = True
    return works


def play(game):
    rules, cards = game.rules, game.rules.cards
    balance.next_turn(game)
    if breaks(game):
        raise ValueError("a cursed charm")
    if rules.rule == "each":
        return WIN if any_charm_works(game) else LOSS
    bonus = rules.link * cards["bell"].count * cards["fern"].count
    if rules.rule == "draw":
        shuffle(game.hidden.pile, cards, game.setup)
        bonus += 5 * cards[draw(game.hidden.pile)].boost
    else:
        bonus += sum(card.boost * card.count for card in cards)
    if not rules.shared_luck:
        for _ in range(sum(cards[at].count << at for at in range(len(BOOSTS)))):
            below(game.dice, 100)
    rolled = below(game.dice, 100)
    game.measures.score = rolled + bonus
    if rolled < rules.base + bonus:
        game.measures.prize = rolled / 10
        return WIN
    return WIN if rules.rule == "won" else LOSS


game = balance.Game(
    name="charms",
    settings=Settings,
    state=State,
    hidden=Hidden,
    play=play,
    measures=[
        Number("score", "Score", headline=True),
        Number("prize", "Prize", optional=True, decimals=1),
    ],
)


class Table(balance.with_deck({card: DECK[card] for card in ("ash", "bell", "fern")})):
    players: int = setting(2, "How many play.", 2, 2)
    link: int = setting(0, "Added for having both the bell and the fern.", -100, 100)


class Held(balance.Record):
    held = row(int, SEATS, CARDS)


TAKE = balance.Decision("take", "A charm.", CARDS, lambda view, card: True, may_pass=True)


def duel(game):
    """The first seat's chance is 60 in 100, plus its charms and less the other's."""
    held, cards = game.state.held, game.rules.cards
    for _ in range(4):
        balance.next_turn(game)
        if (card := TAKE(game, game.seat)) != PASS:
            held[game.seat][card] += 1
    for seat in SEATS:
        own = sum(cards[card].boost * held[seat][card] for card in CARDS)
        game.measures.power[seat] = own + game.rules.link * held[seat]["bell"] * held[seat]["fern"]
    rolled = below(game.setup, 100)
    if rolled == 99:
        return TIE
    return 0 if rolled < 60 + game.measures.power[0] - game.measures.power[1] else 1


def give(game, seat, card):
    game.state.held[seat][card] += 1


def rivals(**declared):
    return balance.Game(
        name="duel",
        competitive=True,
        settings=Table,
        state=Held,
        play=duel,
        decisions=[TAKE],
        strategies=[balance.Strategy("idle", "Takes nothing.", take=lambda view: PASS)],
        measures=[Number("power", "Power", axis="seat"), Number("spare", "Spare")],
        **declared,
    )


class Figures(balance.Settings):
    dice: int = setting(2, "How many are rolled.", 1, 9)
    bonus: int = setting(1, "Added for each die.", 0, 9)
    start: int = setting(0, "Added once.", 0, 9)


def roll_up(game):
    balance.next_turn(game)
    game.measures.score = game.rules.start
    for _ in range(game.rules.dice):
        game.measures.score += below(game.dice, 6) + game.rules.bonus
    return WIN


product = balance.Game(
    name="product",
    settings=Figures,
    state=State,
    play=roll_up,
    measures=[Number("score", "Score", headline=True)],
)
