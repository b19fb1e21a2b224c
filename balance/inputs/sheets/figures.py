"""What one row says of its card's figures."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from balance.core.dice import Dice
from balance.inputs.names import tidy
from balance.inputs.shapes import Shape
from balance.inputs.sheets.cells import is_blank, is_none, is_number, read_figure
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.groups import deck_named
from balance.inputs.sheets.rows import CardRow
from balance.inputs.sheets.units import unit_of, without_unit

CardData = dict[str, Any]


def figures_of(card: Mapping[str, Any]) -> CardData:
    """What decides how a card plays."""
    return {name: value for name, value in card.items() if name not in ("name", "aliases")}


@dataclass(eq=False)
class Said:
    entry: CardRow
    given: CardData = field(default_factory=dict)
    odd: dict[str, str] = field(default_factory=dict)
    """The cells that are no number, in a column of numbers or of dice."""
    dashes: set[str] = field(default_factory=set)
    """The figures that are given only by a dash."""
    units: dict[str, str] = field(default_factory=dict)
    """Those that were left off its numbers."""

    @property
    def values(self) -> CardData:
        """All by which it can differ from another row."""
        return self.given | self.odd


class FigureReader:
    def __init__(
        self,
        fields: Mapping[str, Shape],
        defaults: CardData,
        cards: Iterable[CardData],
        entries: list[CardRow],
        decks: Iterable[str],
    ) -> None:
        self.fields, self.defaults, self.decks = fields, defaults, tuple(decks)
        self._cards = list(cards)
        self._units = {
            figure: unit_of(each.row[each.sheet.columns.figures.get(figure)] for each in entries)
            for figure, held in fields.items()
            if held.is_number and str not in held.scalars
        }
        self.reads_groups = DECK in fields and any(
            entry.deck and (not self.decks or deck_named(entry.deck, self.decks))
            for entry in entries
        )

    def read(self, entries: list[CardRow]) -> list[Said]:
        rows = list(map(self._row, entries))
        for name, shape in self.fields.items():
            if name != "aliases" and shape.item and shape.item.scalars == {str}:
                self._spell_alike(name, rows)
        return rows

    def _row(self, entry: CardRow) -> Said:
        said, row = Said(entry), entry.row
        if name := tidy(row[entry.sheet.columns.name]):
            said.given["name"] = name
        cells = {figure: row[column] for figure, column in entry.sheet.columns.figures.items()}
        for figure, column in entry.sheet.columns.figures.items():
            if column in row.faults:
                is_text = not _is_reckoned(self.fields[figure])
                if column in row.formulas or not is_text:
                    raise entry.refusal(row.faults[column])
        if entry.deck and self.reads_groups:
            cells[DECK] = deck_named(entry.deck, self.decks) or entry.deck
        for figure, cell in cells.items():
            shape = self.fields[figure]
            if unit := self._units.get(figure):
                cell, said.units[figure] = without_unit(cell), unit
            if cell and (not is_blank(cell) or self._is_a_word(cell, figure)):
                try:
                    said.given[figure] = read_figure(cell, shape)
                except ValueError as error:
                    if is_number(cell) or not _is_reckoned(shape):
                        raise entry.refusal_of(figure, str(error)) from None
                    said.odd[figure] = cell
            elif cell and figure in self.defaults and is_none(self.defaults[figure]):
                said.given[figure] = self.defaults[figure]
                said.dashes.add(figure)
        return said

    def _is_a_word(self, dash: str, figure: str) -> bool:
        """Whether the game itself uses a dash as one of this figure's values."""
        is_used = any(card.get(figure) == dash for card in self._cards)
        return is_used or dash in self.fields[figure].words

    def _spell_alike(self, figure: str, rows: list[Said]) -> None:
        """`Fire` and `fire` are one tag, or play would find only one of them."""
        own = {tag for card in self._cards for tag in card.get(figure) or ()}
        lists = [said.given[figure] for said in rows if isinstance(said.given.get(figure), list)]
        tags = {tag for each in lists for tag in each if isinstance(tag, str)}
        spellings = {tag.casefold(): tag for tag in (*sorted(tags), *sorted(own))}
        for each in lists:
            each[:] = [spellings[t.casefold()] if t in tags - own else t for t in map(str, each)]


def _is_reckoned(shape: Shape) -> bool:
    return shape.is_number or Dice in shape.scalars
