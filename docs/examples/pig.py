"""Pig: roll as often as you dare. A 1 forfeits the turn's total; the first to 100 wins."""

import balance
from balance import TIMEOUT, next_turn, roll, setting, tell


class Settings(balance.Settings):
    players: int = setting(2, "How many play.", 2, 6)
    target: int = setting(100, "The score that wins.", 1, 1000)
    sides: int = setting(6, "Sides on the die.", 2, 20)
    seconds_per_turn: float = setting(10, "How long a turn takes at the table.", 0, 3600)


class State(balance.Record):
    at_stake: int
    score = balance.row(int, 6)


ROLL_AGAIN = balance.Decision("roll_again", "True to roll, False to hold.", labels=["hold", "roll"])


def play(game):
    while next_turn(game):
        take_turn(game)
        if game.state.score[game.seat] >= game.rules.target:
            return game.seat
    return TIMEOUT


def take_turn(game):
    state, seat = game.state, game.seat
    state.at_stake = 0
    while ROLL_AGAIN(game, seat):
        die = roll(game.dice, game.rules.sides)
        if die == 1:
            tell(game, "{:seat} rolls a 1 and loses {}.", seat, state.at_stake)
            game.measures.busts[seat] += 1
            return
        state.at_stake += die
        tell(game, "{:seat} rolls a {}.", seat, die)
        if state.score[seat] + state.at_stake >= game.rules.target:
            break
    state.score[seat] += state.at_stake
    tell(game, "{:seat} holds, and has {}.", seat, state.score[seat])


def hold_at(view):
    return view.state.at_stake < view.params.at


game = balance.Game(
    name="pig",
    title="Pig",
    competitive=True,
    settings=Settings,
    state=State,
    play=play,
    decisions=[ROLL_AGAIN],
    strategies=[
        balance.Strategy(
            "hold",
            "Rolls until enough is at stake.",
            params={"at": balance.Param(20, "The turn's total at which to hold.", 1, 1000)},
            roll_again=hold_at,
        )
    ],
    measures=[balance.Number("busts", "Turns lost to a 1", axis="seat", headline=True)],
)
