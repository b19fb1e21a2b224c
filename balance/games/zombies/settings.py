"""Everything about the game that a designer can change. The box's values are in published.toml."""

from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from balance.core.settings import Count, DeckSettings, setting
from balance.errors import suggestion
from balance.games.zombies.board import SOLID, START, Board, read_board
from balance.games.zombies.phrasing import SWITCHES, nouns_for, zone_in_words
from balance.games.zombies.sections import (
    GROUPS,
    HELD_EFFECTS,
    ITEM,
    KIND_NAMES,
    LONGEST_WALK,
    MOST_LIVES,
    Card,
    Character,
    Sector,
    Zone,
)
from balance.games.zombies.zones import AREAS, Placing, check_zones

MOST_PLAYERS = 5
MOST_KINDS_OF_CARD = 64
MOST_CHARACTERS = 16
MOST_SECTORS = 24
LONGEST_WITHOUT_RETRACING = 12
"""Such walks are tried one by one, and there are nearly three times as many with each step."""
_ORDER_OF_KINDS = tuple(dict.fromkeys((*GROUPS["monsters"], "trap", *KIND_NAMES)))
"""Whatever can kill comes first, so that its place on the axis of killers is its card."""
_FIGURES_THAT_WORK = {"gear": HELD_EFFECTS, "trap": ("bite", "skips")}
_ITEMS_IN_THE_BOX = {"first_aid_kit": "kit", "planks": "planks", "key": "key", "petrol_can": "can"}


