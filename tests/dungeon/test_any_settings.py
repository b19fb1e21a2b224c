"""What holds under any settings that are accepted, with every index checked."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from balance.games.dungeon.endings import OUT_OF_TURNS
from balance.games.dungeon.game import game
from balance.native.primitives import bits
from tests.dungeon import tools

CLASSES = ["none", "paladin", "barbarian", "ranger", "wizard"]
FIGURES = ["health", "speed", "attack", "defence", "range"]
KINDS = ["spider", "skeleton", "orc", "demon"]


def figure(low):
    """Mostly as in a real game, but sometimes at the very top of the range."""
    return st.sampled_from([*range(low, 8), 99])


@st.composite
def maps(draw):
    width, height = draw(st.sampled_from([(1, 4), (8, 1), (2, 2), (4, 3), (5, 5), (3, 8), (8, 8)]))
    count = width * height
    squares = draw(st.lists(st.sampled_from("....#"), min_size=count, max_size=count))
    squares[draw(st.integers(0, count - 1))] = "S"
    return "\n".join("".join(squares[at : at + width]) for at in range(0, count, width))


@st.composite
def changes(draw):
    faces = draw(st.lists(st.sampled_from([0, 1, 2, 3, 4, 5, 6, 20]), min_size=1, max_size=6))
    found = {"maps.A": draw(maps()), "dice.faces": faces, "dice.sides": len(faces)}
    found |= {"last_level": 3, "max_turns": 30, "skill_cap": draw(figure(1))}
    found["dice.count"] = draw(st.integers(3, 6))
    found["hero.class"] = draw(st.sampled_from([*CLASSES, "own"]))
    found["classes.own.ability"] = draw(st.sampled_from(CLASSES))
    found["monster_movement"] = draw(st.sampled_from(["keep-range", "close-in"]))
    for key in "monsters_back_away", "edges_block_sight", "diagonal_squeeze":
        found[key] = draw(st.booleans())
    for key in "straight", "diagonal":
        found[f"step_cost.{key}"] = draw(st.sampled_from([1, 2, 3, 7]))
    for name in "speed", "attack", "defence", "range":
        found[f"hero.{name}"], found[f"rewards.{name}"] = draw(figure(0)), draw(figure(0))
        found[f"monsters.orc.{name}"] = draw(figure(name == "defence"))
    for key in "hero.health", "hero.max_health", "monsters.orc.health":
        found[key] = draw(figure(1))
    if found["hero.class"] != "none":
        own = f"classes.{found['hero.class']}"
        found[f"{own}.uses"] = draw(figure(0))
        for name in FIGURES:
            held = [found[f"hero.{name}"], found["hero.max_health"]][: 1 + (name == "health")]
            least, most = (name == "health") - min(held), 99 - max(held)
            found[f"{own}.{name}"] = draw(st.sampled_from([0, 0, least, min(most, 2), most]))
    for number in 1, 2, 3:
        kinds = draw(st.lists(st.sampled_from(KINDS), min_size=1, max_size=3))
        count = draw(st.sampled_from([1, 2, 3, 8]))
        found[f"levels.{number}"] = {"map": "ABA"[number - 1], "monster": kinds, "count": count}
    try:
        tools.settings(found)
    except ValueError:
        reject()
    return found


PLAYERS = st.sampled_from([("random", {}), ("greedy", {}), ("greedy", {"mistakes": 0.2})])


@pytest.mark.slow
@settings(max_examples=60)
@given(changes(), PLAYERS)
def test_games_end_and_figures_keep_to_free_floor(changed, player):
    engine = tools.engine(changed, *player, checked=True)
    found = engine.scenario.settings
    rows = tools.columns(engine, 100)
    outcomes = rows["outcome"]
    assert not (found.unwinnable() and 0 in outcomes)
    log = engine.replay(0, 0)
    assert log.events[-1].name in ("win", "death", "timeout")
    for event in log.events:
        state, position = event.state, event.state.position
        monsters = [position.cells[monster] for monster in bits(position.alive)]
        cells = [position.hero, *monsters]
        assert len(set(cells)) == len(cells)
        assert all(found.map_of(state.level).squares[cell] != "#" for cell in cells)
        assert sorted(monsters) == list(bits(position.occupied))
        assert [m for m in range(8) if position.health[m]] == list(bits(position.alive))
        assert min(*state.points, *position.health, state.health, state.spare_uses) >= 0
    for event in tools.told(log, "roll"):
        assert set(event.values) <= set(found.dice.numbers)
    used = [event.state for event in log.events if event.name in ("keep", "aim", "reroll")]
    spans = Counter((each.level, each.turn if found.ability == "barbarian" else 0) for each in used)
    assert max(spans.values(), default=0) <= found.class_in_play.uses
    assert ((rows["ending"] >= OUT_OF_TURNS) == (outcomes == 3)).all()


@settings(max_examples=10)
@given(changes(), PLAYERS)
def test_plain_python_plays_the_same_games(changed, player):
    plain = tools.engine(changed, *player, compile=False).play(1, 0, 2)
    compiled = tools.engine(changed, *player).play(1, 0, 2)
    assert np.array_equal(plain.rows, compiled.rows)


def test_what_greedy_remembers_from_other_games_changes_nothing():
    mixed = {"levels.1.monster": ["spider", "skeleton"], "levels.5.monster": KINDS[:3]}
    engine = tools.engine(mixed)
    alone = np.hstack([engine.play(0, index, 1).rows for index in range(2900, 3000)])
    assert np.array_equal(engine.play(0, 0, 3000).rows[:, 2900:], alone)


def test_measures_add_up():
    engine = tools.engine()
    found, levels = tools.columns(engine, 2000), range(1, 13)
    turns = np.array([found[f"level_turns.{number}"] for number in levels])
    died = np.array([found[f"death_chance.{number}"] for number in levels])
    assert np.array_equal(turns.clip(0).sum(axis=0), found["turns"])
    assert np.array_equal((died >= 0).sum(axis=0), found["level"])
    assert np.array_equal((died == 1).sum(axis=0), found["outcome"] == 1)
    by_map = engine.play(0, 0, 2000).cells["deaths"].sum(axis=1)
    assert len(by_map) == len(game.boards(engine.scenario.settings))
    assert list(by_map) == [(died[first::4] == 1).sum() for first in range(4)]
