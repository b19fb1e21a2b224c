"""Every position that a level can reach, with the options that the hero has in each."""

import math

import numpy as np

from balance import native
from balance.games.dungeon.board import MOST_CELLS
from balance.games.dungeon.monsters import attackers, summed_attack
from balance.games.dungeon.rules import Level, Position
from balance.games.dungeon.solver.dice import Dice
from balance.games.dungeon.solver.limits import MOST_OPTIONS, MOST_POSITIONS, Halt, TooLarge
from balance.games.dungeon.solver.positions import (
    CLEARED,
    KEY_BITS,
    UNKNOWN,
    Index,
    enrol,
    fill_slots,
    key_widths,
    pack,
    unpack,
)
from balance.games.dungeon.solver.turns import (
    MOST_STAGES,
    Replies,
    Turns,
    find_turns,
    follow,
    reply_to,
)
from balance.native.primitives import bits, inline, mix
from balance.native.records import Record, field, table
from balance.native.rows import Row
from balance.native.storage import Block

PURSE_BITS = 9
"""An option is the number of the position that it leads to, above this many bits for its purse."""
_OPENING = 1
_MOST_FROM_ONE = MOST_STAGES * MOST_CELLS
_MOST_CONCEIVABLE = 100_000_000
"""A level that can be arranged in more ways is seldom small enough, and slow to show it."""
_HEALTH_SHIFT = 48


class Spot(Record):
    """What is known of one position."""

    layer: int
    """The same for positions whose monsters have the same healths; lower after any strike."""
    first: int = field(np.int32)
    first_strike: int = field(np.int32)
    end: int = field(np.int32)
    """Its options run from `first`, those with a strike coming last."""
    threat: int = field(np.int32)
    """The summed attack that the hero meets on coming to it."""


_SPOT = np.dtype([("layer", np.int64), ("rest", np.int32, 4)])


class Graph(Record):
    speed: int
    attack: int
    range: int
    """The skills for which it is drawn."""
    most_wounded: int
    """Turns that would leave more monsters wounded than this are left out."""
    opening: int
    explored: int
    option_count: int
    largest_layer: int
    cut_short: bool
    index: Index
    spots: Row[Spot] = table(Spot)
    options: Row[int] = table(np.int32)


class _Scratch(Record):
    turns: Turns
    replies: Replies


def explore(level: Level, dice: Dice, graph: Graph, scratch: _Scratch, stop: np.ndarray) -> None:
    """List options until all positions have theirs, room runs short or `stop[0]` is set."""
    index, position, turns = graph.index, Position(), scratch.turns
    if stop[0]:
        return
    if index.count == 0:
        enrol(index, CLEARED)
        enrol(index, pack(level, index, level.opening))
    top = dice.numbers[len(dice.numbers) - 1]
    while graph.explored < index.count and _has_room(graph) and not (stop[0] or graph.cut_short):
        spot = graph.spots[graph.explored]
        unpack(level, index, index.keys[graph.explored], position)
        spot.layer = _layer(position)
        spot.threat = summed_attack(level, attackers(level, position))
        find_turns(level, position, graph.speed + top, graph.attack + top, graph.range, turns)
        spot.first = graph.option_count
        for stage in range(turns.count):
            if _wounded(level, turns.stages[stage].position) <= graph.most_wounded:
                _add_options(level, dice, graph, scratch, stage)
            if stage == 0:
                spot.first_strike = graph.option_count
        spot.end = graph.option_count
        graph.cut_short = turns.cut_short
        graph.explored += 1


@inline
def _has_room(graph: Graph) -> bool:
    keys, options = len(graph.index.keys) - graph.index.count, len(graph.options)
    return min(keys, options - graph.option_count) >= _MOST_FROM_ONE


@inline
def _wounded(level: Level, position: Position) -> int:
    count = 0
    for monster in bits(position.alive):
        count += position.health[monster] < level.monsters[monster].health
    return count


@inline
def _layer(position: Position) -> int:
    """Two sets of healths that happen to get one number are merely solved together."""
    total = healths = 0
    for monster in bits(position.alive):
        total += position.health[monster]
        healths += mix(position.health[monster], 1) & 0xFFFFFFFF
    return total << _HEALTH_SHIFT | healths


@inline
def _add_options(level: Level, dice: Dice, graph: Graph, scratch: _Scratch, at: int) -> None:
    stage, after, faces = scratch.turns.stages[at], Position(), len(dice.numbers)
    listed = 0
    for face in range(faces):
        cells = stage.reach[graph.speed + dice.numbers[face]]
        for cell in bits(cells & ~listed):
            reply = reply_to(level, stage.position, cell, scratch.replies)
            follow(level, stage.position, reply, after)
            number = enrol(graph.index, pack(level, graph.index, after))
            purse = dice.tier_for[stage.spent] * faces + face
            graph.options[graph.option_count] = number << PURSE_BITS | purse
            graph.option_count += 1
        listed = cells


