"""Scenarios drawn by hypothesis: every setting, small and crowded so that rare rules come up."""

import functools
import itertools
import math
import string

from hypothesis import reject
from hypothesis import strategies as st

from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.inputs import read_baseline, settings_data, settings_from_data
from tests.reference.dungeon import FIGURES, SKILLS
from tests.reference.dungeon_map import Map
from tests.reference.zombies_position import GROUPS

PLAYERS = ("random", "greedy", "greedy:mistakes=0.1", "greedy:mistakes=0.4")


@functools.cache
def published(game):
    return settings_data(read_baseline(game).scenario)


def scenario(game, strategy="greedy", **settings):
    """The published game with whole settings replaced."""
    base = read_baseline(game, strategy=strategy).scenario
    changed = settings_from_data(base.game, settings_data(base) | settings)
    return Scenario(base.game, changed, base.players)


def invented(game, rng):
    """The arguments for `scenario`, so that a failure can be pasted back."""
    invent = {"dungeon": dungeon_settings, "zombies": zombies_settings}[game]
    return {"game": game, "strategy": rng.choice(PLAYERS), **invent(rng)}


def scenarios(game):
    """Hypothesis draws the generator's seed, and not each value.

    Left to itself it spends a small budget on near copies of the simplest case.
    """
    return st.randoms(use_true_random=True).map(lambda rng: invented(game, rng))


def accepted(arguments):
    try:
        return scenario(**arguments)
    except InputError:
        reject()


def sometimes(rng, chance, **values):
    return {key: value for key, value in values.items() if rng.random() < chance}


def grid(width, height):
    return [(x, y) for y in range(height) for x in range(width)]


# One Card Dungeon


def dungeon_settings(rng):
    settings = {
        "max_turns": rng.choice([5, 30, 60, 60]),
        "monster_movement": rng.choice(["keep-range", "keep-range", "close-in"]),
        "monsters_back_away": rng.random() < 0.6,
        "edges_block_sight": rng.random() < 0.6,
        "diagonal_squeeze": rng.random() < 0.5,
        "skill_cap": rng.choice([2, 4, 6, 99]),
        "hero": hero(rng),
    }
    faces = [rng.randint(0, 9) for _ in range(rng.choice([1, 2, 6, 20]))]
    settings |= sometimes(
        rng,
        0.4,
        dice=rng.choice([{"sides": rng.randint(1, 20)}, {"sides": len(faces), "faces": faces}]),
        step_cost={"straight": rng.randint(1, 7), "diagonal": rng.randint(1, 7)},
        rewards={reward: rng.randint(0, 3) for reward in (*SKILLS, "heal")},
    )
    if rng.random() < 0.25:
        first = rng.randint(1, 12)
        return settings | {"first_level": first, "last_level": rng.randint(first, 12)}
    monsters = {kind: monster_figures(rng) for kind in ("rat", "bat", "imp")}
    maps = {name: dungeon_map(rng) for name in "PQ"}
    count = rng.choice([1, 3, 4, 6, 50] if rng.random() < 0.3 else [3])
    levels = {str(n + 1): level(rng, settings, maps, list(monsters)) for n in range(count)}
    return settings | {"monsters": monsters, "maps": maps, "levels": levels}


def hero(rng):
    figures = {skill: rng.randint(1, 6) for skill in SKILLS} | {"health": rng.randint(1, 12)}
    figures |= {"range": rng.randint(2, 9), "max_health": rng.randint(1, 12)}
    figures |= sometimes(rng, 0.07, **{figure: rng.choice([1, 20, 99]) for figure in FIGURES})
    figures |= sometimes(rng, 0.07, speed=0)
    return figures | {"class": rng.choice(["none", "paladin", "barbarian", "ranger", "wizard"])}


def monster_figures(rng):
    figures = {"health": rng.randint(1, 3), "defence": rng.randint(1, 6)}
    figures |= {figure: rng.randint(0, 8) for figure in ("speed", "attack", "range")}
    return figures | sometimes(rng, 0.04, **{figure: rng.choice([15, 99]) for figure in FIGURES})


