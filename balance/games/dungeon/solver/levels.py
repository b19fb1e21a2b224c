"""Solving one level for one hero, given what each way of leaving it is worth."""

import functools
from typing import NamedTuple

import numpy as np

from balance import native
from balance.games.dungeon.rules import ATTACK, DEFENCE, RANGE, SPEED, Level, Rules
from balance.games.dungeon.sections import MOST_MONSTERS
from balance.games.dungeon.solver.dice import Dice, dice_for
from balance.games.dungeon.solver.graph import Graph, compile_drawing, draw
from balance.games.dungeon.solver.limits import MOST_VALUES, Halt, TooLarge
from balance.games.dungeon.solver.positions import CLEARED
from balance.games.dungeon.solver.values import Rounding, Work, settle, try_out

Skills = tuple[int, ...]
TRIALS = 1000

_settle, _try_out = native.compiled(settle), native.compiled(try_out)


class Bound(NamedTuple):
    """Which side of the truth to stay on, and how closely: see `Rounding` and `Graph`."""

    toll: int = 0
    slack: int = 0
    grid: int = 0
    most_wounded: int = MOST_MONSTERS

    @property
    def upper(self) -> bool:
        return self.grid > 0


class Task(NamedTuple):
    number: int
    skills: Skills
    prizes: tuple[int, ...]
    """`[health]`: what clearing the level with that much left is worth, out of `SURE`."""
    bound: Bound

    @property
    def graph_key(self) -> tuple[int, ...]:
        """Tasks that agree in this share a graph."""
        skills = self.skills
        return self.number, skills[SPEED], skills[ATTACK], skills[RANGE], self.bound.most_wounded


class Solved(NamedTuple):
    entry: np.ndarray
    """`[health]`: the value of the level's opening position."""
    turns: np.ndarray
    exits: np.ndarray
    """`[health, trial]`: turns taken and health left in sample games; for lower bounds only."""
    keys: np.ndarray
    values: np.ndarray
    """`[position]` and `[position, health]`; empty unless the tables were asked for."""

    @property
    def table_bytes(self) -> int:
        """With the slots of an index, which take as much as the keys."""
        return 2 * self.keys.nbytes + self.values.nbytes

    def without_tables(self) -> "Solved":
        return self._replace(keys=np.zeros(0, np.int64), values=np.zeros((0, 0), np.int32))


@functools.cache
def compile_loops() -> None:
    """Run every loop on nothing. On a worker's thread, compiling could not be interrupted."""
    stop, trials = np.ones(1, bool), np.zeros((0, 0), np.int32)
    compile_drawing()
    _settle(Graph(), Dice(), 0, Rounding(), Work(), stop)
    _try_out(Graph(), Dice(), Work(), trials, trials, stop)


def graph_for(rules: Rules, task: Task, halt: Halt) -> Graph:
    number, speed, attack, range_, most_wounded = task.graph_key
    graph = Graph(speed=speed, attack=attack, range=range_, most_wounded=most_wounded)
    draw(rules.levels[number], _dice(rules, task), graph, halt)
    return graph


def solve_level(rules: Rules, graph: Graph, task: Task, halt: Halt) -> Solved:
    level, dice, healths = rules.levels[task.number], _dice(rules, task), len(task.prizes)
    work = _work(level, graph, dice, healths)
    values = work.values.array.reshape(-1, healths)
    values[CLEARED] = task.prizes
    rounding = Rounding(toll=task.bound.toll, slack=task.bound.slack, grid=task.bound.grid)
    _settle(graph, dice, task.skills[DEFENCE], rounding, work, halt.flag)
    turns, exits = np.zeros((2, healths, 0 if task.bound.upper else TRIALS), np.int32)
    if not task.bound.upper:
        _try_out(graph, dice, work, turns, exits, halt.flag)
    halt.check()
    return Solved(values[graph.opening].copy(), turns, exits, graph.index.keys.array, values)


def _dice(rules: Rules, task: Task) -> Dice:
    level = rules.levels[task.number]
    defences = frozenset(monster.defence for monster in level.monsters[: level.count])
    return dice_for(tuple(rules.faces), rules.dice_count, task.skills[ATTACK], defences)


def _work(level: Level, graph: Graph, dice: Dice, healths: int) -> Work:
    faces, layer = len(dice.numbers), graph.largest_layer
    values, floors = len(graph.spots) * healths, layer * len(dice.weights)
    if values + floors > MOST_VALUES:
        raise TooLarge(
            level,
            f"it has {len(graph.spots):,} positions, to be weighed for {healths - 1} healths "
            f"and {len(dice.weights):,} rolls of the dice",
        )
    threats = 1 + sum(monster.attack for monster in level.monsters[: level.count])
    return Work(
        healths=healths,
        values=np.zeros(values, np.int32),
        wounds=np.zeros(threats * faces, np.int16),
        best=np.zeros(dice.tiers * faces * faces, np.int32),
        floors=np.zeros(floors, np.int32),
        lowest=np.zeros(layer, np.int32),
        seen=np.zeros(layer, np.int64),
    )
