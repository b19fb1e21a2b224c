"""Everything about One Card Dungeon that a designer can change. The figures are in the TOML."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from balance.core.ids import slug
from balance.core.settings import MOST_TURNS, Settings, setting
from balance.errors import plural, suggestion
from balance.games.dungeon.board import Map, Steps, ranges, read_map
from balance.games.dungeon.lineup import Placed, line_up
from balance.games.dungeon.sections import (
    FIGURES,
    MOST_FIGURE,
    MOST_LEVELS,
    PUBLISHED_CLASSES,
    Ability,
    Dice,
    Hero,
    HeroClass,
    Level,
    Monster,
    Rewards,
    StepCost,
)

PUBLISHED = Path(__file__).with_name("published.toml")


class DungeonSettings(Settings):
    _later = ("classes",)

    first_level: int = setting(
        ..., "The level on which the hero starts, with the figures under hero.", 1, MOST_LEVELS
    )
    last_level: int | None = setting(
        None, "Clearing this level wins; if left out, the last one under levels.", 1, MOST_LEVELS
    )
    max_turns: int = setting(
        ...,
        "A game still going after this many turns is a timeout.",
        1,
        MOST_TURNS,
        title="limit on turns",
    )
    monster_movement: Literal["keep-range", "close-in"] = setting(
        ...,
        "keep-range: monsters make for their full range from the hero, as the publisher's rules "
        "say. close-in: they come as near as they can.",
    )
    monsters_back_away: bool = setting(
        ..., "Under keep-range, whether a monster that can already attack moves to a longer range."
    )
    edges_block_sight: bool = setting(
        ..., "Whether a sight line is blocked by running along the edge of a wall or a monster."
    )
    diagonal_squeeze: bool = setting(
        ..., "Whether a diagonal step may pass between two cells that the mover cannot enter."
    )
    skill_cap: int = setting(
        ..., f"Rewards raise no skill above this; {MOST_FIGURE} lifts the cap.", 1, MOST_FIGURE
    )
    hero: Hero = setting(..., "The hero.")
    classes: dict[str, HeroClass] = setting(
        PUBLISHED_CLASSES, "The classes. Only the one that hero.class names is played."
    )
    dice: Dice = setting(..., "The energy dice.")
    step_cost: StepCost = setting(..., "What steps cost. Range is counted in the same way.")
    rewards: Rewards = setting(..., "The rewards, of which the hero takes one between levels.")
    maps: dict[str, str] = setting(
        ..., "Maps of up to 8 × 8: . floor, # wall, S the hero's start, U far stairs (plain floor)."
    )
    monsters: dict[str, Monster] = setting(..., "The kinds of monster.")
    levels: dict[str, Level] = setting(
        ..., f"Up to {MOST_LEVELS} levels, numbered from 1. To play fewer, set last_level."
    )

    @model_validator(mode="before")
    @classmethod
    def _find_the_class(cls, data: Any) -> Any:
        """A sheet's `Shield maiden` has the id `shield_maiden`."""
        hero = data.get("hero") if isinstance(data, dict) else None
        if not (isinstance(hero, dict) and isinstance(data.get("classes"), dict)):
            return data
        given, classes = str(hero.get("class")), data["classes"]
        if given in classes or slug(given) not in classes:
            return data
        return data | {"hero": hero | {"class": slug(given)}}

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_names()
        self._check_numbering()
        self._check_hero()
        for name, text in self.maps.items():
            try:
                read_map(text)
            except ValueError as error:
                raise ValueError(f"maps.{name}: {error}") from None
        # Levels that are not played need not fit their maps, which the designer may have redrawn.
        for number in self.level_numbers():
            try:
                self.line_up(number)
            except ValueError as error:
                raise ValueError(f"levels.{number}.{error}") from None
        return self

    def _check_names(self) -> None:
        for group in "maps", "monsters", "classes":
            for name in getattr(self, group):
                if "." in name or not name.strip():
                    raise ValueError(f"{group}: '{name}' cannot be a name; use one without a dot")
        if any(name.strip().lower() == "none" for name in self.classes):
            raise ValueError("classes: 'none' stands for no class; give this one another name")
        if self.hero.hero_class not in (known := ["none", *self.classes]):
            name = self.hero.hero_class
            raise ValueError(f"hero.class: there is no class '{name}'. {suggestion(name, known)}")
        for key, level in self.levels.items():
            if level.map not in self.maps:
                hint = suggestion(level.map, self.maps)
                raise ValueError(f"levels.{key}.map: there is no map '{level.map}'. {hint}")
            for kind in level.kinds:
                if kind not in self.monsters:
                    hint = suggestion(kind, self.monsters)
                    raise ValueError(f"levels.{key}.monster: there is no monster '{kind}'. {hint}")

    def _check_hero(self) -> None:
        """Only the class that is played need fit the hero."""
        hero, key = self.hero_in_play, f"classes.{self.hero.hero_class}"
        for name in (*FIGURES, "max_health"):
            figure, least = name.removeprefix("max_"), int(name.endswith("health"))
            if not least <= getattr(hero, name) <= MOST_FIGURE:
                raise ValueError(
                    f"{key}.{figure}: {getattr(self.class_in_play, figure):+} on a hero.{name} of "
                    f"{getattr(self.hero, name)} makes {getattr(hero, name)}, and the sum must be "
                    f"from {least} to {MOST_FIGURE}"
                )
        if hero.defence + min(self.dice.numbers) == 0:
            what = "hero.defence: with a 0 in dice.faces it"
            if self.class_in_play.defence:
                what = f"{key}.defence: with a 0 in dice.faces, its sum with hero.defence"
            raise ValueError(
                f"{what} must be at least 1, "
                "since the monsters' attack is divided by the defence total"
            )

    def _check_numbering(self) -> None:
        count = len(self.levels)
        if not 1 <= count <= MOST_LEVELS:
            raise ValueError(f"levels: there must be 1 to {MOST_LEVELS} levels, not {count}")
        numbers = [str(number) for number in range(1, count + 1)]
        if strays := [key for key in self.levels if key not in numbers]:
            missing = next(number for number in numbers if number not in self.levels)
            raise ValueError(
                f"levels.{strays[0]}: levels are numbered from 1 without gaps, "
                f"and there is no level {missing}"
            )
        for key, number in ("first_level", self.first_level), ("last_level", self.final_level):
            if number > count:
                raise ValueError(f"{key}: there is no level {number}; the last is level {count}")
        if self.first_level > self.final_level:
            raise ValueError(
                f"first_level: {self.first_level} comes after last_level, {self.final_level}; "
                "lower the one or raise the other"
            )

    @property
    def class_in_play(self) -> HeroClass:
        return self.classes.get(self.hero.hero_class) or HeroClass()

    @property
    def ability(self) -> Ability:
        """The one that the hero can use."""
        return self.class_in_play.ability if self.class_in_play.uses else "none"

    @property
    def hero_in_play(self) -> Hero:
        """The hero at the start of a game, with the class's figures added."""
        added = self.class_in_play
        sums = {name: getattr(self.hero, name) + getattr(added, name) for name in FIGURES}
        sums["max_health"] = self.hero.max_health + added.health
        return self.hero.model_copy(update=sums)

    @property
    def final_level(self) -> int:
        return self.last_level or len(self.levels)

    @property
    def steps(self) -> Steps:
        return Steps(self.step_cost.straight, self.step_cost.diagonal, self.diagonal_squeeze)

    @property
    def most_healed(self) -> int:
        return self.hero_in_play.max_health if self.rewards.heal is None else self.rewards.heal

    def level_numbers(self) -> range:
        """The levels that are played."""
        return range(self.first_level, self.final_level + 1)

    def levels_in_play(self) -> list[Level]:
        return [self.levels[str(number)] for number in self.level_numbers()]

    def maps_in_play(self) -> list[str]:
        return list(dict.fromkeys(level.map for level in self.levels_in_play()))

    def kinds_in_play(self) -> list[str]:
        levels = self.levels_in_play()
        return list(dict.fromkeys(k for each in levels for k in each.kinds[: each.monster_count]))

    def map_of(self, number: int) -> Map:
        return read_map(self.maps[self.levels[str(number)].map])

    def range_between(self, number: int, first: int, second: int) -> int:
        return int(ranges(self.map_of(number), self.steps)[first, second])

    def line_up(self, number: int) -> tuple[Placed, ...]:
        """The monsters with which a level opens."""
        level = self.levels[str(number)]
        monsters = tuple(self.monsters[kind] for kind in level.kinds)
        return line_up(level, self.map_of(number), self.steps, monsters)

    def effective(self, key: str) -> Any:
        """The value in force for an optional key; None if a level's monsters differ in it."""
        match key.split("."):
            case ["last_level"]:
                return self.final_level
            case ["rewards", "heal"]:
                return self.most_healed
            case ["dice", "faces"]:
                return self.dice.numbers
            case ["levels", number, "count"] if number in self.levels:
                return self.levels[number].monster_count
            case ["levels", number, figure] if number in self.levels and figure in FIGURES:
                level = self.levels[number]
                if getattr(level, figure) is not None:
                    return getattr(level, figure)
                kinds = level.kinds[: level.monster_count]
                values = {getattr(self.monsters[kind], figure) for kind in kinds}
                return values.pop() if len(values) == 1 else None
        return None

    def turn_limit(self) -> int:
        return self.max_turns

    def impact_keys(self) -> list[str]:
        keys = [f"monsters.{kind}.{name}" for kind in self.kinds_in_play() for name in FIGURES]
        keys += ["hero.max_health", *(f"hero.{name}" for name in FIGURES)]
        if self.hero.hero_class in self.classes:
            own = FIGURES if self.class_in_play.ability == "none" else ("uses", *FIGURES)
            keys += [f"classes.{self.hero.hero_class}.{name}" for name in own]
        return keys

    def change_in_words(self, key: str, before: Self) -> str | None:
        match key.split("."):
            case ["dice", "count"]:
                return f"{self.dice.count} dice rolled in place of {before.dice.count}"
            case ["classes", name] if name in self.classes and name not in before.classes:
                new = self.classes[name]
                parts = [f"{each} {getattr(new, each):+}" for each in FIGURES if getattr(new, each)]
                if new.ability != "none":
                    parts.insert(0, f"{plural(new.uses, 'use')} of the {new.ability}'s ability")
                return f"a new class, {name.replace('_', ' ')} ({', '.join(parts) or 'plain'})"
        return None

    def warnings(self) -> list[str]:
        found, hero = [], self.hero_in_play
        if hero.health > hero.max_health:
            found.append(
                f"The hero starts with health {hero.health}, but healing stops at "
                f"{hero.max_health}. Set hero.max_health too if full health is to change."
            )
        if self.monster_movement == "close-in" and not self.monsters_back_away:
            found.append("monsters_back_away has no effect when monster_movement is close-in.")
        return found

    def idle_entries(self) -> tuple[str, str, list[str]]:
        """The classes that are changed but not played, of which an experiment may warn."""
        changed = [name for name, each in self.classes.items() if not each.is_published_as(name)]
        return "classes", "hero.class", [name for name in changed if name != self.hero.hero_class]

    def unwinnable(self) -> str | None:
        if self.max_turns < len(self.level_numbers()):
            return f"max_turns is {self.max_turns}, and every level takes at least one turn"
        hero, best_die = self.hero_in_play, max(self.dice.numbers)
        reach = hero.range + best_die if self.ability == "ranger" else hero.range
        if reach < min(self.step_cost.straight, self.step_cost.diagonal):
            return f"with range {hero.range} the hero cannot strike even a neighbouring cell"
        for rewards, number in enumerate(self.level_numbers()):
            raised = min(hero.attack + rewards * self.rewards.attack, self.skill_cap)
            attack = max(hero.attack, raised) + best_die
            for monster in self.line_up(number):
                if monster.defence > attack:
                    return (
                        f"the {monster.kind} on level {number} has defence {monster.defence}, "
                        f"and the hero's attack total is at most {attack} there"
                    )
        return None
