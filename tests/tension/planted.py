"""Small games in which it is known when the result is settled. Each has ten turns."""

import balance
from balance import LOSS, WIN, next_turn, roll, setting

TURNS = 10


class Settings(balance.Settings):
    when: int = setting(1, "The turn whose roll decides; 0 for one before the first.", 0, TURNS)
    is_shown: bool = setting(True, "Whether that roll is kept in the state.")


class State(balance.Record):
    verdict: int
    chatter: int
    """Rolled every turn, and of no account."""


def play(game):
    state, rules = game.state, game.rules
    verdict = roll(game.setup, 2) if rules.when == 0 else 0
    for turn in range(1, TURNS + 1):
        state.verdict = verdict * rules.is_shown
        next_turn(game)
        state.chatter = roll(game.dice, 20)
        if turn == rules.when:
            verdict = roll(game.dice, 2)
    return WIN if verdict == 2 else LOSS


one_roll = balance.Game(name="one_roll", settings=Settings, state=State, play=play)


class Table(balance.Settings):
    players: int = setting(3, "How many play.", 2, 4)


def play_for_points(game):
    """Each seat rolls once, and keeps its score only in a measure."""
    for _ in range(game.seats):
        next_turn(game)
        game.measures.points[game.seat] = roll(game.dice, 100)
    for _ in range(TURNS - game.seats):
        next_turn(game)


for_points = balance.Game(
    name="for_points",
    competitive=True,
    settings=Table,
    state=State,
    play=play_for_points,
    measures=[balance.Number("points", "Points", axis="seat")],
    scores="points",
)
