"""Tune the zombie `expert`'s parameters, then measure every strategy on other seeds.

    python scripts/tune_zombies_strategies.py [--games 10000] [--measure-only]

Each parameter in turn is tried at each of its values, on the same games. A value is adopted only if
it is clearly better, so a run that prints no change confirms the defaults in `expert.py`.
"""

import argparse
import math

import balance

TUNING_SEED, MEASURING_SEED = 1, 2026
TUNING_TABLES, MEASURING_TABLES = (2, 4), (2, 3, 4, 5)
CLEARLY = 1.3
"""The gain needed, in half-widths of its 95% interval: more than 1, as many values are tried."""
VALUES: dict[str, tuple[float, ...]] = {
    "caution": (4, 7, 11),
    "berth": (0.25, 0.5, 1),
    "elbow_room": (0.4, 0.8, 1.6),
    "togetherness": (0.02, 0.05, 0.15),
    "loyalty": (0.02, 0.1, 0.4),
    "wait_for_gear": (0.8, 0.95, 1),
    "patience": (8, 12, 16),
    "throw_below": (0, 0.1, 0.45),
    "seal_within": (2, 5, 9),
    "detour": (2, 6, 12),
}
PLAYERS = ("aggressive", "greedy", "selfish", "casual", "cautious", "expert")
MONSTERS = ("passive", "random", "guard")


def expert(changes: dict[str, float]) -> str:
    typed = ",".join(f"{name}={value}" for name, value in changes.items())
    return f"expert:{typed}" if typed else "expert"


def gains(changes: dict[str, float], name: str, games: int) -> list[tuple[float, float, float]]:
    """For each value of a parameter: its mean gain over the tables, the half-width, the value."""
    variants = [{f"strategy.{name}": value} for value in VALUES[name]]
    tables = [
        balance.compare(
            "zombies",
            variants,
            strategy=expert(changes),
            settings={"players": players},
            games=games,
            seed=TUNING_SEED + players,
        ).to_dict()["variants"][1:]
        for players in TUNING_TABLES
    ]
    found = []
    for value, *results in zip(VALUES[name], *tables, strict=True):
        gain = sum(each["difference"] for each in results)
        widths = [(each["difference_ci"][1] - each["difference_ci"][0]) / 2 for each in results]
        found.append((gain / len(results), math.hypot(*widths) / len(results), value))
    return found


def tune(games: int) -> dict[str, float]:
    changes: dict[str, float] = {}
    for name in VALUES:
        found = gains(changes, name, games)
        print(f"{name:14}", *(f"{value:5}: {gain:+.2%} ±{by:.2%}" for gain, by, value in found))
        gain, half_width, value = max(found)
        if gain > CLEARLY * half_width:
            changes[name] = value
    print("Best:", expert(changes))
    return changes


def measure(strategy: str, monsters: str, games: int) -> None:
    cells = []
    for players in MEASURING_TABLES:
        result = balance.simulate(
            "zombies",
            strategy=strategy,
            settings={"players": players, "monster_strategy": monsters},
            games=games,
            seed=MEASURING_SEED,
        )
        cells.append(f"{players}: {result.win_rate:.1%} ({result.timeouts} timeouts)")
    print(f"{strategy} against {monsters}:", *cells, sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=10_000, help="for each scenario")
    parser.add_argument("--measure-only", action="store_true", help="keep the defaults")
    options = parser.parse_args()
    best = expert({} if options.measure_only else tune(options.games))
    for strategy in dict.fromkeys((*PLAYERS, best)):
        measure(strategy, "hunter", options.games)
    for monsters in MONSTERS:
        measure(best, monsters, options.games)


if __name__ == "__main__":
    main()
