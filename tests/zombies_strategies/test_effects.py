"""Every written strategy gets something out of each effect."""

import functools
from unittest import mock

import pytest

import balance
from balance.games.zombies import each_cell, has, kernel
from balance.games.zombies.setup import set_up
from tests.zombies.table import RUNNER, SWORDS, TEETH, Table, engine
from tests.zombies.test_effects import CARDS, HERE, THERE, holding, line

from .test_choices import choice, mind

WRITTEN = ("greedy", "aggressive", "selfish", "casual", "cautious", "expert")
HARD = {"deck.zombie": 30}


@functools.cache
def changes_in_win_rate(strategy):
    """From giving six blank cards one effect at a time."""
    settings = HARD | {"cards.blank": {"kind": "gear"}, "deck.blank": 6}
    figures = ("absorbs", "respins", "peeks")
    variants = [f"cards.blank.{each}=3" for each in figures]
    result = balance.compare("zombies", variants, settings=settings, strategy=strategy, games=1500)
    found = result.to_dict()["variants"][1:]
    return {name: each["difference_ci"] for name, each in zip(figures, found, strict=True)}


@pytest.mark.parametrize("strategy", WRITTEN)
@pytest.mark.parametrize("figure", ["absorbs", "respins", "peeks"])
def test_an_effect_wins_games(strategy, figure):
    assert changes_in_win_rate(strategy)[figure][0] > 0


@pytest.mark.parametrize("name", ["greedy", "expert"])
def test_only_the_teeth_are_taken_back(name):
    table = holding("charm").monster(THERE)
    table.turn(0, 1, TEETH, SWORDS, move=THERE, **mind(table, name, "spin_again", "spin_again"))
    assert (table.seats[0].lives, table.monsters()) == (3, {})
    table.stand(0, HERE).monster(THERE)
    table.turn(0, 1, RUNNER, 1, move=[THERE, HERE], **mind(table, name, "spin_again"))
    assert table.hand(0) == ["charm"]


@pytest.mark.parametrize(("lives", "hand"), [(2, ["axe"]), (1, [])])
def test_a_weapon_is_spent_on_a_respin_only_to_save_a_life(lives, hand):
    table = holding("axe", lives=lives, more={"axe": {"respins": 1}}).monster(THERE)
    asked = ["spin_again"] * (1 + len(hand))
    table.turn(0, 1, TEETH, SWORDS, move=THERE, **mind(table, "greedy", *asked))
    assert (table.seats[0].lives, table.hand(0)) == (1, hand)


@pytest.mark.parametrize("name", ["greedy", "expert"])
@pytest.mark.parametrize(("near", "end"), [("zombie", 7), ("jaws", 7), ("key", 4)])
def test_a_card_seen_to_be_a_danger_is_left_alone(name, near, end):
    table = line().stand(0, (5, 0), "torch").hide((4, 0), near).hide((8, 0), "axe")
    table.seats[0].spent[2][table.cards.index("torch")] = 1
    table.turn(0, 2, **mind(table, name, "peek_at", "move"))
    assert table.at(0) == (end, 0)


@pytest.mark.parametrize("name", ["greedy", "expert"])
def test_a_bonus_is_taken_when_it_brings_a_card_nearer(name):
    table = line("shoes").hide((9, 0), "key")
    table.turn(0, 3, **mind(table, name, "move"))
    assert table.at(0) == (4, 0)


@pytest.mark.parametrize(
    ("card", "to_the_scout"),
    [("armour", 1), ("charm", 1), ("torch", 1), ("shoes", 1), ("anvil", 0)],
)
def test_expert_hands_gear_to_the_scout_who_hands_burdens_on(card, to_the_scout):
    for lives, is_scout in (1, False), (9, True):
        table = Table(cards=CARDS).stand(0, HERE, card, lives=lives).stand(1, THERE, lives=4)
        table.state.receiver = 1
        assert choice(table, "expert", "give") == (card if is_scout != to_the_scout else None)


@pytest.mark.parametrize(("traps", "kit"), [(0, None), (1, "first_aid_kit")])
def test_expert_heals_before_a_trap_could_kill_it(traps, kit):
    table = holding("first_aid_kit", lives=2, deck={"jaws": traps}).stand(1, THERE, lives=1)
    assert choice(table, "expert", "heal") == kit


def test_expert_keeps_its_kit_behind_armour_and_throws_when_cornered():
    table = holding("first_aid_kit", "armour", "grenade", lives=1).monster(HERE)
    assert (choice(table, "expert", "heal"), choice(table, "expert", "throw")) == (None, None)
    assert choice(holding("grenade").monster(HERE, "crawler"), "expert", "throw") == "grenade"


@pytest.mark.parametrize("name", ["hunter", "guard"])
def test_monsters_attack_with_one_that_cannot_be_fled_from(name):
    table = line().stand(0, (15, 0), "axe").eaten(1, (0, 0))
    table.monster((14, 0), "mutant_spider").monster((16, 0), "crawler")
    table.turn(1, 1, SWORDS, **mind(table, name, "monster", "monster_move", side="monsters"))
    assert table.monsters() == {(14, 0): "mutant_spider"}


@pytest.mark.parametrize("name", ["greedy", "expert"])
def test_swapping_cards_that_nobody_has_seen_changes_no_choice(name):
    changes = {"cards": CARDS, "deck": {"torch": 6, "jaws": 3}, "max_rounds": 12}
    events = engine(name, **changes).replay(0, 0).events
    last = events[-1]
    assert any(event.name == "peek" for event in events)
    unseen = [cell for cell in each_cell(last.state.face_down) if not has(last.state.peeked, cell)]
    cards = [last.hidden.cards[cell] for cell in unseen]

    def swapped(play):
        set_up(play)
        for cell, card in zip(unseen, cards[1:] + cards[:1], strict=True):
            play.hidden.cards[cell] = card

    with mock.patch.object(kernel, "set_up", swapped):
        again = engine(name, compile=False, **changes).replay(0, 0).events
    assert again[-1].hidden._bytes != last.hidden._bytes
    assert [each[:2] for each in again] == [each[:2] for each in events]
