"""Blackjack with one die each: seeing your own, play for a stake, double it, or give up half."""

import balance
from balance import LOSS, TIE, WIN, next_turn, roll, setting

PLAY, DOUBLE, SURRENDER = range(3)


class Settings(balance.Settings):
    edge: int = setting(0, "Added to the dealer's roll.", 0, 6)
    pays: int = setting(1, "What a win pays, in stakes.", 1, 9)


class State(balance.Record):
    hand: int


BET = balance.Decision("bet", "0 to play, 1 to double, 2 to surrender.", 3)


def play(game):
    next_turn(game)
    game.state.hand = roll(game.dice, 6)
    lead = game.state.hand - roll(game.dice, 6) - game.rules.edge
    bet = BET(game, 0)
    stake = 2 if bet == DOUBLE else 1
    game.measures.doubled = bet == DOUBLE
    if bet == SURRENDER:
        game.measures.payout = -0.5
        return LOSS
    if lead > 0:
        game.measures.payout = stake * game.rules.pays
        game.measures.won_by = lead
        return WIN
    if lead < 0:
        game.measures.payout = -stake
        return LOSS
    return TIE


def stubborn(hand):
    return PLAY


def shrewd(hand):
    return SURRENDER if hand <= 2 else DOUBLE if hand >= 5 else PLAY


def payouts(strategy, edge=0, pays=1):
    """Of each of the 36 deals."""
    for hand in range(1, 7):
        for dealer in range(1 + edge, 7 + edge):
            stake = 2 if strategy(hand) == DOUBLE else 1
            result = pays if hand > dealer else -1 if hand < dealer else 0
            yield -0.5 if strategy(hand) == SURRENDER else stake * result


def payout(strategy, **settings):
    return sum(payouts(strategy, **settings)) / 36


def win_rate(strategy, **settings):
    return sum(each > 0 for each in payouts(strategy, **settings)) / 36


game = balance.Game(
    name="wager",
    settings=Settings,
    state=State,
    play=play,
    decisions=[BET],
    strategies=[
        balance.Strategy("stubborn", "Plays on.", bet=lambda view: stubborn(view.state.hand)),
        balance.Strategy("shrewd", "Picks its fights.", bet=lambda view: shrewd(view.state.hand)),
    ],
    measures=[
        balance.Number("payout", "Payout", decimals=1, headline=True),
        balance.Number("won_by", "Won by", optional=True),
        balance.Chance("doubled", "Doubled"),
    ],
)
