"""A game made from a sheet, as `new` makes one, with nothing to play."""

from pydantic import create_model

import balance
from balance.inputs import ChosenColumns, read_baseline, read_sheet_cards, settings_data
from tests.inputs.samples import State


class Designed:
    """Making one checks that its sheet reads back as the very same deck."""

    def __init__(self, path, name=None, count=None):
        self.path, self.chosen = path, ChosenColumns(name, count)
        sheet = read_sheet_cards(path, self.chosen)
        self.counts = {card.id: card.count for card in sheet.cards}
        self.values = {card.id: card.values for card in sheet.cards}
        self.types = {field.name: field.source for field in sheet.fields}
        self.notes = "\n".join(sheet.notes)
        fields = {field.name: (field.annotation, field.default) for field in sheet.fields}
        card = create_model("Card", __base__=balance.Card, **fields)
        deck = {each.id: (each.count, card(name=each.name, **each.values)) for each in sheet.cards}
        self.game = balance.Game(
            name="designed", settings=balance.with_deck(deck), state=State, play=lambda game: 0
        )
        again = self.read(path)
        assert settings_data(again.scenario) == settings_data(read_baseline(self.game).scenario)
        self.notes_again = "\n".join(again.notes)
        assert "The counts are unchanged" in self.notes_again
        assert "is changed" not in self.notes_again

    def read(self, path):
        return read_baseline(self.game, deck=path, chosen=self.chosen)

    def column(self, field):
        return {key: values[field] for key, values in self.values.items()}
