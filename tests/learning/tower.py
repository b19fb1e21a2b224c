"""A climb that random play never wins, and in which the furthest floors lead nowhere.

Each floor has one safe stair of three. From floor 10 a leap wins one time in five, and otherwise
ends the game. The stairs go on to floor 20, and stop.
"""

import balance
from balance import LOSS, WIN, below

LEAP = 3


class State(balance.Record):
    floor: int
    sign: int


def can_take(view, way):
    return way != LEAP or view.state.floor == 10


WAY = balance.Decision("way", "A stair, or the leap.", 4, can_take)


def play(game):
    state = game.state
    while state.floor < 20 and balance.next_turn(game):
        state.sign = below(game.dice, 3)
        way = WAY(game, 0)
        if way == LEAP:
            return WIN if below(game.dice, 5) == 0 else LOSS
        if way != (state.sign + 1) % 3:
            return LOSS
        state.floor += 1
        game.measures.floor = state.floor
    return LOSS


game = balance.Game(
    name="tower",
    state=State,
    play=play,
    decisions=[WAY],
    measures=[balance.Stage("floor", "Floor reached", range(21))],
)
