"""The dungeon as published: from `random` to `perfect`, under both readings of monster movement."""

from study import publish, rate, table

import balance

GAMES = 20_000
READINGS = ["keep-range", "close-in"]
CLASSES = ["paladin", "barbarian", "ranger", "wizard"]
CLASS_GAMES = 100_000

ladders = [
    balance.ladder("dungeon", settings={"monster_movement": reading}, games=GAMES)
    for reading in READINGS
]
by_name = [{each.strategy: each for each in ladder.variants} for ladder in ladders]


def deadliest(result):
    deaths = result.breakdown("death_chance").query("count >= 1000")
    return f"level {deaths.value.idxmax()} ({deaths.value.max():.1%})"


def levelled():
    """A search for level classes, and its findings. Each keeps a use of its ability."""
    vary, across = ["classes.*.*", "classes.*.uses=1..3"], {"hero.class": CLASSES}
    tuned = balance.tune("dungeon", vary, "win_rate=equal", across=across, games=CLASS_GAMES)

    def played(name, strategy, changes):
        games = CLASS_GAMES if strategy == "greedy" else GAMES
        own = {key: value for key, value in changes.items() if key.split(".")[1] == name}
        settings = own | {"hero.class": name}
        return rate(balance.simulate("dungeon", settings=settings, strategy=strategy, games=games))

    def change(name):
        own = ((key.split("."), value) for key, value in tuned.changes.items())
        words = [
            f"{value} uses" if figure == "uses" else f"{figure} {value:+}"
            for (_, whose, figure), value in own
            if whose == name
        ]
        return ", ".join(words) or "none"

    cases = [(each, changes) for each in ("greedy", "expert") for changes in ({}, tuned.changes)]
    header = [f"`{each}`, {'after' if changes else 'before'}" for each, changes in cases]
    rows = [[name, change(name), *(played(name, *each) for each in cases)] for name in CLASSES]
    return tuned, [
        "## Levelling the classes",
        "`tune` searched each class's figures and uses for equal wins under `greedy`. These are "
        f"other games than it saw: {CLASS_GAMES:,} each for `greedy`, and {GAMES:,} for `expert`.",
        table(["Class", "Change", *header], rows),
    ]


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
tuned, classes = levelled()
key = ladders[0].figures()["death_chance"]
publish(
    "dungeon-published",
    "One Card Dungeon, as published",
    findings + classes,
    key,
    [*ladders, tuned],
)
