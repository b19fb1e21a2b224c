"""Small games to solve, and the best chance in them by brute force over the reference rules."""

import functools
import itertools
from collections import Counter
from dataclasses import replace

from balance.games.dungeon.game import game
from tests.dungeon.tools import settings
from tests.reference.dungeon import Dungeon, RandomTable

SKILLS = ("speed", "attack", "defence", "range")
AMPLE = 600


def solve(changes, seconds=AMPLE):
    return game.solve(settings(changes), seconds)


def only(number, skills=(1, 1, 1, 2)):
    hero = {f"hero.{name}": value for name, value in zip(SKILLS, skills, strict=True)}
    return {"first_level": number, "last_level": number} | hero


def small(levels=1, **changes):
    """Levels of two monsters or one on 3 × 3, with two-sided dice. `__` in a key is a dot."""
    found = {"last_level": levels, "maps.A": "...\n.#.\nS..", "hero.health": 3}
    found |= {"hero.max_health": 3, "dice.sides": 2, "dice.faces": [1, 4]}
    for number in range(1, levels + 1):
        kind, cells = ("spider", [[2, 0], [2, 1]]) if number % 2 else ("skeleton", [[2, 0]])
        found[f"levels.{number}"] = {"map": "A", "monster": kind, "cells": cells}
    return found | {key.replace("__", "."): value for key, value in changes.items()}


def duel(**changes):
    """A corridor of two cells, with a spider that one strike kills, and that needs a 6."""
    spider = {"map": "A", "monster": "spider", "cells": [[1, 0]], "health": 1, "defence": 7}
    return {"last_level": 1, "maps.A": "S.", "levels.1": spider | changes}


MIXED = {"map": "A", "monster": ["spider", "orc"], "cells": [[2, 0], [2, 1]], "health": 2}
VARIANTS = {
    "plain": small(),
    "close-in": small(monster_movement="close-in"),
    "other readings": small(
        monsters_back_away=False, edges_block_sight=False, diagonal_squeeze=False
    ),
    "strikes between walks": small(hero__speed=3, hero__attack=8, hero__range=3, hero__health=1)
    | {"monsters.spider.health": 3},
    "mixed monsters": small(hero__attack=4, hero__defence=2, levels__1=MIXED),
    "repeated and blank faces": small(dice__sides=4, dice__faces=[0, 3, 3, 5]),
    "four dice": small(dice__count=4),
    "six dice": small(dice__count=6, dice__sides=4, dice__faces=[0, 1, 1, 4]),
    "more than full health": small(2, hero__health=4, hero__max_health=2),
    "a campaign": small(3, rewards__speed=0, rewards__range=0),
    "caps and partial healing": small(
        3, skill_cap=2, rewards__heal=1, rewards__speed=0, rewards__attack=0
    ),
}


@functools.cache
def true_chance(variant):
    return BruteForce(VARIANTS[variant]).best()


class BruteForce:
    """Tries every act in every order, and repeats the whole level until nothing changes."""

    def __init__(self, changes):
        self.checked = settings(changes)
        self.settings = self.checked.model_dump()
        self.game = Dungeon(self.settings, RandomTable(None))
        throws = itertools.product(self.game.faces, repeat=self.settings["dice"]["count"])
        self.rolls = Counter(tuple(sorted(throw)[-3:]) for throw in throws)
        self.top_health = max(self.game.health, self.settings["hero"]["max_health"])
        self.chances = functools.cache(self._chances)

    def best(self):
        hero = self.settings["hero"]
        skills = tuple(hero[name] for name in SKILLS)
        return self.chances(self.settings["first_level"], skills)[hero["health"]]

    def _after(self, number, skills, health):
        if number == self.checked.final_level:
            return 1.0
        gains, full = self.settings["rewards"], self.settings["hero"]["max_health"]
        healed = max(health, min(full, health + (full if gains["heal"] is None else gains["heal"])))
        found = [self.chances(number + 1, skills)[healed]]
        for at, name in enumerate(SKILLS):
            higher = min(skills[at] + gains[name], self.settings["skill_cap"])
            if higher > skills[at]:
                hero = (*skills[:at], higher, *skills[at + 1 :])
                found.append(self.chances(number + 1, hero)[health])
        return max(found)

    def _chances(self, number, skills):
        healths = range(1, self.top_health + 1)
        value = Counter({(None, health): self._after(number, skills, health) for health in healths})
        opening, choices = self._explore(number, skills)
        change = 1
        while change > 1e-10:
            change = 0
            for (position, rolls), health in itertools.product(choices.items(), healths):
                total = sum(
                    weight * max(value[after, health - lost] for after, lost in ends)
                    for weight, ends in rolls
                )
                mean = total / self.rolls.total()
                change = max(change, mean - value[position, health])
                value[position, health] = mean
        return {health: value[opening, health] for health in healths}

    def _explore(self, number, skills):
        self.game.open_level(number)
        self.figures = list(self.game.monsters)
        self.ends, self.reply = functools.cache(self._ends), functools.cache(self._reply)
        opening, choices = self._position(), {}
        waiting = [opening]
        while waiting:
            position = waiting.pop()
            if position is not None and position not in choices:
                choices[position] = [
                    (weight, self._outcomes(position, skills, roll))
                    for roll, weight in self.rolls.items()
                ]
                waiting += [after for _, ends in choices[position] for after, _ in ends]
        return opening, choices

    def _outcomes(self, position, skills, roll):
        return {
            self.reply(end, skills[2] + defence)
            for speed, attack, defence in set(itertools.permutations(roll))
            for end in self.ends(position, skills[0] + speed, skills[1] + attack, skills[3])
        }

    def _position(self):
        monsters = tuple((m.cell, m.health) if m.health else (None, 0) for m in self.game.monsters)
        return (self.game.hero, monsters) if self.game.living() else None

    def _set_up(self, position):
        self.game.hero, monsters = position
        self.game.monsters = [
            replace(figures, cell=cell, health=health)
            for figures, (cell, health) in zip(self.figures, monsters, strict=True)
        ]

    def _ends(self, position, speed, attack, range_):
        if position is None:
            return {None}
        self._set_up(position)
        self.game.points = {"speed": speed, "attack": attack, "range": range_}
        walks, targets = self.game.hero_walks(), self.game.targets()
        steps = [
            ((cell, position[1]), speed - cost, attack) for cell, cost in walks.items() if cost
        ]
        for monster in targets.values():
            monster.health -= 1
            steps.append((self._position(), speed, attack - monster.defence))
            monster.health += 1
        return {position}.union(*(self.ends(*step, range_) for step in steps))

    def _reply(self, position, defence):
        if position is None:
            return None, 0
        self._set_up(position)
        self.game.points = {"defence": defence}
        self.game.monsters_move()
        return self._position(), self.game.damage(self.game.attackers())
