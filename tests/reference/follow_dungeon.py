"""Reads the dungeon kernel's log in the reference's terms."""

import itertools

from tests.reference.dungeon import DICE_SKILLS, SKILLS, Dungeon
from tests.reference.follow import Follower, members

REWARDS = (*SKILLS, "heal")
ORDERS = sorted(itertools.permutations(range(3)))


class DungeonFollower(Follower):
    reference = Dungeon

    def check(self, game):
        self.game = game
        return super().check(game)

    def cell(self, number):
        return number % self.game.map.width, number // self.game.map.width

    def roll(self, faces):
        dice = self.peek("roll").values
        if not set(dice) <= set(faces):
            self.fail(f"dice with the faces {faces} cannot show {dice}")
        return dice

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
            case "timeout", _:
                return ()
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
            "ability used": game.ability_used,
            "hero": game.hero,
            "monsters": {each.number: (each.cell, each.health) for each in game.living()},
            "alive": {each.number for each in game.living()},
            "occupied": {each.cell for each in game.living()},
        }

    def measures(self, game):
        found = game.measures()
        if game.outcome == "timeout":  # the reference does not tell the causes apart
            found["ending"] = self.kernel.measures(self.log.chunk)["ending"]
        return found

    def cell_counts(self, game):
        if game.outcome != "loss":
            return {}
        board = list(game.maps).index(game.settings["levels"][str(game.level)]["map"])
        return {("deaths", board, game.hero[1] * game.map.width + game.hero[0]): 1}
