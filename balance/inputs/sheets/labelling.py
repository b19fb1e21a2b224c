"""Makes each row of a copy say which card it is, with ids where names or figures will not do."""

from collections.abc import Callable, Mapping

from balance.errors import InputError
from balance.inputs.keys import entry_named
from balance.inputs.names import slug
from balance.inputs.sheets.columns import Columns
from balance.inputs.sheets.figures import CardData
from balance.inputs.sheets.grid import Edits, Value
from balance.inputs.sheets.making import Listed
from balance.inputs.sheets.vocabulary import IDS, heading_word

Cards = Mapping[str, CardData]


class Labels:
    def __init__(
        self, columns: Columns, published: Cards, edits: Edits, new_column: Callable[[str], int]
    ) -> None:
        self.columns, self.published = columns, published
        self.edits, self.new_column = edits, new_column
        self.id_column, self.name_column = columns.card, columns.name

    def _identifies(self, label: str, key: str) -> bool:
        try:
            return bool(label) and (entry_named(label, self.published) or slug(label)) == key
        except InputError:  # Two cards have that name.
            return False

    def _is_plain(self, key: str, label: str, card: CardData) -> bool:
        """Whether `label` alone says both which card a row is and what it is called."""
        implied = (self.published[key]["name"] or key) if key in self.published else label
        return self._identifies(label, key) and slug(implied) == slug(card["name"] or key)

    def settle(self, listed: Mapping[str, Listed], cards: Cards, *, by_figures: bool) -> None:
        """Gives the sheet ids and names apart, if some card's name does not imply its id.

        With `by_figures`, cards that share a name, or have none, are left to be known by those.
        """
        rows = {key: found.entries for key, found in listed.items() if key in cards}
        labels = {key: card["name"] or key for key, card in cards.items()}
        labels |= {key: entries[0].name for key, entries in rows.items()}
        odd = {key for key in cards if not self._is_plain(key, labels[key], cards[key])}
        odd |= {k for k in rows if not all(self._identifies(e.name, k) for e in rows[k])}
        if by_figures:
            odd = {key for key in odd if key in listed and not listed[key].is_by_figures}
        if self.name_column is not None:
            odd |= {key for key in rows if listed[key].card["name"] != cards[key]["name"]}
        elif odd or (self.id_column is None and not by_figures):
            self._add_columns()
            odd = set(cards) if self.id_column != self.columns.card or by_figures else odd
        for key in odd & rows.keys():
            assert self.id_column is not None and self.name_column is not None
            name = cards[key]["name"] or key
            for entry in rows[key]:
                if self.id_column != self.columns.card or not self._identifies(entry.name, key):
                    self.edits.put(entry.row, self.id_column, key)
                shown = entry.row[self.name_column]
                if not self._is_plain(key, shown, cards[key]) and slug(shown) != slug(name):
                    self.edits.put(entry.row, self.name_column, name)

    def _add_columns(self) -> None:
        header, columns = self.columns.header, self.columns
        names = {heading_word(header[n]): n for n in (columns.card, *columns.other_names)}
        taken = names.keys() | {heading_word(header[n]) for n in columns.others}
        if heading_word(header[self.id_column]) not in IDS:
            free = (each for each in ("id", "card", "cardid") if each not in taken)
            self.id_column = self.new_column(next(free, "id"))
        self.name_column = names["name"] if "name" in names else self.new_column("name")

    def of_new_row(self, key: str, card: CardData) -> dict[int, Value]:
        name = card["name"] or key
        cells = {self.columns.card: name}
        if self.name_column is not None:
            cells |= {self.name_column: name, self.id_column: key}
        return {column: cell for column, cell in cells.items() if column is not None}
