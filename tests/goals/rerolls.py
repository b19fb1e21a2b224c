"""Each seat rolls a die, and may roll it once more. The higher wins."""

import balance
from balance import TIE, next_turn, roll, setting


class Settings(balance.Settings):
    players: int = setting(2, "How many play.", 2, 2)
    bonus: int = setting(0, "Added to the first seat's roll.", 0, 6)


class State(balance.Record):
    die: int


AGAIN = balance.Decision("again", "True to roll once more.")


def play(game):
    points = game.measures.points
    for seat in range(2):
        next_turn(game)
        game.state.die = roll(game.dice, 6)
        points[seat] = roll(game.dice, 6) if AGAIN(game, seat) else game.state.die
    points[0] += game.rules.bonus
    if points[0] == points[1]:
        return TIE
    return 0 if points[0] > points[1] else 1


def chances(under):
    return {face: (face >= under) / 6 + (under - 1) / 36 for face in range(1, 7)}


def points(under):
    return sum(face * share for face, share in chances(under).items())


def win_rate(under, against):
    own, other = chances(under), chances(against)
    return sum(own[a] * other[b] for a in own for b in other if a > b)


game = balance.Game(
    name="rerolls",
    competitive=True,
    settings=Settings,
    state=State,
    play=play,
    decisions=[AGAIN],
    strategies=[
        balance.Strategy(
            "low",
            "Rolls a low die again.",
            params={"under": balance.Param(2, "The least that it keeps.", 1, 7)},
            again=lambda view: view.state.die < view.params.under,
        )
    ],
    measures=[balance.Number("points", "Points", axis="seat", headline=True)],
)
