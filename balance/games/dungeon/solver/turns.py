"""Every way in which the hero can play one turn, and the monsters' reply to each.

A turn passes through *stages*, one more with each strike. It may end in any stage, on any cell that
the speed points reach by then.
"""

import numpy as np

from balance.games.dungeon.board import FAR, MOST_CELLS
from balance.games.dungeon.hero import wound
from balance.games.dungeon.monsters import attackers, move_monsters, placing_of, summed_attack
from balance.games.dungeon.rules import MOST_POINTS, Board, Level, Position
from balance.games.dungeon.sections import MOST_MONSTERS
from balance.games.dungeon.ways import Flood, hitting_cells, start_flood, widen
from balance.native.primitives import (
    bit,
    bits,
    copy,
    count_bits,
    inline,
    mix,
    scale,
    shift_down,
    shift_up,
)
from balance.native.records import Record, field, row
from balance.native.rows import Row

MOST_STAGES = 256
NO_STAGE = -1
_REPLIES = 1 << 17


class Stage(Record):
    position: Position
    """The monsters as the strikes so far have left them."""
    strikes: int
    """How many each monster has taken, a byte for each."""
    spent: int
    """The attack points that they cost."""
    before: Row[int] = row(np.int16, MOST_MONSTERS)
    """`[monster]`: the stage that one strike on it turns into this one, or NO_STAGE."""
    entries: Row[int] = row(int, MOST_POINTS)
    """`[speed points]`: the cells from which the latest strike can be made for that much."""
    reach: Row[int] = row(int, MOST_POINTS)
    """`[speed points]`: the cells on which the turn can end for that much."""


class Turns(Record):
    """Scratch for `find_turns`. Stage 0 is the turn with no strike."""

    count: int
    cut_short: bool
    """Whether there were more stages than there is room for."""
    stages: Row[Stage] = row(Stage, MOST_STAGES)


def find_turns(
    level: Level, position: Position, speed: int, attack: int, range_: int, turns: Turns
) -> None:
    """List the stages that these points allow, each after all those that lead to it."""
    turns.count, turns.cut_short = 0, False
    first = _new_stage(turns, position, 0, 0, speed)
    for points in range(speed + 1):
        first.entries[points] = bit(position.hero)
    at = 0
    while at < turns.count:
        stage = turns.stages[at]
        for points in range(speed + 1):
            for cell in bits(stage.entries[points] & ~stage.reach[points]):
                _walk_on(level.board, stage, cell, points, speed)
        for monster in bits(stage.position.alive):
            if stage.spent + level.monsters[monster].defence <= attack:
                _strike(level, turns, at, monster, speed, range_)
        at += 1


@inline
def _new_stage(turns: Turns, position: Position, strikes: int, spent: int, speed: int) -> Stage:
    stage = turns.stages[turns.count]
    turns.count += 1
    copy(stage.position, position)
    stage.strikes, stage.spent = strikes, spent
    for monster in range(MOST_MONSTERS):
        stage.before[monster] = NO_STAGE
    for points in range(speed + 1):
        stage.entries[points] = stage.reach[points] = 0
    return stage


@inline
def _walk_on(board: Board, stage: Stage, cell: int, used: int, speed: int) -> None:
    flood = Flood()
    start_flood(board, flood, cell, stage.position.occupied)
    for points in range(used, speed + 1):
        stage.reach[points] |= widen(board, flood, points - used)


@inline
def _strike(level: Level, turns: Turns, at: int, monster: int, speed: int, range_: int) -> None:
    stage = turns.stages[at]
    target, figures = stage.position.cells[monster], stage.position.occupied
    cells = hitting_cells(level.board, stage.reach[speed], target, range_, figures)
    if not cells:
        return
    strikes, to = stage.strikes + shift_up(1, 8 * monster), at + 1
    while to < turns.count and turns.stages[to].strikes != strikes:
        to += 1
    if to == MOST_STAGES:
        turns.cut_short = True
        return
    if to == turns.count:
        spent = stage.spent + level.monsters[monster].defence
        wound(_new_stage(turns, stage.position, strikes, spent, speed).position, monster, 1)
    after = turns.stages[to]
    after.before[monster] = at
    for points in range(speed + 1):
        after.entries[points] |= stage.reach[points] & cells


class Reply(Record):
    """Where the monsters go from one placing, with the hero on one cell."""

    placing: int
    occupied: int
    cells: Row[int] = row(np.int8, MOST_MONSTERS)
    """By each monster's `rank` before the move."""
    threat: int = field(np.int16)
    """Their summed attack after it."""
    gap: int = field(np.int16)
    """The range to the nearest of them; 0 if there are none."""
    level: int = field(np.int8)
    hero: int = field(np.int8)


class Replies(Record):
    """The replies worked out lately, since far fewer placings than positions ever arise."""

    kept: Row[Reply] = row(Reply, _REPLIES + MOST_CELLS)


@inline
def rank(level: Level, position: Position, monster: int) -> int:
    """A number for a living monster that does not tell apart two with the same figures."""
    if level.alike:
        return count_bits(shift_down(position.occupied, position.cells[monster])) - 1
    return monster


@inline
def reply_to(level: Level, position: Position, cell: int, replies: Replies) -> Reply:
    """The reply if the hero ends the turn on `cell`. Good until the next call."""
    placing = placing_of(level, position)
    reply = replies.kept[scale(mix(placing, level.number), _REPLIES) + cell]
    if reply.placing != placing or reply.level != level.number or reply.hero != cell:
        reply.placing, reply.level, reply.hero = placing, level.number, cell
        _work_out(level, position, reply)
    return reply


def _work_out(level: Level, position: Position, reply: Reply) -> None:
    after = Position()
    copy(after, position)
    after.hero = reply.hero
    move_monsters(level, after)
    reply.occupied, reply.threat = after.occupied, summed_attack(level, attackers(level, after))
    for monster in bits(position.alive):
        reply.cells[rank(level, position, monster)] = after.cells[monster]
    reply.gap = FAR if after.alive else 0
    for cell in bits(after.occupied):
        reply.gap = min(reply.gap, level.board.ranges[after.hero][cell])


@inline
def follow(level: Level, position: Position, reply: Reply, after: Position) -> None:
    """Make `after` the position in which the next turn opens."""
    copy(after, position)
    after.hero, after.occupied = reply.hero, reply.occupied
    for monster in bits(position.alive):
        after.cells[monster] = reply.cells[rank(level, position, monster)]
