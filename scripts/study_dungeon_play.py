"""Playing the dungeon: which decisions matter, which build is best, and when it is decided."""

from study import bullets, decisions_table, publish, span, table, tension_table

import balance

STRATEGIES = ["greedy", "expert"]


def builds_table(result):
    (builds,) = result.builds
    rows = []
    for each in builds["options"]:
        behind = span(each, "gives_up") if rows else ""
        rows.append([each["label"], span(each, "value"), span(each, "adapted"), behind])
    wins = f"`{result.strategy}` wins, %"
    return table(["The first three rewards", wins, "Having adapted", "Gives up"], rows)


def rules(result):
    for each in result.rules:
        if "reward" in each["rules"]:
            yield (
                f"A player that learns `{each['base']}`'s rewards afresh gains "
                f"{100 * each['gain']:.0f} points. These rules keep {each['kept']:.0%} of that, "
                "taking the first that applies:"
            )
            yield bullets(each["rules"]["reward"])


choices = [balance.choices("dungeon", strategy=each) for each in STRATEGIES]
tensions = [balance.tension("dungeon", strategy=each) for each in STRATEGIES]
findings = [
    "[The manual](../docs/choices.md) explains each figure.",
    "## The builds",
    *(part for each in choices for part in (builds_table(each), *rules(each))),
    "## The choices",
    "What is lost by making one decision at random, in points:",
    decisions_table(choices),
    "## The tension",
    "A player who seldom wins begins under 25%, which makes every win a comeback. One who wins "
    "nine games in ten is 90% sure almost from the start.",
    tension_table(tensions),
]
key = choices[0].figures()["builds_reward"]
publish("dungeon-play", "Playing One Card Dungeon", findings, key, [*choices, *tensions])
