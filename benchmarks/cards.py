"""The card kit: what its shuffles cost in time, and what they save in games."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import balance
from benchmarks.timing import Finding, ratio_at_most, side_by_side

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"
_CHANGES = {"lighthouse": 5, "clipper": 6, "trawler": 4, "smuggler": 3, "tavern": 5, "corsair": 5}
_GAMES = 50_000
# The same game, with each reshuffle from the turn's dice and in the order of the discards.
_BY_THE_TURN = {
    "game.hidden.decks[seat].deal(hand, 5, discards)": "deal(game, seat, 5)",
    "game.hidden.decks[seat].deal(hand, face.draw, state.discards[seat])": (
        "deal(game, seat, face.draw)"
    ),
    "def take_turn(": """def deal(game, seat, count):
    deck = game.hidden.decks[seat]
    left = count - deck.deal(game.private[seat], count)
    if left:
        balance.reshuffle(deck, game.state.discards[seat], game.dice)
        deck.deal(game.private[seat], left)


def take_turn(""",
}


def _harbour(folder: Path, name: str, edits: dict[str, str]) -> Any:
    text = (EXAMPLES / "harbour.py").read_text(encoding="utf-8")
    for old, new in edits.items():
        if old not in text:
            raise RuntimeError(f"harbour.py no longer has: {old}")
        text = text.replace(old, new)
    shutil.copy(EXAMPLES / "harbour.csv", folder)
    path = folder / f"{name}.py"
    path.write_text(text, encoding="utf-8")
    return path


def _games_saved(game: Path, card: str, cost: int) -> float:
    """The variance of the difference in the first seat's wins, unpaired over paired."""
    before, after = (
        balance.simulate(game, games=_GAMES, settings=settings)
        .table["outcome"]
        .eq("win")
        .to_numpy(float)
        for settings in ({}, {f"cards.{card}.cost": cost})
    )
    return float((np.var(before) + np.var(after)) / np.var(after - before))


def card_kit() -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        games = [_harbour(Path(folder), *each) for each in (("own", {}), ("turn", _BY_THE_TURN))]
        for card, cost in _CHANGES.items():
            own, by_the_turn = (_games_saved(game, card, cost) for game in games)
            shown = f"{own:.2f}× ({by_the_turn:.2f}× with `reshuffle`)"
            yield Finding(f"Games saved by pairing, Harbour with {card} at {cost}", shown)
        works = [
            lambda game=game: balance.simulate(game, games=_GAMES, threads=1) for game in games
        ]
        yield ratio_at_most("Harbour, against `reshuffle`", side_by_side(*works, repeats=9), 1.3)
