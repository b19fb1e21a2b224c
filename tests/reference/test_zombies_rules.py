"""The zombie reference against the figures in the rules, with no kernel involved."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from tests.reference.drawn import published
from tests.reference.zombies import House, RandomTable, play_random_game
from tests.reference.zombies_board import Board
from tests.reference.zombies_hand import Hand
from tests.reference.zombies_position import Monster, Player

PUBLISHED = published("zombies")
BOARD = Board(PUBLISHED["board"])
DOORS = {
    ((4, 9), (4, 10)),
    ((5, 2), (5, 3)),
    ((3, 5), (4, 5)),
    ((6, 4), (7, 4)),
    ((4, 5), (4, 6)),
    ((9, 5), (9, 6)),
    ((6, 7), (7, 7)),
}
WINDOWS = {
    ((1, 4), (2, 4)),
    ((1, 7), (2, 7)),
    ((10, 4), (11, 4)),
    ((10, 7), (11, 7)),
    ((5, 9), (5, 10)),
    ((8, 9), (8, 10)),
}


def test_the_facts_of_the_board():
    house = {cell for cell, mark in BOARD.marks.items() if mark.islower()}
    assert (len(house), len(BOARD.marks), len(BOARD.walls)) == (63, 144, 38)
    assert (BOARD.starts, BOARD.truck) == ([(0, 11), (1, 11)], {(8, 1), (9, 1), (10, 1)})
    assert BOARD.openings == DOORS | WINDOWS
    assert len(BOARD.distances(BOARD.starts)) == 144
    for avoiding in (), house:
        steps = BOARD.distances(BOARD.starts, avoiding=avoiding)
        assert min(steps[cell] for cell in BOARD.truck) == 17


@pytest.mark.parametrize("letter", "bhklr")
def test_a_room_is_closed_once_its_openings_are_sealed(letter):
    room = {cell for cell, mark in BOARD.marks.items() if mark == letter}
    assert set(BOARD.distances([min(room)], sealed=BOARD.openings)) == room


def alone(character, cell, table=None, **settings):
    game = House(PUBLISHED | settings, table or RandomTable(random.Random(0)))
    game.players = [Player(0, character, character, 3, cell, game.new_hand())]
    return game, game.players[0]


@pytest.mark.parametrize(
    ("character", "settings", "ends"),
    [
        ("borya", {}, {(0, 0), (2, 0), (1, 1), (0, 2)}),
        ("borya", {"retrace_steps": False}, {(2, 0), (1, 1), (0, 2)}),
        ("borya", {"full_count": False}, {(0, 0), (2, 0), (1, 1), (0, 2), (1, 0), (0, 1)}),
        ("max", {}, {(x, y) for x in range(4) for y in range(4) if x + y <= 3}),
    ],
)
def test_a_spin_of_two_from_a_corner(character, settings, ends):
    game, player = alone(character, (0, 0), **settings)
    assert {cell for cell, _ in game.survivor_walks(player, 2, fleeing=False)} == ends


class SpinsAgain(Exception):
    pass


class OneSpin(RandomTable):
    """Gives a fight one spin, and its flight another."""

    def __init__(self, sector):
        super().__init__(random.Random(0))
        self.spins = [sector] * (2 if sector["symbol"] == "run" else 1)

    def spin(self, sectors):
        if not self.spins:
            raise SpinsAgain
        return super().spin([self.spins.pop()])


def exact_odds(lives, weapons, monster):
    """Found by trying every sector in the reference's fight, and leaving out those that idle."""
    odds = Counter()
    for sector in PUBLISHED["spinner"].values():
        game, player = alone("borya", (5, 7), OneSpin(sector))
        player.lives, player.hand = lives, Hand(game.cards, weapons)
        game.monsters[player.cell] = Monster(monster, 1)
        try:
            after = {game.fight(player): 1}
        except SpinsAgain:
            after = exact_odds(player.lives, weapons, monster) if player.lives < lives else {}
        odds.update({result: chance * sector["degrees"] for result, chance in after.items()})
    return {result: Fraction(weight, odds.total()) for result, weight in odds.items()}


@pytest.mark.parametrize(
    ("weapons", "monster", "percentages"),
    [
        ([], "zombie", [0, 87.50, 12.50]),
        (["axe", "pistol"], "swamp_horror", [0, 87.50, 12.50]),
        (["crossbow"], "zombie", [36.77, 57.78, 5.46]),
        (["shotgun"], "hell_hound", [36.77, 57.78, 5.46]),
        (["axe", "pistol"], "zombie", [54.40, 42.74, 2.85]),
    ],
)
def test_the_odds_of_a_fight_begun_with_three_lives(weapons, monster, percentages):
    odds = exact_odds(3, weapons, monster)
    found = [100 * float(odds.get(result, 0)) for result in ("killed", "fled", "died")]
    assert found == pytest.approx(percentages, abs=0.005)


def test_it_plays_by_itself_and_repeats_with_its_seed():
    def lengths():
        return [play_random_game(PUBLISHED | {"players": 2}, random.Random(s)) for s in range(3)]

    first = lengths()
    assert first == lengths()
    assert len(set(first)) > 1
