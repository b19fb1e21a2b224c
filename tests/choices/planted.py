"""Small games whose findings are known beforehand. In each, a last roll of 1 to 100 decides."""

import balance
from balance import LOSS, WIN, Decision, Param, Strategy, next_turn, roll, setting


class Settings(balance.Settings):
    sword: int = setting(10, "What each sword adds to the chance, in percent.", 0, 100)
    stick: int = setting(4, "Likewise.", 0, 100)
    twig: int = setting(1, "Likewise.", 0, 100)


class State(balance.Record):
    chance: int
    luck: int


TOOLS = ["twig", "stick", "sword"]
TOOL = Decision("tool", "What to take.", 3, labels=TOOLS)
COLOUR = Decision("colour", "What to wear, which does nothing.", ["red", "blue"])
CALL = Decision("call", "Whether the die that shows is high.", labels=["low", "high"])


def only_the_first(view, door):
    return door == 0


DOOR = Decision("door", "There is one way on.", 2, only_the_first)


def last_roll(game):
    return WIN if roll(game.dice, 100) <= game.state.chance else LOSS


def play_armoury(game):
    """Five tools, each of which adds to the chance."""
    rules = game.rules
    for _ in range(5):
        next_turn(game)
        COLOUR(game, 0)
        DOOR(game, 0)
        game.state.chance += (rules.twig, rules.stick, rules.sword)[TOOL(game, 0)]
    return last_roll(game)


def favourite(view):
    return view.params.tool


def red(view):
    return "red"


def first(view):
    return 0


armoury = balance.Game(
    name="armoury",
    settings=Settings,
    state=State,
    play=play_armoury,
    decisions=[TOOL, COLOUR, DOOR],
    strategies=[
        Strategy(
            "keen",
            params={"tool": Param("sword", words=TOOLS)},
            tool=favourite,
            colour=red,
            door=first,
        )
    ],
)


def play_calls(game):
    """Each of four right calls adds 20 to the chance."""
    for _ in range(4):
        next_turn(game)
        game.state.luck = roll(game.dice, 6)
        COLOUR(game, 0)
        game.state.chance += 20 * (CALL(game, 0) == (game.state.luck > 3))
    return last_roll(game)


def looks(view):
    return view.state.luck > view.params.above


calls = balance.Game(
    name="calls",
    state=State,
    play=play_calls,
    decisions=[CALL, COLOUR],
    strategies=[Strategy("looks", params={"above": 3}, call=looks, colour=red)],
)


def play_middles(game):
    """As `play_calls`, but the right call is whether the die shows 3 or 4."""
    for _ in range(4):
        next_turn(game)
        game.state.luck = roll(game.dice, 6)
        game.state.chance += 20 * (MIDDLE(game, 0) == (3 <= game.state.luck <= 4))
    return last_roll(game)


MIDDLE = Decision("call", "Whether the die shows a middle face.", labels=["outer", "middle"])
middles = balance.Game(
    name="middles",
    state=State,
    play=play_middles,
    decisions=[MIDDLE],
    strategies=[Strategy("outer", call=first)],
)

ROUTE = Decision("route", "Which way to go.", ["road", "river", "swamp"])


def play_routes(game):
    """The road gives 50. The river gives 80 in a dry year, and else 20. The swamp gives 10."""
    next_turn(game)
    game.state.luck = roll(game.dice, 2)
    route = ROUTE(game, 0)
    game.state.chance = 50 if route == "road" else 10
    if route == "river":
        game.state.chance = 80 if game.state.luck == 2 else 20
    return last_roll(game)


def road(view):
    return "road"


routes = balance.Game(
    name="routes",
    state=State,
    play=play_routes,
    decisions=[ROUTE],
    strategies=[Strategy("plodder", route=road)],
)


class Two(balance.Settings):
    players: int = setting(2, "How many play.", 2, 2)


THROW = Decision("throw", "All at once.", ["rock", "paper", "scissors"], together=True)


def play_hands(game):
    next_turn(game)
    own, other = THROW(game)
    if own == other:
        return balance.TIE
    is_ahead = (own == "paper" and other == "rock") or (own == "rock" and other == "scissors")
    return 0 if is_ahead or (own == "scissors" and other == "paper") else 1


def rock(view):
    return "rock"


hands = balance.Game(
    name="hands",
    competitive=True,
    settings=Two,
    state=State,
    play=play_hands,
    decisions=[THROW],
    strategies=[Strategy("stubborn", throw=rock)],
)
