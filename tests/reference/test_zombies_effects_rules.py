"""The reference's effects against cases worked out from the manual, with no kernel involved."""

import random
from collections import Counter

import pytest

from tests.reference.drawn import published
from tests.reference.zombies import House, RandomTable
from tests.reference.zombies_hand import Hand
from tests.reference.zombies_position import Monster, Player

PUBLISHED = published("zombies")
SECTORS = {
    each["symbol"]: (each["number"], each["symbol"]) for each in PUBLISHED["spinner"].values()
}
PLAIN = {"absorbs": 0, "respins": 0, "peeks": 0, "move_bonus": 0}
ZOMBIE = PUBLISHED["cards"]["zombie"]
CARDS = {
    "zombie": ZOMBIE,
    "brute": ZOMBIE | {"bite": 3},
    "gummy": ZOMBIE | {"bite": 0},
    "ghoul": ZOMBIE | {"no_flight": True},
    "pit": {"kind": "trap", "bite": 1, "skips": 2},
    "spikes": {"kind": "trap", "bite": 3, "skips": 1},
    "axe": PLAIN | {"kind": "melee", "uses": 0},
    "club": PLAIN | {"kind": "melee", "uses": 3, "absorbs": 1},
    "kit": PLAIN | {"kind": "kit", "heals": 1, "peeks": 1},
    "key": PLAIN | {"kind": "key", "absorbs": 1},
    "shield": PLAIN | {"kind": "gear", "absorbs": 2},
    "helmet": PLAIN | {"kind": "gear", "absorbs": 1, "peeks": 1},
    "charm": PLAIN | {"kind": "gear", "respins": 2},
    "torch": PLAIN | {"kind": "gear", "peeks": 1},
    "map": PLAIN | {"kind": "gear", "peeks": 1, "move_bonus": 1},
    "boots": PLAIN | {"kind": "gear", "move_bonus": 2},
    "anvil": PLAIN | {"kind": "gear", "move_bonus": -2},
}


class Script(RandomTable):
    """Spins the given symbols, takes the given answers in turn, and otherwise declines."""

    def __init__(self, symbols, answers):
        super().__init__(random.Random(0))
        self.symbols, self.answers, self.told = list(symbols), answers, []

    def spin(self, sectors):
        return SECTORS[self.symbols.pop(0)]

    def choose(self, game, name, seat, options):
        if len(options) > 1 and self.answers.get(name):
            assert self.answers[name][0] in options
            return self.answers[name].pop(0)
        return None if None in options else min(options)

    def tell(self, game, name, values):
        self.told.append((name, *values[1:]))


def alone(held=(), own=None, spins=(), cell=(0, 0), **answers):
    """A survivor with three lives, in the corner of the yard."""
    characters = PUBLISHED["characters"]
    characters = {key: each | (own or {}) for key, each in characters.items()}
    game = House(PUBLISHED | {"cards": CARDS, "characters": characters}, Script(spins, answers))
    game.players = [Player(0, "borya", "borya", 3, cell, Hand(CARDS, held))]
    return game, game.players[0]


def fight(game, player, monster):
    game.monsters[player.cell] = Monster(monster, 1)
    result = game.fight(player)
    assert game.table.symbols == []
    return result


def told(game, name):
    return [event[1:] for event in game.table.told if event[0] == name]


def test_a_shield_stops_two_whole_bites_and_goes():
    game, player = alone(["shield"], spins=["bite"] * 3)
    assert fight(game, player, "brute") == "died"
    events = [name for name, *_ in game.table.told if name != "spin"]
    assert events[:5] == ["fight", "absorb", "absorb", "discard", "bite"]
    assert (game.used["shield"], game.effects["bites_absorbed"]) == (2, 2)


def test_a_bite_of_nothing_uses_no_absorb():
    game, player = alone(["shield"])
    game.bite(player, "gummy")
    assert player.hand.left("shield", "absorbs") == 2


def test_the_character_pays_first_then_gear_then_the_rest_in_order():
    game, player = alone(["key", "helmet", "club", "shield"], {"absorbs": 1})
    for _ in range(7):
        game.bite(player, "zombie")
    payers = [card for _, card in told(game, "absorb")]
    assert payers == [None, "shield", "shield", "helmet", "club", "key"]
    assert (player.lives, set(player.hand)) == (2, {"helmet", "key"})


@pytest.mark.parametrize(
    ("card", "charges", "stays"),
    [
        ("torch", ["peeks"], False),
        ("map", ["peeks"], True),
        ("kit", ["peeks"], True),
        ("helmet", ["peeks"], True),
        ("helmet", ["absorbs"], True),
        ("helmet", ["absorbs", "peeks"], False),
        ("club", ["absorbs"], False),
        ("key", ["absorbs"], True),
    ],
)
def test_when_a_card_goes(card, charges, stays):
    game, player = alone([card])
    for charge in charges:
        game.pay(player, charge, "paid")
    assert bool(player.hand) is stays


def test_the_fresher_copy_is_handed_over_and_what_is_spent_stays_spent():
    giver, receiver = Hand(CARDS, ["shield"] * 2), Hand(CARDS)
    giver.spent["shield", "absorbs"] = 1
    for expected in (1, 2), (0, 3):
        giver.give("shield", receiver)
        assert (giver.left("shield", "absorbs"), receiver.left("shield", "absorbs")) == expected


