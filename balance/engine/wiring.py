"""Lays out the memory for a range of games, and wires each seat's decisions to its strategy."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance import native
from balance.core.cards import MOST_CARDS
from balance.core.chance import Stream, name_key
from balance.core.decision import Decision, RareDecision
from balance.core.game import RANDOM, Game
from balance.core.match import Empty
from balance.core.measures import (
    ABSENT,
    LARGEST_VALUE,
    MOST_CELLS,
    Category,
    Chance,
    Stage,
    decimals_of,
)
from balance.core.settings import DeckSettings
from balance.core.shuffling import Luck, PileLuck
from balance.core.strategy import PLAYERS, Player, Strategy
from balance.engine.bases import Lineage, lineage, packed_params
from balance.engine.guides import Asked, Binders, Guide, Guided
from balance.engine.handicaps import Handicaps
from balance.engine.loop import Run, Source
from balance.engine.observing import Table
from balance.engine.restrictions import restrictions_of
from balance.engine.scenario import Scenario
from balance.engine.schema import OWN_MEASURES, Column
from balance.engine.spans import piles_in, spans_in_use
from balance.errors import InputError
from balance.native.primitives import Call
from balance.native.records import Record, row
from balance.native.rows import Fixed, Row
from balance.native.sharing import float_to_bits
from balance.native.storage import Block
from balance.native.words import Word

_WORD = 8
_MOST_PRIVATE_BYTES = 1 << 32
_STREAMS_A_SEAT = 2  # one for its choices, one for when it makes mistakes


@dataclass(frozen=True)
class _Mind:
    """What one seat's strategy on one side needs, made once for a scenario."""

    side: str
    seat: int
    lineage: Lineage
    params: Any
    tables: dict[Strategy, Record]
    functions: dict[str, Any]
    at_random: dict[str, Any]
    mistakes: dict[str, float]
    """For each of those, the share of the time that it is asked."""
    guides: list[Guide]
    """Its bases' first."""


