"""Every setting as a dial."""

from pathlib import Path

import pytest

from balance import inputs
from balance.experiments.commandline import typed
from balance.inputs.dials import dials_of

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
GAMES = [
    "zombies",
    "dungeon",
    *(str(EXAMPLES / f"{name}.py") for name in ("pig", "harbour", "whist")),
]


def dials(game, **options):
    return {each.key: each for each in dials_of(inputs.read_baseline(game, **options).scenario)}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)
def test_every_dial_takes_back_what_it_shows(game):
    scenario = inputs.read_baseline(game).scenario
    shown = {d.key: None if d.value is None else typed(d.value) for d in dials_of(scenario)}
    assert inputs.differences(scenario, inputs.change(scenario, shown)) == {}
    assert set(inputs.matching_keys(scenario, "*")) <= shown.keys()


@pytest.mark.parametrize(
    ("game", "key", "place", "kind"),
    [
        ("zombies", "deck.hell_hound", ("Deck", "", "Hell hound"), "whole"),
        ("zombies", "cards.hell_hound.bite", ("Cards", "Hell hound", "Bite"), "whole"),
        ("zombies", "may_stay", ("Rules", "", "May stay"), "switch"),
        ("zombies", "board", ("Rules", "", "Board"), "lines"),
        ("zombies", "strategy.mistakes", ("Strategy", "", "Mistakes"), "number"),
        ("dungeon", "levels.3.count", ("Levels", "Level 3", "Number of monsters"), "whole"),
        ("dungeon", "monster_movement", ("Rules", "", "Monster movement"), "choice"),
        ("dungeon", "hero.class", ("Hero", "", "Class"), "choice"),
        ("dungeon", "levels.3.map", ("Levels", "Level 3", "Map"), "choice"),
        ("dungeon", "dice.faces", ("Dice", "", "Faces"), "text"),
    ],
)
def test_a_dial_is_made_from_its_declaration(game, key, place, kind):
    dial = dials(game)[key]
    assert ((dial.group, dial.entry, dial.label), dial.kind) == (place, kind)


def test_an_empty_dial_says_what_is_in_force():
    dial = dials("dungeon")["levels.3.attack"]
    assert (dial.value, dial.in_force, dial.low, dial.high) == (None, 7, 0, 99)
