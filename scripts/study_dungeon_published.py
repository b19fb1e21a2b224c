"""The dungeon as published: from `random` to `perfect`, under both readings of monster movement."""

from study import publish, rate, table

import balance

GAMES = 20_000
READINGS = ["keep-range", "close-in"]

ladders = [
    balance.ladder("dungeon", settings={"monster_movement": reading}, games=GAMES)
    for reading in READINGS
]
by_name = [{each.strategy: each for each in ladder.variants} for ladder in ladders]


def deadliest(result):
    deaths = result.breakdown("death_chance").query("count >= 1000")
    return f"level {deaths.value.idxmax()} ({deaths.value.max():.1%})"


names = sorted(by_name[0], key=lambda name: by_name[0][name].win_rate)
findings = [
    f"From {GAMES:,} games each. The deadliest level is the one with the greatest chance of dying "
    "once there, among those entered at least 1,000 times.",
    table(
        ["Strategy", *(f"{what}, {each}" for each in READINGS for what in ("Wins", "Deadliest"))],
        [
            [name, *(show(each[name]) for each in by_name for show in (rate, deadliest))]
            for name in names
        ],
    ),
]
key = ladders[0].figures()["death_chance"]
publish("dungeon-published", "One Card Dungeon, as published", findings, key, ladders)
