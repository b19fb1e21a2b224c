"""The observer that counts what each decision offers, and what is taken."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from balance.core.decision import Decision, Slot
from balance.core.labels import NO_KIND, board_finder, is_on_board, kind_finder
from balance.core.measures import MOST_CELLS
from balance.core.strategy import PLAYERS
from balance.engine.guides import Asked, Binders, with_view
from balance.engine.loop import Run
from balance.engine.observing import Play, Seen, Table, Watching
from balance.engine.scenario import Scenario
from balance.engine.wiring import unasked
from balance.native.primitives import Call, bit, bits, count_bits, inline, invoke
from balance.native.records import Record, link, table
from balance.native.rows import Row

ASKED, LISTED, OPTIONS, FORCED = TOTALS = range(4)
"""Times asked. Then the times that its options were listed, their sum, and how often just one."""
TAKEN, OFFERED, ALONE = BY_LABEL = range(3)
"""The last two are of the times listed. An option is alone if no other label was on offer."""
_TABLES = ("totals", "labels", "cells", "chosen")
_FEW_CHOICES, _MOST_LISTED = 256, 100_000
_OF_FEW, _OF_MANY = (1000, 16), (100, 256)
"""Listing the options can take longer than playing. So it is done in the first so many games, and
then in one game of every so many, which is a power of two."""


def sums_name(part: str, decision: str) -> str:
    """Among a tally's `cells`, where no measure can have it: `totals`, `labels` or `board`."""
    return f"{part} of {decision}"


class Notes(Record):
    """Of one seat's one decision. The seats share their tables."""

    stop: int
    """Where the choices end under these settings; at their start, if they are too many to list."""
    choice: int
    totals: Row[int] = table(int)
    labels: Row[Row[int]] = table(int, len(BY_LABEL))
    """By kind, from the lowest."""
    cells: Row[int] = table(int)
    """`[board, cell]`"""


class Counter(Record):
    run: Run = link(Run)
    notes: Notes = link(Notes)
    ask: Call = link(Call)
    """The strategy itself, unless something else must stand between."""
    first_games: int
    skipped: int
    """The bits of a later game's index that must be 0, for its options to be listed."""
    list_options: Call
    low: int
    chosen: Row[int] = table(int)
    """The times that each choice was made, from `low` up."""
    note_choice: Call
    """For any other choice; and for all, if `chosen` is empty as noting one needs the view."""


def count(counter: Counter) -> int:
    """It is asked in the strategy's place, and passes on that one's choice. It knows no game."""
    index = counter.run.index
    if index & counter.skipped == 0 or index < counter.first_games:
        invoke(counter.list_options)
    choice = invoke(counter.ask)
    if 0 <= choice - counter.low < len(counter.chosen):
        counter.chosen[choice - counter.low] += 1
    else:
        counter.notes.choice = choice
        invoke(counter.note_choice)
    return choice


def decide_or_slip(slot: Slot) -> int:
    return invoke(slot.at_random if slot.slipped else slot.decide)


def note_asked(notes: Notes) -> int:
    notes.totals[ASKED] += 1
    return 0


@inline
def _note_options(notes: Notes, options: int) -> None:
    notes.totals[LISTED] += 1
    notes.totals[OPTIONS] += options
    notes.totals[FORCED] += options == 1


@functools.lru_cache(maxsize=256)
def _lister(decision: Decision) -> Callable[[Any], int]:
    allows, low, kind_of = decision._offer.allows, decision.choices.start, kind_finder(decision)

    def by_choice(notes: Any) -> int:
        labels, options, last = notes.labels, 0, 0
        for choice in range(low, notes.stop):
            if allows(notes.shown, choice):
                options, last = options + 1, choice - low
                if last < len(labels):
                    labels[last][OFFERED] += 1
        _note_options(notes, options)
        if options == 1 and last < len(labels):
            labels[last][ALONE] += 1
        return 0

    def by_kind(notes: Any) -> int:
        options = kinds = 0
        for choice in range(low, notes.stop):
            if allows(notes.shown, choice):
                options += 1
                kinds |= bit(kind_of(notes.shown, choice) - NO_KIND)
        _note_options(notes, options)
        for kind in bits(kinds >> 1):
            notes.labels[kind][OFFERED] += 1
            notes.labels[kind][ALONE] += count_bits(kinds) == 1
        return 0

    return by_kind if decision.label_of else by_choice


@functools.lru_cache(maxsize=256)
def _noter(decision: Decision) -> Callable[[Any], int]:
    allows, low, stop = decision._offer.allows, decision.choices.start, decision.choices.stop
    kind_of, board_of = kind_finder(decision), board_finder(decision)
    has_kinds = bool(decision.label_of)
    first = 0 if has_kinds else low

    def note_choice(notes: Any) -> int:
        view, choice = notes.shown, notes.choice
        notes.totals[ASKED] += 1
        if not low <= choice < stop or (has_kinds and not allows(view, choice)):
            return 0  # the game is about to refuse it
        place = kind_of(view, choice) - first
        if 0 <= place < len(notes.labels):
            notes.labels[place][TAKEN] += 1
        if len(notes.cells) and 0 <= choice < MOST_CELLS:
            place = board_of(view) * MOST_CELLS + choice
            if not 0 <= place < len(notes.cells):
                raise IndexError("`board` must give a position among the game's boards, from 0")
            notes.cells[place] += 1
        return 0

    return note_choice


