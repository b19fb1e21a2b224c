"""What a decision's choices are called, and which decisions choose a cell of a board."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from balance.core.decision import Decision
from balance.core.game import Game
from balance.core.ids import slug
from balance.core.offers import PASS
from balance.core.settings import Settings
from balance.core.taking import PASSING, takings_of
from balance.native.primitives import inline, whole_number

MOST_NUMBERS = 24
"""A decision among more bare numbers than this has no labels."""
NO_KIND = -1
_PASS = "pass"


class Label(NamedTuple):
    id: str
    title: str
    kind: int
    """The choice itself; or if the decision has a `label_of`, what that gives."""

    @property
    def is_pass(self) -> bool:
        return self.id in PASSING


def labels_of(game: Game, settings: Settings, decision: Decision) -> list[Label]:
    found: list[Label] = []
    for kind, (id, title) in _named(game, settings, decision).items():
        while any(each.id == id for each in found):  # as for a card that is called "pass"
            id += "_"
        found.append(Label(id, title, kind))
    return found


def _named(game: Game, settings: Settings, decision: Decision) -> dict[int, tuple[str, str]]:
    """Each kind's id and title."""
    offer, numbers = decision._offer, decision.choices
    if offer.among in ("card", "seat"):
        return _on_axis(game.axis(offer.among, settings), numbers)
    if isinstance(decision.labels, str):
        return _on_axis(game.axis(decision.labels, settings), numbers)
    if titles := decision.labels or offer.names:
        first = 0 if decision.label_of else numbers.start
        return {kind: (slug(title), title) for kind, title in enumerate(titles, first)}
    for taking in takings_of(game.decisions, settings):
        if taking.decision is decision:
            cards = game.axis("card", settings)
            named = {kind: (card, cards[card]) for card, kind in taking.choices.items()}
            return named if taking.passing is None else named | {taking.passing: (_PASS, _PASS)}
    if len(numbers) > MOST_NUMBERS or is_on_board(game, settings, decision):
        return {}
    return {number: (str(number), str(number)) for number in numbers}


def _on_axis(positions: Mapping[str, str], numbers: range) -> dict[int, tuple[str, str]]:
    named = {PASS: (_PASS, _PASS), **dict(enumerate(positions.items()))}
    return {kind: names for kind, names in named.items() if kind in numbers}


def is_on_board(game: Game, settings: Settings, decision: Decision) -> bool:
    """As declared; or else if the game has one board, and there is a choice for each cell."""
    boards = game.boards(settings)
    if decision.board is not None:
        return bool(boards)
    if len(boards) != 1 or decision.labels or decision._offer.among != "numbers":
        return False
    cells = boards[0].width * boards[0].height
    return cells > 2 and decision.choices in (range(cells), range(PASS, cells))


@functools.lru_cache(maxsize=256)
def kind_finder(decision: Decision) -> Callable[[Any, int], int]:
    """From a view and a legal choice to its kind. Compiled code may call it."""
    label_of, shown, count = decision.label_of, decision._offer.shown, len(decision.labels)

    @inline
    def itself(view: Any, choice: int) -> int:
        return choice

    @inline
    def as_declared(view: Any, choice: int) -> int:
        kind = whole_number(label_of(view, shown(choice)))  # type: ignore[misc]
        if not NO_KIND <= kind < count:
            raise IndexError("`label_of` must give a position in `labels`, from 0, or -1 for none")
        return kind

    return as_declared if label_of else itself


@functools.lru_cache(maxsize=256)
def board_finder(decision: Decision) -> Callable[[Any], int]:
    """From a view to the position of the board that the choice is made on."""
    board: Any = decision.board or 0

    @inline
    def always(view: Any) -> int:
        return board

    @inline
    def as_declared(view: Any) -> int:
        return whole_number(board(view))

    return as_declared if callable(board) else always
