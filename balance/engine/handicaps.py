"""Wires up the handicaps that steer a seat, and the counting of cards. Others are left alone."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from balance.core.decision import Decision
from balance.core.ids import slug
from balance.core.labels import kind_finder
from balance.core.settings import DeckSettings
from balance.core.strategy import HANDICAPS, NEVER_TAKES, PLAYERS, STARTS_WITH, TAKES_ONE, Player
from balance.core.taking import HOW_TO_DECLARE, Taking, names_read_by, takings_of
from balance.engine import card_counts, gifts, veils
from balance.engine.bases import handicaps_of
from balance.engine.guides import Asked, Binder, with_view
from balance.engine.limits import NOTHING, Limits, Once, Probe
from balance.engine.restrictions import AND, restrictions_of
from balance.engine.scenario import Scenario
from balance.engine.steering import PRICE, Opening, Sight, Steering, Veil, open_game, steer
from balance.errors import InputError, suggestion
from balance.native.primitives import Call
from balance.native.records import Record
from balance.native.rows import Row

Counts = Callable[[str], Row[int]]
"""From a measure's name to the memory in which its columns are written."""


class Handicaps:
    """Made once for a scenario."""

    def __init__(self, scenario: Scenario, bind: Binder, pack: Callable[[Any], Record]) -> None:
        """`pack` makes the rules from settings."""
        self._scenario, self._game, self._settings = scenario, scenario.game, scenario.settings
        seats = range(scenario.settings.seat_count())
        self._cards = [_cards_named(scenario, scenario.player(PLAYERS, seat)) for seat in seats]
        self._restrictions = {
            (side, seat): restrictions_of(self._game, self._settings, scenario.player(side, seat))
            for side in (PLAYERS, *self._game.sides)
            for seat in seats
        }
        self._restricted = {name for e in self._restrictions.values() for name in e.decisions}
        self._counts = scenario.counts_cards
        self.is_on = self._counts or any(self._cards) or bool(self._restricted)
        if self.is_on:
            self._prepare(bind, pack)

    @property
    def memory(self) -> list[type[Record]]:
        """What it needs afresh for each game: one for the gifts, and one for each seat's sides."""
        return [Once] * (1 + len(self._restrictions)) if self.is_on else []

    def _prepare(self, bind: Binder, pack: Callable[[Any], Record]) -> None:
        game, settings, probe = self._game, self._settings, with_view(self._game, Probe)
        self._ids = list(settings.cards) if isinstance(settings, DeckSettings) else []
        self._gives = any(STARTS_WITH in each for each in self._cards)
        self._opens_at_decision = self._gives and not gifts.has_turns(game)
        self._takings = {each.decision.name: each for each in takings_of(game.decisions, settings)}
        steered = [
            each
            for each in game.decisions
            if any(self._is_steered(seat, each) for seat in range(len(self._cards)))
        ]
        self._allows = {each.name: bind(_prober(each), probe, "write", None) for each in steered}
        self._kinds = {
            e.name: bind(_sorter(e), probe, "write", None) for e in steered if e.label_of
        }
        if steered or self._opens_at_decision:
            self._steer = bind(steer, Steering, "write", None)
        if self._gives:
            giver = gifts.giver_of(game)
            self._give = bind(giver.function, giver.record, "write", None)
            self._open = bind(open_game, Opening, "write", None)
        self._dear_rules = {}
        for seat, decision in itertools.product(range(len(self._cards)), steered):
            cards = self._banned_cards(seat, decision)
            if cards and isinstance(settings, DeckSettings) and not game.prepare:
                if dear := veils.priced_out(settings, cards):
                    self._dear_rules[seat, decision.name] = pack(dear)

    def _is_steered(self, seat: int, decision: Decision) -> bool:
        if decision.name in self._restrictions[decision.side, seat].decisions:
            return True
        takes = self._counts or bool(self._cards[seat].keys() - {STARTS_WITH})
        return takes and decision.name in self._takings

    def _banned(self, seat: int, decision: Decision) -> list[int]:
        """The kinds of choice."""
        banned = list(self._restrictions[decision.side, seat].banned.get(decision.name, ()))
        if taking := self._takings.get(decision.name):
            cards = self._cards[seat].get(NEVER_TAKES, ())
            banned += [taking.choices[card] for card in cards if card in taking.choices]
        return banned

    def _banned_cards(self, seat: int, decision: Decision) -> list[str]:
        choices: Mapping[str, int] = {}
        if decision._offer.among == "card":
            choices = {card: at for at, card in enumerate(self._ids)}
        elif decision.name in self._takings and not decision.label_of:
            choices = self._takings[decision.name].choices
        banned = self._banned(seat, decision)
        return [card for card, choice in choices.items() if choice in banned]

    def _once(self, seat: int, decision: Decision, memory: Sequence[Any]) -> Once:
        return memory[1 + list(self._restrictions).index((decision.side, seat))]

    def limits(
        self, seat: int, decision: Decision, view: Any, memory: Sequence[Any]
    ) -> Limits | None:
        """None unless this seat is steered in this decision."""
        if not (self.is_on and self._is_steered(seat, decision)):
            return None
        limits = Limits(
            once=self._once(seat, decision, memory), banned=self._banned(seat, decision)
        )
        urge = self._restrictions[decision.side, seat].urge
        if urge and urge.decision == decision.name:
            limits.urged, limits.times = urge.kind, urge.times
        if decision.name in self._kinds:
            probe = with_view(self._game, Probe)(shown=view)
            limits.has_kinds, limits.probe = True, probe
            limits.kind_of.bind(self._kinds[decision.name], probe)
        return limits

    def wire(
        self, match: Any, decisions: Sequence[Asked], memory: Sequence[Any], counts: Counts
    ) -> None:
        opening = Opening(once=memory[0])
        if self._gives:
            self._wire_gifts(match, opening)
        for asked in decisions:
            if asked.limits is None and not self._opens_at_decision:
                continue
            steering = Steering(slot=asked.slot, opens=self._opens_at_decision, opening=opening)
            if asked.limits is None:
                steering.limits = Limits(once=self._once(asked.seat, asked.decision, memory))
            else:
                steering.limits = asked.limits
                self._wire_choices(steering, asked)
            if self._counts and (taking := self._takings.get(asked.decision.name)):
                self._wire_counts(steering, asked.seat, taking, counts)
            asked.slot.is_steered = True
            asked.slot.steer.bind(self._steer, steering)

    def _wire_gifts(self, match: Any, opening: Opening) -> None:
        given = [
            (seat, card)
            for seat, each in enumerate(self._cards)
            for card in each.get(STARTS_WITH, ())
        ]
        opening.gifts = Row.zeros(Call, len(given))
        for call, (seat, id) in zip(opening.gifts, given, strict=True):
            card = self._ids.index(id)
            call.bind(self._give, gifts.giver_of(self._game).gift(match, seat, card))
        match._is_watched = not self._opens_at_decision
        match._before_turn.bind(self._open, opening)

    def _wire_choices(self, steering: Steering, asked: Asked) -> None:
        decision, taking = asked.decision, self._takings.get(asked.decision.name)
        steering.sight = self._sight(asked, asked.view)
        steering.choices, steering.passing = _choices(self._scenario, decision, taking)  # type: ignore[assignment]
        if taking:
            wanted = self._cards[asked.seat].get(TAKES_ONE, ())
            steering.wanted = [taking.choices.get(card, NOTHING) for card in wanted]  # type: ignore[assignment]
        steering.memory = veils.bytes_of(asked.view.memory)
        steering.saved = Row.zeros(np.uint8, len(steering.memory))
        if (banned := self._banned_cards(asked.seat, decision)) and not self._game.prepare:
            steering.veils = list(self._veils(asked, steering.sight, banned))  # type: ignore[assignment]

    def _wire_counts(self, steering: Steering, seat: int, taking: Taking, counts: Counts) -> None:
        own = slice(seat * len(self._ids), (seat + 1) * len(self._ids))
        steering.watched = [taking.choices.get(card, NOTHING) for card in self._ids]  # type: ignore[assignment]
        steering.offered = counts(card_counts.OFFERED.name)[own]
        steering.taken = counts(card_counts.TAKEN.name)[own]

    def _veils(self, asked: Asked, sight: Sight, cards: Sequence[str]) -> Iterator[Veil]:
        if (asked.seat, asked.decision.name) in self._dear_rules:
            view = type(asked.view)()
            view._layout.write(view._block, 0, asked.view)
            view.rules = self._dear_rules[asked.seat, asked.decision.name]
            yield Veil(kind=PRICE, sight=self._sight(asked, view))
        read = names_read_by(asked.decision)
        yield from veils.veils_over(sight, asked.view, list(map(self._ids.index, cards)), read)

    def _sight(self, asked: Asked, view: Any) -> Sight:
        sight = Sight(shown=view, probe=(probe := with_view(self._game, Probe)(shown=view)))
        sight.allows.bind(self._allows[asked.decision.name], probe)
        asked.attach(sight.decide, view)
        return sight


