"""The zombie deck: what its cards and five new ones are worth, and a deck for newcomers."""

from study import REPORTS, points, publish, table

import balance

GAMES = 100_000
NEW_CARDS = {
    "armour": {"name": "Armour", "kind": "gear", "absorbs": 1},
    "torch": {"name": "Torch", "kind": "gear", "peeks": 1},
    "running_shoes": {"name": "Running shoes", "kind": "gear", "move_bonus": 1},
    "bear_trap": {"name": "Bear trap", "kind": "trap", "bite": 1, "skips": 1},
    "crawler": {"name": "Crawler", "kind": "monster", "no_flight": True},
}
FAMILIAR = {"first_aid_kit": "First-aid kit", "zombie": "Zombie"}
STRATEGIES = ("greedy", "expert")


def prices() -> str:
    """Each card, added twice to the published deck."""
    deck = balance.rules("zombies").to_dict()["settings"]["deck"]
    variants = [f"deck.{key}={deck.get(key, 0) + 2}" for key in (*NEW_CARDS, *FAMILIAR)]
    settings = {f"cards.{key}": card for key, card in NEW_CARDS.items()}
    results = [
        balance.compare("zombies", variants, settings=settings, strategy=strategy, games=GAMES)
        for strategy in STRATEGIES
    ]
    rows = [[card["name"], _figures(card)] for card in NEW_CARDS.values()]
    rows += [[name, "As published, for scale"] for name in FAMILIAR.values()]
    for result in results:
        for row, variant in zip(rows, result.variants[1:], strict=True):
            row.append(points(variant))
    return table(["Two more of", "Figures", *(f"`{each}`" for each in STRATEGIES)], rows)


def _figures(card: dict[str, object]) -> str:
    shown = [f"`{key} = {str(value).lower()}`" for key, value in card.items() if key != "name"]
    return ", ".join(shown)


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
    "## Five new cards",
    f"The change in the win rate, in points, over {GAMES:,} paired games with four players.",
    prices(),
    "## A 55-card deck that `greedy` wins 65% to 75% of the time",
    *tuned.findings,
]
if tuned.reached:
    findings.append("[The deck, as a sheet](zombies-deck.csv).")
key = next(iter(worth.figures().values()))
publish("zombies-deck", "The zombie deck", findings, key, [worth, tuned])
