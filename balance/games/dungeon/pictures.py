"""The maps as drawings: bare, and as they stood at a moment of a game."""

from dataclasses import replace

from balance.core.drawing import Drawing, Piece, Tile
from balance.core.game import Event
from balance.games.dungeon.board import STAIRS, START, WALL, read_map
from balance.games.dungeon.events import hero_figures, monster_name
from balance.games.dungeon.settings import DungeonSettings
from balance.native.primitives import bits

_TILES = {WALL: Tile("wall"), START: Tile("start"), STAIRS: Tile("goal")}
_MOST_LEVELS_NAMED = 5


def boards(settings: DungeonSettings) -> list[Drawing]:
    """One for each map in play, in the order in which the hero meets them."""
    levels: dict[str, list[str]] = {name: [] for name in settings.maps_in_play()}
    for number in settings.level_numbers():
        levels[settings.levels[str(number)].map].append(str(number))
    return [
        _bare(settings, name, f"Map {name}: {_naming(numbers)}") for name, numbers in levels.items()
    ]


def _naming(levels: list[str]) -> str:
    if len(levels) > _MOST_LEVELS_NAMED:
        return f"{len(levels)} levels, from level {levels[0]}"
    return f"{'levels' if len(levels) > 1 else 'level'} {', '.join(levels)}"


def _bare(settings: DungeonSettings, name: str, title: str, caption: str = "") -> Drawing:
    map_ = read_map(settings.maps[name])
    tiles = {map_.place(at): _TILES[each] for at, each in enumerate(map_.squares) if each in _TILES}
    return Drawing(title, map_.width, map_.height, tiles, caption=caption)


def picture(settings: DungeonSettings, event: Event) -> Drawing:
    number, position = event.state.level, event.state.position
    map_, line_up = settings.map_of(number), settings.line_up(number)
    pieces = [Piece(map_.place(position.hero), "player", "H", "the hero")]
    for monster in bits(position.alive):
        symbol = f"{line_up[monster].kind[0]}{monster + 1}"
        label = f"{monster_name(settings, number, monster)}, health {position.health[monster]}"
        pieces.append(Piece(map_.place(position.cells[monster]), "monster", symbol, label))
    name = settings.levels[str(number)].map
    bare = _bare(settings, name, f"Level {number}", f"Hero: {hero_figures(event)}")
    return replace(bare, pieces=pieces)
