"""The tables within the settings: a card, a character, a sector of the spinner, a zone."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from balance.core import settings
from balance.core.settings import Section, setting

Kind = Literal[
    "monster",
    "boss",
    "melee",
    "firearm",
    "melee_and_firearm",
    "grenade",
    "launcher",
    "kit",
    "planks",
    "key",
    "can",
    "gear",
    "trap",
]
KIND_NAMES: tuple[str, ...] = get_args(Kind)
ITEM = "item"
"""What a designer's sheet is likely to call gear."""
Symbol = Literal["run", "bite", "melee", "firearm"]

MOST_SIDE = 24
MOST_LIVES = 100
HIGHEST_SPIN = 12
MOST_EXTRA_STEPS = 3
MOST_TIMES = 100
LONGEST_WALK = HIGHEST_SPIN + MOST_EXTRA_STEPS
"""Of a survivor."""
PEEK_STEPS = 4

GROUPS = {
    "monsters": ("monster", "boss"),
    "weapons": ("melee", "firearm", "melee_and_firearm", "grenade", "launcher"),
    "items": ("kit", "planks", "key", "can", "gear"),
    "traps": ("trap",),
}
HELD_EFFECTS = ("absorbs", "respins", "peeks", "move_bonus")
"""The figures that any card in a hand may have, and any character."""
_KINDS_WITH = {
    "lives": ("monster",),
    "bite": (*GROUPS["monsters"], "trap"),
    "speed_bonus": GROUPS["monsters"],
    "heals": ("kit",),
    "uses": GROUPS["weapons"],
    **dict.fromkeys(HELD_EFFECTS, ("gear", *GROUPS["weapons"], "kit", "planks", "key", "can")),
    "skips": ("trap",),
    "no_flight": GROUPS["monsters"],
}

Coordinate = Annotated[int, Field(ge=0, lt=MOST_SIDE)]


