"""Zombies as published: by table size, strategy and character; and what the spinner costs."""

from study import points, publish, rate, table

import balance

GAMES = 40_000
SIZES = [2, 3, 4, 5]
STRATEGIES = list(balance.strategies("zombies").table.query("side == 'players'").name)
EQUAL = {f"spinner.{sector}.degrees": 90 for sector in balance.rules("zombies").settings["spinner"]}

grid = balance.sweep("zombies", {"players": SIZES, "strategy": STRATEGIES}, games=GAMES)
played = {(each.changes.get("players", 4), each.strategy): each for each in grid.variants}
details = [balance.simulate("zombies", strategy=name, games=GAMES) for name in ("greedy", "expert")]
across = {"strategy": ["greedy", "expert"], "players": SIZES}
spinner = balance.compare("zombies", EQUAL, across=across, games=GAMES)
gains = {tuple(each.across.values()): each for each in spinner.variants[1::2]}

header = ["Strategy", *(f"{size} players" for size in SIZES)]
eaten = [each.breakdown("character_death_chance") for each in details]
findings = [
    f"Win rates against `hunter`, from {GAMES:,} games each:",
    table(header, [[name, *(rate(played[n, name]) for n in SIZES)] for name in STRATEGIES]),
    *(
        f"With four `{result.strategy}` players, {by.label[by.value.idxmax()]} is eaten most often "
        f"({by.value.max():.1%} of games) and {by.label[by.value.idxmin()]} least "
        f"({by.value.min():.1%})."
        for result, by in zip(details, eaten, strict=True)
    ),
    "What four equal sectors on the spinner would add to the win rate, in points:",
    table(
        header, [[name, *(points(gains[name, n]) for n in SIZES)] for name in across["strategy"]]
    ),
]
key = next(iter(grid.figures().values()))
publish(
    "zombies-published",
    "Zombies in the House, as published",
    findings,
    key,
    [grid, *details, spinner],
)