def renumber(graph: Graph, numbers: np.ndarray) -> None:
    for at in range(graph.option_count):
        option = graph.options[at]
        graph.options[at] = numbers[option >> PURSE_BITS] << PURSE_BITS | purse_of(option)


@inline
def purse_of(option: int) -> int:
    return option & (1 << PURSE_BITS) - 1


_explore = native.compiled(explore)
_renumber = native.compiled(renumber)
_fill_slots = native.compiled(fill_slots)


def compile_drawing() -> None:
    _explore(Level(), Dice(), Graph(), _Scratch(), np.ones(1, bool))
    _renumber(Graph(), np.zeros(0, np.intp))
    _fill_slots(Index())


def index_of(level: Level, keys: np.ndarray, count: int) -> Index:
    """An index of the first `count` keys, with room for as many as the array holds."""
    cell_bits, monster_bits = key_widths(level)
    slots = np.full(2 * len(keys), UNKNOWN, np.int32)
    index = Index(
        cell_bits=cell_bits, monster_bits=monster_bits, count=count, keys=keys, slots=slots
    )
    _fill_slots(index)
    return index


def arrangements(level: Level) -> int:
    """How many ways there are to place and wound the figures, whether play reaches them or not."""
    free = (level.board.floor % (1 << MOST_CELLS)).bit_count() - 1
    ways = [1] + [0] * level.count
    for health in list(level.opening.health)[: level.count]:
        ways = [1] + [ways[n] + ways[n - 1] * health for n in range(1, len(ways))]
    placings = [
        ways[n] * math.perm(free, n) // (math.perm(level.count, n) if level.alike else 1)
        for n in range(1, len(ways))
    ]
    return (free + 1) * sum(placings)


def check_size(level: Level) -> None:
    cell_bits, monster_bits = key_widths(level)
    too_wide = cell_bits + level.count * monster_bits > KEY_BITS
    if too_wide or arrangements(level) > _MOST_CONCEIVABLE:
        raise TooLarge(level, f"its figures can be arranged in {arrangements(level):,} ways")


def draw(level: Level, dice: Dice, graph: Graph, halt: Halt) -> None:
    """Complete a graph that has only its skills and `most_wounded`.

    Its positions end up numbered in order of `layer`, and its index without slots.
    """
    graph.explored, scratch = _OPENING, _Scratch()
    keys, spots, options = np.zeros(0, np.int64), np.zeros(0, _SPOT), np.zeros(0, np.int32)
    while graph.explored < graph.index.count or not len(keys):
        count = graph.index.count
        if count > MOST_POSITIONS:
            raise TooLarge(level, f"it has over {MOST_POSITIONS:,} positions")
        if graph.option_count > MOST_OPTIONS:
            raise TooLarge(level, f"its turns can be played in over {MOST_OPTIONS:,} ways")
        if len(keys) < count + _MOST_FROM_ONE:
            keys, spots = (_grown(each, MOST_POSITIONS) for each in (keys, spots))
            graph.index, graph.spots = index_of(level, keys, count), _as_row(spots)
        if len(options) < graph.option_count + _MOST_FROM_ONE:
            graph.options = options = _grown(options, MOST_OPTIONS)  # type: ignore[assignment]
        _explore(level, dice, graph, scratch, halt.flag)
        halt.check()
        if graph.cut_short:
            raise TooLarge(level, f"one turn's strikes can fall in over {MOST_STAGES} ways")
    _put_in_order(graph, keys, spots)


def _put_in_order(graph: Graph, keys: np.ndarray, spots: np.ndarray) -> None:
    order = np.argsort(spots["layer"][: graph.index.count], kind="stable")
    numbers = np.argsort(order)
    graph.largest_layer = int(np.unique(spots["layer"][order], return_counts=True)[1].max())
    _renumber(graph, numbers)
    graph.opening, graph.spots = int(numbers[_OPENING]), _as_row(spots[order])
    graph.index = Index(count=len(order), keys=keys[order])


def _grown(array: np.ndarray, most: int) -> np.ndarray:
    larger = np.zeros(min(3 * len(array), most) + 2 * _MOST_FROM_ONE, array.dtype)
    larger[: len(array)] = array
    return larger


def _as_row(spots: np.ndarray) -> Row[Spot]:
    return Row.over(Spot, Block(spots), 0, len(spots))