class Wiring:
    """A scenario with its rules packed, its tables made and its functions found."""

    def __init__(self, scenario: Scenario, binders: Binders) -> None:
        bind = binders.of_game
        self.scenario, self.game, self._bind, self._binders = scenario, scenario.game, bind, binders
        self.seats = scenario.settings.seat_count()
        players = [*scenario.players, *(scenario.player(side, 0) for side in self.game.sides)]
        lines = [each for one in players for each in lineage(self.game, one.strategy).strategies]
        pack = functools.partial(self.game._rules_for, strategies=lines)
        self.rules = pack(scenario.settings)
        self.in_play = self.game._in_play(scenario.settings)
        self._check_size()
        cards = scenario.settings.cards if isinstance(scenario.settings, DeckSettings) else ()
        self._identities = np.array([name_key(card) for card in cards], np.int64)
        self._boards = len(self.game.boards(scenario.settings)) if scenario.schema.cells else 0
        self._play = bind(self.game.play, self.game.match_class, "write", None)
        self._unasked = unasked(scenario)
        self._made: dict[tuple[Strategy, str], tuple[Any, ...]] = {}
        self._minds = [
            self._mind(side, seat)
            for side in (PLAYERS, *self.game.sides)
            for seat in range(self.seats)
        ]
        self._handicaps = Handicaps(scenario, bind, pack)
        self._words, self._starts, self._sources = self._place_measures()

    def _check_size(self) -> None:
        if self.in_play.naming.has_kit and self.in_play.cards > MOST_CARDS:
            raise InputError(
                f"game '{self.game.name}' has {self.in_play.cards:,} kinds of card, and may have "
                f"{MOST_CARDS:,}: take out some that have no copies"
            )
        private = self.game.private
        if (size := private._layout.size * self.seats) > _MOST_PRIVATE_BYTES:
            raise InputError(
                f"game '{self.game.name}': {private.__name__} would take {size / 1e9:,.0f} GB of "
                f"memory for {self.seats} seats, and may take {_MOST_PRIVATE_BYTES >> 30}: "
                "make its rows shorter"
            )

    def _mind(self, side: str, seat: int) -> _Mind:
        player = self.scenario.player(side, seat)
        key = (player.strategy, player.label)
        if key not in self._made:
            self._made[key] = self._make(player, side)
        return _Mind(side, seat, *self._made[key])

    def _make(self, player: Player, side: str) -> tuple[Any, ...]:
        found, params = lineage(self.game, player.strategy), packed_params(self.game, player)
        names = [each.name for each in self.game.decisions if each.side == side]
        owners = {found.maker(name).tables_owner for name in names}
        tables = {
            owner: owner.make_tables(self.scenario.settings, self.rules, params)
            for owner in owners
            if owner and owner.make_tables
        }
        mistakes = dict.fromkeys(names, params.mistakes) if params.mistakes else {}
        restrictions = restrictions_of(self.game, self.scenario.settings, player)
        mistakes |= dict.fromkeys(restrictions.at_random, 1.0)
        at_random = self._functions(_random(self.game, side), list(mistakes)) if mistakes else {}
        guides = [
            each.guide(self.scenario, player, self._binders)
            for each in reversed(found.strategies)
            if isinstance(each, Guided)
        ]
        return found, params, tables, self._functions(found, names), at_random, mistakes, guides

    def _functions(self, found: Lineage, names: list[str]) -> dict[str, Any]:
        bound = {}
        for name in names:
            maker = found.maker(name)
            function = maker.strategy.decisions[name]
            if name in self._unasked and _is_ours(function):
                function = _never_asked
            bound[name] = self._bind(function, maker.view_class, "read", self._options(name))
        return bound

    def _options(self, decision: str) -> Word | None:
        offer = next(each._offer for each in self.game.decisions if each.name == decision)
        if offer.among == "card" and self.in_play.naming.ids:
            return self.in_play.naming.names
        return offer.options

    def _place_measures(self) -> tuple[int, dict[str, int], Row[Source]]:
        """The words that the measures take, where each one starts, and each column's source."""
        layout, schema = self.game.measures_class._layout, self.scenario.written
        end, sources = layout.size // _WORD, []
        starts: dict[str, int] = {}
        for column in schema.columns[len(OWN_MEASURES) :]:
            measure = column.measure
            at = end if measure.axis else layout.fields[measure.name].offset // _WORD
            starts.setdefault(measure.name, at)
            if measure.axis is not None:
                end += 1
            low, high = self._range(column)
            blank = ABSENT if measure.optional else 0
            source = Source(at=at, blank=blank, low=low, high=high)
            if decimals := decimals_of(measure):
                source.steps, source.blank = 10**decimals, float_to_bits(float(blank))
            sources.append(source)
        for cells in schema.cells:
            starts[cells.name] = end
            end += self._boards * MOST_CELLS
        return end, starts, Run(sources=sources).sources

    def _range(self, column: Column) -> tuple[int, int]:
        measure = column.measure
        if isinstance(measure, Stage):
            stages = measure.stages(self.scenario.settings)
            return min(0, stages.start), stages.stop - 1
        if isinstance(measure, Category):
            return 0, len(column.options) - 1
        return (0, 1) if isinstance(measure, Chance) else (-LARGEST_VALUE, LARGEST_VALUE)

    def new_run(self) -> tuple[Table, list[Call]]:
        """Fresh memory for one thread, and the calls in it that ask a strategy."""
        game, run = self.game, Run()
        classes = [game.state, game.hidden, *(mind.lineage.memory_class for mind in self._minds)]
        classes += self._handicaps.memory
        sizes = [cls._layout.size for cls in classes] + [game.private._layout.size * self.seats]
        offsets = np.cumsum([0, *(-(-size // _WORD) * _WORD for size in sizes)]).tolist()
        block = Block.zeros(offsets[-1])
        state, hidden, *memories = (
            c._over(block, at) for c, at in zip(classes, offsets, strict=False)
        )
        run.memory = Row.over(np.uint8, block, 0, offsets[-1])
        kinds = [*(cls._layout for cls in classes), Fixed(game.private._layout, self.seats)]
        placed = zip(kinds, offsets, strict=False)
        run.spans = spans_in_use(placed, offsets[-1], self.in_play.cards, self.seats)  # type: ignore[assignment]
        starts = [cls._layout.start for cls in classes]
        starts.append((game.private._layout.start or b"") * self.seats)
        if any(starts):
            run.fresh = Row.zeros(np.uint8, offsets[-1])
            for at, start in zip(offsets, starts, strict=False):
                run.fresh._bytes[at : at + len(start or b"")] = start or b""
        run.streams = Row.zeros(Stream, len(self._minds) * _STREAMS_A_SEAT)
        match = game.match_class(state=state, hidden=hidden, rules=self.rules, cache=game.cache())
        match.private = Row.over(game.private, block, offsets[-2], self.seats)
        match.seats, match.turn_limit = self.seats, self.scenario.settings.turn_limit()
        run.luck = self._new_luck(match)
        match.measures = self._new_measures(run)
        calls: list[Call] = []
        own = memories[len(self._minds) :]
        asked = self._wire(run, match, memories[: len(self._minds)], own, calls)
        if self._handicaps.is_on:
            self._handicaps.wire(match, asked, own, lambda name: run.values[self._starts[name] :])
        run.game, run.winning_seats = match, self.seats if game.competitive else 0
        run.play.bind(self._play, match)
        return Table(run, match, asked), calls

    def _new_luck(self, match: Any) -> Luck:
        records = {"state": match.state, "hidden": match.hidden}
        records |= {f"private.{seat}": each for seat, each in enumerate(match.private)}
        places = sorted(
            (record._address + offset, label)
            for path, record in records.items()
            for offset, label in piles_in(record._layout, path, self.in_play.cards, self.seats)
        )
        piles = [PileLuck(address=address, label=label) for address, label in places]
        return Luck(piles=piles, identities=self._identities)

    def _new_measures(self, run: Run) -> Record:
        block = Block.zeros(self._words * _WORD)
        measures, schema = self.game.measures_class._over(block), self.scenario.schema
        run.values, run.sources = Row.over(int, block, 0, self._words), self._sources
        run.fractions = Row.over(float, block, 0, self._words)
        for measure in self.game.measures:
            start = self._starts.get(measure.name, 0) * _WORD
            if measure in schema.cells:
                counts = Row.over(row(int, MOST_CELLS), block, start, self._boards)
                setattr(measures, measure.name, counts)
            elif measure.axis:
                length = len(schema.columns_of(measure.name))
                number = float if decimals_of(measure) else int
                setattr(measures, measure.name, Row.over(number, block, start, length))
        return measures

    def _wire(
        self, run: Run, match: Any, memories: list[Record], once: list[Record], calls: list[Call]
    ) -> list[Asked]:
        """`once` is the handicaps' memory."""
        slot_kind = self.game.match_class._layout.fields["slots"].kind.element  # type: ignore[attr-defined]
        count = self.seats * len(self.game.decisions)
        match.slots = Row.zeros(slot_kind, count)
        caches: dict[Strategy | None, Record] = {None: Empty()}
        asked = []
        for number, (mind, memory) in enumerate(zip(self._minds, memories, strict=True)):
            random, slips = run.streams[number * _STREAMS_A_SEAT :][:_STREAMS_A_SEAT]
            shared = {"seat": mind.seat, "seats": self.seats, "random": random, "rules": self.rules}
            shared |= {"state": match.state, "private": match.private[mind.seat]}
            shared |= {"params": mind.params, "memory": memory}
            shared |= {"_order": match._order, "_cards": self.in_play.cards}
            views: dict[Lineage, Record] = {}
            for decision, slot in self._slots(match, mind):
                name, maker = decision.name, mind.lineage.maker(decision.name)
                if maker not in views:
                    owner = maker.cache_owner
                    if owner and owner.cache and owner not in caches:
                        caches[owner] = owner.cache()
                    tables = mind.tables[maker.tables_owner] if maker.tables_owner else caches[None]
                    views[maker] = maker.view_class(**shared, cache=caches[owner], tables=tables)
                view = slot.shown = slot.clock = views[maker]
                attach = functools.partial(_attach, mind.functions[name], calls)
                limits = self._handicaps.limits(mind.seat, decision, view, once)
                own = Asked(mind.seat, decision, slot, attach, view, limits)
                for guide in mind.guides:
                    own = guide.wrap(own, run)
                own.attach(slot.decide, view)
                if name in mind.mistakes:
                    slot.mistakes, slot.slips = mind.mistakes[name], slips
                    slot.at_random.bind(mind.at_random[name], _read_only(view))
                asked.append(own)
        return asked

    def _slots(self, match: Any, mind: _Mind) -> Iterator[tuple[Decision, Any]]:
        decisions = self.game.decisions
        for position, decision in enumerate(decisions):
            if decision.side == mind.side:
                yield decision, match.slots[mind.seat * len(decisions) + position]


def _read_only(view: Any) -> Any:
    return view._layout.read(view._block, 0, False)


def _attach(function: Any, calls: list[Call], call: Call, view: Any) -> None:
    call.bind(function, _read_only(view))
    calls.append(call)


def unasked(scenario: Scenario) -> frozenset[str]:
    """The decisions that these settings never put. A user's variant of the game might put any."""
    game = scenario.game
    if not (_is_ours(game.play) and _is_ours(game.prepare)):
        return frozenset()
    rare = [each for each in game.decisions if isinstance(each, RareDecision)]
    return frozenset(each.name for each in rare if not each._is_asked(scenario.settings))


def _is_ours(function: Any) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and not native.is_users(code)


def _never_asked(view: Any) -> int:
    """An illegal choice, which would stop the run."""
    return ABSENT


def _random(game: Game, side: str) -> Lineage:
    """The strategy that makes another's mistakes. It is lent that one's view, so has no extras."""
    found = lineage(game, game.strategy(RANDOM, side))
    strategy = found.strategy
    if strategy.params or strategy.memory or strategy.cache or strategy.tables:
        return lineage(game, game.plain_random(side))
    return found
