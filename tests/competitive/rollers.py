"""Small games of one roll each, whose every figure can be had by listing the rolls."""

import itertools
from fractions import Fraction
from typing import Literal

import balance
from balance import SEATS, TIE, TIMEOUT, Category, Number, next_turn, roll, row, setting

Who = Literal["ant", "bee", "cat"]
EDGE = {"ant": 0, "bee": 1, "cat": 3}
EDGES = tuple(EDGE.values())


class Settings(balance.Settings):
    players: int = setting(2, "How many play.", 2, 5)
    sides: int = setting(4, "Sides on the die.", 1, 20)
    bonus: int = setting(0, "Added to the roll of whoever goes first.", -9, 9)
    margin: int = setting(0, "A lead no greater than this is a tie.", 0, 50)
    needed: int = setting(0, "The first seat ties unless it leads by this much.", 0, 50)
    by_lot: bool = False
    stalls_on: int = setting(0, "The first roll, if any, on which the game never ends.", 0, 20)
    ending: Literal["best", "shared", "partners", "nobody", "stranger", "nothing"] = "best"
    first: Who = "ant"
    second: Who = "ant"
    dealt: bool = False


class State(balance.Record):
    rolled = row(int, SEATS)
    who = row(int, SEATS)


ADD = balance.Decision("add", "What to add to the roll.", 10)
adder = balance.Strategy("adder", "Adds.", params={"n": 0}, add=lambda view: view.params.n)


def partners(rolled):
    lead = rolled[0] + rolled[2] - rolled[1] - rolled[3]
    if lead == 0:
        return TIE
    return (0, 2) if lead > 0 else (1, 3)


def ending(game):
    rolled, rules = game.state.rolled, game.rules
    best = max(rolled)
    if rules.ending == "shared":
        return tuple(seat for seat in SEATS if rolled[seat] == best)
    if rules.ending == "partners":
        return partners(rolled)
    if rules.ending == "nobody":
        return ()
    if rules.ending == "stranger":
        return (0, game.seats)
    if rules.ending == "nothing":
        return None
    lead = best - sorted(rolled)[game.seats - 2]
    if lead <= rules.margin or (rolled[0] == best and lead < rules.needed):
        return TIE
    return rolled.index(best)


def roll_round(game):
    """False if the game stalls."""
    rolled, who = game.state.rolled, game.state.who
    who[0], who[1] = game.rules.first, game.rules.second
    if game.rules.dealt:
        who[0] = balance.below(game.setup, 3)
        who[1] = (who[0] + roll(game.setup, 2)) % 3
    if game.rules.by_lot:
        game.next_seat = balance.below(game.setup, game.seats)
    for turn in range(game.seats):
        next_turn(game)
        die = roll(game.dice, game.rules.sides)
        if turn == 0 and die == game.rules.stalls_on:
            return False
        rolled[game.seat] = die + ADD(game, game.seat) + EDGES[who[game.seat]]
        if turn == 0:
            rolled[game.seat] += game.rules.bonus
        game.measures.points[game.seat] = rolled[game.seat]
        game.measures.second_roll[game.seat] = roll(game.dice, 2)
        game.measures.plays[game.seat] = who[game.seat]
    return True


def play(game):
    if not roll_round(game):
        return TIMEOUT
    return ending(game)


def roller(**declared):
    """They all compile as one."""
    return balance.Game(
        name="roller",
        competitive=True,
        settings=Settings,
        state=State,
        play=play,
        decisions=[ADD],
        strategies=[adder],
        measures=[
            Number("points", "Points", axis="seat"),
            Number("second_roll", "Second roll", axis="seat"),
            Category("plays", "Character", tuple(EDGE), axis="seat"),
        ],
        **declared,
    )


game = roller()


def chance(event, dice, sides=4):
    """The mean of `event` over every throw."""
    throws = list(itertools.product(range(1, sides + 1), repeat=dice))
    return float(sum(Fraction(event(*each)) for each in throws) / len(throws))


def holds(estimate, truth):
    """Within twice its interval's reach, and that no wider than the games should leave it."""
    value, low, high = estimate[:3]
    return abs(value - truth) <= high - low < 0.1 * max(abs(truth), 1)
