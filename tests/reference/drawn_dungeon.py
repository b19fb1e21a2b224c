"""Random settings for One Card Dungeon."""

import math

from tests.reference.drawn_tools import grid, sometimes
from tests.reference.dungeon import FIGURES, SKILLS
from tests.reference.dungeon_map import Map

ABILITIES = ("paladin", "barbarian", "ranger", "wizard")


def dungeon_settings(rng, published):
    settings = {
        "max_turns": rng.choice([5, 19, 20, 21, 30, 60, 60]),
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
    settings["dice"] = settings.get("dice", {"sides": 6}) | sometimes(
        rng, 0.5, count=rng.randint(3, 6)
    )
    if rng.random() < 0.8:
        names = [*ABILITIES, "knight"]
        settings["classes"] = {name: hero_class(rng, settings["hero"]) for name in names}
        settings["hero"]["class"] = rng.choice(names)
    if rng.random() < 0.25:
        first = rng.randint(1, 12)
        return settings | {"first_level": first, "last_level": rng.randint(first, 12)}
    monsters = {kind: monster_figures(rng) for kind in ("rat", "bat", "imp")}
    if rng.random() < 0.2:
        settings, monsters = stalemate(rng, settings, monsters)
    maps = {name: dungeon_map(rng) for name in "PQ"}
    count = rng.choice([1, 3, 4, 6, 50] if rng.random() < 0.3 else [3])
    levels = {
        str(n + 1): level(rng, published | settings, maps, list(monsters)) for n in range(count)
    }
    return settings | {"monsters": monsters, "maps": maps, "levels": levels}


def stalemate(rng, settings, monsters):
    """Harmless monsters that only a rare top face can hurt, so that timeouts have every cause."""
    top = rng.randint(2, 4)
    attack = settings["hero"]["attack"]
    attack += settings.get("classes", {}).get(settings["hero"]["class"], {}).get("attack", 0)
    tough = {"attack": 0, "defence": min(99, attack + top)}
    changed = {"dice": {"sides": 20, "faces": [1] * 19 + [top]}, "max_turns": rng.randint(19, 25)}
    return settings | changed, {kind: each | tough for kind, each in monsters.items()}


def hero(rng):
    figures = {skill: rng.randint(1, 6) for skill in SKILLS} | {"health": rng.randint(1, 12)}
    figures |= {"range": rng.randint(2, 9), "max_health": rng.randint(1, 12)}
    figures |= sometimes(rng, 0.07, **{figure: rng.choice([1, 20, 99]) for figure in FIGURES})
    figures |= sometimes(rng, 0.07, speed=0)
    return figures | {"class": rng.choice(["none", *ABILITIES])}


def hero_class(rng, hero):
    """Any ability, whatever the class's name, and figures that leave the hero's in range."""
    own = {figure: [hero[figure]] for figure in SKILLS}
    own["health"] = [hero["health"], hero["max_health"]]
    added = {}
    for figure, values in own.items():
        least, most = int(figure == "health") - min(values), 99 - max(values)
        added[figure] = min(most, max(least, rng.choice([-99, -2, -1, 1, 1, 2, 4])))
    ability = {"ability": rng.choice(["none", *ABILITIES * 3])}
    return (
        ability
        | sometimes(rng, 0.8, uses=rng.choice([0, 2, 2, 3, 99]))
        | sometimes(rng, 0.3, **added)
    )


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
    plan = Map(maps[name], settings)
    floor = [list(cell) for cell in sorted(plan.walks(plan.start)) if cell != plan.start]
    most = min(len(floor), rng.choice([2, 4, 8]))
    cells = rng.sample(floor, rng.choice([most, rng.randint(1, most)]))
    monster = rng.choice([rng.choice(kinds), rng.choices(kinds, k=len(cells))])
    own = sometimes(rng, 0.1, **monster_figures(rng)) | sometimes(
        rng, 0.3, count=rng.randint(1, most)
    )
    return {"map": name, "monster": monster, "cells": cells} | own | sometimes(rng, 0.1, cells=[])