def test_two_half_spent_copies_make_one_whole():
    first, second = Hand(CARDS, ["shield"]), Hand(CARDS, ["shield"])
    first.spent["shield", "absorbs"] = second.spent["shield", "absorbs"] = 1
    first.collect(second)
    assert (first.copies["shield"], first.left("shield", "absorbs")) == (1, 2)


def test_the_most_used_copy_is_discarded():
    game, player = alone(["club"] * 2)
    player.hand.use("club")
    game.bite(player, "zombie")
    assert [player.hand.left("club", figure) for figure in ("uses", "absorbs")] == [3, 1]


def test_a_respin_may_itself_be_taken_again():
    spins = ["bite", "bite", "bite", "melee"]
    game, player = alone(["charm", "axe"], spins=spins, spin_again=[True, True])
    assert fight(game, player, "zombie") == "killed"
    assert (player.lives, set(player.hand), game.used["charm"]) == (2, {"axe"}, 2)


def test_a_runner_under_no_flight_is_spun_again_for_nothing():
    game, player = alone(["charm", "axe"], spins=["run", "run", "melee"], spin_again=[False, True])
    assert fight(game, player, "ghoul") == "killed"
    assert (player.hand.left("charm", "respins"), game.effects["flights_denied"]) == (2, 2)


def test_a_peek_goes_round_walls_and_through_planks():
    game, player = alone(cell=(1, 3))
    game.sealed = set(game.board.openings)
    # Through the window at (1, 4)-(2, 4), these are 3, 4, 4 and 5 steps away.
    game.face_down = dict.fromkeys([(2, 3), (3, 3), (3, 5), (4, 5)], "zombie")
    assert game.within_a_peek(player) == {(2, 3), (3, 3), (3, 5)}


def test_a_card_that_was_seen_stays_asleep_and_is_not_offered_again():
    game, player = alone(["torch"], {"peeks": 1}, peek_at=[(0, 1), (4, 0)])
    game.face_down = dict.fromkeys([(0, 1), (4, 0), (1, 1), (5, 0)], "zombie")
    game.peek(player)
    assert told(game, "peek") == [((0, 1), None), ((4, 0), "torch")]
    assert (len(game.face_down), game.monsters) == (4, {})
    assert game.within_a_peek(player) == {(1, 1)}


@pytest.mark.parametrize(
    ("held", "own", "spin", "lengths"),
    [
        (["boots"], {}, 3, (3, 5)),
        (["boots", "boots", "map"], {"move_bonus": 1, "optional_extra_step": 1}, 1, (1, 8)),
        (["anvil"], {}, 4, (2, 2)),
        (["anvil"], {}, 2, (1, 1)),
        (["anvil", "boots"], {}, 4, (2, 4)),
        (["anvil", "boots"], {}, 2, (1, 3)),
        (["anvil"], {"optional_extra_step": 1}, 1, (1, 2)),
        (["boots"], {"move_bonus": 12}, 4, (4, 15)),
    ],
)
def test_the_lengths_of_a_move(held, own, spin, lengths):
    game, player = alone(held, own)
    assert game.move_lengths(player, spin) == lengths


@pytest.mark.parametrize(
    ("held", "symbol", "cell", "effects"),
    [
        (["boots"], "bite", (2, 0), {}),
        (["boots"], "bite", (1, 0), {"moves_lengthened": 1}),  # three steps, one of them back
        (["boots"], "bite", (4, 0), {"moves_lengthened": 1}),
        (["anvil"], "run", (1, 0), {}),
        (["anvil"], "bite", (1, 0), {"moves_shortened": 1}),
        (["anvil", "boots"], "melee", (3, 0), {"moves_lengthened": 1, "moves_shortened": 1}),
    ],
)
def test_which_moves_count_as_changed(held, symbol, cell, effects):
    game, player = alone(held, spins=[symbol], move=[cell])
    game.move(player)
    assert (player.cell, game.effects) == (cell, effects)
    assert game.used.total() == effects.get("moves_lengthened", 0)


@pytest.mark.parametrize(("held", "lives"), [([], 2), (["shield"], 3)])
def test_a_trap_acts_once_and_costs_turns_even_through_a_shield(held, lives):
    game, player = alone(held, spins=["run"], move=[(1, 0)])
    game.face_down = {(1, 0): "pit"}
    for _ in range(3):
        game.take_turn(player)
    assert (player.lives, player.skips, set(player.hand)) == (lives, 0, set(held))
    assert (game.face_down, game.turns, game.effects["turns_missed"]) == ({}, 3, 2)


def test_a_trap_leaves_no_time_for_a_kit():
    game, player = alone(["kit"], heal=["kit"])
    game.face_down = {player.cell: "spikes"}
    game.arrive(player)
    assert player.death.killer == "spikes"
    assert list(game.belongings[player.cell][0]) == ["kit"]


def test_a_friend_has_its_own_effects_and_no_turns_to_miss():
    game, player = alone(own={"absorbs": 1})
    player.friends, player.skips, player.own_spent = {"max"}, 2, Counter(absorbs=1)
    game.die(player, "zombie")
    assert (player.character, player.skips, game.sources(player, "absorbs")) == ("max", 0, [None])
