"""The zombie deck: what each card is worth, and a deck that newcomers win at every table size."""

from study import REPORTS, publish

import balance

GAMES = 100_000

worth = balance.impact("zombies", games=GAMES)
tuned = balance.tune(
    "zombies",
    vary="deck.*",
    target="win_rate=65%..75%",
    keep="deck_size=55",
    across="players=2..5",
    games=GAMES,
    save=REPORTS / "zombies-deck.csv",
    force=True,
)
findings = [
    "## What each card is worth",
    *worth.findings,
    "## A 55-card deck that `greedy` wins 65% to 75% of the time",
    *tuned.findings,
]
if tuned.reached:
    findings.append("[The deck, as a sheet](zombies-deck.csv).")
key = next(iter(worth.figures().values()))
publish("zombies-deck", "The zombie deck", findings, key, [worth, tuned])