class _Counted:
    """One decision, in one scenario."""

    def __init__(self, scenario: Scenario, decision: Decision, binders: Binders) -> None:
        game, settings, low = scenario.game, scenario.settings, decision.choices.start
        labels, self._low, self._stop = scenario.labels(decision), low, decision.choices.stop
        self._places = [each.kind - (0 if decision.label_of else low) for each in labels]
        if decision._offer.among in ("card", "seat") or isinstance(decision.labels, str):
            self._stop = low + len(labels)
        self._sample = _OF_FEW if labels and self._stop - low <= _FEW_CHOICES else _OF_MANY
        if self._stop - low > _MOST_LISTED:
            self._stop = low
        self._boards = len(game.boards(settings)) if is_on_board(game, settings, decision) else 0
        self._notes = with_view(game, Notes)
        self._count = binders.of_ours(count, Counter)
        self._list = binders.of_game(_lister(decision), self._notes, "write", None)
        self._slip = binders.of_ours(decide_or_slip, Slot)
        self._needs_view = bool(decision.label_of or decision.board)
        noter = _noter(decision) if self._needs_view else note_asked
        self._note = binders.of_game(noter, self._notes, "write", None)

    def new_tables(self) -> dict[str, np.ndarray]:
        return {
            "totals": np.zeros(len(TOTALS), np.int64),
            "labels": np.zeros((max(self._places, default=-1) + 1, len(BY_LABEL)), np.int64),
            "cells": np.zeros(self._boards * MOST_CELLS, np.int64),
            "chosen": np.zeros(0 if self._needs_view else self._stop - self._low, np.int64),
        }

    def stand_in(self, asked: Asked, run: Run, tables: Mapping[str, np.ndarray]) -> None:
        slot, own = asked.slot, dict(tables)
        counter = Counter(run=run, ask=self._asker(slot), low=self._low, chosen=own.pop("chosen"))
        notes = counter.notes = self._notes(shown=asked.view, stop=self._stop, **own)
        counter.first_games, counter.skipped = self._sample[0], self._sample[1] - 1
        counter.list_options.bind(self._list, notes)
        counter.note_choice.bind(self._note, notes)
        slot.is_steered = True
        slot.steer.bind(self._count, counter)

    def _asker(self, slot: Slot) -> Call:
        if not (slot.is_steered or slot.mistakes):
            return slot.decide
        call = Call()
        if slot.is_steered:
            call.bind(*slot.steer.bound())
        else:
            call.bind(self._slip, slot)
        return call

    def sums(self, name: str, tables: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        totals, labels, cells, chosen = (tables[each] for each in _TABLES)
        totals[ASKED] += chosen.sum()
        if len(chosen):
            labels[:, TAKEN] = chosen[: len(labels)]
            choices = np.arange(self._low, self._stop)
            is_cell = (choices >= 0) & (choices < min(len(cells), MOST_CELLS))
            cells[choices[is_cell]] = chosen[is_cell]
        return {
            sums_name("totals", name): totals,
            sums_name("labels", name): labels[self._places],
            sums_name("board", name): cells.reshape(-1, MOST_CELLS),
        }


def counted_seats(scenario: Scenario) -> list[int]:
    """Among rivals, only those that play as the first does."""
    seats = range(scenario.settings.seat_count())
    if not scenario.game.competitive:
        return list(seats)
    return [seat for seat in seats if scenario.player(PLAYERS, seat) == scenario.players[0]]


@dataclass(frozen=True)
class Counting(Watching):
    def watcher(self, scenario: Scenario, binders: Binders) -> Callable[[Play, range], Seen]:
        seats, never = counted_seats(scenario), unasked(scenario)
        counted = {
            each.name: _Counted(scenario, each, binders)
            for each in scenario.game.decisions
            if each.name not in never
        }

        def watch(play: Play, games: range) -> Seen:
            tables = {name: each.new_tables() for name, each in counted.items()}

            def attach(table: Table) -> None:
                for each in table.asked:
                    name, is_players = each.decision.name, each.decision.side == PLAYERS
                    if name in counted and (each.seat in seats or not is_players):
                        counted[name].stand_in(each, table.run, tables[name])

            chunk = play(attach)
            sums = dict(chunk.cells)
            for name, each in counted.items():
                sums |= each.sums(name, tables[name])
            return Seen(replace(chunk, cells=sums), [])

        return watch

    def stored(self) -> dict[str, Any]:
        return {}

    @classmethod
    def restored(cls, data: Mapping[str, Any]) -> Self:
        return cls()