def dungeon_map(rng):
    width, height = rng.choice(
        [(8, 8), (5, 5), (rng.randint(2, 8), rng.randint(2, 8)), (1, 8), (8, 1)]
    )
    marks = dict.fromkeys(grid(width, height), ".")
    start = rng.choice(list(marks))
    marks[start] = "S"
    beside = min(set(marks) - {start}, key=lambda cell: math.dist(cell, start))
    walls = int((len(marks) - 2) * rng.choice([0, 0.15, 0.3, 0.45]))
    marks |= dict.fromkeys(rng.sample(sorted(set(marks) - {start, beside}), walls), "#")
    return "\n".join("".join(marks[x, y] for x in range(width)) for y in range(height))


def level(rng, settings, maps, kinds):
    name = rng.choice(list(maps))
    plan = Map(maps[name], published("dungeon") | settings)
    floor = [list(cell) for cell in sorted(plan.walks(plan.start)) if cell != plan.start]
    most = min(len(floor), rng.choice([2, 4, 8]))
    cells = rng.sample(floor, rng.choice([most, rng.randint(1, most)]))
    monster = rng.choice([rng.choice(kinds), rng.choices(kinds, k=len(cells))])
    own = sometimes(rng, 0.1, **monster_figures(rng)) | sometimes(
        rng, 0.3, count=rng.randint(1, most)
    )
    return {"map": name, "monster": monster, "cells": cells} | own | sometimes(rng, 0.1, cells=[])


# Zombies in the House

CROWDED = {
    "board": """
S   S D a W a
    D   W   D
T   T W a | a
        D   W
T   T D a D a
""",
    "players": 5,
    "max_rounds": 10,
    "monster_strategy": "random",
    "characters": {
        "ann": {"lives": 1},
        "bob": {"lives": 1, "optional_extra_step": 1},
        "cat": {"lives": 2, "built_in_weapon": "melee"},
        "dan": {"lives": 4, "lives_per_kit": 2},
        "eve": {"lives": 4, "built_in_weapon": "firearm"},
        "fay": {"lives": 3},
    },
    "deck": {
        "mutant_spider": 3,
        "swamp_horror": 1,
        "planks": 2,
        "grenade": 1,
        "key": 1,
        "petrol_can": 1,
    },
}
"""A tiny house that is mostly truck and doors, where figures are always in each other's way."""


def zombies_settings(rng):
    settings = {"players": rng.randint(2, 5), "max_rounds": rng.choice([3, 15, 25, 25])}
    settings |= sometimes(
        rng,
        0.25,
        max_spins=rng.randint(1, 12),
        full_count=False,
        may_stay=True,
        retrace_steps=False,
        weapons_used_up=True,
        max_lives=rng.randint(1, 5),
        heal_above_start=False,
        grenade_kills_boss=True,
        min_monster_steps=rng.randint(1, 4),
        delivery="left",
        kill_all_monsters=rng.choice(["needed", "enough"]),
        spinner=spinner(rng),
    )
    settings["monster_strategy"] = rng.choice(["hunter", "hunter", "random", "random", "passive"])
    if rng.random() < 0.1:
        return settings
    characters = {f"person{n}": character(rng) for n in range(rng.choice([5, 7, 9, 16]))}
    width, height = rng.choice([(4, 4), (5, 4), (6, 5), (rng.randint(3, 9), rng.randint(5, 9))])
    if rng.random() < 0.15:
        width, height = rng.choice([(24, 24), (24, 2), (1, 24), (8, 8), (16, 16), (13, 5), (23, 3)])
    board, free = house(rng, width, height)
    most_friends = len(free) // 3
    for spare in list(characters.values())[settings["players"] + most_friends :]:
        spare["in_play"] = False
    seats = rng.sample(list(characters)[: settings["players"]], rng.choice([0, 0, 1, 2]))
    cards = new_cards(rng)
    room = len(free) - most_friends
    deck = dict.fromkeys(cards, 0) | {"key0": 1, "can0": 1}
    plenty = rng.choice(list(CARD_WEIGHTS))
    weights = [(CARD_WEIGHTS | {plenty: 12})[card["kind"]] for card in cards.values()]
    for card in rng.choices(list(cards), weights, k=int((room - 2) * rng.choice([0.4, 0.8, 1]))):
        deck[card] += 1
    zones = {rng.choice(["all", "friends", "key0", "person4", *GROUPS]): zone(rng, free)}
    settings |= {"board": board, "characters": characters, "seats": seats, "cards": cards}
    return settings | {"deck": deck, "zones": zones if rng.random() < 0.25 else {}}


