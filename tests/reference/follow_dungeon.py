"""Reads the dungeon kernel's log in the reference's terms."""

import itertools

from tests.reference.dungeon import DICE_SKILLS, SKILLS, Dungeon
from tests.reference.follow import Follower, members

REWARDS = (*SKILLS, "heal")
ORDERS = sorted(itertools.permutations(range(3)))
TIMEOUTS = {2: "out_of_turns", 3: "monster_too_tough", 4: "monsters_out_of_reach", 5: "standoff"}


class DungeonFollower(Follower):
    reference = Dungeon

    def check(self, game):
        self.game = game
        return super().check(game)

    def cell(self, number):
        return number % self.game.map.width, number // self.game.map.width

    def roll(self, faces, count):
        if self.game.settings["dice"]["count"] > 3:
            dice = self.read_values(self.peek("throw"))
        else:
            event = self.peek("roll")
            dice = [die for place, die in enumerate(event.values) if place != event.state.kept]
        self.agree("the number of dice rolled", len(dice), count)
        if not set(dice) <= set(faces):
            self.fail(f"dice with the faces {faces} cannot show {dice}")
        return dice

    def choose(self, game, name, seat, options):
        if name in ("keep_die", "reroll", "aim", "assign") and len(options) > 1:
            state = self.peek("decide", f"{name} among {options}").state
            self.agree("the turns without a strike", state.idle_turns, game.idle_turns)
            if game.ability != "none":
                self.agree("the uses to spare", state.spare_uses, max(0, game.uses_left - 1))
        return super().choose(game, name, seat, options)

    def read_answer(self, decision, answer):
        match decision:
            case "keep_die":
                return None if answer == -1 else DICE_SKILLS[answer]
            case "assign":
                return ORDERS[answer]
            case "act":
                return self.cell(answer)
            case "reward":
                return REWARDS[answer]
        return bool(answer)

    def read_values(self, event):
        match event.name, event.values:
            case "keep" | "reward", (skill, *rest):
                return REWARDS[skill], *rest
            case "walk", (origin, cell, cost):
                return self.cell(origin), self.cell(cell), cost
            case "strike", (monster, cell, health):
                return monster, self.cell(cell), health
            case "monster_move", (monster, origin, cell):
                return monster, self.cell(origin), self.cell(cell)
            case "attack", (attackers, *rest):
                return members(attackers), *rest
            case "throw", dice:
                return tuple(die for die in dice if die != -1)
            case "timeout", (cause,):
                return (TIMEOUTS[cause],)
        return event.values

    def read_state(self, event):
        state, position = event.state, event.state.position
        health, cells = position.health.array.tolist(), position.cells.array.tolist()
        return {
            "level": state.level,
            "turn": state.turn,
            "health": state.health,
            "skills": state.skills.array.tolist(),
            "points": state.points.array.tolist(),
            "ability used": state.ability_used,
            "hero": self.cell(position.hero),
            "monsters": {n: (self.cell(cells[n]), left) for n, left in enumerate(health) if left},
            "alive": members(position.alive),
            "occupied": {self.cell(cell) for cell in members(position.occupied)},
        }

    def state_of(self, game):
        return {
            "level": game.level,
            "turn": game.level_turns[game.level],
            "health": game.health,
            "skills": list(game.skills.values()),
            "points": list(game.points.values()),
            "ability used": game.ability not in ("none", "barbarian") and not game.uses_left,
            "hero": game.hero,
            "monsters": {each.number: (each.cell, each.health) for each in game.living()},
            "alive": {each.number for each in game.living()},
            "occupied": {each.cell for each in game.living()},
        }

    def measures(self, game):
        return game.measures()

    def cell_counts(self, game):
        if game.outcome != "loss":
            return {}
        board = list(game.maps).index(game.settings["levels"][str(game.level)]["map"])
        return {("deaths", board, game.hero[1] * game.map.width + game.hero[0]): 1}
