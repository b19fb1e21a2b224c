"""From settings to the `Rules` record. What depends only on the board or one card is remembered."""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any, get_args

import numpy as np

from balance.core.chance import name_key
from balance.games.zombies.board import START, TRUCK, Board
from balance.games.zombies.cells import LARGE, NOTHING, SMALL, CellSet, add
from balance.games.zombies.measures import EFFECTS, effects_in_play
from balance.games.zombies.rules import (
    CROSSHAIR,
    DIRECTIONS,
    DOWN,
    FIRST_FRIEND,
    LEFT,
    RIGHT,
    SWORDS,
    SYMBOLS,
    UP,
    CardRules,
    CharacterRules,
    Ground,
    Opening,
    Rules,
    SectorRules,
    SpreadRules,
    Tile,
)
from balance.games.zombies.sections import GROUPS, HELD_EFFECTS, KIND_NAMES, Card, Symbol
from balance.games.zombies.settings import Settings
from balance.games.zombies.zones import Spread, spreads
from balance.native.primitives import mix, signed, write_wide
from balance.native.rows import Row

_HITS_ON = {SWORDS: ("melee", "melee_and_firearm"), CROSSHAIR: ("firearm", "melee_and_firearm")}
_CHARGES = ("absorbs", "respins", "peeks")
_NO_CAP = 1 << 40


def prepare(settings: Settings) -> Rules:
    characters = list(settings.characters)
    return Rules(
        board=_ground(settings.plan),
        players=settings.players,
        max_spins=settings.max_spins,
        min_monster_steps=settings.min_monster_steps,
        full_count=settings.full_count,
        may_stay=settings.may_stay,
        retrace_steps=settings.retrace_steps,
        leave_at_truck=settings.delivery == "left",
        must_kill_all=settings.kill_all_monsters == "needed",
        killing_all_wins=settings.kill_all_monsters == "enough",
        monsters=settings.copies(*GROUPS["monsters"]),
        characters=[_character(settings, key) for key in characters],
        seated=[characters.index(key) for key in settings.seats],
        undealt=_mask(characters.index(key) for key in settings.undealt()),
        spreads=[_spread(settings, spread) for spread in spreads(settings.placing())],
        **_spinner(settings),
        **_cards(settings),
        **_effects(settings),
    )


def _mask(positions: Iterable[int]) -> int:
    return signed(sum(1 << position for position in positions))


@functools.lru_cache(maxsize=64)
def _ground(board: Board) -> Ground:
    to_truck = board.distances[board.marked(TRUCK)].min(axis=0).tolist()
    nowhere = [NOTHING] * DIRECTIONS
    ground = Ground(
        width=board.width,
        height=board.height,
        cells=len(board.marks),
        small=len(board.marks) <= len(SMALL) * 64,
        starts=board.marked(START),
        distances=board.distances.reshape(-1),
        beside=Row.zeros(CellSet, len(board.marks)),
        tiles=[
            Tile(x=x, y=y, to_truck=to_truck[cell], neighbours=nowhere, openings=nowhere)
            for cell, (x, y) in enumerate(map(board.xy, range(len(board.marks))))
        ],
        openings=[Opening(first=first, second=second) for first, second in board.openings],
    )
    for cell in board.marked(TRUCK):
        ground.tiles[cell].truck = True
        add(ground.truck, cell)
    for beside, neighbours in zip(ground.beside, board.neighbours, strict=True):
        write_wide(LARGE, beside, sum(1 << cell for cell in neighbours))
    numbers = {edge: number for number, edge in enumerate(board.openings)}
    for first, second in board.steps:
        _join(ground, first, second, numbers.get((first, second), NOTHING))
    return ground


def _join(ground: Ground, first: int, second: int, opening: int) -> None:
    near, far = ground.tiles[first], ground.tiles[second]
    across = near.y == far.y
    there, back = (RIGHT, LEFT) if across else (DOWN, UP)
    add(ground.open_right if across else ground.open_down, first)
    near.neighbours[there], far.neighbours[back] = second, first
    near.openings[there] = far.openings[back] = opening
    if opening != NOTHING:
        ground.openings[opening].across = across


def _spinner(settings: Settings) -> dict[str, Any]:
    """The fields of `Rules` that come from the spinner."""
    sectors = settings.spinner.values()
    sizes, numbers = [each.degrees for each in sectors], [each.number for each in sectors]
    symbols = [get_args(Symbol).index(each.symbol) for each in sectors]
    chances = np.divide(sizes, sum(sizes))
    return {
        "spinner": [
            SectorRules(number=number, symbol=symbol, chance=chance)
            for number, symbol, chance in zip(numbers, symbols, chances, strict=True)
        ],
        "chances": np.bincount(symbols, chances, len(SYMBOLS)),
        "number_at": np.array(numbers, np.int8).repeat(sizes),
        "symbol_at": np.array(symbols, np.int8).repeat(sizes),
    }


