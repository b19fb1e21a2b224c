"""How well players learn with the default settings, and how fast they then play."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import balance
from benchmarks.timing import Finding, side_by_side
from tests.learning import references

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"
_FRESH = {"seed": 1, "games": 200_000}


def _at_least(what: str, share: float, interval: Any, least: float, aim: float) -> Finding:
    shown = f"{share:.1%} ({interval[0]:.1%} to {interval[1]:.1%})"
    return Finding(what, shown, f"≥ {least:.1%}; aim {aim:.1%}", share >= least)


def _speed(name: str, game: Any, player: Any, games: int) -> Finding:
    """Beside the game's default strategy, on one core."""
    own, written = side_by_side(
        lambda: balance.simulate(game, strategy=player, games=games, threads=1),
        lambda: balance.simulate(game, games=games, threads=1),
    )
    shown = f"{own / written:.1f}× the time of the written one ({games / own:,.0f} games a second)"
    return Finding(f"A learned player of {name}, in every seat", shown)


def learn_pig() -> Iterator[Finding]:
    game, player = EXAMPLES / "pig.py", balance.learn(EXAMPLES / "pig.py").strategy
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder) / "rolls.npy", references.optimal_pig())
        optimal = Path(folder) / "optimal.py"
        optimal.write_text(references.OPTIMAL_PIG, encoding="utf-8")
        met = balance.tournament(game, player=[player, optimal], **_FRESH)
    what = "Pig, 30 s: against optimal play"
    yield _at_least(what, met.matrix[0][1], met.matrix_ci[0][1], 0.485, 0.497)
    yield _speed("Pig", game, player, 200_000)


def learn_salvage() -> Iterator[Finding]:
    game = EXAMPLES / "salvage.py"
    played = balance.simulate(game, strategy=balance.learn(game).strategy, seed=1, games="2M")
    yield _at_least("Salvage, 30 s", played.win_rate, played.win_rate_ci, 0.595, 0.608)


def learn_kuhn() -> Iterator[Finding]:
    game = EXAMPLES / "kuhn.py"
    player = balance.learn(game, mix=True).strategy
    games = balance.simulate(game, strategy=player, seed=1, games="2M").table
    lost = references.kuhn_exploitability(references.kuhn_policy(games))
    what = "Kuhn poker, `--mix`, 30 s: chips lost to the best reply"
    yield Finding(what, f"{lost:.4f}", "≤ 0.02; aim 0.005", lost <= 0.02)


def _on_fresh_games(what: str, game: str, least: float, aim: float, **how: Any) -> Finding:
    player = balance.learn(game, strategy="greedy", **how).strategy
    played = balance.simulate(game, strategy=player, seed=1, games=40_000)
    return _at_least(what, played.win_rate, played.win_rate_ci, least, aim)


def learn_rewards() -> Iterator[Finding]:
    what = "The dungeon's rewards over `greedy`, 1 minute"
    yield _on_fresh_games(what, "dungeon", 0.24, 0.26, decisions="reward", seconds=60)


def learn_dungeon() -> Iterator[Finding]:
    what = "The dungeon, correcting `greedy`, 5 minutes"
    yield _on_fresh_games(what, "dungeon", 0.4, 0.9, seconds=300)


def learn_house() -> Iterator[Finding]:
    least = balance.simulate("zombies", seed=1).win_rate + 0.03
    what = "The house, correcting `greedy`, 5 minutes"
    yield _on_fresh_games(what, "zombies", least, 0.83, seconds=300)


def learn_rivals(game: Path = EXAMPLES / "harbour.py") -> Iterator[Finding]:
    """A deck-builder, or any competitive game that is given."""
    learned = balance.learn(game, seconds=180)
    for each in learned.against:
        what = f"{game.stem.capitalize()}, 3 minutes: against `{each['strategy']}`"
        yield _at_least(what, each["score"], each["score_ci"], 0.53, 0.6)
    yield _speed(game.stem.capitalize(), game, learned.strategy, 30_000)


PARTS = (
    learn_pig,
    learn_salvage,
    learn_kuhn,
    learn_rivals,
    learn_rewards,
    learn_dungeon,
    learn_house,
)
