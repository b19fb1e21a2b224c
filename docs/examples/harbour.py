"""Harbour: a deck-builder. Play some of your hand for coins and fame, then buy from the market."""

from typing import Literal

import balance
from balance import CARDS, NO_CARD, PASS, SEATS, TIE, TIMEOUT, Hand, Pile, rivals, row, setting


class Card(balance.Card):
    deck: Literal["Start", "Market", "Junk"] = "Market"
    cost: int = setting(0, "Its price in coins.", 0, 20)
    coins: int = 0
    draw: int = 0
    plays: int = setting(0, "How many more cards may be played this turn.", 0, 5)
    fame: int = 0
    raid: int = setting(0, "The cards that a rival discards, while they hold over 2.", 0, 5)
    gives: balance.CardId = setting("", "The junk that a rival gains.")


class Settings(balance.with_deck("harbour.csv", Card)):
    players: int = setting(2, "How many play.", 2, 4)
    goal: int = setting(40, "The fame that makes this round the last.", 1, 500)


class State(balance.Record):
    market: balance.Market
    junk: Hand
    in_play: Pile
    discards = row(Pile, SEATS)
    fame = row(int, SEATS)
    coins: int
    plays: int


class Hidden(balance.Record):
    supply: Pile
    decks = row(Pile, SEATS)


def in_hand(view, card):
    return card in view.private


def can_buy(view, card):
    return card in view.state.market and view.rules.cards[card].cost <= view.state.coins


PLAY = balance.Decision("play", "The next card to play.", CARDS, in_hand, may_pass=True)
BUY = balance.Decision("buy", "A card from the market.", CARDS, can_buy, may_pass=True)
TARGET = balance.Decision("target", "The rival to attack.", SEATS, lambda v, seat: seat != v.seat)
LOSE = balance.Decision("lose", "The card to give up to a raid.", CARDS, in_hand)


def play(game):
    state, hidden, cards = game.state, game.hidden, game.rules.cards
    hidden.supply.fill(cards, deck="Market")
    state.market.refill(hidden.supply, 5)
    state.junk.fill(cards, deck="Junk")
    for seat in SEATS:
        hidden.decks[seat].fill(cards, deck="Start")
        hidden.decks[seat].deal(game.private[seat], 5)
    while balance.next_turn(game):
        take_turn(game, game.seat)
        best = max(state.fame)
        if best >= game.rules.goal and game.seat == game.seats - 1:
            return state.fame.index(best) if state.fame.count(best) == 1 else TIE
    return TIMEOUT


def take_turn(game, seat):
    state, hand, discards = game.state, game.private[seat], game.state.discards[seat]
    state.coins, state.plays = 0, 4
    while state.plays and hand and (card := PLAY(game, seat)) != PASS:
        hand.move(card, state.in_play)
        take_effect(game, seat, card)
    balance.tell(game, f"Has {state.fame[seat]} fame, and {state.coins} coins for {state.market}.")
    while (card := BUY(game, seat)) != PASS:
        state.market.take(card, game.hidden.supply)
        state.coins -= game.rules.cards[card].cost
        discards.add(card)
        game.measures.bought[card] += 1
    state.in_play.move_all(discards)
    hand.move_all(discards)
    game.hidden.decks[seat].deal(hand, 5, discards)


def take_effect(game, seat, card):
    state, hand, face = game.state, game.private[seat], game.rules.cards[card]
    state.coins += face.coins
    state.plays += face.plays - 1
    state.fame[seat] += face.fame
    game.hidden.decks[seat].deal(hand, face.draw, state.discards[seat])
    if card == "dry_dock" and "barnacle" in hand:
        hand.move("barnacle", state.junk)
    if face.raid or face.gives != NO_CARD:
        rival = TARGET(game, seat)
        for _ in range(min(face.raid, len(game.private[rival]) - 2)):
            game.private[rival].move(LOSE(game, rival), state.discards[rival])
        if face.gives in state.junk:
            state.junk.move(face.gives, state.discards[rival])


def worth(view, card):
    face, is_late = view.rules.cards[card], 2 * max(view.state.fame) > view.rules.goal
    harm, growth = face.raid + (face.gives != NO_CARD), face.coins + face.draw + face.plays
    return 1.5 * face.fame + view.params.spite * harm + (0.3 if is_late else 1.0) * growth


def best_card(view):
    return max(view.private, key=lambda card: worth(view, card))


def worst_card(view):
    return min(view.private, key=lambda card: worth(view, card))


def best_buy(view):
    offers = [card for card in view.state.market if can_buy(view, card)]
    return max(offers, key=lambda card: worth(view, card), default=PASS)


def the_leader(view):
    return max(rivals(view, view.seat), key=lambda seat: view.state.fame[seat])


trader = balance.Strategy(
    "trader",
    "Buys coins and fame.",
    params={"spite": balance.Param(0.0, "What an attack is worth to it, in coins.", 0, 10)},
    decisions={"play": best_card, "buy": best_buy, "target": the_leader, "lose": worst_card},
)
raider = balance.Strategy("raider", "Buys attacks too.", base=trader, params={"spite": 1.5})
game = balance.Game(
    name="harbour",
    competitive=True,
    settings=Settings,
    state=State,
    hidden=Hidden,
    private=Hand,
    play=play,
    give=lambda game, seat, card: game.state.discards[seat].add(card),
    decisions=[PLAY, BUY, TARGET, LOSE],
    strategies=[trader, raider],
    measures=[balance.Number("bought", "Copies bought", axis="card")],
)
