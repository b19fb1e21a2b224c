"""A longer cross-check than the tests make: `python -m tests.reference.sweep zombies`."""

import argparse
import itertools
import random
import sys
import time
from collections import Counter

from balance.errors import InputError, RunError
from tests.reference.drawn import STRATEGIES, invented, published, scenario
from tests.reference.drawn_zombies import ARMOURY, CROWDED, CUPBOARD, with_effects
from tests.reference.follow import Disagreement, Kernel
from tests.reference.follow_dungeon import DungeonFollower
from tests.reference.follow_zombies import ZombiesFollower

FOLLOWERS = {"dungeon": DungeonFollower, "zombies": ZombiesFollower}


def arguments_for(game, seed):
    """Mostly invented settings, and now and then the published game or a small house."""
    rng = random.Random(seed)
    arguments = {"game": game, "strategy": rng.choice(STRATEGIES[game])}
    if seed % 10 == 0:
        short = {"players": rng.randint(2, 5), "max_rounds": 60}
        return arguments | (short if game == "zombies" else {})
    if seed % 10 < 5 and game == "zombies":
        options = {"delivery": rng.choice(["held", "left"]), "may_stay": rng.random() < 0.3}
        house = rng.choice([CROWDED, ARMOURY, CUPBOARD])
        if rng.random() < 0.7:
            house = house | with_effects(rng, 0.4, published(game) | house)
        return arguments | house | options
    return invented(game, rng)


def sweep(game, first_seed, seconds):
    seen, started = Counter(), time.process_time()
    for seed in itertools.count(first_seed):
        if time.process_time() - started > seconds:
            break
        arguments = arguments_for(game, seed)
        try:
            seen += FOLLOWERS[game].check_games(Kernel(scenario(**arguments)), seed, 5)
            seen["scenarios"] += 1
        except InputError:
            seen["settings refused"] += 1
        except (Disagreement, RunError) as error:
            seen["FAILED"] += 1
            print(f"{error}\nUnder: {arguments}\n", flush=True)
    return seen


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=FOLLOWERS)
    parser.add_argument("--seed", type=int, default=0, help="the first scenario's seed")
    parser.add_argument("--seconds", type=float, default=120, help="processor time to spend")
    options = parser.parse_args()
    counts = sweep(options.game, options.seed, options.seconds)
    for name, count in sorted(counts.items()):
        print(f"{count:>12,} {name}")
    sys.exit(bool(counts["FAILED"]))
