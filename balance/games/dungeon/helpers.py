"""Questions that a strategy can ask of its view. A cell that is not on the map is an error."""

from typing import TypeAlias

from balance.core.match import View
from balance.games.dungeon.hero import ASSIGNMENTS, strikable
from balance.games.dungeon.monsters import damage, nearest, threat
from balance.games.dungeon.rules import ATTACK, RANGE, SKILLS, Level, Rules
from balance.games.dungeon.state import State
from balance.games.dungeon.ways import in_sight, reach
from balance.native.primitives import bit, bits, inline

Seen: TypeAlias = View[State, Rules]


@inline
def this_level(view: Seen) -> Level:
    """The level being played, with its `board` and the figures of its `monsters`."""
    return view.rules.levels[view.state.level]


@inline
def _on_map(view: Seen, cell: int) -> int:
    if not 0 <= cell < len(this_level(view).board.ranges):
        raise IndexError("that cell is not on the map")
    return cell


def total(view: Seen, assignment: int, skill: int) -> int:
    """The total that a skill would have under an assignment of the dice now showing."""
    if not (0 <= assignment < len(ASSIGNMENTS) and 0 <= skill < SKILLS):
        raise IndexError("there is no such assignment or skill")
    die = 0 if skill == RANGE else view.state.dice[ASSIGNMENTS[assignment][skill]]
    return view.state.skills[skill] + die


def reachable(view: Seen, speed: int) -> int:
    """The cells to which the hero could walk with these speed points, the present one included."""
    position = view.state.position
    return reach(this_level(view).board, position.hero, speed, position.occupied)


def targets(view: Seen) -> int:
    """The cells of the monsters that the hero can strike now, with the attack points left."""
    position, points = view.state.position, view.state.points
    cells = 0
    for monster in bits(strikable(this_level(view), position, points[ATTACK], points[RANGE])):
        cells |= bit(position.cells[monster])
    return cells


def distance(view: Seen, first: int, second: int) -> int:
    """The range between two cells: the cheapest walk round the walls."""
    return this_level(view).board.ranges[_on_map(view, first)][_on_map(view, second)]


def sees(view: Seen, first: int, second: int) -> bool:
    """Whether two cells are in sight of each other, past the walls and the monsters."""
    board, monsters = this_level(view).board, view.state.position.occupied
    return in_sight(board, _on_map(view, first), _on_map(view, second), monsters)


def nearest_monster(view: Seen) -> int:
    """The cell of the living monster at the least range from the hero."""
    position = view.state.position
    if not position.alive:
        raise ValueError("no monster is left on this level")
    return position.cells[nearest(this_level(view), position, position.alive)]


def damage_at(view: Seen, cell: int, defence: int) -> int:
    """The health that the hero would lose by stopping on a free cell with this defence total."""
    level, position = this_level(view), view.state.position
    if not level.board.floor & ~position.occupied & bit(_on_map(view, cell)):
        raise ValueError("the hero cannot stand on a wall or a monster")
    if defence < 1:
        raise ValueError("a defence total is at least 1")
    return damage(threat(level, position, cell), defence)
