"""From a path to the games that it records, each cell checked against the game."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from balance.core.measures import Category, Chance, Stage, Time, decimals_of
from balance.engine.scenario import Scenario
from balance.engine.schema import OWN_MEASURES, Column
from balance.errors import InputError, plural
from balance.files import StrPath
from balance.inputs.changes import change
from balance.inputs.names import listed, slug, tidy
from balance.inputs.playtests import marks, rows
from balance.inputs.playtests.durations import Durations, is_clock
from balance.inputs.playtests.headings import (
    MINUTES,
    PLAYERS,
    SEAT_THAT_WON,
    TURNS,
    WON,
    Headings,
    recordable,
    title_of,
)
from balance.inputs.sheets.formats import read_grids
from balance.inputs.sheets.grid import MOST_ROWS, Grid, SheetRow, column_letters

T = TypeVar("T")
MOST_MEASURES = 8
"""Each one more blunts the comparison, and needs more simulated games."""
_NEEDS_HEADER = (
    "a header row with a column called 'won', 'minutes' or 'turns', or after one of the game's "
    "measures"
)


@dataclass(frozen=True)
class Playtests:
    """Each list has an entry for each game; None is a blank."""

    name: str
    seats: Sequence[int]
    won: Sequence[bool | None]
    """In a competitive game, by the first seat."""
    minutes: Sequence[float | None]
    values: Mapping[str, Sequence[int | None]]
    """By the name of the game's own column, and as the game would record them."""


