"""The settings as the kernel and the strategies read them: `view.rules`.

Cards and characters are numbered in the order of the settings' `cards` and `characters`.
"""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from balance.games.zombies.cells import LARGE, SMALL, CellSet
from balance.games.zombies.settings import MOST_KINDS_OF_CARD
from balance.native.primitives import Breadth, inline
from balance.native.records import Record, field, row, table
from balance.native.rows import Row

P = ParamSpec("P")
T = TypeVar("T")

KINDS = range(13)
MONSTER, BOSS, MELEE, FIREARM, MELEE_AND_FIREARM, GRENADE, LAUNCHER = KINDS[:7]
KIT, PLANKS, KEY, CAN, GEAR, TRAP = KINDS[7:]
"""The kinds of card, in the order of `sections.Kind`."""
SYMBOLS = range(4)
RUNNER, TEETH, SWORDS, CROSSHAIR = SYMBOLS
"""The spinner's symbols, in the order of `sections.Symbol`."""
CHARGES = range(3)
ABSORBS, RESPINS, PEEKS = CHARGES
"""The effects that run out."""
COUNTED = range(8)
ABSORBED, RESPUN, PEEKED, HASTENED, SLOWED, SPRUNG, MISSED, CORNERED = COUNTED
"""What the measure `effects` counts, in the order of `measures.EFFECTS`. It begins as CHARGES."""
DIRECTIONS = 4
UP, LEFT, RIGHT, DOWN = range(DIRECTIONS)
FIRST_FRIEND = MOST_KINDS_OF_CARD
"""Face down on the board, character `n` is the card `FIRST_FRIEND + n`."""


class Tile(Record):
    """One cell of the bare board."""

    x: int = field(np.int8)
    y: int = field(np.int8)
    truck: bool
    to_truck: int = field(np.int16)
    """Steps to the nearest truck cell."""
    neighbours: Row[int] = row(np.int16, DIRECTIONS)
    """By direction; NOTHING beyond a wall or the board's edge."""
    openings: Row[int] = row(np.int16, DIRECTIONS)
    """The door or window in each direction, or NOTHING."""


class Opening(Record):
    """A door or window. They are numbered from 0 in the order of (first, second)."""

    first: int = field(np.int16)
    second: int = field(np.int16)
    """The cell to the right of `first`, or below it."""
    across: bool
    """Whether `second` is to the right."""


class Ground(Record):
    """The bare board."""

    width: int
    height: int
    cells: int
    small: bool
    """Whether a set of its cells fits the `SMALL` breadth."""
    truck: CellSet
    open_right: CellSet
    open_down: CellSet
    starts: Row[int] = table(np.int16)
    tiles: Row[Tile] = table(Tile)
    openings: Row[Opening] = table(Opening)
    distances: Row[int] = table(np.int16)
    beside: Row[CellSet] = table(CellSet)
    """For each cell, the set of its neighbours."""


class CardRules(Record):
    kind: int
    count: int
    """Copies in the deck."""
    lives: int
    bite: int
    speed_bonus: int
    heals: int
    uses: int
    """How often one copy can be used; 0 for ever."""
    explosives: int
    """For a monster, the cards that are sure to kill it, a bit for each."""
    absorbs: int
    respins: int
    peeks: int
    move_bonus: int
    skips: int
    no_flight: bool


class CharacterRules(Record):
    lives: int
    lives_when_rescued: int
    most_lives: int
    """Kits heal no further."""
    lives_per_kit: int
    optional_extra_step: int
    built_in_weapon: Row[bool] = row(bool, len(SYMBOLS))
    """By symbol."""
    key: int
    """Stands for its id when it is dealt."""
    absorbs: int
    respins: int
    peeks: int
    move_bonus: int


class SectorRules(Record):
    number: int
    symbol: int
    chance: float


class SpreadRules(Record):
    """Cards that may lie on the same cells, in the order in which they are laid."""

    cells: Row[int] = table(np.int16)
    cards: Row[int] = table(np.int8)
    """One for each copy."""
    keys: Row[int] = table(int)
    """What stands for each copy when it draws its cell."""


class Rules(Record):
    """Fields without a note are the settings of the same name."""

    board: Ground
    players: int
    max_spins: int
    min_monster_steps: int
    full_count: bool
    may_stay: bool
    retrace_steps: bool
    leave_at_truck: bool
    must_kill_all: bool
    killing_all_wins: bool
    monsters: int
    """How many the deck has."""
    of_kind: Row[int] = row(int, len(KINDS))
    """The cards of each kind, a bit for each."""
    weapons: Row[int] = row(int, len(SYMBOLS))
    """The cards that hit on each symbol, a bit for each."""
    lasting: int
    """The cards that are never used up, a bit for each."""
    in_play: Row[bool] = row(bool, len(CHARGES))
    """Whether any card or character has each of the effects that run out."""
    has_cover: bool
    """Whether any has absorbs or respins."""
    charged: Row[int] = row(int, len(CHARGES))
    """The cards that have each of them, a bit for each."""
    perishable: int
    """The cards that are discarded once all those are spent, a bit for each."""
    helpful: int
    """The cards with any of them or with steps to add, a bit for each."""
    paced: int
    """The cards with a `move_bonus`, a bit for each."""
    has_move_bonus: bool
    """Whether any card or character has one."""
    most_steps: int
    inescapable: int
    """The monsters with `no_flight`, a bit for each."""
    share_inescapable: float
    """Of the monsters in the deck."""
    counted_at: Row[int] = row(np.int8, len(COUNTED))
    """Where each thing counted stands in the measure `effects`, if it can happen."""
    chances: Row[float] = row(float, len(SYMBOLS))
    """The chance of spinning each symbol."""
    spinner: Row[SectorRules] = table(SectorRules)
    number_at: Row[int] = table(np.int8)
    symbol_at: Row[int] = table(np.int8)
    """What the arrow shows at each degree."""
    cards: Row[CardRules] = table(CardRules)
    characters: Row[CharacterRules] = table(CharacterRules)
    seated: Row[int] = table(np.int8)
    """The characters of the first seats."""
    undealt: int
    """The other characters in play, a bit for each."""
    spreads: Row[SpreadRules] = table(SpreadRules)


def by_size(
    function: Callable[Concatenate[Breadth, Rules, P], T],
) -> Callable[Concatenate[Rules, P], T]:
    """Supply a function's first argument: the breadth that a set of the board's cells needs."""
    inline(function)

    def either(rules: Rules, *rest: Any) -> T:
        call: Any = function
        return call(SMALL, rules, *rest) if rules.board.small else call(LARGE, rules, *rest)

    either.__name__ = function.__name__
    return inline(either)  # type: ignore[return-value]