CARD_WEIGHTS = {
    "monster": 12,
    "boss": 2,
    "melee": 1,
    "firearm": 1,
    "melee_and_firearm": 1,
    "grenade": 2,
    "launcher": 2,
    "kit": 3,
    "planks": 8,
    "key": 0.3,
    "can": 0.3,
}


def new_cards(rng):
    count = rng.choice([11, 22, 22, 64])
    cards = {}
    for number, kind in zip(range(count), itertools.cycle(CARD_WEIGHTS)):
        figures = {}
        if kind in GROUPS["monsters"]:
            figures = {"bite": rng.randint(0, 3), "speed_bonus": rng.randint(-3, 2)}
        if kind == "monster":
            figures["lives"] = rng.randint(1, 3)
        if kind in GROUPS["weapons"]:
            figures["uses"] = rng.randint(1, 3)
        if kind == "kit":
            figures["heals"] = rng.randint(0, 3)
        key = f"{kind}{number // len(CARD_WEIGHTS)}"
        cards[key] = {"kind": kind} | sometimes(rng, 0.5, **figures)
    return cards


def character(rng):
    return {"lives": rng.randint(1, 4)} | sometimes(
        rng,
        0.3,
        lives_when_rescued=rng.randint(1, 5),
        built_in_weapon=rng.choice(["melee", "firearm", "melee_and_firearm"]),
        lives_per_kit=rng.randint(0, 3),
        optional_extra_step=rng.randint(1, 3),
    )


def spinner(rng):
    symbols = [
        "run",
        "bite",
        *rng.choices(["run", "bite", "melee", "firearm"], k=rng.choice([0, 3, 22])),
    ]
    highest = rng.choice([2, 5, 5, 12])
    return {
        f"sector{n}": {
            "number": rng.randint(1, highest),
            "symbol": symbol,
            "degrees": rng.choice([30, 90, 360] if n < 2 else [0, 1, 90, 360]),
        }
        for n, symbol in enumerate(symbols)
    }


def zone(rng, free):
    areas = rng.sample(["house", "yard", "truck", "kitchen"], rng.randint(0, 3))
    cells = [list(cell) for cell in rng.sample(free, rng.choice([0, 3, len(free) - 1]))]
    return {"areas": areas, "cells": cells, "min_distance": rng.choice([0, 0, 2, 3])}


def house(rng, width, height):
    """A drawing of a board whose cells can all be reached, and the cells that can hold cards."""
    cells = grid(width, height)
    marks = {cell: rng.choice("..k" + string.ascii_lowercase[:2]) for cell in cells}
    for cell in rng.sample(cells, rng.choice([0, 0, 2])):
        if is_connected({each for each in cells if marks[each] != "#"} - {cell}):
            marks[cell] = "#"
    floor = [cell for cell in cells if marks[cell] != "#"]
    special = "S" * rng.randint(1, 3) + "T" * rng.choice([1, 2, 4, len(floor) - 4])
    marks |= zip(rng.sample(floor, len(special)), special, strict=True)

    lines = [[" "] * (4 * width) for _ in range(2 * height - 1)]
    for (x, y), mark in marks.items():
        lines[2 * y][4 * x] = mark
    edges = [(a, b) for a in floor for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in floor]
    joined = {cell: {cell} for cell in floor}
    walled, opened = rng.choice([0, 0.4, 0.9]), rng.choice([0.1, 0.3, 0.6])
    for first, second in rng.sample(edges, len(edges)):
        if joined[first] is joined[second] and rng.random() < walled:
            mark = "|" if first[1] == second[1] else "-"
        else:
            mark = rng.choice("DW") if rng.random() < opened else " "
            joined[first] |= joined[second]
            joined |= dict.fromkeys(joined[second], joined[first])
        line, column = first[1] + second[1], 2 * (first[0] + second[0])
        lines[line][column] = mark
        if mark == "-" and column:
            lines[line][column - 1 : column + 2] = "---"
    drawing = "\n".join("".join(line).rstrip() for line in lines)
    return drawing, [cell for cell in floor if marks[cell] != "S"]


def is_connected(cells):
    reached = [min(cells)]
    for x, y in reached:
        reached += (cells - set(reached)) & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
    return len(reached) == len(cells)
