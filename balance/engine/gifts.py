"""How a seat is given a card to start with."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from balance.core import authored
from balance.core.game import Game
from balance.core.holding import Holder
from balance.core.match import next_turn
from balance.core.settings import Settings
from balance.core.taking import takings_of
from balance.native.primitives import as_card
from balance.native.records import Record, link, record_class

HOW_TO_GIVE = "Add give=function(game, seat, card) to the Game, to put a card among a seat's own"


def can_give(game: Game, settings: Settings) -> bool:
    """With no `give`, a card can go into the private hand, but only where cards are just dealt.

    Where they are taken, the game may score or count a card as it is taken, or pass the hand on.
    """
    if not (has_turns(game) or game.decisions):
        return False
    if game.give:
        return True
    return _path_to_hand(game) is not None and not takings_of(game.decisions, settings)


def has_turns(game: Game) -> bool:
    functions = authored.functions_from([game.play])
    read = [value for each in functions for value in authored.values_read(each).values()]
    is_named = "next_turn" in authored.names_in(functions)
    return not functions or is_named or any(value is next_turn for value in read)


def _path_to_hand(game: Game) -> str | None:
    """The private record's one hand or pile: empty text if it is one itself."""
    if issubclass(game.private, Holder):
        return ""
    kinds = {name: each.kind for name, each in game.private._layout.fields.items()}
    held = [name for name, kind in kinds.items() if issubclass(getattr(kind, "cls", int), Holder)]
    return held[0] if len(held) == 1 else None


class Giver:
    """The function that hands a game's gifts over, and the class of the record that it takes."""

    def __init__(self, game: Game) -> None:
        self._path = None if game.give else _path_to_hand(game)
        self.function: Callable[[Any], int] = _by(game.give) if game.give else _into_hand
        target: Any = game.match_class if game.give else game.private
        if self._path:
            target = game.private._layout.fields[self._path].kind.cls  # type: ignore[attr-defined]
        self.record = record_class("Gift", {"to": link(target), "seat": int, "card": int})

    def gift(self, match: Any, seat: int, card: int) -> Record:
        target = match if self._path is None else match.private[seat]
        if self._path:
            target = getattr(target, self._path)
        return self.record(to=target, seat=seat, card=card)


@functools.lru_cache(maxsize=64)
def giver_of(game: Game) -> Giver:
    return Giver(game)


def _by(give: Callable[[Any, int, int], object]) -> Callable[[Any], int]:
    def hand_over(gift: Any) -> int:
        give(gift.to, gift.seat, as_card(gift.card))
        return 0

    return hand_over


def _into_hand(gift: Any) -> int:
    gift.to.add(gift.card)
    return 0
