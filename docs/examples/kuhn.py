"""Kuhn poker: three cards, one each, and a single bet. The smallest game in which bluffing pays."""

import balance
from balance import below, next_turn, setting, tell

JACK, QUEEN, KING = range(3)


class Settings(balance.Settings):
    players: int = setting(2, "How many play.", 2, 2)


class State(balance.Record):
    has_bet: bool


class Private(balance.Record):
    card: int


BET = balance.Decision("bet", "True to bet or to call, False to check or to fold.")


def play(game):
    first = below(game.setup, 3)
    game.private[0].card = first
    game.private[1].card = (first + 1 + below(game.setup, 2)) % 3
    for seat in range(2):
        game.measures.card[seat] = game.private[seat].card
    higher = 0 if first > game.private[1].card else 1
    while next_turn(game):
        bets = BET(game, game.seat)
        game.measures.bet[game.seat] = bets
        if game.state.has_bet:
            return pay(game, higher, 2) if bets else pay(game, 1 - game.seat, 1)
        if not bets and game.turns == 2:
            return pay(game, higher, 1)
        game.state.has_bet = bool(bets)
    return balance.TIMEOUT


def pay(game, seat, chips):
    tell(game, "{:seat} takes {} from the other.", seat, chips)
    game.measures.chips[seat] = chips
    game.measures.chips[1 - seat] = -chips
    return seat


def with_the_king(view):
    return view.private.card == KING


game = balance.Game(
    name="kuhn",
    title="Kuhn poker",
    competitive=True,
    goal="chips",
    settings=Settings,
    state=State,
    private=Private,
    play=play,
    decisions=[BET],
    strategies=[
        balance.Strategy("honest", "Bets and calls only with the king.", bet=with_the_king)
    ],
    measures=[
        balance.Number("chips", "Chips won", axis="seat", headline=True),
        balance.Chance("bet", "Bet or called", axis="seat"),
        balance.Category("card", "Card dealt", ("jack", "queen", "king"), axis="seat"),
    ],
)
