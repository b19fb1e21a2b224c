"""The groups of settings: the hero, a class, the dice, the rewards, a monster and a level."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from balance.core.settings import Section, setting

MOST_MONSTERS = 8
MOST_LEVELS = 50
MOST_FIGURE = 99
"""No health, skill or figure of a monster is higher."""
MOST_SIDES = 20
DICE = 3
"""How many are given to skills in a turn, however many are rolled."""
MOST_DICE = 6
MOST_STEP_COST = 7
FIGURES = ("health", "speed", "attack", "defence", "range")

Ability = Literal["none", "paladin", "barbarian", "ranger", "wizard"]
Face = Annotated[int, Field(ge=0, le=MOST_SIDES)]


class Hero(Section):
    health: int = setting(..., "Health at the start of the game.", 1, MOST_FIGURE)
    max_health: int = setting(
        ..., "Full health: healing goes no higher.", 1, MOST_FIGURE, title="full health"
    )
    speed: int = setting(..., "Speed at the start; a die is added each turn.", 0, MOST_FIGURE)
    attack: int = setting(..., "Attack at the start; a die is added each turn.", 0, MOST_FIGURE)
    defence: int = setting(..., "Defence at the start; a die is added each turn.", 0, MOST_FIGURE)
    range: int = setting(..., "Range at the start, counted like a walk.", 0, MOST_FIGURE)
    hero_class: Ability | str = Field(
        alias="class",
        description="none, or one of the classes: paladin, barbarian, ranger, wizard or your own.",
    )


def _bonus(figure: str, more: str = "") -> Any:
    description = f"Added to the hero's {figure}{more}."
    return setting(0, description, -MOST_FIGURE, MOST_FIGURE, title=f"{figure} bonus")


class HeroClass(Section):
    ability: Ability = setting(
        "none",
        "none; paladin (keeps a die from the last turn); barbarian (rolls again at health 1); "
        "ranger (adds the speed die to range); or wizard (rolls again).",
    )
    uses: int = setting(
        1,
        "Times a level that the ability may be used; the barbarian's, a turn.",
        0,
        MOST_FIGURE,
        title="number of uses",
    )
    health: int = _bonus("health", ", and to full health")
    speed: int = _bonus("speed")
    attack: int = _bonus("attack")
    defence: int = _bonus("defence")
    range: int = _bonus("range")

    def is_published_as(self, name: str) -> bool:
        return self.model_dump(exclude_defaults=True) == PUBLISHED_CLASSES.get(name)


PUBLISHED_CLASSES = {name: {"ability": name} for name in get_args(Ability) if name != "none"}


class Dice(Section):
    _later = ("count",)

    count: int = setting(
        DICE,
        "Dice rolled each turn, of which the highest three are kept.",
        DICE,
        MOST_DICE,
    )
    sides: int = setting(..., "Sides on each of the energy dice.", 1, MOST_SIDES)
    faces: tuple[Face, ...] | None = setting(
        None, "The number on each side, such as [2, 3, 3, 4, 4, 5]; if left out, 1 upwards."
    )

    @model_validator(mode="after")
    def _check_faces(self) -> Self:
        if self.faces is not None and len(self.faces) != self.sides:
            raise ValueError(
                f"dice.faces lists {len(self.faces)} numbers but dice.sides is {self.sides}; "
                "give one number for each side"
            )
        return self

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.faces or tuple(range(1, self.sides + 1))


class StepCost(Section):
    straight: int = setting(..., "Speed points for a straight step.", 1, MOST_STEP_COST)
    diagonal: int = setting(..., "Speed points for a diagonal step.", 1, MOST_STEP_COST)


class Rewards(Section):
    speed: int = setting(..., "Speed gained; 0 withdraws this reward.", 0, MOST_FIGURE)
    attack: int = setting(..., "Attack gained; 0 withdraws this reward.", 0, MOST_FIGURE)
    defence: int = setting(..., "Defence gained; 0 withdraws this reward.", 0, MOST_FIGURE)
    range: int = setting(..., "Range gained; 0 withdraws this reward.", 0, MOST_FIGURE)
    heal: int | None = setting(
        None, "The most health that healing restores; if left out, all of it.", 0, MOST_FIGURE
    )


class Monster(Section):
    health: int = setting(..., "Strikes needed to kill it.", 1, MOST_FIGURE)
    speed: int = setting(..., "Speed points it may spend each turn.", 0, MOST_FIGURE)
    attack: int = setting(..., "What it adds to the monsters' attack.", 0, MOST_FIGURE)
    defence: int = setting(..., "Attack points that one strike on it costs.", 1, MOST_FIGURE)
    range: int = setting(..., "How far it attacks, counted like a walk.", 0, MOST_FIGURE)


class Level(Section):
    map: str = setting(..., "The name of one of the maps.")
    monster: str | tuple[str, ...] = setting(
        ..., "The kind of all its monsters, or a list with a kind for each cell."
    )
    cells: tuple[tuple[int, int], ...] = setting(
        (), "Where the monsters start: [x, y] for each, from [0, 0] at the top left."
    )
    count: int | None = setting(
        None,
        "How many monsters, if not one for each cell. Fewer leaves out the last cells; each "
        "extra one starts on the free cell farthest from the hero.",
        1,
        MOST_MONSTERS,
        title="number of monsters",
    )
    health: int | None = setting(None, "Monsters' health on this level alone.", 1, MOST_FIGURE)
    speed: int | None = setting(None, "Monsters' speed on this level alone.", 0, MOST_FIGURE)
    attack: int | None = setting(None, "Monsters' attack on this level alone.", 0, MOST_FIGURE)
    defence: int | None = setting(None, "Monsters' defence on this level alone.", 1, MOST_FIGURE)
    range: int | None = setting(None, "Monsters' range on this level alone.", 0, MOST_FIGURE)

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.monster,) if isinstance(self.monster, str) else self.monster

    @property
    def monster_count(self) -> int:
        return self.count or len(self.cells) or len(self.kinds)
