"""A small game on the card kit, whose `play` each test writes, with its own assertions in it."""

import itertools
import textwrap

import balance

TOP = """\
from typing import Literal
import balance
from balance import (
    CARDS, NO_CARD, PASS, SEATS, CardId, Decision, Hand, Market, Pile, Pool, draw, eliminate,
    next_turn, put, reverse_order, rivals, row, seat_after, seats_left, tell,
)

class Card(balance.Card):
    cost: int = 0
    kind: Literal["Coin", "Tool", "Tool - Attack"] = "Coin"
    deck: Literal["main", "side"] = "main"
    tags: tuple[str, ...] = ()
    hit: balance.Dice = "0"
    gives: CardId = ""

DECK = {
    "penny": (4, Card(name="Penny")),
    "anvil": (2, Card(name="Anvil", cost=4, kind="Tool", tags=("Heavy",), gives="penny")),
    "crow": (3, Card(name="Old Crow", cost=5, kind="Tool - Attack", deck="side", hit="2d1+3")),
}

class Settings(balance.with_deck(DECK)):
    players: int = 3

class State(balance.Record):
    x: int
    last: CardId
    pile: Pile
    other: Pile
    hand: Hand
    bag: Hand
    market: Market
    pool: Pool
    seen = row(int, CARDS)
    owned = row(int, SEATS, CARDS)
    piles = row(Pile, SEATS)

DECISIONS, STRATEGIES, MEASURES = [], [], []
"""
END = """
    game.measures.x = s.x
    return balance.WIN

game = balance.Game(
    name="table", settings=Settings, state=State, private=Hand, play=play, decisions=DECISIONS,
    strategies=STRATEGIES, measures=[balance.Number("x", "x"), *MEASURES],
)
"""
_numbers = itertools.count()


class Table:
    """`text` is any definitions, a line `---`, and the body of `play`; or the body alone."""

    def __init__(self, folder, text):
        top, _, body = textwrap.dedent(text).strip().rpartition("---\n")
        start = f"{TOP}{top}\ndef play(game):\n    s, cards = game.state, game.rules.cards\n"
        source = start + textwrap.indent(body, "    ")
        lines = source.splitlines()
        self.line = next((n for n, each in enumerate(lines, 1) if "# here" in each), len(lines))
        self.path = folder / f"table_{next(_numbers)}.py"
        self.path.write_text(source + END, encoding="utf-8")

    def both(self, games=3, **options):
        """The measures, which must be the same compiled and plain."""
        compiled, plain = (
            balance.simulate(self.path, games=games, no_compile=way, **options).to_dict()
            for way in (False, True)
        )
        assert compiled["measures"] == plain["measures"]
        return compiled["measures"]
