"""Tunes the dungeon expert's parameters, and reports the strength of the built-in strategies.

    python scripts/tune_dungeon_strategies.py tune      # prints values to copy into the defaults
    python scripts/tune_dungeon_strategies.py report    # on a seed that tuning never uses

Tuning is an evolution strategy on the parameters' logarithms: each round plays pairs of opposite
random nudges on the same games, and moves towards whichever of each pair won more.
"""

import argparse
from collections.abc import Mapping

import numpy as np

import balance
from balance.engine.bases import lineage
from balance.experiments.simulate import Simulation
from balance.games.dungeon.game import game

TUNED = {
    "haste": 0.3,
    "crowd": 0.5,
    "finish": 0.6,
    "fear": 0.5,
    "cover": 0.7,
    "pull": 0.7,
    "foresight": 0.1,
    "footwork": 0.25,
    "impatience": 0.6,
    "wariness": 0.15,
}
"""Each with how far it is nudged, as a logarithm."""
PAIRS = 4
REPORT_SEED = 0
"""Round n of tuning plays on seed n, from 1."""

KINDS = ("spider", "skeleton", "orc", "demon")
TRAINING = {
    "published": {},
    "close-in, 4 health": {"monster_movement": "close-in", "hero.max_health": 4, "hero.health": 4},
}
UNSEEN = {
    "close-in": {"monster_movement": "close-in"},
    "no backing away": {"monsters_back_away": False},
    "stronger": {f"monsters.{k}.attack": a for k, a in zip(KINDS, (5, 6, 8, 6), strict=True)},
    "sturdier": {f"monsters.{k}.health": h for k, h in zip(KINDS, (3, 4, 6, 6), strict=True)},
    "armoured orcs": {"monsters.orc.defence": 8},
    "far-sighted": {"monsters.spider.range": 5, "monsters.orc.range": 4},
    "bare maps": {f"maps.{name}": ".....\n.....\n.....\n.....\n...S." for name in "ABCD"},
    "large maps": {f"maps.{name}": ".......\n" * 5 + ".#.#.#.\n...S..." for name in "ABCD"},
    **{name: {"hero.class": name} for name in ("paladin", "barbarian", "ranger", "wizard")},
}


def play(strategy: str, settings: Mapping[str, object], games: int, seed: int) -> Simulation:
    return balance.simulate(
        "dungeon", strategy=strategy, settings=settings, games=games, seed=seed, threads=1
    )


def expert_with(logarithms: np.ndarray) -> str:
    values = zip(TUNED, np.exp(logarithms), strict=True)
    return "expert:" + ",".join(f"{name}={value:.3g}" for name, value in values)


def score(logarithms: np.ndarray, games: int, seed: int) -> float:
    strategy = expert_with(logarithms)
    return float(
        np.mean([play(strategy, each, games, seed).win_rate for each in TRAINING.values()])
    )


def tune(games: int, rounds: int) -> None:
    params = lineage(game, game.strategy("expert")).params
    centre = np.log([float(params[name].default) for name in TUNED])
    random = np.random.default_rng(0)
    for seed in range(1, rounds + 1):
        nudges = random.choice([-1, 1], (PAIRS, len(TUNED))) * list(TUNED.values())
        scores = np.array(
            [[score(centre + way * nudge, games, seed) for way in (1, -1)] for nudge in nudges]
        )
        leads = scores[:, 0] - scores[:, 1]
        stride = 1 - seed / (2 * rounds)
        centre += stride * leads @ nudges / max(np.abs(leads).sum(), 1 / games)
        print(f"round {seed}: {scores.mean():.1%} {expert_with(centre)}", flush=True)


def report(games: int, strategies: list[str]) -> None:
    print(f"Wins (timeouts) in {games:,} games of seed {REPORT_SEED}")
    print(" " * 20 + "".join(f"{name:>16}" for name in strategies))
    for title, settings in (TRAINING | UNSEEN).items():
        runs = [play(name, settings, games, REPORT_SEED) for name in strategies]
        cells = (f"{run.win_rate:.1%} ({run.timeouts / games:.1%})" for run in runs)
        print(f"{title:20}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("task", choices=("tune", "report"))
    parser.add_argument("--games", type=int, default=2000, help="for each strategy and variant")
    parser.add_argument("--rounds", type=int, default=12, help="of tuning")
    parser.add_argument("--strategies", nargs="+", default=["greedy", "casual", "expert"])
    given = parser.parse_args()
    if given.task == "tune":
        tune(given.games, given.rounds)
    else:
        report(given.games, given.strategies)


if __name__ == "__main__":
    main()