class Card(settings.Card):
    """One kind of card. It has only the figures that its `kind` makes use of."""

    _later = (*HELD_EFFECTS, "skips", "no_flight")

    kind: Literal[Kind, "item"] = setting(
        ..., "What the card does. Item is another word for gear.", headings=("вид", "тип")
    )
    lives: int = setting(
        1,
        "A monster's lives; each hit takes one.",
        1,
        MOST_LIVES,
        headings=("жизни", "жизнь", "жизней"),
    )
    bite: int = setting(
        1,
        "The lives that a monster's bite takes, or a trap.",
        0,
        MOST_LIVES,
        headings=("укус", "сила укуса"),
    )
    speed_bonus: int = setting(
        0,
        "Added to the spin when a monster moves.",
        -HIGHEST_SPIN,
        HIGHEST_SPIN,
        headings=("бонус скорости", "бонус к скорости", "прибавка к скорости"),
    )
    heals: int = setting(
        1, "The lives that a kit gives.", 0, MOST_LIVES, headings=("лечит", "лечение")
    )
    uses: int = setting(
        0,
        "The kills that a weapon is good for. 0 is the usual rule: an explosive works once, "
        "and other weapons follow weapons_used_up.",
        0,
        100,
        headings=("использования", "использований", "применения", "применений", "заряды"),
    )
    absorbs: int = setting(
        0,
        "The bites that it stops, whole, before it is discarded.",
        0,
        MOST_TIMES,
        headings=("поглощает", "поглощает укусов"),
    )
    respins: int = setting(
        0,
        "The spins of a fight that its holder may take again, before it is discarded.",
        0,
        MOST_TIMES,
        headings=("перекрутки", "перебросы"),
    )
    peeks: int = setting(
        0,
        f"The times that its holder may look at a face-down card within {PEEK_STEPS} steps.",
        0,
        MOST_TIMES,
        headings=("подглядывания",),
    )
    move_bonus: int = setting(
        0,
        "Steps that its holder may add to any move; if negative, steps lost, down to 1.",
        -HIGHEST_SPIN,
        HIGHEST_SPIN,
        headings=("бонус хода", "бонус к ходу"),
    )
    skips: int = setting(
        0, "The turns that a trap makes one miss.", 0, MOST_TIMES, headings=("пропуск ходов",)
    )
    no_flight: bool = setting(
        False,
        "Whether a monster cannot be fled from: the runner means spin again.",
        headings=("нельзя убежать",),
    )

    @field_validator("kind")
    @classmethod
    def _read_item_as_gear(cls, kind: str) -> str:
        return "gear" if kind == ITEM else kind

    @model_validator(mode="after")
    def _check_figures(self) -> Self:
        for figure in self._ignored():
            if getattr(self, figure) != Card.model_fields[figure].default:
                is_pace = figure == "speed_bonus" and self.kind in _KINDS_WITH["move_bonus"]
                hint = ". For its holder's moves, use move_bonus" if is_pace else ""
                raise ValueError(
                    f"'{figure}' does nothing on a card of kind '{self.kind}'. "
                    f"Leave it out, or make the kind {_kinds_in_words(figure)}{hint}"
                )
        return self

    @model_serializer(mode="wrap")
    def _without_ignored(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        ignored = self._ignored()
        return {name: value for name, value in dump(self).items() if name not in ignored}

    def _ignored(self) -> list[str]:
        return [figure for figure, kinds in _KINDS_WITH.items() if self.kind not in kinds]

    @property
    def group(self) -> str:
        return next(group for group, kinds in GROUPS.items() if self.kind in kinds)


def _kinds_in_words(figure: str) -> str:
    if figure in HELD_EFFECTS:
        return "gear, or any other that is held in the hand"
    return " or ".join(_KINDS_WITH[figure])


class Character(Section):
    _later = HELD_EFFECTS

    name: str = setting("", "The name shown in reports; the id if empty.")
    lives: int = setting(3, "Lives at the start.", 1, MOST_LIVES)
    lives_when_rescued: int = setting(
        1, "Lives on taking over as a friend.", 1, MOST_LIVES, headings="as a friend"
    )
    built_in_weapon: Literal["none", "melee", "firearm", "melee_and_firearm"] = setting(
        "none", "The class of weapon that the character always counts as holding."
    )
    lives_per_kit: int = setting(1, "Multiplies what a kit heals.", 0, 10)
    optional_extra_step: int = setting(
        0, "Steps that the character may add to any move.", 0, MOST_EXTRA_STEPS
    )
    in_play: bool = setting(True, "False leaves the character in the box: not dealt, not hidden.")
    absorbs: int = setting(0, "The bites that the character shrugs off in a game.", 0, MOST_TIMES)
    respins: int = setting(
        0, "The spins of a fight that the character may take again in a game.", 0, MOST_TIMES
    )
    peeks: int = setting(
        0,
        f"The face-down cards within {PEEK_STEPS} steps that the character may look at in a game.",
        0,
        MOST_TIMES,
    )
    move_bonus: int = setting(
        0,
        "Steps that may be added to any move, beside optional_extra_step; if negative, steps lost.",
        -HIGHEST_SPIN,
        HIGHEST_SPIN,
    )


class Sector(Section):
    number: int = setting(..., "The steps that it gives a move.", 1, HIGHEST_SPIN)
    symbol: Symbol = setting(..., "What it means in a fight.")
    degrees: int = setting(..., "Its size. Its chance is its share of all the sizes.", 0, 360)


class Zone(Section):
    """Where some cards may lie. With no areas and no cells, anywhere but the start."""

    areas: tuple[str, ...] = setting((), "Any of house, yard, truck and the rooms' names.")
    cells: tuple[tuple[Coordinate, Coordinate], ...] = setting(
        (), "Cells as [x, y], from [0, 0] at the top left, in addition to the areas."
    )
    min_distance: int = setting(
        0,
        "Only cells at least this many steps from the start.",
        0,
        MOST_SIDE**2,
        title="least steps from the start",
    )
