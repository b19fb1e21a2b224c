"""The solver's play, read from its tables."""

import functools
import threading
from typing import Any

import numpy as np

from balance.core.strategy import Strategy
from balance.games.dungeon.board import FAR
from balance.games.dungeon.decisions import can_take
from balance.games.dungeon.helpers import this_level
from balance.games.dungeon.monsters import damage
from balance.games.dungeon.prepare import prepare
from balance.games.dungeon.rules import HEAL, SKILLS, Position, Rules
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver.campaign import best_plan
from balance.games.dungeon.solver.graph import index_of
from balance.games.dungeon.solver.positions import UNKNOWN, Index, pack, slot_of
from balance.games.dungeon.solver.scheduler import Scheduler
from balance.games.dungeon.solver.turns import Replies, Stage, Turns, follow, reply_to
from balance.games.dungeon.strategies import plans
from balance.games.dungeon.strategies.choosing import Choice, Hand, chooser
from balance.native.primitives import bits, inline
from balance.native.records import Record, row, table
from balance.native.rows import Row

_TIE_BREAK = 1e-6
"""Scales what decides between equal values to well under the least difference in them, 1."""


class Page(Record):
    """One level, solved for one hero."""

    skills: Row[int] = row(int, SKILLS)
    index: Index
    values: Row[int] = table(np.int32)
    """`[position * healths + health]`."""
    rewards: Row[int] = table(int)
    """`[health]`: the best one to take after this level."""


class Chapter(Record):
    pages: Row[Page] = table(Page)


class Book(Record):
    healths: int
    chapters: Row[Chapter] = table(Chapter)
    """By level number."""


class Scratch(Record):
    turns: Turns
    replies: Replies


class Memory(Record):
    plan: plans.Plan


_one_at_a_time = threading.Lock()


def make_book(settings: DungeonSettings, rules: Rules, params: Any) -> Book:
    with _one_at_a_time:
        return _book(settings.model_dump_json(exclude_none=True))


@functools.lru_cache(maxsize=2)
def _book(described: str) -> Book:
    settings = DungeonSettings.model_validate_json(described)
    rules = prepare(settings)
    notice = "Solving the game for the strategy perfect: this can take minutes, and is remembered."
    with Scheduler(settings, rules, notice) as scheduler:
        plan = best_plan(scheduler)
    pages: list[list[Page]] = [[] for _ in range(rules.last_level + 1)]
    for (number, skills), solved in plan.solved.items():
        healths = range(len(solved.entry) if number < rules.last_level else 0)
        page = Page(
            skills=skills,
            index=index_of(rules.levels[number], solved.keys, len(solved.keys)),
            values=solved.values.reshape(-1),
            rewards=[plan.best_reward(number, skills, health)[1] for health in healths],
        )
        pages[number].append(page)
    return Book(healths=len(solved.entry), chapters=[Chapter(pages=each) for each in pages])


@inline
def _page(view: Any) -> Page:
    """This level's page for the hero's skills or, after a mistaken reward, for the nearest."""
    pages, nearest, least = view.tables.chapters[view.state.level].pages, 0, FAR
    for at in range(len(pages)):
        difference = 0
        for skill in range(SKILLS):
            difference += abs(pages[at].skills[skill] - view.state.skills[skill])
        if difference < least:
            nearest, least = at, difference
    return pages[nearest]


def _weigh(view: Any, stage: Stage, cells: int, defence: int, best: Choice) -> bool:
    level, page, after, before = this_level(view), _page(view), Position(), best.worth
    for cell in bits(cells):
        reply = reply_to(level, stage.position, cell, view.cache.replies)
        follow(level, stage.position, reply, after)
        health = max(view.state.health - damage(reply.threat, defence), 0)
        number = page.index.slots[slot_of(page.index, pack(level, page.index, after))]
        value = 0 if number == UNKNOWN else page.values[number * view.tables.healths + health]
        worth = value + _TIE_BREAK * (stage.spent * FAR - reply.gap)
        if worth > best.worth:
            best.worth, best.cell = worth, cell
    return best.worth > before


_, _choose_from_roll, act = chooser(_weigh)


def assign(view: Any) -> int:
    best = Choice()
    _choose_from_roll(view, Hand(), best)
    return best.assignment


def reward(view: Any) -> int:
    choice = _page(view).rewards[view.state.health]
    return choice if can_take(view, choice) else HEAL


PERFECT = Strategy(
    "perfect",
    "The solver's play: it wins as often as the lower bound from `balance solve` says. "
    "It refuses a class with an ability, and solves the game before it starts.",
    base="random",
    version=2,
    memory=Memory,
    cache=Scratch,
    tables=Book,
    make_tables=make_book,
    assign=assign,
    act=act,
    reward=reward,
)
