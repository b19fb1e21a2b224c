"""The published figures, what a designer may change, and what is refused."""

import re

import pytest

from balance.games.dungeon.game import game
from tests.dungeon.tools import arena, replay, settings, values

SPIDER, SKELETON, ORC, DEMON = (2, 5, 4, 4, 3), (3, 4, 5, 4, 4), (5, 3, 7, 7, 2), (5, 5, 5, 5, 5)
EXTRA = {"map": "A", "monster": "orc"}


def places(found, number):
    return [found.map_of(number).place(monster.cell) for monster in found.line_up(number)]


def test_the_published_levels():
    found = settings()
    line_ups = [found.line_up(number) for number in found.level_numbers()]
    assert [len(each) for each in line_ups] == [2, 2, 1, 1, 3, 3, 2, 2, 4, 4, 3, 3]
    figures = [{monster[2:] for monster in each} for each in line_ups]
    assert figures == [{SPIDER}, {SKELETON}, {ORC}, {DEMON}] * 3
    assert (found.warnings(), found.unwinnable()) == ([], None)


def test_maps_c_and_d_are_a_and_b_turned_round():
    a, b, c, d = ([s == "#" for s in settings().map_of(n).squares] for n in (1, 2, 3, 4))
    assert (c, d) == (a[::-1], b[::-1])


def test_a_figure_changes_for_one_level_alone():
    found = settings({"levels.7.attack": 0, "monsters.orc.attack": 8})
    levels = game.make_rules(found).levels
    assert [levels[number].monsters[0].attack for number in (3, 7, 11)] == [8, 0, 8]


def test_a_lower_count_drops_the_last_cells():
    assert places(settings({"levels.9.count": 2}), 9) == [(0, 0), (2, 2)]


def test_a_higher_count_fills_the_farthest_cells_and_repeats_the_kinds():
    changes = {"levels.1.count": 5, "levels.1.monster": ["orc", "demon"]}
    found = settings(arena("S../.../...", [[1, 0], [2, 2]], changes))
    assert places(found, 1) == [(1, 0), (2, 2), (2, 1), (1, 2), (2, 0)]
    assert [each.kind for each in found.line_up(1)] == ["orc", "demon", "orc", "demon", "orc"]


def test_an_added_level_is_played():
    strong = {"hero.attack": 40, "hero.defence": 40, "first_level": 12}
    assert values(replay(strong | {"levels.13": EXTRA}), "cleared") == [(12,), (13,)]


def test_fifty_levels_are_allowed():
    found = settings({f"levels.{number}": EXTRA for number in range(13, 51)})
    assert len(game.make_rules(found).levels) == 51


def test_levels_that_are_not_played_need_not_fit_a_redrawn_map():
    found = settings(arena("S .\n  . .", [[1, 1]]))
    assert (found.level_numbers(), places(found, 1)) == (range(1, 2), [(1, 1)])


def test_values_in_force():
    found = settings({"levels.5.monster": ["spider", "skeleton", "spider"], "levels.3.range": 0})
    wanted = {"levels.7.attack": 7, "levels.7.count": 2, "last_level": 12, "rewards.heal": 6}
    wanted |= {"levels.5.defence": 4, "levels.5.attack": None, "levels.3.range": 0}
    wanted |= {"dice.faces": (1, 2, 3, 4, 5, 6), "levels.99.attack": None}
    assert {key: found.effective(key) for key in wanted} == wanted


def test_impact_covers_the_hero_and_the_monsters_in_play():
    keys = settings({"last_level": 2}).impact_keys()
    assert {"hero.range", "hero.max_health", "monsters.skeleton.defence"} <= set(keys)
    assert len(keys) == 6 + 2 * 5


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"hero.health": 7}, "hero.max_health"),
        ({"monster_movement": "close-in", "monsters_back_away": False}, "no effect"),
    ],
)
def test_warnings(changes, words):
    (warning,) = settings(changes).warnings()
    assert words in warning


@pytest.mark.parametrize(
    ("hopeless", "words", "mended"),
    [
        ({"monsters.orc.defence": 10}, "orc on level 3", {"monsters.orc.defence": 9}),
        ({"levels.11.defence": 13}, "at most 12", {"skill_cap": 7}),
        ({"hero.range": 1}, "range 1", {"hero.class": "ranger"}),
        ({"max_turns": 11}, "max_turns", {"last_level": 11}),
    ],
)
def test_unwinnable(hopeless, words, mended):
    assert words in settings(hopeless).unwinnable()
    assert settings(hopeless | mended).unwinnable() is None


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"maps.B": "S..\n..\n..."}, "maps.B: the map is ragged: row 2 has 2 cells"),
        ({"maps.B": " \n"}, "maps.B: the map is empty"),
        ({"maps.B": "S.\n.?"}, "maps.B: '?' at (1, 1)"),
        ({"maps.B": "..."}, "exactly one S, not 0"),
        ({"maps.B": "S.S"}, "exactly one S, not 2"),
        ({"maps.B": "S........"}, "9 × 1; the limit is 8 × 8"),
        ({"maps": {"a.b": "S."}}, "'a.b' cannot be a name"),
        ({"levels.5.cells": [[3, 1]]}, "levels.5.cells: the monster at (3, 1) is in a wall"),
        ({"levels.5.cells": [[5, 0]]}, "(5, 0) is off the board"),
        ({"levels.5.cells": [[0, -1]]}, "(0, -1) is off the board"),
        ({"levels.5.cells": [[0, 4]]}, "is on the hero's start"),
        ({"levels.5.cells": [[0, 0], [0, 0]]}, "shares its cell"),
        ({"levels.5.cells": [[x, y] for x in range(3) for y in range(3)]}, "the limit is 8"),
        (arena("S#.", [[2, 0]]), "is walled off"),
        (arena("S..", [], {"levels.1.count": 3}), "levels.1.count: map 'A' has room for 2"),
        ({"levels.5.count": 9}, "less than or equal to 8"),
        ({"levels.5.monster": ["orc", "orc"]}, "levels.5.monster: 2 kinds are listed for 3"),
        ({"levels.5.monster": []}, "the list is empty"),
        ({"levels.5.monster": "spidr"}, "Did you mean 'spider'?"),
        ({"levels.5.map": "E"}, "levels.5.map: there is no map 'E'"),
        ({"levels.14": EXTRA}, "levels.14: levels are numbered from 1 without gaps"),
        ({f"levels.{n}": EXTRA for n in range(13, 52)}, "1 to 50 levels, not 51"),
        ({"last_level": 13}, "last_level: there is no level 13"),
        ({"first_level": 13}, "first_level: there is no level 13"),
        ({"first_level": 4, "last_level": 3}, "comes after last_level"),
        ({"dice.faces": [1, 2]}, "dice.faces lists 2 numbers but dice.sides is 6"),
        ({"dice.faces": [0] * 6, "hero.defence": 0}, "hero.defence: with a 0"),
        ({"monsters.orc.defence": 0}, "greater than or equal to 1"),
        ({"hero.class": "knight"}, "hero.class: there is no class 'knight'. Choose from: none"),
    ],
)
def test_refusals(changes, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        settings(changes)
