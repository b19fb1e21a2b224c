"""Settings, positions and games made to order."""

from balance.core.strategy import Strategy
from balance.engine.bases import choose
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.games.dungeon.game import game
from balance.games.dungeon.rules import Position
from balance.native.primitives import bit, bits


def settings(changes=None):
    """The published settings, with some dotted keys changed."""
    data = game.published_settings.model_dump(by_alias=True, exclude_none=True)
    for key, value in (changes or {}).items():
        *path, last = key.split(".")
        table = data
        for part in path:
            table = table.setdefault(part, {})
        table[last] = value
    return game.settings.model_validate(data)


def arena(rows, cells, changes=None):
    """Changes that make the game one level of spiders, on a map with its rows parted by `/`."""
    level = {"last_level": 1, "maps.A": rows.replace("/", "\n"), "levels.1.cells": cells}
    return level | (changes or {})


class Scene:
    """A level with the hero and its first few monsters on given cells, all as `(x, y)`."""

    def __init__(self, number, hero, monsters, changes=None):
        self.rules = game.make_rules(settings(changes))
        self.level = self.rules.levels[number]
        self.board = self.level.board
        self.position = Position(hero=self.cell(hero))
        for monster, place in enumerate(monsters):
            self.position.cells[monster] = self.cell(place)
            self.position.health[monster] = self.level.monsters[monster].health
            self.position.alive |= bit(monster)
            self.position.occupied |= bit(self.cell(place))

    def cell(self, place):
        return place[1] * self.board.width + place[0]

    def place(self, cell):
        return cell % self.board.width, cell // self.board.width

    def places(self, mask):
        return {self.place(cell) for cell in bits(mask)}

    def monsters(self):
        return [self.place(self.position.cells[monster]) for monster in bits(self.position.alive)]

    def range(self, first, second):
        return self.board.ranges[self.cell(first)][self.cell(second)]


def engine(changes=None, strategy="greedy", params=None, **how):
    found = game.strategy(strategy) if isinstance(strategy, str) else strategy
    return Engine(Scenario(game, settings(changes), (choose(game, found, params or {}),)), **how)


def replay(changes=None, strategy="greedy", params=None, index=0):
    """One game in plain Python."""
    return engine(changes, strategy, params, compile=False).replay(0, index)


def stay(view):
    return view.state.position.hero


def scripted(acts=(), **decisions):
    """A player who gives out the dice in the order rolled, makes `acts`, and then stands still."""
    left = list(acts)
    chosen = {"assign": lambda view: 0, "act": lambda view: left.pop(0) if left else stay(view)}
    return Strategy("scripted", base="greedy", **(chosen | decisions))


def always(number):
    """Changes under which every die shows `number`."""
    return {"dice.sides": 1, "dice.faces": [number]}


def told(log, name):
    return [event for event in log.events if event.name == name]


def values(log, name):
    return [event.values for event in told(log, name)]


def columns(player, games, seed=0):
    """Each column of some games, by name."""
    rows = player.play(seed, 0, games).rows
    return {
        column.name: row for column, row in zip(player.scenario.schema.columns, rows, strict=True)
    }
