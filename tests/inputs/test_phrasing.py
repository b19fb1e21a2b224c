"""Changes and settings in plain words, and the names of versions."""

from pathlib import Path

import pytest

import balance
from balance import inputs, setting


class Knight(balance.Section):
    gold: int = setting(1, "")


class Settings(balance.Settings):
    hp: int = setting(3, "", title="starting health")
    sudden_death: bool = setting(False, "")
    costs: dict[str, Knight] = setting({"knight": Knight()}, "")
    bounties: dict[str, Knight] = setting({"knight": Knight(), "black_rat": Knight()}, "")
    laps: int = setting(2, "")

    def change_in_words(self, key, before):
        if key == "laps":
            return f"{self.laps - before.laps} laps longer"
        return super().change_in_words(key, before)


class State(balance.Record):
    unused: int


OWN = balance.Game(name="own", settings=Settings, state=State, play=lambda game: balance.WIN)


def words(game, variant):
    baseline = inputs.read_baseline(game).scenario
    changed = inputs.read_variant(baseline, variant).scenario
    return "; ".join(inputs.differences_in_words(baseline, changed))


@pytest.mark.parametrize(
    ("game", "variant", "expected"),
    [
        (
            "zombies",
            "zones.monsters.min_distance=6 deck.zombie=20",
            "3 more zombies; no monster less than 6 steps from the start",
        ),
        (
            "zombies",
            "deck.knife=3 deck.grenade=3 deck.axe=0",
            "2 more knives; no axes; 1 fewer grenade",
        ),
        (
            "zombies",
            "zones.monsters.min_distance=4 zones.zombie.areas=[house]",
            "no monster less than 4 steps from the start, except those with a zone of their own; "
            "zombies only in the house",
        ),
        ("zombies", "cards.hell_hound.bite=2", "Hell hound bite from 1 to 2"),
        ("zombies", "may_stay=true", "a survivor may stay put"),
        ("zombies", "strategy.mistakes=0.1", "strategy mistakes from 0 to 0.1"),
        ("zombies", "monster_strategy=guard", "the monsters follow guard"),
        # A level's figures are its monster's until they are set: a skeleton has attack 5, health 3.
        (
            "dungeon",
            "levels.2.attack=4 levels.2.health=2 levels.1.attack=4",
            "level 2: health from 3 to 2, attack from 5 to 4",
        ),
        ("dungeon", "hero.class=wizard", "hero class from none to wizard"),
        ("dungeon", "classes.wizard.health=-1", "wizard health bonus from 0 to -1"),
        ("dungeon", "classes.wizard.uses=2", "wizard number of uses from 1 to 2"),
        ("dungeon", "classes.knight.defence=1", "a new class, knight (defence +1)"),
        ("dungeon", "dice.count=4", "4 dice rolled in place of 3"),
        (OWN, "hp=5 sudden_death=true", "starting health from 3 to 5; “sudden death” turned on"),
        (OWN, "laps=5", "3 laps longer"),
        (OWN, "bounties.black_rat.gold=2", "black rat gold from 1 to 2"),
        (OWN, "bounties.knight.gold=2", "bounty knight gold from 1 to 2"),
    ],
)
def test_a_change_in_plain_words(game, variant, expected):
    assert words(game, variant) == expected


def test_a_designers_cards_keep_their_names(cli):
    said = words("salvage.py", "salvage.csv")
    assert "2 Air pocket cards added" in said
    assert "Pearl is new (gold 6, air 1)" in said
    assert words("salvage.py", "deck.silt=7 deck.eel=8") == "1 fewer Silt card; 3 more Eel cards"


@pytest.mark.parametrize(
    ("variant", "label", "name"),
    [
        ("drafts/v2.final.toml", "drafts/v2.final.toml", "v2.final"),
        ("Short race: drafts/v2.final.toml", "Short race", "Short race"),
        ("Кратко, v2: target=30", "Кратко, v2", "Кратко, v2"),
        ("target=30", "target=30", ""),
        ("hold: at=5", "hold: at=5", "hold: at=5"),
    ],
)
def test_a_version_is_named_by_its_file_or_as_given(cli, variant, label, name):
    Path("drafts").mkdir()
    Path("drafts/v2.final.toml").write_text("target = 30\n")
    reading = inputs.read_variant(inputs.read_baseline("pig.py").scenario, variant)
    assert (reading.label, reading.name) == (label, name)
    if "hold" in variant:
        assert reading.scenario.strategy_label == "hold:at=5"
    else:
        assert reading.scenario.settings.target == 30
