"""Works out the fewest edits that make a designer's own sheet hold another deck."""

import re
from collections.abc import Mapping

from balance.inputs.names import slug
from balance.inputs.sheets.cards import CardData, CardSheet, Listed
from balance.inputs.sheets.cells import write_figure
from balance.inputs.sheets.delimited import edit_delimited
from balance.inputs.sheets.grid import Edits, NewRow, Value, column_letters


def edited_copy(
    sheet: CardSheet,
    deck: Mapping[str, int],
    cards: Mapping[str, CardData],
    published: Mapping[str, CardData],
) -> bytes:
    plan = _Plan(sheet)
    for key, card in cards.items():
        if key in sheet.cards:
            plan.change(sheet.cards[key], deck.get(key, 0), card)
        elif deck.get(key) or card != sheet.before.get(key):
            plan.add(key, deck.get(key, 0), card, published.get(key, {}))
    plan.update_totals()
    opened = sheet.listing.sheet
    if opened.text:
        return edit_delimited(opened.text, sheet.grid, plan.edits)
    from balance.inputs.sheets.workbook_edits import edit_workbook

    return edit_workbook(opened.content, sheet.grid, plan.edits)


class _Plan:
    def __init__(self, sheet: CardSheet) -> None:
        self.sheet, self.columns, self.edits = sheet, sheet.columns, Edits()
        self.last = sheet.listing.entries[-1].row
        self.figures = dict(sheet.columns.figures)
        self.counts = {entry.row.number: entry.count for entry in sheet.listing.entries}
        """The copies that each row will stand for, with the rows added after it."""
        filled = (n for row in sheet.grid.rows for n, cell in enumerate(row.cells) if cell)
        self.width = max(filled) + 1

    def _column(self, figure: str) -> int:
        """The figure's column, which is added if the sheet has none."""
        if figure == "name" and self.columns.name is not None:
            return self.columns.name
        if figure not in self.figures:
            self.figures[figure], self.width = self.width, self.width + 1
            self.edits.put(self.columns.header, self.figures[figure], figure)
        return self.figures[figure]

    def _cells(self, card: CardData, old: CardData) -> dict[int, Value]:
        changed = (name for name in card | old if card.get(name) != old.get(name))
        return {
            self._column(name): write_figure(card.get(name))
            for name in changed
            if name in self.figures or card.get(name) not in (None, "", []) or old.get(name)
        }

    def change(self, listed: Listed, count: int, card: CardData) -> None:
        for column, value in self._cells(card, listed.card).items():
            for entry in listed.entries:
                self.edits.put(entry.row, column, value)
        more = count - listed.count
        for entry in reversed(listed.entries):
            step = max(more, -entry.count)
            more -= step
            self.counts[entry.row.number] += step
            if not self.columns.counts and step < 0:
                self.edits.dropped.add(entry.row.number)
            elif not self.columns.counts and step > 0:
                self.edits.after.setdefault(entry.row.number, [])[:0] = [NewRow({}, True)] * step
            for column in self.columns.counts:
                if step or self._may_follow_another(entry.row.formulas.get(column, "")):
                    self.edits.put(entry.row, column, entry.count + step)

    def _may_follow_another(self, formula: str) -> bool:
        """Whether a count's formula reads the counts, and so would move when they do."""
        letters = "|".join(map(column_letters, self.columns.counts))
        return bool(re.search(rf"(?<![A-Z])({letters})(\$?\d|:)", formula))

    def add(self, key: str, count: int, card: CardData, published: CardData) -> None:
        name = card.get("name") or key
        stands_for_id = self.columns.name is None and key in (slug(name), self.sheet.known(name))
        old = published or {"name": name}
        cells = self._cells(card, old) | dict.fromkeys(self.columns.counts, count)
        cells[self.columns.card] = name if stands_for_id else key
        if self.columns.name is not None:
            cells[self.columns.name] = name
        rows = [NewRow(cells, False)] * (1 if self.columns.counts else count)
        self.edits.after.setdefault(self.last.number, []).extend(rows)
        self.counts[self.last.number] += count

    def update_totals(self) -> None:
        for total in self.sheet.listing.totals:
            size = sum(self.counts[entry.row.number] for entry in total.of)
            if total.column in total.row.formulas:
                self.edits.results[total.row.number, total.column] = size
            elif size != sum(entry.count for entry in total.of):
                self.edits.put(total.row, total.column, size)
