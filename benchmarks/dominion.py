"""Dominion: the basic cards, and Smithy, Village, Laboratory, Market, Witch, Militia and Chapel."""

from typing import Literal

import balance
from balance import (
    NO_CARD,
    TIE,
    TIMEOUT,
    Deck,
    draw,
    next_turn,
    put,
    reshuffle,
    row,
    setting,
    tell,
)

KINDS = 24  # room for the cards that a sheet may add


class Card(balance.Card):
    cost: int = setting(0, "Its price.", 0, 20)
    plus_cards: int = 0
    plus_actions: int = 0
    plus_buys: int = 0
    plus_coins: int = 0
    vp: int = 0
    type: Literal["Action", "Action - Attack", "Curse", "Treasure", "Victory"] = "Action"


DECK = {
    "copper": (46, Card(name="Copper", plus_coins=1, type="Treasure")),
    "silver": (40, Card(name="Silver", cost=3, plus_coins=2, type="Treasure")),
    "gold": (30, Card(name="Gold", cost=6, plus_coins=3, type="Treasure")),
    "estate": (8, Card(name="Estate", cost=2, vp=1, type="Victory")),
    "duchy": (8, Card(name="Duchy", cost=5, vp=3, type="Victory")),
    "province": (8, Card(name="Province", cost=8, vp=6, type="Victory")),
    "curse": (10, Card(name="Curse", vp=-1, type="Curse")),
    "smithy": (10, Card(name="Smithy", cost=4, plus_cards=3)),
    "village": (10, Card(name="Village", cost=3, plus_cards=1, plus_actions=2)),
    "laboratory": (10, Card(name="Laboratory", cost=5, plus_cards=2, plus_actions=1)),
    "market": (
        10,
        Card(name="Market", cost=5, plus_cards=1, plus_actions=1, plus_buys=1, plus_coins=1),
    ),
    "witch": (10, Card(name="Witch", cost=5, plus_cards=2, type="Action - Attack")),
    "militia": (10, Card(name="Militia", cost=4, plus_coins=2, type="Action - Attack")),
    "chapel": (10, Card(name="Chapel", cost=2)),
}
# There is no way to name a card in play, so this line must follow the order above.
(
    COPPER,
    SILVER,
    GOLD,
    ESTATE,
    DUCHY,
    PROVINCE,
    CURSE,
    SMITHY,
    VILLAGE,
    LABORATORY,
    MARKET,
    WITCH,
    MILITIA,
    CHAPEL,
) = range(14)


class Settings(balance.with_deck(DECK)):
    players: int = setting(2, "How many play.", 1, 4)
    fewer_turns_wins_ties: bool = setting(True, "The rulebook's tie-break.")
    random_first: bool = setting(False, "Draw lots for who starts.")
    seconds_per_turn: float = setting(25, "A turn at the table.", 0, 600)


class State(balance.Record):
    supply = row(int, KINDS)
    owned = row(int, 4, KINDS)
    turns_taken = row(int, 4)
    actions: int
    buys: int
    coins: int


class Hand(balance.Record):
    count = row(int, KINDS)  # copies of each card
    size: int


class Hidden(balance.Record):
    deck = row(Deck, 4)
    discard = row(Deck, 4)
    in_play: Deck


def is_action(card):
    return card.type == "Action" or card.type == "Action - Attack"


def in_hand(view, card):
    return card == NO_CARD or view.private.count[card] > 0


def can_play(view, card):
    return card == NO_CARD or (view.private.count[card] > 0 and is_action(view.rules.cards[card]))


def can_buy(view, card):
    return card == NO_CARD or (
        view.state.supply[card] > 0 and view.rules.cards[card].cost <= view.state.coins
    )


PLAY = balance.Decision(
    "action", "The action card to play, or NO_CARD.", range(-1, KINDS), can_play
)
BUY = balance.Decision("buy", "The card to buy, or NO_CARD.", range(-1, KINDS), can_buy)
TRASH = balance.Decision("trash", "A card for the Chapel, or NO_CARD.", range(-1, KINDS), in_hand)
DISCARD = balance.Decision("discard", "A card to lose to the Militia.", KINDS, in_hand)


