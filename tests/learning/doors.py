"""Three doors show their prizes, and a coin lies face down. The best play is plain to see."""

from typing import Literal

import balance
from balance import LOSS, WIN, below, row, setting


class Settings(balance.Settings):
    won_by: Literal["most", "least", "coin", "both"] = setting("most", "What wins.")
    swapped: bool = setting(False, "Whether the face-down coins change places.")


class State(balance.Record):
    prizes = row(int, 3)
    lamp: float


class Hidden(balance.Record):
    coins = row(int, 2)


OPEN = balance.Decision("door", "Which to open.", 3)
GUESS = balance.Decision("guess", "The first coin.")


def play(game):
    state, hidden, won_by = game.state, game.hidden, game.rules.won_by
    for door in range(3):
        state.prizes[door] = below(game.setup, 10)
    state.lamp = below(game.setup, 100) / 100
    first = below(game.setup, 2)
    hidden.coins[int(game.rules.swapped)] = first
    hidden.coins[1 - int(game.rules.swapped)] = 1 - first
    balance.next_turn(game)
    door = game.measures.door = OPEN(game, 0)
    guess = game.measures.guess = GUESS(game, 0)
    prize = game.measures.prize = state.prizes[door]
    if won_by == "coin":
        return WIN if guess == hidden.coins[0] else LOSS
    if won_by == "least":
        return WIN if prize == min(state.prizes) else LOSS
    if won_by == "both" and guess != (state.lamp > 0.7):
        return LOSS
    return WIN if prize == max(state.prizes) else LOSS


def first_that_will_do(view):
    for door in range(2):
        if view.state.prizes[door] >= view.params.enough:
            return door
    return 2


def tails(view):
    return 0


game = balance.Game(
    name="doors",
    settings=Settings,
    state=State,
    hidden=Hidden,
    play=play,
    decisions=[OPEN, GUESS],
    strategies=[
        balance.Strategy(
            "hasty",
            params={"enough": balance.Param(1, "The prize that it settles for.", 0, 10)},
            door=first_that_will_do,
            guess=tails,
        )
    ],
    measures=[balance.Number(name, name.capitalize()) for name in ("prize", "door", "guess")],
)
