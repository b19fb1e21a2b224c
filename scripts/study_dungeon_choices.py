"""The dungeon's classes and reward orders, ranked."""

from study import points, publish, rate, table

import balance

GAMES = 10_000
CLASSES = ["paladin", "barbarian", "ranger", "wizard"]
ORDERS = [
    "defence*5/attack*5/speed",
    "attack*5/defence*5/speed",
    "attack/defence/attack/defence/attack/defence/attack/defence/attack/defence/speed",
    "attack/defence/range/speed/attack/defence/range/speed/attack/defence/range",
    "range*3/attack*4/defence*4",
    "speed*3/attack*4/defence*4",
    "heal*11",
]
STRATEGIES = ["expert", "greedy"]


def ranked(what, key, values, baseline):
    """A comparison under each strategy, and its table in the order of the first's win rates."""
    variants, across = [{key: value} for value in values], {"strategy": STRATEGIES}
    result = balance.compare("dungeon", variants, across=across, games=GAMES)
    count = len(values) + 1
    rows = [(name, result.variants[at::count]) for at, name in enumerate([baseline, *values])]
    rows.sort(key=lambda row: -row[1][0].win_rate)
    header = [
        what,
        *(f"`{name}`: {column}" for name in STRATEGIES for column in ("wins", "change")),
    ]
    cells = [
        [f"`{name}`", *(show(one) for one in each for show in (rate, points))]
        for name, each in rows
    ]
    return result, table(header, cells)


classes, class_table = ranked("Class", "hero.class", CLASSES, "none")
orders, order_table = ranked("Reward order", "strategy.rewards", ORDERS, "the strategy's own")
findings = [
    f"From {GAMES:,} games each, best first. Changes are in points.",
    class_table,
    "Each strategy still heals when it thinks it must, and takes up the order again afterwards.",
    order_table,
]
key = next(iter(classes.figures().values()))
publish(
    "dungeon-choices", "The dungeon's classes and reward orders", findings, key, [classes, orders]
)
