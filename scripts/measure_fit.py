"""How often `fit` finds the true strategy plausible, and has the true pace in its interval."""

from collections.abc import Sequence

import numpy as np

from balance import inputs
from balance.analysis.fitting import pace
from balance.analysis.fitting.evidence import Scales, weigh
from balance.analysis.fitting.games import Field, Log, Sample
from balance.engine.playing import Engine
from balance.inputs.playtests import Playtests

SECONDS = 30
_PACE_VARIES = 0.2
"""From game to game, as the standard deviation of its logarithm."""


class Trial:
    """Some strategies as candidates, and games of theirs on other seeds from which to make logs."""

    def __init__(
        self, game: str, strategies: Sequence[str], sizes: Sequence[int], columns: Sequence[str]
    ) -> None:
        self.columns, self.random = columns, np.random.default_rng(1)
        tables = [{"players": size} if size > 1 else {} for size in sizes]
        scenarios = [
            [inputs.read_baseline(game, strategy=each, settings=table).scenario for table in tables]
            for each in strategies
        ]
        self.schemas = [each.schema for each in scenarios[0]]

        def played(seed: int, games: int) -> list[dict[int, Sample]]:
            return [
                {
                    size: Sample.of(each.schema, Engine(each).play(seed, 0, games), columns)
                    for size, each in zip(sizes, own, strict=True)
                }
                for own in scenarios
            ]

        self.field = Field(played(0, 2000 if len(sizes) <= 2 else 1000))
        self.real = played(99, 5000)
        self.scales = Scales(self.log(0, 1), self.field)

    def log(self, strategy: int, games: int, blanks: float = 0.0) -> Log:
        random, real = self.random, self.real[strategy]
        seats = random.choice(list(real), games).tolist()
        rows = [(real[size], random.integers(len(real[size].won))) for size in seats]
        values = np.array([sample.values[at] for sample, at in rows])
        values[random.random(values.shape) < blanks] = np.nan
        columns = {
            name: [None if np.isnan(value) else int(value) for value in column]
            for name, column in zip(self.columns, values.T, strict=True)
        }
        speeds = random.lognormal(-(_PACE_VARIES**2) / 2, _PACE_VARIES, games)
        minutes = speeds * [sample.turns[at] * SECONDS / 60 for sample, at in rows]
        won = [bool(sample.won[at]) for sample, at in rows]
        return Log.of(Playtests("made up", seats, won, minutes.tolist(), columns), self.schemas)

    def coverage(self, games: int, logs: int, blanks: float = 0.0) -> tuple[float, float]:
        """The two shares, over so many logs by each strategy."""
        found = []
        for strategy in range(len(self.real)):
            for seed in range(logs):
                log = self.log(strategy, games, blanks)
                seconds = pace.counted_pace(log)
                if not seconds.known:
                    seconds = pace.inferred_pace(log, self.field, strategy)
                evidence = weigh(log, self.field, self.scales, strategy, seed)
                found.append((evidence.is_plausible, seconds.low <= SECONDS <= seconds.high))
        plausible, held = np.mean(found, 0)
        return float(plausible), float(held)


def main() -> None:
    dungeon = ("dungeon", ["greedy", "expert", "expert:mistakes=0.1", "random"], [1])
    zombies = ("zombies", ["greedy", "expert", "casual", "random"], [2, 3, 5])
    cases = [
        (dungeon, [], 0.0),
        (dungeon, ["level"], 0.0),
        (dungeon, ["level", "turns", "rounds", "death_turn", "killer"], 0.2),
        (zombies, ["turns"], 0.0),
        (zombies, ["players_eaten", "first_death_turn", "rounds"], 0.0),
    ]
    for table, columns, blanks in cases:
        trial = Trial(*table, columns)
        for games in (5, 25, 150):
            plausible, held = trial.coverage(games, 125, blanks)
            case = f"{table[0]}, {games} games of {', '.join(['won', 'minutes', *columns])}"
            print(f"{case}: plausible {plausible:.1%}, pace held {held:.1%}", flush=True)


if __name__ == "__main__":
    main()
