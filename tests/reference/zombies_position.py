"""What is on the table in Zombies in the House, and what the rules allow there."""

import math
from collections import Counter
from dataclasses import dataclass, field

from tests.reference.zombies_board import Board
from tests.reference.zombies_hand import Hand

GROUPS = {
    "monsters": {"monster", "boss"},
    "weapons": {"melee", "firearm", "melee_and_firearm", "grenade", "launcher"},
    "items": {"kit", "planks", "key", "can", "gear"},
    "traps": {"trap"},
}
HITS_ON = {"melee": {"melee"}, "firearm": {"firearm"}, "melee_and_firearm": {"melee", "firearm"}}


@dataclass(frozen=True)
class Friend:
    """A character's card, lying face down."""

    character: str


@dataclass
class Monster:
    card: str
    lives: int


@dataclass(eq=False)
class Player:
    seat: int
    dealt: str
    character: str
    lives: int
    cell: tuple
    hand: Hand
    own_spent: Counter = field(default_factory=Counter)
    """The absorbs, respins and peeks that the present character has spent."""
    skips: int = 0
    friends: set = field(default_factory=set)
    sheltered: bool = False
    own_turns: int = 0
    death: "Death | None" = None


@dataclass(frozen=True)
class Death:
    turn: int
    own_turn: int
    killer: str


def face_down_cards(settings, dealt):
    """The deck, with the characters whom nobody plays."""
    characters = settings["characters"]
    friends = [Friend(key) for key in characters if characters[key]["in_play"] and key not in dealt]
    return [*Counter(settings["deck"]).elements(), *friends]


def allowed_cells(settings, board, card):
    if isinstance(card, Friend):
        names = [card.character, "friends"]
    else:
        kind = settings["cards"][card]["kind"]
        names = [card, *(group for group, kinds in GROUPS.items() if kind in kinds)]
    cells = set(board.marks) - set(board.starts)
    zones = [settings["zones"][name] for name in (*names, "all") if name in settings["zones"]]
    if not zones:
        return cells
    areas, listed = set(zones[0]["areas"]), {tuple(cell) for cell in zones[0]["cells"]}

    def areas_of(mark):
        outside = {".": {"yard"}, "T": {"yard", "truck"}}
        return outside.get(mark) or {"house", settings["rooms"].get(mark, mark)}

    if areas or listed:
        cells = {cell for cell in cells if cell in listed or areas & areas_of(board.marks[cell])}
    if least := zones[0]["min_distance"]:
        cells -= {cell for cell, steps in board.distances(board.starts).items() if steps < least}
    return cells


class Position:
    def __init__(self, settings):
        self.settings, self.cards = settings, settings["cards"]
        self.board = Board(settings["board"])
        self.players = []
        self.face_down, self.monsters = {}, {}
        self.belongings = {}
        """By cell, the hand that each seat has dropped there."""
        self.sealed, self.delivered, self.peeked = set(), set(), set()

    def new_hand(self):
        return Hand(self.cards)

    def survivors(self):
        return [player for player in self.players if not player.death]

    def ability(self, player, name):
        return self.settings["characters"][player.character][name]

    def kind(self, card):
        return "friend" if isinstance(card, Friend) else self.cards[card]["kind"]

    def held(self, player, *kinds):
        return {card for card in player.hand if self.kind(card) in kinds}

    def first(self, cards, kind):
        """Where any card of a kind would do, the first in the settings' order is taken."""
        return next((key for key in self.cards if key in cards and self.kind(key) == kind), None)

    def wears_out(self, weapon):
        return bool(self.cards[weapon]["uses"]) or self.settings["weapons_used_up"]

    def weapons(self, player, symbol):
        """The cards that hit on a symbol, and None for a built-in weapon that does."""
        kinds = {card: self.kind(card) for card in player.hand}
        kinds[None] = self.ability(player, "built_in_weapon")
        return {card for card, kind in kinds.items() if symbol in HITS_ON.get(kind, ())}

    def explosives(self, player, monster):
        if self.kind(monster.card) != "boss":
            return self.held(player, "grenade")
        also = ["grenade"] if self.settings["grenade_kills_boss"] else []
        return self.held(player, "launcher", *also)

    def most_lives(self, player):
        start = math.inf if self.settings["heal_above_start"] else self.ability(player, "lives")
        return min(start, self.settings["max_lives"] or math.inf)

    def monsters_left(self):
        hidden = [card for card in self.face_down.values() if self.kind(card) in GROUPS["monsters"]]
        return len(hidden) + len(self.monsters)

    def is_clear_truck(self, cell):
        return cell in self.board.truck and cell not in self.monsters and cell not in self.face_down

    def walks(self, origin, fewest, most, *, must_stop, taken, may_stop=(), closed=()):
        found = self.board.walks(
            origin,
            range(fewest if self.settings["full_count"] else 1, most + 1),
            sealed=self.sealed,
            retrace=self.settings["retrace_steps"],
            must_stop=must_stop,
            may_stop=may_stop,
            closed=closed,
        )
        return {(cell, crossed) for cell, crossed in found if cell not in taken}

    def move_bonuses(self, player):
        """Each copy held, and None for the character, with its steps."""
        held = [(card, self.cards[card]["move_bonus"]) for card in player.hand.copies.elements()]
        return [(None, self.ability(player, "move_bonus")), *held]

    def longest_move(self):
        return 15 if self.settings["retrace_steps"] else 12

    def move_lengths(self, player, number, aided=True):
        """The fewest and the most steps. Unaided, positive move bonuses are left out."""
        bonuses = [steps for _, steps in self.move_bonuses(player)]
        fewest = max(1, number + sum(steps for steps in bonuses if steps < 0))
        most = fewest + self.ability(player, "optional_extra_step")
        if aided:
            most += sum(steps for steps in bonuses if steps > 0)
        return fewest, min(most, self.longest_move())

    def survivor_walks(self, player, number, fleeing, aided=True):
        others = [each for each in self.survivors() if each is not player]
        return self.walks(
            player.cell,
            *self.move_lengths(player, number, aided),
            must_stop={*self.face_down, *self.monsters, *self.belongings},
            may_stop=self.board.truck,
            taken={
                each.cell for each in others if each.sheltered or each.cell not in self.board.truck
            },
            closed={player.cell} if fleeing else (),
        )

    def monster_moves(self, origin, number):
        bonus = self.cards[self.monsters[origin].card]["speed_bonus"]
        steps = max(number + bonus, self.settings["min_monster_steps"])
        taken = set(self.monsters) - {origin}
        taken |= {player.cell for player in self.survivors() if player.sheltered}
        prey = {player.cell for player in self.survivors()} - taken
        return {cell for cell, _ in self.walks(origin, steps, steps, must_stop=prey, taken=taken)}

    def neighbours(self, player):
        near = {player.cell, *self.board.neighbours(player.cell, self.sealed)}
        return [each for each in self.survivors() if each is not player and each.cell in near]
