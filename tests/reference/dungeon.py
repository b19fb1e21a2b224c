"""One Card Dungeon, played the slow and obvious way."""

import itertools
from collections import Counter
from dataclasses import dataclass

from tests.reference.dungeon_map import Map, reading_order

DICE_SKILLS = ("speed", "attack", "defence")
SKILLS = (*DICE_SKILLS, "range")
FIGURES = ("health", *SKILLS)
NO_CLASS = {"ability": "none", "uses": 0} | dict.fromkeys(FIGURES, 0)
PATIENCE = 20
"""So many turns without a strike make a timeout a stalemate."""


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
        hero = settings["hero"]
        added = NO_CLASS if hero["class"] == "none" else settings["classes"][hero["class"]]
        self.ability, self.uses = added["ability"] if added["uses"] else "none", added["uses"]
        self.health = hero["health"] + added["health"]
        self.max_health = hero["max_health"] + added["health"]
        self.skills = {skill: hero[skill] + added[skill] for skill in SKILLS}
        self.faces = settings["dice"]["faces"] or range(1, settings["dice"]["sides"] + 1)
        self.points = dict.fromkeys(SKILLS, 0)
        self.given = {}
        self.turns = 0
        self.outcome = self.ending = self.killer = None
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
            self.end("win", "dungeon_cleared")
        except GameOver:
            return self

    def end(self, outcome, ending, *values):
        self.outcome, self.ending = outcome, ending
        self.seen.update([outcome, ending])
        self.tell("death" if outcome == "loss" else outcome, *values)
        raise GameOver

    # Setting up

    def open_level(self, number):
        level = self.settings["levels"][str(number)]
        name = level["map"]
        if name not in self.maps:
            self.maps[name] = Map(self.settings["maps"][name], self.settings)
        self.level, self.map = number, self.maps[name]
        self.hero, self.uses_left, self.idle_turns = self.map.start, self.uses, 0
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
            cause = self.cause_of_timeout()
            self.end("timeout", cause, cause)
        self.turns += 1
        self.level_turns[self.level] += 1
        self.table.begin_turn(self.turns, 0, self.turns)
        self.energy()
        self.idle_turns += 1
        self.hero_acts()
        if self.living():
            self.monsters_move()
            self.monsters_attack()

    def may_use(self, ability):
        return self.ability == ability and self.uses_left > 0

    def use_ability(self, what):
        self.seen[f"{self.ability} {what}"] += 1
        self.seen[f"{self.ability} {what} again"] += self.uses_left < self.uses
        self.uses_left -= 1

    def may_reroll(self):
        return self.may_use("wizard") or (self.may_use("barbarian") and self.health == 1)

    def energy(self):
        if self.ability == "barbarian":
            self.uses_left = self.uses
        kept = self.keep_die()
        dice = self.roll(kept)
        while self.may_reroll() and self.choose("reroll", {False, True}):
            self.use_ability("rerolls")
            self.tell("reroll")
            dice = self.roll({})
        orders = {
            order
            for order in itertools.permutations(range(3))
            if all(dice[order[DICE_SKILLS.index(skill)]] == die for skill, die in kept.items())
        }
        self.give_dice(*(dice[position] for position in self.choose("assign", orders)))
        if self.may_use("ranger") and self.choose("aim", {False, True}):
            self.use_ability("aims")
            self.points["speed"] = self.skills["speed"]
            self.points["range"] = self.skills["range"] + self.given["speed"]
            self.tell("aim", self.points["speed"], self.points["range"])

    def keep_die(self):
        if not self.may_use("paladin") or self.level_turns[self.level] == 1:
            return {}
        skill = self.choose("keep_die", {None, *DICE_SKILLS})
        if skill is None:
            return {}
        self.use_ability("keeps")
        self.tell("keep", skill, self.given[skill])
        return {skill: self.given[skill]}

    def roll(self, kept):
        """The three dice, with one that a paladin has kept in its skill's place."""
        wanted = len(DICE_SKILLS) - len(kept)
        thrown = self.table.roll(self.faces, self.settings["dice"]["count"] - len(kept))
        if len(thrown) > wanted:
            self.seen["kept die among more than three"] += bool(kept)
            self.tell("throw", *thrown)
        best = iter(self.best(thrown, wanted))
        dice = [kept[skill] if skill in kept else next(best) for skill in DICE_SKILLS]
        self.tell("roll", *dice)
        return dice

    def best(self, thrown, count):
        """The highest, in the order rolled. Of equal dice, the earlier."""
        ranked = sorted(range(len(thrown)), key=lambda place: -thrown[place])
        return [thrown[place] for place in sorted(ranked[:count])]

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
                self.idle_turns = 0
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
            self.end("loss", "killed", self.killer.number)

    # Between levels

    def take_reward(self):
        gains, cap = self.settings["rewards"], self.settings["skill_cap"]
        offered = {skill for skill in SKILLS if gains[skill] and self.skills[skill] < cap}
        self.seen["skill at its cap"] += max(self.skills.values()) >= cap
        reward = self.rewards[self.level] = self.choose("reward", {"heal", *offered})
        if reward == "heal":
            full = self.max_health
            healed = full if gains["heal"] is None else min(full, self.health + gains["heal"])
            self.health = max(self.health, healed)
            self.seen["heal"] += 1
        else:
            self.skills[reward] = min(cap, self.skills[reward] + gains[reward])
        self.tell("reward", reward)

    # What a designer is told

    def cause_of_timeout(self):
        """As docs/dungeon.md defines it; the rules of the game do not."""
        if any(each.defence > self.best_total("attack") for each in self.living()):
            return "monster_too_tough"
        if self.idle_turns < PATIENCE:
            return "out_of_turns"
        taken = {each.cell for each in self.living()}
        walks = self.map.walks(self.hero, taken)
        stops = [cell for cell, cost in walks.items() if cost <= self.best_total("speed")]
        if any(self.could_aim(stop, cell, taken) for stop in stops for cell in taken):
            return "standoff"
        return "monsters_out_of_reach"

    def best_total(self, skill):
        return self.skills[skill] + max(self.faces)

    def could_aim(self, stop, cell, taken):
        in_range = self.map.range(stop, cell) <= self.skills["range"]
        return in_range and self.map.sees(stop, cell, taken)

    def measures(self):
        """By column name. What is left out did not happen."""
        found = {"outcome": self.outcome, "ending": self.ending, "level": self.level}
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

    def roll(self, faces, count):
        return self.rng.choices(faces, k=count)

    def choose(self, game, name, seat, options):
        return self.rng.choice(sorted(options, key=str))

    def tell(self, game, name, values):
        pass

    def begin_turn(self, turn, seat, round):
        pass


def play_random_game(settings, rng):
    """Play a whole game with random choices, and return its length in turns."""
    return Dungeon(settings, RandomTable(rng)).play().turns
