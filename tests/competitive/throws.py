"""Rock, paper, scissors, in which the better throw may win only so often."""

import balance
from balance import TIE, TIMEOUT, next_turn, roll, setting


class Settings(balance.Settings):
    players: int = setting(2, "How many play.", 2, 2)
    rock: int = setting(100, "How often, in 100, rock beats scissors.", 0, 100)
    paper: int = setting(100, "Likewise, paper over rock.", 0, 100)
    scissors: int = setting(100, "Likewise, scissors over paper.", 0, 100)


class State(balance.Record):
    unused: int


THROW = balance.Decision("throw", "0 is rock, 1 paper and 2 scissors.", 3)


def play(game):
    if not next_turn(game):
        return TIMEOUT
    first, second, rules = THROW(game, 0), THROW(game, 1), game.rules
    if first == second:
        return TIE
    better = 0 if (first - second) % 3 == 1 else 1
    odds = (rules.rock, rules.paper, rules.scissors)[second if better else first]
    return better if roll(game.dice, 100) <= odds else 1 - better


def usual_throw(view):
    return view.params.shape


rock = balance.Strategy("rock", params={"shape": 0}, throw=usual_throw)
game = balance.Game(
    name="throws",
    competitive=True,
    settings=Settings,
    state=State,
    play=play,
    decisions=[THROW],
    strategies=[
        rock,
        balance.Strategy("paper", base=rock, params={"shape": 1}),
        balance.Strategy("scissors", base=rock, params={"shape": 2}),
    ],
)
