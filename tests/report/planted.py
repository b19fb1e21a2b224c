"""Results written by hand, for a game that has every kind of measure and is never played."""

import numpy as np

from balance.analysis.comparison import Compared, Variant
from balance.analysis.plans import GridPoint, Step
from balance.analysis.summary import Summary
from balance.core.drawing import Drawing, Edge, Piece, Tile
from balance.core.game import Game
from balance.core.measures import ABSENT, MOST_CELLS, Category, Cells, Chance, Number, Stage, Time
from balance.core.settings import Card, DeckSettings, setting
from balance.core.strategy import Player, Strategy
from balance.engine.chunks import Chunk
from balance.engine.scenario import Scenario
from balance.engine.schema import OUTCOMES
from balance.native.records import Record
from balance.report import About
from balance.running.description import describe
from balance.running.tally import tally

WIN, LOSS, TIE, TIMEOUT = range(len(OUTCOMES))
SEED = 7
ABOUT = About("balance simulate crypt.py --seed 7", {"players": 2}, "balance replay crypt.py")
AWKWARD = "Полевой госпиталь за $5 или $x^{2$ [bold] 100% _ \\alpha, with a very long name indeed"


class Settings(DeckSettings):
    players: int = 2
    levels: int = 4
    size: int = 4
    name: str = "Thing"
    cards: dict[str, Card] = setting({}, "")
    broken: bool = False

    def unwinnable(self):
        return "the gate is shut" if self.broken else None


class State(Record):
    unused: int


def _named(count):
    return lambda settings: {f"n{n}": f"{settings.name} {n}" for n in range(1, count + 1)}


def board(settings):
    size, name = settings.size, settings.name
    tiles = {(x, y): Tile("room", name) for x in range(size // 2) for y in (1, 2)}
    tiles |= {(0, 0): Tile("start"), (size - 1, size - 1): Tile("goal"), (3, 1): Tile("wall")}
    kinds = ("wall", "door", "window", "sealed")
    edges = [Edge((x, 2), (x, 3), kind) for x, kind in enumerate(kinds)]
    pieces = [Piece((1, 0), "player", "$1$", name), Piece((2, 0), "monster", "Ж", "Жук")]
    return Drawing(name, size, size, tiles, edges, pieces, caption=name)


def _game(**more):
    return Game(
        name="crypt",
        play=lambda game: 0,
        state=State,
        settings=Settings,
        strategies=[Strategy("bold"), Strategy("shy")],
        **more,
    )


RACE = _game(title="Race", competitive=True)
CRYPT = _game(
    title="Склеп $1 or $2",
    boards=lambda settings: [board(settings)],
    axes={
        "level": lambda s: {str(n): f"Level {n}" for n in range(1, s.levels + 1)},
        "hero": _named(3),
        "foe": _named(3),
    },
    measures=[
        Stage("level", "Level reached", lambda s: range(1, s.levels + 1), headline=True),
        Chance("peril", "Chance of dying", axis="level", optional=True, role="stage_death"),
        Time("died", "Turn of death", axis="seat", role="death_turn", headline=True),
        Chance("seat_dies", "Dying", axis="seat", optional=True, role="player_death"),
        Chance("hero_dies", "Dying", axis="hero", optional=True, role="player_death"),
        Category("killer", "Killer", "foe", axis="hero", role="killer"),
        Category("prize", "Prize", ("gold", "rest"), axis="level"),
        Category("ending", "Ending", "foe", role="ending"),
        Number("found", "Copies found", axis="card"),
        Number("score", "Score in $ and more $", "points", optional=True),
        Chance("lucky", "A lucky start"),
        Time("gate", "Gate opened"),
        Time("bell", "Bell rung"),
        Cells("falls", "Where heroes fall"),
    ],
)


def scenario(game=CRYPT, strategies=("bold",), cards=2, **settings):
    name = settings.get("name", "Card")
    deck = {f"c{n}": 1 for n in range(cards)}
    named = {card: Card(name=f"{name} {card}") for card in deck}
    players = tuple(Player(game.strategy(each)) for each in strategies)
    return Scenario(game, Settings(deck=deck, cards=named, **settings), players)


def runs(*pairs):
    """`runs(1, 30, 0, 70)` is thirty ones and then seventy zeros."""
    return np.repeat(pairs[::2], pairs[1::2])


def chunk(scenario, games, columns, falls=()):
    """Games of ten turns, all lost and with nothing recorded, except as `columns` says."""
    given = {"outcome": LOSS, "turns": 10, "rounds": 5} | columns
    rows = [
        np.broadcast_to(given.pop(each.name, ABSENT * each.measure.optional), games)
        for each in scenario.schema.columns
    ]
    assert not given
    counts = np.zeros((1, MOST_CELLS), np.int64)
    counts[0, : len(falls)] = falls
    return Chunk(0, np.array(rows, np.int32), {each.name: counts for each in scenario.schema.cells})


def summary(games, columns=None, of=None, falls=()):
    of = of or scenario()
    return Summary(describe(of), SEED, tally(of.schema, chunk(of, games, columns or {}, falls)))


def eventful(games, of, seed=0):
    """Every column filled at random."""
    random, columns = np.random.default_rng(seed), {}
    for column in of.schema.columns:
        measure, low, high = column.measure, 1, 90
        if column.options or isinstance(measure, Chance):
            low, high = 0, len(column.options) or 2
        elif isinstance(measure, Stage):
            high = of.settings.levels + 1
        elif measure.name == "score":
            low, high = -4_000_000, 4_000_000
        columns[column.name] = random.integers(low, high, games)
    columns["turns"] = np.where(columns["outcome"] == TIMEOUT, 1500, columns["turns"])
    return summary(games, columns, of, random.integers(0, games + 1, of.settings.size**2))


def wins(count, games):
    return {"outcome": runs(WIN, count, LOSS, games - count)}


def group(games, baseline_wins, variants, across=None, of=None, comparisons=1):
    """A baseline and its variants, each `(label, wins, role)` and then perhaps a scenario."""
    of, across = of or scenario(), across or {}
    first = chunk(of, games, wins(baseline_wins, games))
    baseline = Summary(describe(of), SEED, tally(of.schema, first))
    found = [Variant("baseline", {}, baseline, baseline, across, is_same=True)]
    for label, count, role, *own in variants:
        played = own[0] if own else of
        rows = chunk(played, games, wins(count, games))
        result = Summary(describe(played), SEED, tally(played.schema, rows, (of.schema, first)))
        found.append(Variant(label, {}, result, baseline, across, False, comparisons, role))
    return found


def sweep(games, points):
    """`points` pairs each point of the grid with its wins."""
    variants = [(str(point), count, GridPoint(point)) for point, count in points]
    return Compared("sweep", group(games, games // 2, variants))


def step(name, by, count, *own):
    """A variant of `impact`."""
    return f"{name} {by:+}", count, Step(f"deck.{name}", name, by), *own
