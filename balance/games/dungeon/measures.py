"""What is recorded about each game."""

from balance.core.measures import Axis, Category, Cells, Chance, Number, Stage, Time
from balance.games.dungeon.endings import ENDINGS
from balance.games.dungeon.rules import REWARDS
from balance.games.dungeon.settings import DungeonSettings


def _levels(settings: DungeonSettings) -> dict[str, str]:
    return {str(number): f"Level {number}" for number in settings.level_numbers()}


def _kinds(settings: DungeonSettings) -> dict[str, str]:
    return {kind: kind[0].upper() + kind[1:].replace("_", " ") for kind in settings.kinds_in_play()}


AXES: dict[str, Axis] = {"level": _levels, "monster": _kinds}

MEASURES = (
    Stage("level", "Level reached", DungeonSettings.level_numbers, headline=True),
    Chance(
        "death_chance",
        "Chance of dying on a level, once there",
        axis="level",
        optional=True,
        headline=True,
        role="stage_death",
    ),
    Time("death_turn", "Turn of the hero's death", headline=True, role="death_turn"),
    Number("entry_health", "Health on entering a level", "health", axis="level", optional=True),
    Number("level_turns", "Turns spent on a level", "turns", axis="level", optional=True),
    Category("reward", "Reward taken", REWARDS, axis="level"),
    Category("killer", "What killed the hero", "monster", role="killer"),
    Category("ending", "How the game ended", ENDINGS, role="ending"),
    Cells("deaths", "Where heroes die"),
)
