"""What it costs to rotate seats, and what the race saves in a search for pairs."""

from collections.abc import Iterator

import balance
from benchmarks.cards import EXAMPLES
from benchmarks.timing import Finding, ratio_at_most, seconds, side_by_side

_DEALS = 10_000
_ENTRANTS = ["trader", "raider", "trader:spite=0.5", "trader:spite=3"]
_GAMES_A_DEAL = len(_ENTRANTS) * (len(_ENTRANTS) - 1)
_HOUSE_PAIRS, _HOUSE_CARDS, _GAMES = 120, 16, 100_000


def rivals() -> Iterator[Finding]:
    harbour = EXAMPLES / "harbour.py"
    times = side_by_side(
        lambda: balance.tournament(harbour, player=_ENTRANTS, games=_DEALS),
        lambda: balance.simulate(harbour, games=_DEALS * _GAMES_A_DEAL),
    )
    yield ratio_at_most("A tournament of Harbour, against as many plain games", times, 1.5)
    balance.simulate("zombies", games=1000)
    one = seconds(lambda: balance.simulate("zombies", games=10 * _GAMES)) / 10
    raced = seconds(lambda: balance.impact("zombies", pairs=True, games=_GAMES))
    every = one * (1 + _HOUSE_CARDS + _HOUSE_PAIRS)
    yield ratio_at_most("The house's pairs, against playing them all in full", [raced, every], 1)
