"""The columns that a scenario has if it `counts_cards`: one for each seat and card."""

from dataclasses import replace

from balance.core.measures import Number
from balance.core.settings import DeckSettings, Settings
from balance.engine.schema import Column, Schema

OFFERED = Number("seat was offered", "Had a chance to take the card", axis="card")
TAKEN = Number("seat took", "Copies taken", axis="card")
"""No author's measure can have these names."""


def with_card_counts(schema: Schema, settings: Settings) -> Schema:
    assert isinstance(settings, DeckSettings)
    columns = [
        Column(f"{measure.name}.{seat}.{card}", measure)
        for measure in (OFFERED, TAKEN)
        for seat in range(settings.seat_count())
        for card in settings.cards
    ]
    return replace(schema, columns=(*schema.columns, *columns))
