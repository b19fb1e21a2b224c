"""Wires up favours, bans and the counting of cards. A seat that has none is left as it is."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from balance.core.decision import Decision
from balance.core.ids import slug
from balance.core.settings import DeckSettings
from balance.core.strategy import NEVER_TAKES, PLAYERS, STARTS_WITH, TAKES_ONE, Player
from balance.core.taking import HOW_TO_DECLARE, Taking, names_read_by, takings_of
from balance.engine import card_counts, gifts, veils
from balance.engine.bases import handicaps_of
from balance.engine.guides import Asked, Binder, with_view
from balance.engine.scenario import Scenario
from balance.engine.steering import (
    NOTHING,
    PRICE,
    Once,
    Opening,
    Probe,
    Sight,
    Steering,
    Veil,
    open_game,
    steer,
)
from balance.errors import InputError, suggestion
from balance.native.primitives import Call
from balance.native.records import Record
from balance.native.rows import Row

Counts = Callable[[str], Row[int]]
"""From a measure's name to the memory in which its columns are written."""
AND = "/"
"""Between the two cards of a favour or a ban: `starts_with=pilot/tavern`."""


class Handicaps:
    """Made once for a scenario."""

    def __init__(self, scenario: Scenario, bind: Binder, pack: Callable[[Any], Record]) -> None:
        """`pack` makes the rules from settings."""
        self._game, self._settings = scenario.game, scenario.settings
        seats = range(scenario.settings.seat_count())
        self._cards = [_cards_named(scenario, scenario.player(PLAYERS, seat)) for seat in seats]
        self._counts = scenario.counts_cards
        self.is_on = self._counts or any(self._cards)
        if self.is_on:
            self._prepare(bind, pack)

    @property
    def memory(self) -> list[type[Record]]:
        """What it needs afresh for each game: one for the gifts, and one for each seat."""
        return [Once] * (1 + len(self._cards)) if self.is_on else []

    def _prepare(self, bind: Binder, pack: Callable[[Any], Record]) -> None:
        game, settings = self._game, self._settings
        assert isinstance(settings, DeckSettings)
        self._ids = list(settings.cards)
        self._gives = any(STARTS_WITH in each for each in self._cards)
        self._opens_at_decision = self._gives and not gifts.has_turns(game)
        takes = self._counts or any(each.keys() - {STARTS_WITH} for each in self._cards)
        found = takings_of(game.decisions, settings) if takes else []
        self._takings = {each.decision.name: each for each in found}
        self._allows = {
            each.decision.name: bind(_prober(each.decision), with_view(game, Probe), "write", None)
            for each in found
        }
        if takes or self._opens_at_decision:
            self._steer = bind(steer, Steering, "write", None)
        if self._gives:
            giver = gifts.giver_of(game)
            self._give = bind(giver.function, giver.record, "write", None)
            self._open = bind(open_game, Opening, "write", None)
        bans = {seat: each.get(NEVER_TAKES, ()) for seat, each in enumerate(self._cards)}
        dear = {seat: veils.priced_out(settings, ban) for seat, ban in bans.items() if ban}
        self._dear_rules = {s: pack(each) for s, each in dear.items() if each and not game.prepare}

    def wire(
        self, match: Any, decisions: Sequence[Asked], memory: Sequence[Any], counts: Counts
    ) -> None:
        opening = Opening(once=memory[0])
        if self._gives:
            self._wire_gifts(match, opening)
        for asked in decisions:
            is_steered = self._counts or bool(self._cards[asked.seat].keys() - {STARTS_WITH})
            taking = self._takings.get(asked.decision.name) if is_steered else None
            if taking or self._opens_at_decision:
                steering = Steering(slot=asked.slot)
                steering.opens, steering.opening = self._opens_at_decision, opening
                steering.once = memory[1 + asked.seat]
                if taking:
                    self._wire_taking(steering, asked, taking)
                if taking and self._counts:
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
        match._has_opening = not self._opens_at_decision
        match._opening.bind(self._open, opening)

    def _wire_taking(self, steering: Steering, asked: Asked, taking: Taking) -> None:
        cards, passing = self._cards[asked.seat], [] if taking.passing is None else [taking.passing]
        steering.sight = self._sight(asked, asked.view)
        steering.choices = [*taking.choices.values(), *passing]  # type: ignore[assignment]
        steering.passing = passing[0] if passing else NOTHING
        steering.wanted = [taking.choices.get(card, NOTHING) for card in cards.get(TAKES_ONE, ())]  # type: ignore[assignment]
        banned = [card for card in cards.get(NEVER_TAKES, ()) if card in taking.choices]
        steering.banned = [taking.choices[card] for card in banned]  # type: ignore[assignment]
        steering.memory = veils.bytes_of(asked.view.memory)
        steering.saved = Row.zeros(np.uint8, len(steering.memory))
        if banned and not self._game.prepare:
            steering.veils = list(self._veils(asked, steering.sight, banned))  # type: ignore[assignment]

    def _wire_counts(self, steering: Steering, seat: int, taking: Taking, counts: Counts) -> None:
        own = slice(seat * len(self._ids), (seat + 1) * len(self._ids))
        steering.watched = [taking.choices.get(card, NOTHING) for card in self._ids]  # type: ignore[assignment]
        steering.offered = counts(card_counts.OFFERED.name)[own]
        steering.taken = counts(card_counts.TAKEN.name)[own]

    def _veils(self, asked: Asked, sight: Sight, cards: Sequence[str]) -> Iterator[Veil]:
        if asked.seat in self._dear_rules:
            view = type(asked.view)()
            view._layout.write(view._block, 0, asked.view)
            view.rules = self._dear_rules[asked.seat]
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


def _cards_named(scenario: Scenario, player: Player) -> Mapping[str, Sequence[str]]:
    """The ids of the cards that each of this player's handicaps names."""
    game, settings, found = scenario.game, scenario.settings, {}
    for name, typed in handicaps_of(game, player).items():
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
