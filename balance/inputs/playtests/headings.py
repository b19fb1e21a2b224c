"""Finds a log's header row, and what each column records."""

import re
from collections.abc import Iterable, Mapping

from balance.engine.schema import OUTCOME, WINNER, Column, Schema
from balance.inputs.names import near_name, slug
from balance.inputs.sheets.cells import is_number
from balance.inputs.sheets.grid import Grid, SheetRow, column_letters

# No measure can have these names, which are no Python names.
WON, SEAT_THAT_WON, MINUTES, PLAYERS = "the outcome", "the winner", "the minutes", "the players"
TURNS = "turns"

_PLAIN = {
    WON: "won win wins winloss winlose wonlost wl victory outcome didwewin wewon победа",
    MINUTES: "minutes mins min playtime playingtime timeminutes timemin timemins durationminutes "
    "durationmin durationmins lengthminutes lengthmin lengthmins минуты минут",
    PLAYERS: "players playercount nplayers tablesize seats игроки игроков",
    TURNS: "turns turncount ходы ходов",
    "rounds": "rounds roundcount раунды раундов",
}
_VAGUE = {
    WON: "result success результат исход",
    SEAT_THAT_WON: "winner winningseat",
    MINUTES: "duration length time hours seconds время длительность",
}
"""These count only where no other heading means the same."""
_FILLERS = frozenset("number num no nr of total game the in played taken reached final".split())
_BRACKETS = re.compile(r"\((.*)\)|\[(.*)\]")
_DEEPEST_HEADER = 100


def recordable(schemas: Iterable[Schema]) -> dict[str, Column]:
    """The game's columns that a log may have too, by name."""
    columns = (column for schema in schemas for column in schema.columns)
    return {each.name: each for each in columns if each.measure not in (OUTCOME, WINNER)}


def title_of(column: Column) -> str:
    return column.measure.title + (f", {column.label}" if column.label else "")


def _whole(heading: str) -> str:
    return slug(heading[:200]).replace("_", "")


def _bare(heading: str) -> str:
    """Without brackets and small words: "No. of turns (all seats)" is `turns`."""
    words = slug(_BRACKETS.sub(" ", heading[:200])).split("_")
    return "".join(word for word in words if word not in _FILLERS)


class Headings:
    """What the headings of one game's log may be."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._names = {_whole(name): name for name in columns}
        self._plain = {word: key for key, words in _PLAIN.items() for word in words.split()}
        self._vague = {word: key for key, words in _VAGUE.items() for word in words.split()}
        for spelling in (_whole, _bare):
            for name, column in columns.items():
                for text in (name, title_of(column), f"{column.measure.name} {column.label}"):
                    self._plain.setdefault(spelling(text), name)
        self._plain.pop("", None)

    def meaning(self, heading: str) -> tuple[str, int] | None:
        """What a heading stands for, and how surely: the lower, the surer."""
        whole, bare = _whole(heading), _bare(heading)
        if whole in self._names:
            return self._names[whole], 0
        if whole in self._plain:
            return self._plain[whole], 0
        if {"per", "each"} & set(slug(heading[:200]).split("_")):  # Turns (each)
            return None
        if key := self._plain.get(bare):
            return key, 0
        if (key := self._vague.get(bare)) == MINUTES and (unit := _BRACKETS.search(heading)):
            if counted := self._plain.get(_bare(unit[1] or unit[2] or "")):  # Length (turns)
                return counted, 0
        return (key, 1 + list(self._vague).index(bare)) if key else None

    def slip_for(self, heading: str) -> str | None:
        """The heading that an unknown one may have been meant for."""
        return near_name(heading, ["minutes", "players", *self._names.values()])

    def header_of(self, grid: Grid) -> SheetRow | None:
        """The row with the most headings. A title above it has fewer, or stands alone."""

        def merit(row: SheetRow) -> tuple[int, bool]:
            cells = [cell for cell in row.cells if cell]
            known = sum(self.meaning(cell) is not None for cell in cells)
            if known < 2 and any(map(is_number, cells)):  # a game that was "won"
                return 0, False
            return known, len(cells) > 1

        best = max(grid.rows[:_DEEPEST_HEADER], key=merit, default=None)
        return best if best and merit(best)[0] else None

    def merit(self, grid: Grid) -> tuple[int, int]:
        """For choosing a text file's delimiter."""
        if header := self.header_of(grid):
            return sum(self.meaning(cell) is not None for cell in header.cells), len(header.cells)
        return 0, max((len(row.cells) for row in grid.rows[:1]), default=0)

    def places(self, grid: Grid, header: SheetRow) -> dict[str, int]:
        """Where each thing is recorded, from left to right."""
        found: dict[str, tuple[int, int]] = {}
        meanings = [(m, at) for at, cell in enumerate(header.cells) if (m := self.meaning(cell))]
        for (key, doubt), at in sorted(meanings, key=lambda each: each[0][1]):
            first_doubt, first = found.setdefault(key, (doubt, at))
            if first != at and first_doubt == doubt:
                raise grid.refusal(
                    header,
                    f"columns {column_letters(first)} ('{header[first]}') and "
                    f"{column_letters(at)} ('{header[at]}') record the same thing. Rename one.",
                )
        return {key: at for key, (_, at) in sorted(found.items(), key=lambda each: each[1][1])}
