"""Ties the kernels, which know no game, to one scenario's views and to its author's code."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from balance.core.decision import Decision
from balance.engine.guides import Asked, Binders, with_view
from balance.engine.limits import Probe
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.learning import reading
from balance.learning.choices import ADVISED, Menu, Offered
from balance.learning.reading import Eyes, Heap, Reading
from balance.learning.sources import Source, sources_of
from balance.learning.traits import choices_of, element_of, is_row
from balance.native import CompileError
from balance.native.primitives import NO_ANSWER, Call, whole_number
from balance.native.records import Record
from balance.native.rows import Row
from balance.native.storage import Block


def records_over(cls: type[Record], array: np.ndarray) -> Row[Any]:
    """One for each of the array's rows, in the same memory."""
    return Row.over(cls, Block(array), 0, len(array))


class Senses:
    """For one scenario."""

    def __init__(self, scenario: Scenario, binders: Binders, decisions: Sequence[str]) -> None:
        game, bind = scenario.game, binders.of_game

        def of_feature(feature: Any, function: Any, cls: type[Record]) -> Any:
            try:
                return bind(function, cls, "write", None)
            except CompileError as error:
                if NO_ANSWER not in str(error):
                    raise
                raise InputError(
                    f"the feature '{feature.__name__}' must return a whole number or a truth "
                    "value. For a fraction, return round(100 * it)."
                ) from None

        self._scenario, self._shown = scenario, with_view(game, Menu)
        self._own = [of_feature(each, _of_view(each), self._shown) for each in game.features]
        chosen = [each for each in game.decisions if each.name in decisions]
        self._listers = {e.name: bind(_lister(e), self._shown, "write", None) for e in chosen}
        self._traits = {
            each.name: [
                of_feature(feature, _of_choice(each, feature), with_view(game, Probe))
                for feature in each.features
            ]
            for each in chosen
        }

    def eyes(
        self,
        view: Any,
        known: Mapping[str, Source],
        usual: Mapping[str, int],
        more: Sequence[Source] = (),
    ) -> Eyes:
        """Their readings are for `usual`, and then for `more`."""
        placed = [known.get(name) or _fixed(value) for name, value in usual.items()]
        starts = {False: 8 * view.state._offset, True: 8 * view.private._offset}
        placed += more
        counted = [each for each in placed if each.how == reading.COUNT]
        heaps, rows = _heaps(counted, starts), []
        for each in placed:
            start, index = starts[each.is_private], each.index
            if each.how == reading.COUNT:
                index += heaps[start + each.bit].start
            rows.append(
                (each.how, start + each.bit, each.width, each.mask, index, start + each.size_bit)
            )
        eyes = Eyes(shown=view, values=np.zeros(len(usual), np.int64))
        for field, number in ("words", np.int64), ("singles", np.float32), ("doubles", np.float64):
            setattr(eyes, field, view.state._block.array.view(number))
        eyes.readings = records_over(Reading, np.array(rows, np.int64))
        eyes.heaps = list(heaps.values())  # type: ignore[assignment]
        eyes.counts = Row.zeros(np.int16, sum(each.slots for each in heaps.values()))
        eyes.own = _calls(self._own, self._shown(shown=view))
        return eyes

    def offered(
        self, asked: Asked, view: Any, seen: Mapping[str, int], traits: Sequence[str]
    ) -> Offered:
        """With eyes for what is `seen`: a source that the game now lacks keeps the value given.

        A choice's values are its first two traits, all the author's, and the rows among `traits`.
        """
        decision, known = asked.decision, sources_of(self._scenario, view.seat)
        rows, choices = list(filter(is_row, traits)), choices_of(self._scenario, decision)
        indexed = [
            known.get(element_of(row, key)) or _fixed(-1)
            for key in (choices.values() if rows else ())
            for row in rows
        ]
        offered = Offered(shown=view, is_of_seats=decision._offer.among == "seat")
        if asked.limits is not None:
            offered.is_limited, offered.limits = True, asked.limits
        eyes = offered.eyes = self.eyes(view, known, seen, indexed)
        eyes.readings, offered.readings = eyes.readings[: len(seen)], eyes.readings[len(seen) :]
        offered.least, offered.indexed = decision.choices.start, len(rows)
        menu = offered.menu = self._shown(shown=view)
        menu.choices = np.zeros(len(decision.choices), np.int64)
        offered.list_legal.bind(self._listers[decision.name], menu)
        probe = offered.probe = with_view(self._scenario.game, Probe)(shown=view)
        offered.own = _calls(self._traits[decision.name], probe)
        offered.values = Row.zeros(int, 2 + len(decision.features) + len(rows))
        offered.is_advised = ADVISED in traits
        if offered.is_advised:
            asked.attach(offered.advise, view)
        return offered


def _fixed(value: int) -> Source:
    return Source("", "", reading.FIXED, index=value)


def _heaps(counted: Sequence[Source], starts: Mapping[bool, int]) -> dict[int, Heap]:
    """The piles whose cards are counted, by where they lie."""
    heaps: dict[int, Heap] = {}
    for each in counted:
        start = starts[each.is_private]
        if start + each.bit not in heaps:
            bit, size_bit = start + each.bit, start + each.size_bit
            heaps[bit] = Heap(bit=bit, width=each.width, size_bit=size_bit, room=each.mask)
        heap = heaps[start + each.bit]
        heap.slots = max(heap.slots, each.index + 1)
    for before, heap in itertools.pairwise(heaps.values()):
        heap.start = before.start + before.slots
    return heaps


def _calls(functions: Sequence[Any], argument: Record) -> Row[Call]:
    calls = Row.zeros(Call, len(functions))
    for call, function in zip(calls, functions, strict=True):
        call.bind(function, argument)
    return calls


@functools.lru_cache(maxsize=256)
def _lister(decision: Decision) -> Callable[[Any], int]:
    allows, count = decision._offer.allows, decision._offer.count
    low, stop = decision.choices.start, decision.choices.stop

    def list_legal(menu: Any) -> int:
        view, choices, found = menu.shown, menu.choices, 0
        for choice in range(low, min(stop, count())):
            if allows(view, choice):
                choices[found] = choice
                found += 1
        return found

    return list_legal


@functools.lru_cache(maxsize=256)
def _of_view(feature: Any) -> Callable[[Any], int]:
    def of_view(menu: Any) -> int:
        return whole_number(feature(menu.shown))

    return of_view


@functools.lru_cache(maxsize=256)
def _of_choice(decision: Decision, feature: Any) -> Callable[[Any], int]:
    shown, may_pass = decision._offer.shown, decision._offer.among in ("card", "seat")

    def of_choice(probe: Any) -> int:
        if may_pass and probe.choice < 0:
            return 0
        return whole_number(feature(probe.shown, shown(probe.choice)))

    return of_choice
