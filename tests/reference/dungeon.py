"""One Card Dungeon, played the slow and obvious way."""

import itertools
from collections import Counter
from dataclasses import dataclass

from tests.reference.dungeon_map import Map, reading_order

DICE_SKILLS = ("speed", "attack", "defence")
SKILLS = (*DICE_SKILLS, "range")
FIGURES = ("health", *SKILLS)


@dataclass(eq=False)
class Monster:
    number: int
    kind: str
    cell: tuple
    health: int
    speed: int
    attack: int
    defence: int
    range: int


class GameOver(Exception):
    pass


class Dungeon:
    def __init__(self, settings, table):
        self.settings, self.table = settings, table
        self.maps = {}
        self.hero_class = settings["hero"]["class"]
        self.health = settings["hero"]["health"]
        self.skills = {skill: settings["hero"][skill] for skill in SKILLS}
        self.faces = settings["dice"]["faces"] or range(1, settings["dice"]["sides"] + 1)
        self.points = dict.fromkeys(SKILLS, 0)
        self.given = {}
        self.turns = 0
        self.outcome = self.killer = None
        self.entry_health, self.level_turns, self.rewards = {}, {}, {}
        self.seen = Counter()
        """How often each of the rarer rules has applied."""

    def tell(self, name, *values):
        self.table.tell(self, name, values)

    def choose(self, name, options):
        return self.table.choose(self, name, 0, options)

    def play(self):
        first = self.settings["first_level"]
        last = self.settings["last_level"] or len(self.settings["levels"])
        try:
            for number in range(first, last + 1):
                self.open_level(number)
                while self.living():
                    self.take_turn()
                self.tell("cleared", number)
                if number < last:
                    self.take_reward()
            self.end("win")
        except GameOver:
            return self

    def end(self, outcome, *values):
        self.outcome = outcome
        self.seen[outcome] += 1
        self.tell("death" if outcome == "loss" else outcome, *values)
        raise GameOver

    # Setting up

    def open_level(self, number):
        level = self.settings["levels"][str(number)]
        name = level["map"]
        if name not in self.maps:
            self.maps[name] = Map(self.settings["maps"][name], self.settings)
        self.level, self.map = number, self.maps[name]
        self.hero, self.ability_used = self.map.start, False
        self.monsters = list(self.line_up(level))
        self.entry_health[number], self.level_turns[number] = self.health, 0
        self.tell("level", number)

    def line_up(self, level):
        kinds = [level["monster"]] if isinstance(level["monster"], str) else level["monster"]
        cells = [tuple(cell) for cell in level["cells"]]
        count = level["count"] or len(cells) or len(kinds)
        spare = set(self.map.walks(self.hero)) - {self.hero, *cells}
        cells += sorted(spare, key=lambda cell: (-self.range_to_hero(cell), reading_order(cell)))
        for number, kind in zip(range(count), itertools.cycle(kinds)):
            own = {name: level[name] for name in FIGURES if level[name] is not None}
            yield Monster(number, kind, cells[number], **self.settings["monsters"][kind] | own)

    # Who can hit whom

    def living(self):
        return [monster for monster in self.monsters if monster.health]

    def range_to_hero(self, cell):
        return self.map.range(self.hero, cell)

    def in_line_of_fire(self, monster, cell, reach):
        """Whether the hero and this monster, were it on `cell`, are in reach and in sight."""
        others = [each.cell for each in self.living() if each is not monster]
        return self.range_to_hero(cell) <= reach and self.map.sees(self.hero, cell, others)

    # A turn

    def take_turn(self):
        if self.turns == self.settings["max_turns"]:
            self.end("timeout")
        self.turns += 1
        self.level_turns[self.level] += 1
        self.table.begin_turn(self.turns, 0, self.turns)
        self.energy()
        self.hero_acts()
        if self.living():
            self.monsters_move()
            self.monsters_attack()

    def may_use(self, hero_class):
        return self.hero_class == hero_class and not self.ability_used

    def energy(self):
        kept = self.keep_die()
        dice = self.roll(kept)
        desperate = self.hero_class == "barbarian" and self.health == 1
        if (desperate or self.may_use("wizard")) and self.choose("reroll", {False, True}):
            self.ability_used = not desperate
            self.seen[f"{self.hero_class} rerolls"] += 1
            self.tell("reroll")
            dice = self.roll({})
        orders = {
            order
            for order in itertools.permutations(range(3))
            if all(dice[order[DICE_SKILLS.index(skill)]] == die for skill, die in kept.items())
        }
        self.give_dice(*(dice[position] for position in self.choose("assign", orders)))
        if self.may_use("ranger") and self.choose("aim", {False, True}):
            self.ability_used = True
            self.seen["ranger aims"] += 1
            self.points["speed"] = self.skills["speed"]
            self.points["range"] = self.skills["range"] + self.given["speed"]
            self.tell("aim", self.points["speed"], self.points["range"])

    def keep_die(self):
        if not self.may_use("paladin") or self.level_turns[self.level] == 1:
            return {}
        skill = self.choose("keep_die", {None, *DICE_SKILLS})
        if skill is None:
            return {}
        self.ability_used = True
        self.seen["paladin keeps"] += 1
        self.tell("keep", skill, self.given[skill])
        return {skill: self.given[skill]}

    def roll(self, kept):
        rolled = self.table.roll(self.faces)
        dice = [kept.get(skill, die) for skill, die in zip(DICE_SKILLS, rolled, strict=True)]
        self.tell("roll", *dice)
        return dice

    def give_dice(self, *dice):
        self.given = dict(zip(DICE_SKILLS, dice, strict=True))
        self.points = {skill: self.skills[skill] + self.given.get(skill, 0) for skill in SKILLS}
        self.tell("totals", *self.points.values())

    def hero_walks(self):
        costs = self.map.walks(self.hero, [monster.cell for monster in self.living()])
        return {cell: cost for cell, cost in costs.items() if cost <= self.points["speed"]}

    def targets(self):
        return {
            monster.cell: monster
            for monster in self.living()
            if monster.defence <= self.points["attack"]
            and self.in_line_of_fire(monster, monster.cell, self.points["range"])
        }

    def hero_acts(self):
        while self.living():
            walks, targets = self.hero_walks(), self.targets()
            cell = self.choose("act", {*walks, *targets})
            if cell == self.hero:
                return
            if cell in targets:
                monster = targets[cell]
                self.points["attack"] -= monster.defence
                monster.health -= 1
                self.seen["strike from afar"] += self.range_to_hero(cell) > 3
                self.tell("strike", monster.number, cell, monster.health)
            else:
                origin, self.hero = self.hero, cell
                self.points["speed"] -= walks[cell]
                self.seen["walk round a monster"] += walks[cell] > self.range_to_hero(origin)
                self.tell("walk", origin, cell, walks[cell])

    def moving_order(self):
        return sorted(
            self.living(),
            key=lambda each: (self.range_to_hero(each.cell), reading_order(each.cell)),
        )

    def monsters_move(self):
        for monster in self.moving_order():
            origin, monster.cell = monster.cell, self.destination(monster)
            self.tell("monster_move", monster.number, origin, monster.cell)

    def monster_walks(self, origin):
        return self.map.walks(origin, [self.hero])

    def destination(self, monster):
        walk = self.monster_walks(monster.cell)
        free = set(walk) - {each.cell for each in self.living() if each is not monster}
        stops = {cell for cell in free if walk[cell] <= monster.speed}

        def least(cells, measure):
            return min(cells, key=lambda cell: (measure(cell), walk[cell], reading_order(cell)))

        def farthest(cells):
            return least(cells, lambda cell: -self.range_to_hero(cell))

        if self.settings["monster_movement"] == "close-in":
            self.seen["monster closes in"] += 1
            return least(stops, self.range_to_hero)
        firing = {cell for cell in free if self.in_line_of_fire(monster, cell, monster.range)}
        if monster.cell in firing and not self.settings["monsters_back_away"]:
            self.seen["monster stands its ground"] += farthest(firing & stops) != monster.cell
            return monster.cell
        if firing & stops:
            self.seen["monster settles for less range"] += farthest(firing) not in stops
            return farthest(firing & stops)
        if firing:
            self.seen["monster heads for a goal"] += 1
            return least(stops, self.monster_walks(farthest(firing)).get)
        self.seen["monster has no goal"] += 1
        return least(stops, self.range_to_hero)

    def attackers(self):
        return [each for each in self.living() if self.in_line_of_fire(each, each.cell, each.range)]

    def damage(self, attackers):
        return sum(each.attack for each in attackers) // self.points["defence"]

    def monsters_attack(self):
        attackers = self.attackers()
        in_range = [each for each in self.living() if self.range_to_hero(each.cell) <= each.range]
        self.seen["in range but out of sight"] += len(in_range) > len(attackers)
        self.seen["summed attack"] += len(attackers) > 1
        damage = self.damage(attackers)
        self.health = max(0, self.health - damage)
        numbers, attack = {each.number for each in attackers}, sum(a.attack for a in attackers)
        self.tell("attack", numbers, attack, self.points["defence"], damage)
        if not self.health:
            self.killer = max(attackers, key=lambda each: each.attack)
            self.end("loss", self.killer.number)

    # Between levels

    def take_reward(self):
        gains, cap = self.settings["rewards"], self.settings["skill_cap"]
        offered = {skill for skill in SKILLS if gains[skill] and self.skills[skill] < cap}
        self.seen["skill at its cap"] += max(self.skills.values()) >= cap
        reward = self.rewards[self.level] = self.choose("reward", {"heal", *offered})
        if reward == "heal":
            full = self.settings["hero"]["max_health"]
            healed = full if gains["heal"] is None else min(full, self.health + gains["heal"])
            self.health = max(self.health, healed)
            self.seen["heal"] += 1
        else:
            self.skills[reward] = min(cap, self.skills[reward] + gains[reward])
        self.tell("reward", reward)

    # What a designer is told

    def measures(self):
        """By column name. What is left out did not happen."""
        endings = {"win": "dungeon_cleared", "loss": "killed", "timeout": "out_of_turns"}
        found = {"outcome": self.outcome, "ending": endings[self.outcome], "level": self.level}
        found |= {"turns": self.turns, "rounds": self.turns}
        for level, health in self.entry_health.items():
            found[f"entry_health.{level}"] = health
            found[f"level_turns.{level}"] = self.level_turns[level]
            found[f"death_chance.{level}"] = int(self.outcome == "loss" and level == self.level)
        found |= {f"reward.{level}": reward for level, reward in self.rewards.items()}
        if self.killer:
            found |= {"death_turn": self.turns, "killer": self.killer.kind}
        return found


class RandomTable:
    def __init__(self, rng):
        self.rng = rng

    def roll(self, faces):
        return self.rng.choices(faces, k=3)

    def choose(self, game, name, seat, options):
        return self.rng.choice(sorted(options, key=str))

    def tell(self, game, name, values):
        pass

    def begin_turn(self, turn, seat, round):
        pass


def play_random_game(settings, rng):
    """Play a whole game with random choices, and return its length in turns."""
    return Dungeon(settings, RandomTable(rng)).play().turns