def draw_cards(game, seat, n):
    deck, hand = game.hidden.deck[seat], game.private[seat]
    for _ in range(n):
        if deck.size == 0:
            reshuffle(deck, game.hidden.discard[seat], game.dice)
        card = draw(deck)
        if card != NO_CARD:
            hand.count[card] += 1
            hand.size += 1


def take_from_hand(hand, card):
    hand.count[card] -= 1
    hand.size -= 1


def gain(game, seat, card):
    game.state.supply[card] -= 1
    game.state.owned[seat][card] += 1
    put(game.hidden.discard[seat], card)


def play_action(game, seat, card):
    state, hand, face = game.state, game.private[seat], game.rules.cards[card]
    take_from_hand(hand, card)
    put(game.hidden.in_play, card)
    tell(game, "{:seat} plays {:card}.", seat, card)
    state.actions += face.plus_actions - 1
    state.buys += face.plus_buys
    state.coins += face.plus_coins
    draw_cards(game, seat, face.plus_cards)
    if card == CHAPEL:
        for _ in range(4):
            junk = TRASH(game, seat)
            if junk == NO_CARD:
                break
            take_from_hand(hand, junk)
            state.owned[seat][junk] -= 1
            tell(game, "{:seat} trashes {:card}.", seat, junk)
    for step in range(1, game.seats):
        other = (seat + step) % game.seats
        if card == WITCH and state.supply[CURSE] > 0:
            gain(game, other, CURSE)
        while card == MILITIA and game.private[other].size > 3:
            lost = DISCARD(game, other)
            take_from_hand(game.private[other], lost)
            put(game.hidden.discard[other], lost)


def take_turn(game):
    state, seat, cards = game.state, game.seat, game.rules.cards
    hand, discard = game.private[seat], game.hidden.discard[seat]
    state.actions, state.buys, state.coins = 1, 1, 0
    state.turns_taken[seat] += 1
    while state.actions > 0:
        card = PLAY(game, seat)
        if card == NO_CARD:
            break
        play_action(game, seat, card)
    for card in range(len(cards)):
        if cards[card].type == "Treasure":
            state.coins += hand.count[card] * cards[card].plus_coins
    while state.buys > 0:
        card = BUY(game, seat)
        if card == NO_CARD:
            break
        tell(game, "{:seat} buys {:card} with {} coins.", seat, card, state.coins)
        state.buys -= 1
        state.coins -= cards[card].cost
        gain(game, seat, card)
        game.measures.bought[card] += 1
        if card == PROVINCE and seat == 0 and state.owned[seat][PROVINCE] == 4:
            game.measures.four_provinces = state.turns_taken[seat]
    while game.hidden.in_play.size > 0:
        put(discard, draw(game.hidden.in_play))
    for card in range(len(cards)):
        while hand.count[card] > 0:
            take_from_hand(hand, card)
            put(discard, card)
    draw_cards(game, seat, 5)


def is_over(game):
    empty = 0
    for card in range(len(game.rules.cards)):
        empty += game.rules.cards[card].count > 0 and game.state.supply[card] == 0
    return game.state.supply[PROVINCE] == 0 or empty >= 3


def winner(game):
    best, best_seat = -10_000, TIE
    for seat in range(game.seats):
        points = 0
        for card in range(len(game.rules.cards)):
            points += game.state.owned[seat][card] * game.rules.cards[card].vp
        game.measures.points[seat] = points
        key = points * 1000 - (
            game.state.turns_taken[seat] if game.rules.fewer_turns_wins_ties else 0
        )
        if key > best:
            best, best_seat = key, seat
        elif key == best:
            best_seat = TIE
    return best_seat


def play(game):
    for card in range(len(game.rules.cards)):
        game.state.supply[card] = game.rules.cards[card].count
    for seat in range(game.seats):
        for card, copies in ((COPPER, 7), (ESTATE, 3)):
            game.state.owned[seat][card] = copies
            for _ in range(copies):
                put(game.hidden.discard[seat], card)
        reshuffle(game.hidden.deck[seat], game.hidden.discard[seat], game.setup)
        draw_cards(game, seat, 5)
    if game.rules.random_first:
        game.next_seat = balance.below(game.setup, game.seats)
    while next_turn(game):
        take_turn(game)
        if is_over(game):
            seat = winner(game)
            if seat != TIE:
                for card in range(len(game.rules.cards)):
                    game.measures.winner_owns[card] = game.state.owned[seat][card]
            return seat
    return TIMEOUT