def read_playtests(
    path: StrPath, baseline: Scenario
) -> tuple[Playtests, dict[int, Scenario], list[str]]:
    """The log; `baseline` at each of its table sizes; and notes on how it was read."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the log is the path of a sheet, not {type(path).__name__}")
    headings = Headings(recordable([baseline.schema]))
    opened = read_grids(path, headings.merit)
    grid, notes = _log_among(opened.chosen, opened.file, headings)
    if not grid.rows:
        raise InputError(f"{grid.name} is empty")
    if len(grid.rows) > MOST_ROWS:
        raise InputError(f"{grid.name}: too long; the limit for a sheet is {MOST_ROWS:,} rows")
    header = headings.header_of(grid)
    if header is None:
        first = listed((cell[:30] for cell in grid.rows[0].cells if cell), 6)
        raise InputError(f"{grid.name} needs {_NEEDS_HEADER}. Its first row has: {first}.")
    reader = _Reader(grid, header, headings, baseline)
    return reader.read(), reader.tables, [*opened.notes, *notes, *reader.notes]


def _log_among(grids: Sequence[Grid], file: str, headings: Headings) -> tuple[Grid, list[str]]:
    if len(grids) == 1:
        return grids[0], []
    likely = [grid for grid in grids if not grid.hidden and headings.header_of(grid)]
    tabs = listed(repr(grid.tab) for grid in likely or grids)
    if not likely:
        raise InputError(f"{file}: none of its tabs ({tabs}) has {_NEEDS_HEADER}")
    if len(likely) > 1:
        raise InputError(
            f"{file} has {len(likely)} tabs that could be the log: {tabs}. "
            f'Choose one, as in "{likely[0].name}".'
        )
    others = [repr(grid.tab) for grid in grids if grid is not likely[0]]
    return likely[0], [f"Tabs not read: {listed(others)}."]


class _Reader:
    def __init__(
        self, grid: Grid, header: SheetRow, headings: Headings, baseline: Scenario
    ) -> None:
        self._grid, self._header, self._baseline = grid, header, baseline
        self._headings, self._places = headings, headings.places(grid, header)
        self._reasons: dict[int, str] = {}
        """Why a column that has a known heading is not used."""
        self._rows = [row for row in grid.rows if row.number > header.number]
        self.tables: dict[int, Scenario] = {}
        self.notes: list[str] = []

    def read(self) -> Playtests:
        self._keep_games()
        seats = self._seats()
        columns = recordable(each.schema for each in self.tables.values())
        self._headings = Headings(columns)  # a larger table has more seats to name
        self._places = self._headings.places(self._grid, self._header)
        won, minutes = self._won(seats), self._minutes()
        values = {name: self._values(name, seats) for name in self._measures(columns)}
        for at, row in enumerate(self._rows):
            if marks.word_of(row[self._places.get(WON)]) in marks.TIMEOUTS:  # it has no length
                minutes[at] = None
                for column in values.values():
                    column[at] = None
        values = {name: column for name, column in values.items() if _has_any(column)}
        if not (values or _has_any(won) or _has_any(minutes)):
            raise InputError(
                f"{self._grid.name} records nothing to fit: it needs {_NEEDS_HEADER}, and a row "
                "for each game"
            )
        if TURNS in values and max(seats) > 1:
            self.notes.append(
                f"{self._title(self._places[TURNS])} is taken to count every player's turn. If it "
                "counts times round the table, call it 'rounds'."
            )
        self.notes.insert(0, self._columns_note(columns))
        return Playtests(self._grid.name, seats, won, minutes, values)

    def _leave_out(self, unwanted: Sequence[SheetRow], why: str) -> None:
        if numbers := dict.fromkeys(row.number for row in unwanted):
            self._rows = [row for row in self._rows if row.number not in numbers]
            which = f"{'row' if len(numbers) == 1 else 'rows'} {listed(map(str, numbers), 8)}"
            self.notes.append(f"Left out, {why}: {which}.")

    def _keep_games(self) -> None:
        places = list(self._places.values())
        if sum(map(bool, self._header.cells)) > 1:  # a lone "won" may well be a game
            repeats = [row for row in self._rows if row.cells == self._header.cells]
            self._leave_out(repeats, "as headings")
        self._leave_out(rows.summing_up(self._rows, places), "as totals or averages")
        units = [row for row in self._rows[:1] if rows.is_units(row)]
        self._leave_out(units, "as units")
        outcome = self._places.get(WON)
        further = [row for row in self._rows if row.continues(places)]
        self._leave_out(further, "as merged with the game above")
        given_up = [row for row in self._rows if marks.word_of(row[outcome]) in marks.ABANDONED]
        self._leave_out(given_up, "as unfinished")
        # Where only the wins are marked, a date alone may be all that a lost game leaves.
        is_marked = (
            places == [outcome] and marks.Marks(self._cells(WON), is_outcome=True).blank_is_no
        )
        empty = [
            row
            for row in self._rows
            if rows.is_unused_checkbox(row, self._rows)
            or not (is_marked or any(row[at] or at in row.faults for at in places))
        ]
        self._leave_out(empty, "with nothing recorded")
        if not self._rows:
            raise InputError(f"{self._grid.name} has no games under its headings")

    def _cells(self, key: str) -> list[str]:
        return [row[self._places[key]] for row in self._rows]

    def _title(self, at: int) -> str:
        heading = tidy(self._header[at])[:60]
        return f"'{heading}'" if heading else f"column {column_letters(at)}"

    def _cell(self, row: SheetRow, key: str, read: Callable[[str], T]) -> T:
        at = self._places[key]
        if at in row.faults and not (key == MINUTES and is_clock(row[at])):
            raise self._grid.refusal(row, f"under {self._title(at)}, {row.faults[at]}")
        try:
            return read(row[at])
        except ValueError as error:
            cause = f"{self._title(at)} (column {column_letters(at)}) {error}"
            raise self._grid.refusal(row, cause) from None

    def _drop(self, key: str, why: str) -> None:
        self._reasons[self._places.pop(key)] = why

    def _seats(self) -> list[int]:
        usual = self._baseline.settings.seat_count()
        if PLAYERS not in self._places:
            self.tables[usual] = self._baseline
            return [usual] * len(self._rows)
        seats = [self._cell(row, PLAYERS, self._table_size) for row in self._rows]
        if blanks := sum(map(marks.is_unknown, self._cells(PLAYERS))):
            self.notes.append(
                f"The number of players is blank in {plural(blanks, 'game')}, and taken to be "
                f"{usual}. To change that, add --set players=N."
            )
        self.tables = dict(sorted(self.tables.items()))
        return seats

    def _table_size(self, cell: str) -> int:
        baseline, usual = self._baseline, self._baseline.settings.seat_count()
        size = usual if marks.is_unknown(cell) else marks.read_players(cell)
        if size == usual:
            self.tables[size] = baseline
        elif size not in self.tables:
            if "players" not in type(baseline.settings).model_fields:
                raise ValueError(f"is {size}, but this game is for {plural(usual, 'player')}")
            try:
                self.tables[size] = change(baseline, {"players": size})
            except InputError as error:
                raise ValueError(f"is {size}, which the game refuses: {error}") from None
        return size

    def _won(self, seats: Sequence[int]) -> list[bool | None]:
        is_competitive = self._baseline.game.competitive
        if SEAT_THAT_WON in self._places:
            cells = self._cells(SEAT_THAT_WON)
            if WON in self._places or not is_competitive:
                self._drop(SEAT_THAT_WON, "")
            elif not any(cell[-1:].isdecimal() for cell in cells):
                self._drop(SEAT_THAT_WON, "it has no seat numbers")
            else:
                return [
                    self._cell(row, SEAT_THAT_WON, functools.partial(_first_seat_won, size))
                    for row, size in zip(self._rows, seats, strict=True)
                ]
        if WON not in self._places:
            return [None] * len(self._rows)
        if is_competitive:
            title = self._title(self._places[WON])
            self.notes.append(f"{title} is taken to say whether the first seat won.")
        return self._marks(WON)

    def _marks(self, key: str, blank_may_be_no: bool = True) -> list[bool | None]:
        column = marks.Marks(self._cells(key), is_outcome=key == WON)
        column.blank_is_no &= blank_may_be_no
        read = [self._cell(row, key, column.read) for row in self._rows]
        if column.blank_is_no and False in read:
            title = self._title(self._places[key])
            self.notes.append(f"{title} never says no, so its blanks are read as no.")
        return read

    def _minutes(self) -> list[float | None]:
        blank: list[float | None] = [None] * len(self._rows)
        if MINUTES not in self._places:
            return blank
        column = Durations(self._header[self._places[MINUTES]], self._cells(MINUTES))
        if column.may_be_time_of_day:
            self._drop(MINUTES, "it may be the time of day; if not, call it 'minutes'")
            return blank
        if column.note:
            self.notes.append(column.note)

        def read(cell: str) -> float | None:
            return None if marks.is_unknown(cell) else column.minutes(cell)

        return [self._cell(row, MINUTES, read) for row in self._rows]

    def _measures(self, columns: Mapping[str, Column]) -> list[str]:
        """Those of the whole game come before those of one seat, level or card."""
        names = [name for name in self._places if name in columns and any(self._cells(name))]
        for name in [name for name in names if decimals_of(columns[name].measure)]:
            self._drop(name, "it holds fractions, and a fit goes by whole numbers")
            names.remove(name)
        names.sort(key=lambda name: columns[name].measure.axis is not None)
        for name in names[MOST_MEASURES:]:
            self._drop(name, f"the limit is {MOST_MEASURES} measures")
        return names[:MOST_MEASURES]

    def _values(self, name: str, seats: Sequence[int]) -> list[int | None]:
        own = {size: recordable([each.schema]).get(name) for size, each in self.tables.items()}
        measure = next(column.measure for column in own.values() if column)
        if isinstance(measure, Chance):
            is_always_there = not measure.optional and all(own.values())
            read = self._marks(name, blank_may_be_no=is_always_there)
            return [None if each is None else int(each) for each in read]
        return [
            self._cell(row, name, functools.partial(_value, own[size], self.tables[size]))
            for row, size in zip(self._rows, seats, strict=True)
        ]

    def _columns_note(self, columns: Mapping[str, Column]) -> str:
        used, unused = [], []
        keys = {at: key for key, at in self._places.items()}
        for at in range(max(len(row.cells) for row in (self._header, *self._rows))):
            heading, is_filled = self._header[at], any(row[at] for row in self._rows)
            if at in keys and is_filled:
                key = keys[at]
                meaning = title_of(columns[key]) if key in columns else key
                is_plain = slug(heading) in ("won", slug(meaning).removeprefix("the_"))
                used.append(self._title(at) + ("" if is_plain else f" ({_lower(meaning)})"))
            elif heading or is_filled:
                why = self._reasons.get(at, "" if is_filled else "empty")
                if is_filled and not self._headings.meaning(heading):
                    slip = self._headings.slip_for(heading)
                    why = f"did you mean '{slip}'?" if slip else ""
                unused.append(self._title(at) + (f" ({why})" if why else ""))
        read = f"Read {plural(len(self._rows), 'game')} from {self._grid.name}."
        return f"{read} Columns used: {listed(used)}. Not used: {listed(unused) or 'none'}."


def _has_any(column: Sequence[object]) -> bool:
    return any(each is not None for each in column)


def _lower(title: str) -> str:
    return title[:1].lower() + title[1:]


def _first_seat_won(seats: int, cell: str) -> bool | None:
    if marks.is_unknown(cell):
        return None
    if marks.word_of(cell) in ("tie", "draw", "none"):
        return False
    seat = marks.read_whole(cell, ("seat", "player", "p"))
    if not 1 <= seat <= seats:
        raise ValueError(f"must be a seat from 1 to {seats}, not {seat}")
    return seat == 1


def _value(column: Column | None, scenario: Scenario, cell: str) -> int | None:
    if marks.is_unknown(cell):
        return None
    if column is None:
        size = plural(scenario.settings.seat_count(), "player")
        raise ValueError(f"must be blank, as a game of {size} does not have it")
    measure = column.measure
    if isinstance(measure, Time | Category) and marks.word_of(cell) in ("never", "none"):
        if "none" not in column.options:
            return None
    if isinstance(measure, Category):
        return marks.read_option(cell, column)
    value = marks.read_whole(cell, [measure.name, *getattr(measure, "unit", "").split()])
    if isinstance(measure, Stage) and value not in (stages := measure.stages(scenario.settings)):
        raise ValueError(f"must be from {stages[0]} to {stages[-1]}, not {value}")
    if measure in OWN_MEASURES and value < 0:
        raise ValueError(f"must be 0 or more, not {value}")
    return value
