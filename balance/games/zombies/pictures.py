"""The board as a drawing: bare, or as it stood at some moment of a game."""

import functools
from dataclasses import replace
from typing import Any

from balance.core.drawing import Drawing, Edge, Piece, Tile
from balance.core.game import Event
from balance.games.zombies.board import SOLID, START, TRUCK, Board
from balance.games.zombies.cells import each_cell, has
from balance.games.zombies.events import glimpse_in_words, hand_in_words
from balance.games.zombies.rules import FIRST_FRIEND
from balance.games.zombies.settings import Settings
from balance.native.primitives import bits

_TILES = {START: Tile("start", "Start"), TRUCK: Tile("goal", "Truck"), SOLID: Tile("wall")}


def boards(settings: Settings) -> list[Drawing]:
    return [_bare(settings.plan, tuple(settings.room_names().items()))]


@functools.lru_cache(maxsize=64)
def _bare(board: Board, rooms: tuple[tuple[str, str], ...]) -> Drawing:
    named = {letter: Tile("room", name.replace("_", " ").capitalize()) for letter, name in rooms}
    named |= _TILES
    tiles = {board.xy(cell): named[mark] for cell, mark in enumerate(board.marks) if mark in named}
    edges = tuple(Edge(board.xy(a), board.xy(b), kind) for (a, b), kind in board.edges.items())
    return Drawing("The house", board.width, board.height, tiles, edges)


def picture(settings: Settings, event: Event) -> Drawing:
    state, board, [bare] = event.state, settings.plan, boards(settings)
    names, symbols = list(settings.card_names().values()), _symbols(settings)
    pieces = [_face_down(settings, state, cell, symbols) for cell in each_cell(state.face_down)]
    pieces += [Piece(board.xy(at), "item", "$", "Belongings") for at in each_cell(state.belongings)]
    for cell in each_cell(state.monsters):
        card = state.monster[cell]
        pieces.append(Piece(board.xy(cell), "monster", symbols[card], names[card]))
    characters = list(settings.character_names().values())
    for seat in bits(state.survivors):
        player = state.seats[seat]
        pieces.append(
            Piece(board.xy(player.cell), "player", str(seat + 1), characters[player.character])
        )
    sealed = {
        (board.xy(first), board.xy(second))
        for first, second in board.openings
        if not has(state.open_down if second - first == board.width else state.open_right, first)
    }
    edges = [
        replace(edge, kind="sealed") if (edge.first, edge.second) in sealed else edge
        for edge in bare.edges
    ]
    caption = "; ".join(_standing(settings, state, seat) for seat in range(settings.players))
    return replace(bare, edges=edges, pieces=pieces, caption=caption)


def _face_down(settings: Settings, state: Any, cell: int, symbols: list[str]) -> Piece:
    place = settings.plan.xy(cell)
    if not has(state.peeked, cell):
        return Piece(place, "hidden", "?", "Face down")
    card = state.glimpsed[cell]
    if card >= FIRST_FRIEND:
        return Piece(place, "hidden", "+?", "Face down, seen to be a friend")
    symbol = f"{symbols[card]}?" if len(symbols[card]) < 3 else symbols[card]
    return Piece(
        place, "hidden", symbol, f"Face down, seen to be: {glimpse_in_words(settings, card)}"
    )


def _symbols(settings: Settings) -> list[str]:
    """For each card its initials, numbered where they would be taken for another's."""
    symbols: list[str] = []
    for name in settings.card_names().values():
        initials = "".join(word[0] for word in name.upper().split()[:2]) or "M"
        clear = initials.isalpha() and initials not in symbols
        symbols.append(initials if clear else f"M{len(symbols) + 1}")
    return symbols


def _standing(settings: Settings, state: Any, seat: int) -> str:
    player, names = state.seats[seat], list(settings.character_names().values())
    if player.died_on:
        return f"{seat + 1} eaten"
    carried = [hand_in_words(settings, player.hand), *(names[at] for at in bits(player.friends))]
    listed = ", ".join(filter(None, carried))
    lives = f"{player.lives} {'life' if player.lives == 1 else 'lives'}"
    return f"{seat + 1} {names[player.character]}: {lives}{f' ({listed})' if listed else ''}"
