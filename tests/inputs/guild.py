"""A designer's own game with a table of every sort."""

from typing import Literal

import balance
from balance import Section, setting
from tests.inputs.samples import State


class Purse(Section):
    gold: int = setting(0, "Coins.", 0, 99)
    gems: int = setting(0, "Stones.", 0, 99)


class Hero(Section):
    name: str = setting("", "As printed.")
    health: int = setting(10, "Hit points.", 1, 99)
    luck: float = setting(0.5, "A chance.", 0, 1)
    school: Literal["fire", "ice"] = setting("fire", "Of magic.")
    flies: bool = setting(False, "Whether it does.")
    cap: int | None = setting(None, "The most that it may hold.", 1, 9)
    rolls: tuple[int, ...] = setting((), "Its die's faces.")
    purse: Purse = setting(Purse(gems=1), "What it starts with.")


class Wave(Section):
    size: int = setting(..., "Raiders.", 1, 99)
    reward: int = setting(1, "Gold.", 0, 99)


class Town(Section):
    prices: dict[str, int] = setting({"sword": 3, "shield": 2}, "By item.")
    waves: tuple[Wave, ...] = setting((Wave(size=2), Wave(size=3)), "In order.")


class Settings(balance.Settings):
    heroes: dict[str, Hero] = setting(
        {"knight": Hero(name="Sir Kay", cap=3), "witch": Hero(name="Morgan")}, "Who plays."
    )
    crew: list[Hero] = setting([Hero(name="Goblin 1")], "Who helps.")
    town: Town = setting(Town(), "Where.")
    odds: dict[Literal["low", "high"], float] = setting({"low": 0.25}, "By stake.")
    harm: dict[str, dict[str, int]] = setting({"axe": {"orc": 2, "elf": 1}}, "By weapon and foe.")
    allies: dict[str, Wave] = setting({}, "None yet.")
    goals: tuple[int, ...] = setting((5, 8), "By round.")


GUILD = balance.Game(name="guild", settings=Settings, state=State, play=lambda game: 0)
