"""From settings to the `Rules` record. What depends only on the board or one card is remembered."""

import functools
from collections.abc import Iterable
from typing import get_args

import numpy as np

from balance.core.chance import name_key
from balance.core.primitives import mix, signed
from balance.games.zombies.board import START, TRUCK, Board
from balance.games.zombies.cells import NOTHING, add
from balance.games.zombies.rules import (
    CROSSHAIR,
    DIRECTIONS,
    DOWN,
    FIRST_FRIEND,
    LEFT,
    RIGHT,
    SWORDS,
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
from balance.games.zombies.sections import GROUPS, Kind, Symbol
from balance.games.zombies.settings import Settings
from balance.games.zombies.zones import Spread, spreads

_HITS_ON = {SWORDS: ("melee", "melee_and_firearm"), CROSSHAIR: ("firearm", "melee_and_firearm")}
_NO_CAP = 1 << 40


def prepare(settings: Settings) -> Rules:
    characters = list(settings.characters)
    rules = Rules(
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
        spreads=[_spread(settings, spread) for spread in spreads(settings)],
    )
    _add_spinner(rules, settings)
    _add_cards(rules, settings)
    return rules


def _mask(positions: Iterable[int]) -> int:
    return signed(sum(1 << position for position in positions))


@functools.lru_cache(maxsize=64)
def _ground(board: Board) -> Ground:
    cells, truck = len(board.marks), board.marked(TRUCK)
    ground = Ground(width=board.width, height=board.height, cells=cells, words=-(-cells // 64))
    ground.starts = np.array(board.marked(START), np.int16)  # type: ignore[assignment]
    ground.distances = board.distances.reshape(-1)  # type: ignore[assignment]
    to_truck = board.distances[truck].min(axis=0).tolist()
    nowhere = [NOTHING] * DIRECTIONS
    tiles = [
        Tile(x=x, y=y, to_truck=to_truck[cell], neighbours=nowhere, openings=nowhere)
        for cell, (x, y) in enumerate(map(board.xy, range(cells)))
    ]
    for cell in truck:
        tiles[cell].truck = True
        add(ground.truck, cell)
    openings: list[Opening] = []
    for first, second in board.steps:
        across = first // board.width == second // board.width
        there, back = (RIGHT, LEFT) if across else (DOWN, UP)
        add(ground.open_right if across else ground.open_down, first)
        tiles[first].neighbours[there], tiles[second].neighbours[back] = second, first
        if (first, second) in board.edges:
            tiles[first].openings[there] = tiles[second].openings[back] = len(openings)
            openings.append(Opening(first=first, second=second, across=across))
    ground.tiles, ground.openings = tiles, openings  # type: ignore[assignment]
    return ground


def _add_spinner(rules: Rules, settings: Settings) -> None:
    sizes = [sector.degrees for sector in settings.spinner.values()]
    rules.dial = np.repeat(np.arange(len(sizes), dtype=np.int8), sizes)  # type: ignore[assignment]
    sectors = []
    for sector in settings.spinner.values():
        symbol, chance = get_args(Symbol).index(sector.symbol), sector.degrees / sum(sizes)
        sectors.append(SectorRules(number=sector.number, symbol=symbol, chance=chance))
        rules.chances[symbol] += chance
    rules.spinner = sectors  # type: ignore[assignment]


def _add_cards(rules: Rules, settings: Settings) -> None:
    cards, kinds = settings.cards.values(), get_args(Kind)

    def of_kinds(*wanted: str) -> int:
        return _mask(at for at, card in enumerate(cards) if card.kind in wanted)

    against_boss = ("launcher", "grenade") if settings.grenade_kills_boss else ("launcher",)
    explosives = {"monster": of_kinds("grenade"), "boss": of_kinds(*against_boss)}
    kept = () if settings.weapons_used_up else (*_HITS_ON[SWORDS], *_HITS_ON[CROSSHAIR])
    uses = [card.uses or int(card.kind not in kept) for card in cards]
    rules.lasting = _mask(at for at, count in enumerate(uses) if not count)
    rules.of_kind.assign([of_kinds(kind) for kind in kinds])
    for symbol, classes in _HITS_ON.items():
        rules.weapons[symbol] = of_kinds(*classes)
    rules.cards = [  # type: ignore[assignment]
        _card(
            kind=kinds.index(card.kind),
            count=settings.deck.get(key, 0),
            lives=card.lives,
            bite=card.bite,
            speed_bonus=card.speed_bonus,
            heals=card.heals,
            uses=uses[at],
            explosives=explosives.get(card.kind, 0),
        )
        for at, (key, card) in enumerate(settings.cards.items())
    ]


_card = functools.lru_cache(maxsize=1024)(CardRules)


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
