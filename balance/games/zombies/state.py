"""What is on the table: `State` is in plain sight, and `Hidden` is face down.

A cell is `y * width + x`. Seats count from 0. A card or a character is its position in the
settings' `cards` or `characters`. "A bit for each" is a whole number with bit `n` set for each
number `n` that it holds.
"""

from typing import Protocol

import numpy as np

from balance.core import match
from balance.games.zombies.cells import MOST_CELLS, CellSet
from balance.games.zombies.rules import CHARGES, Rules
from balance.games.zombies.sections import LONGEST_WALK
from balance.games.zombies.settings import MOST_KINDS_OF_CARD, MOST_PLAYERS
from balance.native.records import Record, row
from balance.native.rows import Row


class Seat(Record):
    lives: int
    """0 once the player has changed sides."""
    cell: int
    """Where the survivor stands; or where an eaten player died."""
    character: int
    """Who the player is now."""
    first_character: int
    """Who the player began as."""
    friends: int
    """The rescued characters being carried, a bit for each."""
    held: int
    """The cards of which `hand` has any, a bit for each."""
    died_on: int
    """The turn of the game, from 1, on which the player changed sides; or 0."""
    skips: int
    """The turns still to be missed."""
    own_spent: Row[int] = row(np.int8, len(CHARGES))
    """How many of the character's own absorbs, respins and peeks have gone."""
    sheltered: bool
    """True from a friend's taking over until its first turn begins. Nobody may stop on its cell."""
    hand: Row[int] = row(np.int16, MOST_KINDS_OF_CARD)
    """Copies of each card. An eaten player's hand is the belongings that lie on their `cell`."""
    worn: Row[int] = row(np.uint8, MOST_KINDS_OF_CARD)
    """For a card with several uses, how many have gone from the copy that is in use."""
    spent: Row[Row[int]] = row(np.int16, len(CHARGES), MOST_KINDS_OF_CARD)
    """`[ABSORBS][card]`, and so on: how many have gone, from all the copies in the hand."""


class Walk(Record):
    """The move being chosen, or the last one made, by a survivor or a monster."""

    origin: int
    fewest: int
    most: int
    """It takes from `fewest` to `most` steps, unless it ends early."""
    fleeing: bool
    by_survivor: bool
    """If so, entering a truck cell may end it early."""
    stops: CellSet
    """The cells that end it on being entered."""
    planks_laid: int
    laid: Row[int] = row(np.int16, LONGEST_WALK)
    """The first `planks_laid` are the openings sealed since it was made."""


class State(Record):
    seats: Row[Seat] = row(Seat, MOST_PLAYERS)
    survivors: int
    """The seats that have not changed sides, a bit for each."""

    face_down: CellSet
    """The cells with a face-down card."""
    monsters: CellSet
    """The cells with a face-up monster."""
    belongings: CellSet
    """The cells with dropped cards."""
    peeked: CellSet
    """The cells of `face_down` whose card the table has seen."""
    open_right: CellSet
    open_down: CellSet
    """The cells with neither wall nor planks on that side."""
    planks_down: int
    """How many openings are sealed."""
    monsters_up: int
    """How many monsters are face up."""
    monsters_left: int
    """How many are alive, face up or face down."""
    delivered: int
    """The cards left at the truck, a bit for each; only with `delivery = "left"`."""
    seen: int
    """The cards of which `found` has any, a bit for each."""

    spins: int
    """How many there have been in this turn."""
    stalled: bool
    """Whether a fight has run into `max_spins`, which ends the game."""
    number: int
    """The number on the last spin."""
    symbol: int
    """During `spin_again`, the symbol on it."""
    receiver: int
    """During `give`, the seat that is being handed cards."""
    opening: int
    """During `blast`, the opening whose planks are being broken."""
    attacked: int
    """During `victim`, the cell that the monster has reached."""
    walk: Walk
    moves: CellSet
    """During `move` and `monster_move`, the cells on which the move may end."""

    found: Row[int] = row(np.int16, MOST_KINDS_OF_CARD)
    """The copies of each card that have been turned face up."""
    monster_cells: Row[int] = row(np.int16, MOST_CELLS)
    """The first `monsters_up` are the cells of `monsters`, in no particular order."""
    monster_place: Row[int] = row(np.int16, MOST_CELLS)
    """Where each cell of `monsters` stands in `monster_cells`."""
    monster: Row[int] = row(np.int8, MOST_CELLS)
    """The card of the face-up monster on each cell; meaningless off `monsters`."""
    monster_lives: Row[int] = row(np.int8, MOST_CELLS)
    """Its lives left; 0 off `monsters`. Wounds last."""
    glimpsed: Row[int] = row(np.int8, MOST_CELLS)
    """The card on each cell of `peeked`, or 64 + a character; meaningless on other cells."""


class Hidden(Record):
    cards: Row[int] = row(np.int8, MOST_CELLS)
    """The card on each cell of `face_down`, or 64 + a character; meaningless on other cells."""


Play = match.Match[State, Hidden, Rules]
"""What the kernel is given."""
View = match.View[State, Rules]
"""What a strategy is given."""


class Sight(Protocol):
    """Either of them."""

    @property
    def state(self) -> State: ...
    @property
    def rules(self) -> Rules: ...