class Settings(DeckSettings):
    """`cards`, `characters` and `spinner` are kept sorted, so their order never changes a game."""

    players: int = setting(4, "How many play.", 2, MOST_PLAYERS)
    seats: tuple[str, ...] = setting(
        (), "The characters of the first seats, by id. The other seats are dealt theirs at random."
    )
    monster_strategy: str = setting("hunter", "How eaten players move the monsters.")
    max_rounds: int = setting(
        300, "The rounds after which a game is a timeout.", 1, 10_000, title="limit on rounds"
    )
    max_spins: int = setting(
        1000,
        "The spins in one turn after which it is a timeout.",
        1,
        10_000,
        title="limit on spins",
    )

    full_count: bool = setting(
        True, "Whether a move must use every step spun, unless something ends it sooner."
    )
    may_stay: bool = setting(False, "Whether a survivor who could move may stay put instead.")
    retrace_steps: bool = setting(True, "Whether one move may visit a cell twice.")
    weapons_used_up: bool = setting(
        False, "Whether a melee weapon or firearm with no uses of its own is lost after one kill."
    )
    max_lives: int = setting(
        0,
        "The lives beyond which kits do not heal; 0 for no cap.",
        0,
        MOST_LIVES,
        title="cap on lives",
    )
    heal_above_start: bool = setting(True, "Whether kits heal beyond a character's starting lives.")
    grenade_kills_boss: bool = setting(False, "Whether a grenade works on the boss.")
    min_monster_steps: int = setting(
        0,
        "The fewest steps that a spin gives a monster: with 0, a zombie that spins 1 stays.",
        0,
        4,
        title="fewest steps for a monster",
    )
    delivery: Literal["held", "left"] = setting(
        "held",
        "Whether the key and the can must be held on the truck at one time, "
        "or may be left there one by one.",
    )
    kill_all_monsters: Literal["not-needed", "needed", "enough"] = setting(
        "not-needed",
        "Whether killing every monster, hidden ones too, is needed as well as the truck, "
        "or is enough to win without it.",
    )

    board: str = setting(
        ...,
        "The board. Cells: . yard, S start, T truck, # solid, a small letter for a room. "
        "Between cells: | and --- wall, D door, W window.",
    )
    rooms: dict[str, str] = setting({}, "The name of the room that each letter stands for.")
    spinner: dict[str, Sector] = setting(..., "The spinner's sectors.")
    characters: dict[str, Character] = setting(
        ..., "The characters. Those whom nobody plays are hidden on the board as friends."
    )
    zones: dict[str, Zone] = setting(
        {},
        "Where cards lie. Name a zone after a card, a character, a group (monsters, weapons, "
        "items, traps, friends) or all; a card follows the most particular one.",
    )
    deck: dict[str, Count] = setting({}, "How many copies there are of each card.")
    cards: dict[str, Card] = setting({}, "What each card is.")

    @field_validator("board")
    @classmethod
    def _check_board(cls, text: str) -> str:
        read_board(text)
        return text

    @field_validator("rooms")
    @classmethod
    def _check_rooms(cls, rooms: dict[str, str]) -> dict[str, str]:
        for letter, name in rooms.items():
            if len(letter) != 1 or letter not in AREAS["house"]:
                raise ValueError(f"'{letter}' is not one small letter from a to z")
            if name in AREAS or not name:
                raise ValueError(f"the room '{letter}' cannot be called '{name}'")
        return rooms

    @field_validator("spinner")
    @classmethod
    def _check_spinner(cls, spinner: dict[str, Sector]) -> dict[str, Sector]:
        _at_most(len(spinner), MOST_SECTORS, "sectors")
        if not any(each.degrees and each.symbol in ("run", "bite") for each in spinner.values()):
            raise ValueError(
                "no fight could end for a survivor without the right weapon. "
                "Give some degrees to a sector whose symbol is run or bite"
            )
        return dict(sorted(spinner.items(), key=lambda item: (item[1].number, item[0])))

    @field_validator("characters")
    @classmethod
    def _sort_characters(cls, characters: dict[str, Character]) -> dict[str, Character]:
        _at_most(len(characters), MOST_CHARACTERS, "characters")
        return dict(sorted(characters.items()))

    @field_validator("cards")
    @classmethod
    def _sort_cards(cls, cards: dict[str, Card]) -> dict[str, Card]:
        _at_most(len(cards), MOST_KINDS_OF_CARD, "different cards")
        order = _ORDER_OF_KINDS.index
        return dict(sorted(cards.items(), key=lambda item: (order(item[1].kind), item[0])))

    @field_validator("cards", mode="before")
    @classmethod
    def _keep_items_what_they_are(cls, cards: Any) -> Any:
        """A sheet that calls the key an item does not mean it to become gear."""
        if not isinstance(cards, dict):
            return cards
        kept = dict(cards)
        for key, kind in _ITEMS_IN_THE_BOX.items():
            if isinstance(cards.get(key), dict) and cards[key].get("kind") == ITEM:
                kept[key] = cards[key] | {"kind": kind}
        return kept

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        self._check_seats()
        self._check_room_for_cards()
        check_zones(self.placing())
        if not self.retrace_steps and self._longest_move() > LONGEST_WITHOUT_RETRACING:
            raise ValueError(
                f"retrace_steps: a move may be {self._longest_move()} steps long, and without "
                f"retracing the limit is {LONGEST_WITHOUT_RETRACING}. Lower the spins or bonuses"
            )
        return self

    def _check_seats(self) -> None:
        for key in self.seats:
            if key not in self.characters:
                raise ValueError(f"seats: no character '{key}'. {suggestion(key, self.characters)}")
            if not self.characters[key].in_play:
                raise ValueError(f"seats: '{key}' has a seat, but in_play is false")
            if self.seats.count(key) > 1:
                raise ValueError(f"seats: '{key}' is named twice")
        if len(self.seats) > self.players:
            raise ValueError(f"seats: {len(self.seats)} characters for {self.players} players")
        if self.hidden_friends < 0:
            in_play = self.players + self.hidden_friends
            raise ValueError(f"characters: only {in_play} in play, for {self.players} players")

    def _check_room_for_cards(self) -> None:
        cells = sum(mark not in (START, SOLID) for mark in self.plan.marks)
        if self.deck_size + self.hidden_friends > cells:
            raise ValueError(
                f"deck: more cards than cells. The deck has {self.deck_size} and hidden characters "
                f"add {self.hidden_friends}, but the board has room for {cells}"
            )

    def _longest_move(self) -> int:
        bonuses = [each.optional_extra_step for each in self.characters.values()]
        bonuses += [card.speed_bonus for card in self.cards.values()]
        return max(each.number for each in self.spinner.values()) + max(bonuses)

    @property
    def most_steps(self) -> int:
        """No `move_bonus` makes a move longer."""
        return LONGEST_WALK if self.retrace_steps else LONGEST_WITHOUT_RETRACING

    def has_figure(self, figure: str) -> bool:
        """Whether any card has this effect, with copies or not, or any character."""
        sections = (*self.cards.values(), *self.characters.values())
        return any(getattr(each, figure, 0) for each in sections)

    @property
    def plan(self) -> Board:
        """The drawing in `board`, read."""
        return read_board(self.board)

    @property
    def hidden_friends(self) -> int:
        return sum(each.in_play for each in self.characters.values()) - self.players

    def undealt(self) -> list[str]:
        """The characters who may be dealt to a seat, or else hidden."""
        in_play = (key for key, each in self.characters.items() if each.in_play)
        return [key for key in in_play if key not in self.seats]

    def room_names(self) -> dict[str, str]:
        """The letter and name of each room on the board. One with no name goes by its letter."""
        letters = sorted(set(self.plan.marks) & set(AREAS["house"]))
        return {letter: self.rooms.get(letter, letter) for letter in letters}

    def placing(self) -> Placing:
        return Placing(
            board=self.plan,
            rooms=self.room_names(),
            zones=self.zones,
            cards=self.cards,
            deck=self.deck,
            characters=list(self.characters),
            undealt=self.undealt(),
            hidden_friends=self.hidden_friends,
        )

    def character_names(self) -> dict[str, str]:
        return {key: each.name or key for key, each in self.characters.items()}

    def copies(self, *kinds: str) -> int:
        """How many cards of these kinds the deck has."""
        return sum(count for key, count in self.deck.items() if self.cards[key].kind in kinds)

    def change_in_words(self, key: str, before: Self) -> str | None:
        table, _, rest = key.partition(".")
        if table in SWITCHES:
            return SWITCHES[table][getattr(self, table)]
        if table == "zones" and rest:
            zone = rest[1:].partition('"')[0] if rest.startswith('"') else rest.partition(".")[0]
            characters = before.character_names() | self.character_names()
            return zone_in_words(zone, self.zones, before.cards | self.cards, characters)
        return super().change_in_words(key, before)

    def _nouns_for(self, name: str) -> tuple[str, str]:
        return nouns_for(name)

    def turn_limit(self) -> int:
        return self.max_rounds * self.players

    def missing_cards(self) -> list[str]:
        listed = {self.cards[key].kind for key in self.deck}
        return [
            next((key for key, card in self.cards.items() if card.kind == kind), kind)
            for kind in ("key", "can")
            if kind not in listed
        ]

    def unwinnable(self) -> str | None:
        lacking = " and no ".join(kind for kind in ("key", "can") if not self.copies(kind))
        no_escape = f"the deck has no {lacking}" if lacking else None
        if self.kill_all_monsters == "needed":
            return no_escape or self._unkillable()
        if self.kill_all_monsters == "enough" and no_escape:
            return f"{no_escape}, and {self._unkillable()}" if self._unkillable() else None
        return no_escape

    def _unkillable(self) -> str | None:
        """Why the monsters can never all be killed, if the bosses are the reason."""
        kinds = ("launcher", "grenade") if self.grenade_kills_boss else ("launcher",)
        cards = [(self.cards[key], count) for key, count in self.deck.items()]
        shots = sum(count * (card.uses or 1) for card, count in cards if card.kind in kinds)
        enough = shots >= self.copies("boss")
        return None if enough else "the deck has too few launchers to kill every boss"

    def warnings(self) -> list[str]:
        found = []
        in_deck = {key: self.cards[key] for key, count in self.deck.items() if count}
        has_biting_trap = any(card.kind == "trap" and card.bite for card in in_deck.values())
        if not (self.copies(*GROUPS["monsters"]) or has_biting_trap):
            found.append("The deck has no monsters, so nobody can die.")
        if self.copies("boss") and not self.copies("launcher") and not self.grenade_kills_boss:
            found.append("The deck has a boss but no launcher, so nothing can kill it.")
        for key, card in in_deck.items():
            figures = _FIGURES_THAT_WORK.get(card.kind)
            if figures and not any(getattr(card, figure) for figure in figures):
                found.append(
                    f"{card.name or key} does nothing: it is of kind {card.kind}, and has none of "
                    f"{', '.join(figures)}."
                )
        if (steps := self._most_steps_added_up()) > self.most_steps:
            found.append(
                f"With every move_bonus in one hand a move could be {steps} steps, but none is "
                f"played as longer than {self.most_steps}."
            )
        return found

    def _most_steps_added_up(self) -> int:
        spin = max(each.number for each in self.spinner.values())
        own = max(each.optional_extra_step + each.move_bonus for each in self.characters.values())
        held = sum(count * max(self.cards[key].move_bonus, 0) for key, count in self.deck.items())
        return spin + own + held


def _at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"there are {count} {what}, and the limit is {limit}")