# Strategies


def best_action(view):
    best, best_key = NO_CARD, -1
    for card in range(len(view.rules.cards)):
        if can_play(view, card):
            key = 100 * view.rules.cards[card].plus_actions + view.rules.cards[card].cost
            if key > best_key:
                best, best_key = card, key
    return best


def worst_card(view):
    for card in (CURSE, ESTATE, DUCHY, PROVINCE, CHAPEL, COPPER, SILVER):
        if view.private.count[card] > 0:
            return card
    for card in range(KINDS):
        if view.private.count[card] > 0:
            return card
    return NO_CARD


def trash_junk(view):
    owned = view.state.owned[view.seat]
    if view.private.count[CURSE] > 0:
        return CURSE
    if view.private.count[ESTATE] > 0 and view.state.supply[PROVINCE] > 4:
        return ESTATE
    if view.private.count[COPPER] > 0 and owned[COPPER] + 2 * owned[SILVER] + 3 * owned[GOLD] > 7:
        return COPPER
    return NO_CARD


def buy_money(view):
    """Province, Duchy and Estate when it is late, Gold, the wanted actions, Silver."""
    p, left, owned = view.params, view.state.supply[PROVINCE], view.state.owned[view.seat]
    for card, wanted in (
        (PROVINCE, True),
        (WITCH, owned[WITCH] < p.witch),
        (DUCHY, left <= p.duchy_at and not p.gold_before_duchy),
        (GOLD, True),
        (DUCHY, left <= p.duchy_at),
        (ESTATE, left <= p.estate_at),
        (LABORATORY, owned[LABORATORY] < p.laboratory),
        (MARKET, owned[MARKET] < p.market),
        (MILITIA, owned[MILITIA] < p.militia),
        (SMITHY, owned[SMITHY] < p.smithy and (view.state.coins == 4 or not p.only_on_four)),
        (CHAPEL, owned[CHAPEL] < p.chapel),
        (VILLAGE, owned[VILLAGE] < p.village),
        (SILVER, True),
    ):
        if wanted and can_buy(view, card):
            return card
    return NO_CARD


def count(default, what):
    return balance.Param(default, what, 0, 12)


money = balance.Strategy(
    "money",
    "Province, Gold, Silver, and nothing else.",
    params={
        "duchy_at": count(0, "Provinces left at which to buy Duchies."),
        "estate_at": count(0, "Provinces left at which to buy Estates."),
        "gold_before_duchy": False,
        "only_on_four": False,
        **{
            name: count(0, "Copies to buy.")
            for name in ("smithy", "witch", "militia", "laboratory", "market", "chapel", "village")
        },
    },
    action=best_action,
    buy=buy_money,
    trash=trash_junk,
    discard=worst_card,
)
LATE = {"duchy_at": 4, "estate_at": 2}
STRATEGIES = [
    money,
    balance.Strategy("bm", "Big Money, with Duchies and Estates late.", base=money, params=LATE),
    balance.Strategy(
        "smithy", "Big Money and one Smithy.", base=money, params={**LATE, "smithy": 1}
    ),
    balance.Strategy(
        "witch", "Big Money and two Witches.", base=money, params={**LATE, "witch": 2}
    ),
    balance.Strategy(
        "militia", "Big Money and two Militias.", base=money, params={**LATE, "militia": 2}
    ),
    balance.Strategy(
        "lab", "Big Money and Laboratories.", base=money, params={**LATE, "laboratory": 10}
    ),
    balance.Strategy(
        "chapel_witch",
        "A Chapel and two Witches.",
        base=money,
        params={**LATE, "witch": 2, "chapel": 1},
    ),
]

game = balance.Game(
    name="dominion",
    title="Dominion",
    competitive=True,
    settings=Settings,
    state=State,
    hidden=Hidden,
    private=Hand,
    play=play,
    decisions=[PLAY, BUY, TRASH, DISCARD],
    strategies=STRATEGIES,
    measures=[
        balance.Number("points", "Victory points", axis="seat", headline=True),
        balance.Number(
            "four_provinces", "First seat's turns to 4 Provinces", optional=True, headline=True
        ),
        balance.Number("bought", "Copies bought", axis="card"),
        balance.Number("winner_owns", "Copies that the winner owns", axis="card", optional=True),
    ],
)