@functools.lru_cache(maxsize=64)
def _prober(decision: Decision) -> Callable[[Any], bool]:
    allows = decision._offer.allows

    def is_allowed(probe: Any) -> bool:
        return bool(allows(probe.shown, probe.choice))

    return is_allowed


@functools.lru_cache(maxsize=64)
def _sorter(decision: Decision) -> Callable[[Any], int]:
    """For a decision with a `label_of`, which is asked only of legal choices."""
    allows, kind_of = decision._offer.allows, kind_finder(decision)
    low, stop = decision.choices.start, decision.choices.stop

    def kind(probe: Any) -> int:
        if low <= probe.choice < stop and allows(probe.shown, probe.choice):
            return kind_of(probe.shown, probe.choice)
        return NOTHING

    return kind


def _choices(
    scenario: Scenario, decision: Decision, taking: Taking | None
) -> tuple[list[int], int]:
    """All that may stand in for a banned one, and the pass that is tried before the rest."""
    if decision.label_of:
        return list(decision.choices), NOTHING
    if taking:
        if taking.passing is None:
            return list(taking.choices.values()), NOTHING
        return [*taking.choices.values(), taking.passing], taking.passing
    labels = scenario.labels(decision)
    return [each.kind for each in labels], next((e.kind for e in labels if e.is_pass), NOTHING)