def _cards(settings: Settings) -> dict[str, Any]:
    """The fields of `Rules` that come from the cards."""
    cards, kinds = settings.cards.values(), KIND_NAMES

    def of_kinds(*wanted: str) -> int:
        return _mask(at for at, card in enumerate(cards) if card.kind in wanted)

    against_boss = ("launcher", "grenade") if settings.grenade_kills_boss else ("launcher",)
    explosives = {"monster": of_kinds("grenade"), "boss": of_kinds(*against_boss)}
    kept = ["gear"]
    if not settings.weapons_used_up:
        kept += [*_HITS_ON[SWORDS], *_HITS_ON[CROSSHAIR]]
    uses = [card.uses or int(card.kind not in kept) for card in cards]
    return {
        "lasting": _mask(at for at, count in enumerate(uses) if not count),
        "of_kind": [of_kinds(kind) for kind in kinds],
        "weapons": [of_kinds(*_HITS_ON.get(symbol, ())) for symbol in SYMBOLS],
        "cards": [
            _card(
                kind=kinds.index(card.kind),
                count=settings.deck.get(key, 0),
                lives=card.lives,
                bite=card.bite,
                speed_bonus=card.speed_bonus,
                heals=card.heals,
                uses=uses[at],
                explosives=explosives.get(card.kind, 0),
                skips=card.skips,
                no_flight=card.no_flight,
                **{figure: getattr(card, figure) for figure in HELD_EFFECTS},
            )
            for at, (key, card) in enumerate(settings.cards.items())
        ],
    }


_card = functools.lru_cache(maxsize=1024)(CardRules)


def _effects(settings: Settings) -> dict[str, Any]:
    """The fields of `Rules` that say which cards have which effects."""

    def having(test: Callable[[Card], object]) -> int:
        return _mask(at for at, card in enumerate(settings.cards.values()) if test(card))

    cornering = sum(count for key, count in settings.deck.items() if settings.cards[key].no_flight)
    counted = list(effects_in_play(settings))
    return {
        "in_play": [settings.has_figure(figure) for figure in _CHARGES],
        "has_cover": settings.has_figure("absorbs") or settings.has_figure("respins"),
        "charged": [having(operator.attrgetter(figure)) for figure in _CHARGES],
        "perishable": having(_is_perishable),
        "helpful": having(lambda card: any(getattr(card, each) > 0 for each in HELD_EFFECTS)),
        "paced": having(lambda card: card.move_bonus),
        "has_move_bonus": settings.has_figure("move_bonus"),
        "most_steps": settings.most_steps,
        "inescapable": having(lambda card: card.no_flight),
        "share_inescapable": cornering / max(settings.copies(*GROUPS["monsters"]), 1),
        "counted_at": [counted.index(key) if key in counted else NOTHING for key in EFFECTS],
    }


def _is_perishable(card: Card) -> bool:
    """Spent peeks cost no card that is good for anything else."""
    if card.absorbs or card.respins:
        return card.kind not in ("key", "can")
    return card.kind == "gear" and card.peeks > 0 and not card.move_bonus


def _character(settings: Settings, key: str) -> CharacterRules:
    character = settings.characters[key]
    most_lives = settings.max_lives or _NO_CAP
    record = CharacterRules(
        lives=character.lives,
        lives_when_rescued=character.lives_when_rescued,
        most_lives=most_lives if settings.heal_above_start else min(most_lives, character.lives),
        lives_per_kit=character.lives_per_kit,
        optional_extra_step=character.optional_extra_step,
        key=name_key(f"seat of {key}"),
        **{figure: getattr(character, figure) for figure in HELD_EFFECTS},
    )
    for symbol, classes in _HITS_ON.items():
        record.built_in_weapon[symbol] = character.built_in_weapon in classes
    return record


def _spread(settings: Settings, spread: Spread) -> SpreadRules:
    """All the first copies are laid, then the second, so a further copy displaces the fewest."""
    cards, characters = list(settings.cards), list(settings.characters)
    copies = [(0, f"friend {key}", FIRST_FRIEND + characters.index(key)) for key in spread.friends]
    for key in spread.cards:
        card = cards.index(key)
        copies += [(copy, key, card) for copy in range(settings.deck.get(key, 0))]
    copies.sort()
    return SpreadRules(
        cells=np.array(sorted(spread.cells), np.int16),
        cards=np.array([card for _, _, card in copies], np.int8),
        keys=np.array([_copy_key(key, copy) for copy, key, _ in copies], np.int64),
    )


@functools.lru_cache(maxsize=4096)
def _copy_key(key: str, copy: int) -> int:
    return mix(name_key(key), copy)
