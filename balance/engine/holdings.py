"""Companions that note which cards each seat was offered and took, as the players move round."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from balance.core.measures import ABSENT, LARGEST_VALUE, Number
from balance.engine import winners
from balance.engine.added import Added
from balance.engine.card_counts import OFFERED, TAKEN
from balance.engine.rotation import Rotation
from balance.engine.scenario import Scenario
from balance.engine.schema import WINNER_ROW

_DECIMALS = 3
ON_OFFER = Number("card_on_offer", "Share of games with a chance to take it", decimals=_DECIMALS)
TOOK = Number("first_player_took", "Copies that the first player took", decimals=_DECIMALS)
WINNERS_TOOK = Number("winners_took", "Copies that a winner took", decimals=_DECIMALS)
OTHERS_TOOK = Number("others_took", "Copies that another seat took", decimals=_DECIMALS)


@dataclass(frozen=True)
class Holdings(Rotation):
    """`ON_OFFER` and `TOOK` are the first player's, over all the seats."""

    def scenarios(self, main: Scenario) -> list[Scenario]:
        seatings = super().scenarios(main)
        counting = {each: replace(each, counts_cards=True) for each in seatings}
        return [counting[each] for each in seatings]

    def lay_out(self, added: Added, main: Scenario) -> None:
        super().lay_out(added, main)
        for measure in ON_OFFER, TOOK, WINNERS_TOOK, OTHERS_TOOK:
            added.family(measure, main.settings.card_names())  # type: ignore[attr-defined]

    def rows(self, main: Scenario, played: Sequence[np.ndarray]) -> list[np.ndarray]:
        schema, seats = main.company[0].schema, range(len(played))
        columns = [schema.columns_of(each.name) for each in (OFFERED, TAKEN)]
        usual = super().rows(main, [np.delete(rows, np.ravel(columns), 0) for rows in played])
        offered, taken = (np.reshape(each, (len(seats), -1)) for each in columns)
        own = [
            _in_steps(np.mean([played[seat][places[seat]] for seat in seats], axis=0))
            for places in (offered, taken)
        ]
        has_won = winners.won(played[0][WINNER_ROW], len(seats))
        is_decided = has_won.any(axis=0) & ~has_won.all(axis=0)
        for among in has_won, ~has_won:
            copies = (played[0][taken] * among[:, None]).sum(axis=0) / among.sum(axis=0).clip(1)
            own.append(np.where(is_decided, _in_steps(copies), ABSENT))
        return [*usual, *(row for family in own for row in family)]


def _in_steps(values: np.ndarray) -> np.ndarray:
    return np.rint(values * 10**_DECIMALS).clip(0, LARGEST_VALUE)
