"""The words and pictures of a replay."""

import pytest

from balance.games.dungeon import ATTACK, HEAL
from balance.games.dungeon.game import game
from tests.dungeon.tools import always, arena, replay, scripted, settings, told


def story(changes, player):
    found = settings(changes)
    words = [(game.events.get(event.name), event) for event in replay(changes, player).events]
    return [
        each.format(*event.values) if isinstance(each, str) else each(found, event)
        for each, event in words
        if each
    ]


def test_a_turn_in_words():
    changes = arena("S../...", [[2, 0], [2, 1]], always(3) | {"hero.health": 1})
    assert story(changes, scripted([1, 2])) == [
        "Level 1, on map A. The hero is on (0, 0), with health 1, speed 1, attack 1, defence 1, "
        "range 2. Waiting: spider 1 on (2, 0) and spider 2 on (2, 1), with health 2, speed 5, "
        "attack 4, defence 4, range 3.",
        "The hero rolls 3, 3 and 3.",
        "Totals: speed 1 + 3 = 4, attack 1 + 3 = 4, defence 1 + 3 = 4.",
        "The hero walks from (0, 0) to (1, 0), for 2 speed.",
        "The hero strikes spider 1 on (2, 0), for 4 of 4 attack. It has health 1 left.",
        "Spider 1 moves from (2, 0) to (0, 1), at range 3 from the hero.",
        "Spider 2 stays on (2, 1), at range 3 from the hero.",
        "Spider 1 and spider 2 attack: 8 against defence 4, so 2 damage, leaving health 0.",
        "The hero dies on level 1, killed by spider 1.",
    ]


@pytest.mark.parametrize(
    ("hero_class", "sentence"),
    [
        ("paladin", "The paladin keeps last turn's 6 on attack."),
        ("ranger", "The ranger moves the speed die to range: speed 1, range 8."),
        ("wizard", "The wizard takes the dice up again."),
    ],
)
def test_abilities_in_words(hero_class, sentence):
    player = scripted(keep_die=lambda view: ATTACK, aim=lambda view: 1, reroll=lambda view: 1)
    assert sentence in story(always(6) | {"hero.class": hero_class, "max_turns": 2}, player)


@pytest.mark.parametrize(
    ("reward", "sentence"),
    [
        (ATTACK, "As the reward, attack rises to 2."),
        (HEAL, "As the reward, the hero heals, and has health 6."),
    ],
)
def test_rewards_in_words(reward, sentence):
    changes = always(6) | {"levels.1.cells": [[1, 4]], "levels.1.health": 1, "max_turns": 1}
    assert sentence in story(changes, scripted([21], reward=lambda view: reward))


def test_there_is_a_board_for_each_map_in_play():
    boards = game.boards(settings({"first_level": 4, "last_level": 5}))
    assert [board.title for board in boards] == ["Map D: level 4", "Map A: level 5"]
    walls = {cell for cell, tile in boards[0].tiles.items() if tile.kind == "wall"}
    assert walls == {(1, 1), (1, 2), (4, 2)}


def test_a_picture_shows_the_living():
    changes = arena("S../...", [[1, 0], [2, 1]], always(6) | {"levels.1.health": 1, "max_turns": 1})
    picture = game.picture(settings(changes), told(replay(changes, scripted([1])), "strike")[0])
    assert (picture.width, picture.height) == (3, 2)
    assert [(piece.cell, piece.label) for piece in picture.pieces] == [
        ((0, 0), "the hero"),
        ((2, 1), "spider 2, health 1"),
    ]