def _cards_named(scenario: Scenario, player: Player) -> Mapping[str, Sequence[str]]:
    """The ids of the cards that each of this player's handicaps names."""
    game, settings, found = scenario.game, scenario.settings, {}
    for name, typed in handicaps_of(game, player).items():
        if name not in HANDICAPS:
            continue
        refusal = f"strategy '{player.label}':"
        if not isinstance(settings, DeckSettings):
            raise InputError(f"{refusal} {game.name} has no cards")
        ids = {slug(title): key for key, title in settings.card_names().items()}
        is_one = typed in (*settings.cards, *settings.card_names().values())
        parts = [typed] if is_one else typed.split(AND, 1)
        found[name] = [p if p in settings.cards else ids.get(slug(p), slug(p)) for p in parts]
        for part, card in zip(parts, found[name], strict=True):
            if card not in settings.cards:
                raise InputError(f"{refusal} there is no card '{part}'. {suggestion(part, ids)}")
            if name == STARTS_WITH:
                if not gifts.can_give(game, settings):
                    raise InputError(
                        f"{refusal} balance cannot tell where to put it. {gifts.HOW_TO_GIVE}"
                    )
            elif not any(card in each.choices for each in takings_of(game.decisions, settings)):
                raise InputError(f"{refusal} no decision is known to take it. {HOW_TO_DECLARE}")
    return found
