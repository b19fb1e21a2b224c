"""Playing the house: which decisions matter, which options go unused, and when it is decided."""

from study import bullets, decisions_table, publish, tension_table

import balance

STRATEGIES = ["greedy", "expert"]

choices = [balance.choices("zombies", strategy=each) for each in STRATEGIES]
tensions = [balance.tension("zombies", strategy=each) for each in STRATEGIES]
findings = [
    "Four players, against `hunter`. [The manual](../docs/choices.md) explains each figure.",
    "## The choices",
    "What each side loses by making one decision at random, in points:",
    decisions_table(choices),
    "The options that `greedy` leaves:",
    bullets([each for each in choices[0].findings if each.startswith(("Ignored", "Dead"))]),
    "What `expert` shows to be obvious:",
    bullets([each for each in choices[1].findings if "is obvious" in each] or ["Nothing."]),
    "## The tension",
    tension_table(tensions),
]
key = tensions[0].figures()["fan"]
publish("zombies-play", "Playing Zombies in the House", findings, key, [*choices, *tensions])
