"""Random settings for Zombies in the House, and some small houses."""

import itertools
import string

from tests.reference.drawn_tools import grid, sometimes
from tests.reference.zombies_hand import CHARGES
from tests.reference.zombies_position import GROUPS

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

ARMOURY = {
    "board": """
S   S   a D a   a
        D       W
T   . W a   a | a

T   .   . D a   a

.   .   .   .   .
""",
    "players": 4,
    "max_rounds": 12,
    "monster_strategy": "hunter",
    "characters": {
        "ann": {"lives": 1, "absorbs": 1, "peeks": 1},
        "bob": {"lives": 1, "optional_extra_step": 1, "move_bonus": -2},
        "cat": {"lives": 2, "built_in_weapon": "melee", "respins": 1},
        "dan": {"lives": 1, "move_bonus": 1, "absorbs": 1, "respins": 1},
        "eve": {"lives": 2, "peeks": 1, "absorbs": 1},
    },
    "cards": {
        "ghoul": {"kind": "monster", "lives": 2, "no_flight": True},
        "rat": {"kind": "monster", "bite": 2, "speed_bonus": 1},
        "pit": {"kind": "trap", "skips": 2},
        "club": {"kind": "melee", "uses": 2, "absorbs": 1, "move_bonus": -1},
        "key": {"kind": "key", "respins": 1},
        "can": {"kind": "can", "peeks": 1, "move_bonus": -1},
        "shield": {"kind": "gear", "absorbs": 2},
        "charm": {"kind": "gear", "respins": 2, "peeks": 1, "move_bonus": 1},
        "torch": {"kind": "gear", "peeks": 2},
    },
    "deck": {
        "ghoul": 1,
        "rat": 2,
        "pit": 3,
        "club": 2,
        "key": 1,
        "can": 1,
        "shield": 3,
        "charm": 2,
        "torch": 2,
    },
}
"""A small house with every effect in it, and several copies of most cards."""

CUPBOARD = {
    "board": """
S   S   a   a

a   a   a   a

a   a   a   a

a   a   a   T
""",
    "players": 3,
    "max_rounds": 15,
    "monster_strategy": "hunter",
    "kill_all_monsters": "needed",
    "characters": {name: {"lives": 2} for name in ("ann", "bob", "cat")},
    "cards": {
        "rat": {"kind": "monster"},
        "horror": {"kind": "boss"},
        "key": {"kind": "key"},
        "can": {"kind": "can"},
        "club": {"kind": "melee_and_firearm", "uses": 2},
        "shield": {"kind": "gear", "absorbs": 2},
    },
    "deck": {"rat": 4, "horror": 1, "key": 1, "can": 1, "club": 3, "shield": 4},
}
"""Little but copies of two cards, so that half-spent ones meet in one hand."""


def zombies_settings(rng, published):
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
    settings["monster_strategy"] = rng.choice(
        ["hunter", "hunter", "random", "random", "passive", "guard"]
    )
    often = rng.choice([0, 0.1, 0.3, 0.3, 0.6])
    if rng.random() < 0.1:
        return settings | with_effects(rng, often, published)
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
    if rng.random() < 0.4:  # many copies of a few cards
        weights = [weight * rng.choice([0.1, 0.1, 3]) for weight in weights]
    for card in rng.choices(list(cards), weights, k=int((room - 2) * rng.choice([0.4, 0.8, 1]))):
        deck[card] += 1
    zones = {rng.choice(["all", "friends", "key0", "person4", *GROUPS]): zone(rng, free)}
    settings |= {"board": board, "characters": characters, "seats": seats, "cards": cards}
    settings |= with_effects(rng, often, settings)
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
    "gear": 8,
    "trap": 5,
}


def with_effects(rng, chance, settings):
    """The cards and characters, each with every effect that it can have at this chance."""

    def effects(kind):
        if kind in GROUPS["monsters"]:
            return sometimes(rng, chance, no_flight=True)
        if kind == "trap":
            return sometimes(rng, 0.7, bite=rng.randint(0, 3), skips=rng.randint(0, 3))
        charges = {charge: rng.choice([1, 1, 2, 2, 3, 3, 5, 100]) for charge in CHARGES}
        steps = rng.choice([-12, 12] if rng.random() < 0.03 else [-3, -2, -1, -1, 1, 1, 1, 2])
        return sometimes(rng, chance / 2 if kind is None else chance, **charges, move_bonus=steps)

    return {
        table: {key: each | effects(each.get("kind")) for key, each in settings[table].items()}
        for table in ("cards", "characters")
    }


def new_cards(rng):
    count = rng.choice([13, 26, 26, 64])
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
