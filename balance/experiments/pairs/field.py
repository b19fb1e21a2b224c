"""What can be paired in one baseline, and how each is tried: for one seat, or in the settings."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance import inputs
from balance.analysis import judging
from balance.analysis.criterion import WIN_RATE, Basis, Criterion
from balance.analysis.figures import Derived
from balance.analysis.pairs.record import ONE_MORE_COPY, ONE_MORE_POINT, Judged
from balance.analysis.summary import Summary
from balance.core.costs import costs_of
from balance.core.goal import Goal
from balance.core.settings import DeckSettings, Settings, card_of, deck_key, decks_of
from balance.core.strategy import NEVER_TAKES, STARTS_WITH, TAKES_ONE, Player
from balance.core.taking import takings_of
from balance.engine import gifts
from balance.engine.goal_values import is_by_seat
from balance.engine.handicaps import AND
from balance.engine.pairings import Pairings, Version, named_in, version_of, versions_of
from balance.engine.rotation import ROTATED, ROTATED_GOAL, Rotation
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.experiments import goals
from balance.experiments.card_trials import handicap_of_its_own
from balance.experiments.experiment import Entry
from balance.experiments.request import Request

_DECK = "deck."
_MOST_PAIRS = 10_000
_MOST_REFUSALS_TOLD = 10
_SEATS_DILUTION = 0.1
"""A seat's own cards cannot be counted from outside, so they are taken to be about ten."""
_CRIPPLED = 0.25
"""A seat that keeps less than this share of its wins without a card cannot do without it."""


class Field:
    def __init__(self, request: Request, entry: Entry, only: str) -> None:
        """`only` is the id of the card whose pairs are wanted, or empty for all."""
        self.across, self.baseline = entry.across, entry.scenario.alone
        self.goal = request.goal if request.goal and request.goal != Goal(WIN_RATE) else None
        self.way = self._way(request)
        self._check_goal()
        only = only and deck_key(only)
        self._takeable = self._keys_taken()
        self.keys = self._keys(request, only)
        self.withholds = not self._takeable.isdisjoint(self.keys)
        """Whether the seat is kept from taking a pair's cards, as it might complete the pair."""
        self.staples: list[int] = []
        """The places of the cards that the seat cannot do without; see `spare_staples`."""
        self.only = only and self._title(only)
        if only and only not in self.keys:
            raise InputError(f"{self.only} cannot be given or added, so it has no pairs to try")
        self.titles = list(map(self._title, self.keys))
        self.changes: dict[Version, Settings | Player] = {}
        self._refusals: list[str] = []
        places = [at for at in range(len(self.keys)) if self._add((at,))]
        pairs = [
            pair
            for pair in itertools.combinations(places, 2)
            if not only or self.keys.index(only) in pair
        ]
        if len(pairs) > _MOST_PAIRS:
            raise InputError(
                f"that is {len(pairs):,} pairs, and the limit is {_MOST_PAIRS:,}: "
                "ask for one card's with --card"
            )
        self.pairs: list[Version] = [pair for pair in pairs if all(map(self._add, self.own(pair)))]
        for version in self.first_look(self.pairs):
            self._add(version)
        request.note(*self._refusals[:_MOST_REFUSALS_TOLD])
        if rest := len(self._refusals[_MOST_REFUSALS_TOLD:]):
            request.note(f"Not tried: {rest:,} more that the settings do not allow.")
        if not self.pairs:
            raise InputError(
                f"{self.baseline.game.name} has no two cards or figures that can be raised together"
            )

    @property
    def is_for_one_seat(self) -> bool:
        return self.way in (STARTS_WITH, TAKES_ONE)

    @property
    def seatings(self) -> int:
        """The games that one version plays on each deal."""
        return self.baseline.settings.seat_count() if self.is_for_one_seat else 1

    def _way(self, request: Request) -> str:
        game, settings = self.baseline.game, self.baseline.settings
        if not any(key.startswith(_DECK) for key in settings.impact_keys()):
            return ONE_MORE_POINT
        if not game.competitive or settings.seat_count() == 1:
            return ONE_MORE_COPY
        if reason := self._why_not_for_one_seat():
            request.note(f"Pairs are tried in the deck's counts, and not for one seat: {reason}.")
            return ONE_MORE_COPY
        return STARTS_WITH if gifts.can_give(game, settings) else TAKES_ONE

    def _why_not_for_one_seat(self) -> str:
        game, settings = self.baseline.game, self.baseline.settings
        if self.goal and not is_by_seat(self.baseline, self.goal):
            return f"the goal {self.goal.measure} is not one that each seat has"
        if not (takings_of(game.decisions, settings) or gifts.can_give(game, settings)):
            return f"balance cannot tell how a seat gets a card. {gifts.HOW_TO_GIVE}"
        return handicap_of_its_own(self.baseline)

    def _check_goal(self) -> None:
        if self.goal and isinstance(goals.statistic_of(self.baseline, self.goal), Derived):
            raise InputError(
                f"--pairs adds effects up, so it needs a plain mean or rate, and "
                f"{self.goal.measure} is worked out from all the games at once: give another --goal"
            )

    def _keys_taken(self) -> set[str]:
        """Of the cards that the one seat's decisions can take."""
        game, settings = self.baseline.game, self.baseline.settings
        takings = takings_of(game.decisions, settings) if self.is_for_one_seat else []
        return {deck_key(card) for each in takings for card in each.choices}

    def _keys(self, request: Request, only: str) -> list[str]:
        settings = self.baseline.settings
        if not self.is_for_one_seat:
            return settings.impact_keys()
        assert isinstance(settings, DeckSettings)
        keys = [
            k
            for k in map(deck_key, settings.cards)
            if self.way == STARTS_WITH or k in self._takeable
        ]
        absent = [key for key in keys if not settings.deck.get(card_of(key)) and key != only]
        if not any(settings.deck.values()):  # then the game does not go by copies
            return keys
        if absent:
            titles = ", ".join(map(self._title, absent))
            request.note(f"Left out, with no copies in the deck: {titles}. --card tries one.")
        return [key for key in keys if key not in absent]

    def _title(self, key: str) -> str:
        settings = self.baseline.settings
        if isinstance(settings, DeckSettings) and key.startswith(_DECK):
            return settings.card_names()[card_of(key)]
        return inputs.setting_names(self.baseline, [key]).get(key, key)

    def label(self, version: Version) -> str:
        had = " + ".join(self.titles[at] for at in version if at >= 0)
        withheld = " or ".join(self.titles[at] for at in self._banned(version) if at not in version)
        if not withheld:
            return had or "The baseline"
        return f"{had} without {withheld}" if had else f"Without {withheld}"

    def versions(self, pair: Version) -> list[Version]:
        return versions_of(pair, self.withholds)

    def own(self, pair: Version) -> list[Version]:
        """The versions that it shares with no other pair."""
        return self.versions(pair) if self.withholds else [pair]

    def first_look(self, pairs: Sequence[Version]) -> list[Version]:
        """Each of their cards by itself, and the ban on each."""
        places = sorted({at for pair in pairs for at in pair})
        bans = [~at for at in places if self.keys[at] in self._takeable]
        return [(at,) for at in (*places, *bans)]

    def spare_staples(self, seen: Mapping[Version, Summary]) -> None:
        """A seat that is crippled by one ban would make any other card seem to depend on that one.

        `seen` has the baseline and the `first_look`.
        """
        if not self.withholds:
            return
        wins = {version: each.estimate(ROTATED.name).value for version, each in seen.items()}
        least = _CRIPPLED * wins[()]
        self.staples = [at for at in range(len(self.keys)) if wins.get((~at,), least) < least]
        for version in list(self.changes):
            self._add(version)

    def _banned(self, version: Version) -> list[int]:
        """Of two staples, each may be one only for the other's sake, so neither is spared."""
        if len(version) == 1:
            return [~at for at in version if at < 0]
        cards = [at for at in named_in(version) if self.keys[at] in self._takeable]
        if set(named_in(version)) <= set(self.staples):
            return cards
        return [at for at in cards if at not in self.staples]

    def _add(self, version: Version) -> bool:
        """Whether it is allowed."""
        keys = [self.keys[at] for at in version if at >= 0]
        banned = [self.keys[at] for at in self._banned(version)]
        try:
            self.changes[version] = (
                self._favour(keys, banned) if self.is_for_one_seat else self._raise(keys)
            )
        except InputError as error:
            self._refusals.append(f"Not tried: {self.label(version)} ({error}).")
        return version in self.changes

    def _raise(self, keys: Sequence[str]) -> Settings:
        raised = {key: inputs.value_of(self.baseline, key) + 1 for key in keys}
        return inputs.change(self.baseline, raised).settings

    def _favour(self, keys: Sequence[str], banned: Sequence[str]) -> Player:
        """Given the chance of either, it takes the dearer, whose chances are the fewer."""
        first, settings = self.baseline.players[0], self.baseline.settings
        assert isinstance(settings, DeckSettings)
        costs, cards = costs_of(settings), [card_of(key) for key in keys]
        cards.sort(key=lambda card: -costs.get(card, 0))
        named = {self.way: cards, NEVER_TAKES: list(map(card_of, banned))}
        handicaps = {name: AND.join(each) for name, each in named.items() if each}
        return replace(first, values={**first.values, **handicaps})

    def dilution(self, pair: Version) -> float:
        """One more card in a deck of n thins each other by 1 in n + 2, or up to twice that if
        most of the deck is drawn."""
        settings = self.baseline.settings
        if self.is_for_one_seat:
            return _SEATS_DILUTION
        cards = {card_of(self.keys[at]) for at in pair}
        if not isinstance(settings, DeckSettings) or not cards <= settings.cards.keys():
            return 0.0
        for deck in [*decks_of(settings).values()] or [list(settings.cards)]:
            if cards <= set(deck):
                return min(2 / (sum(settings.deck.get(card, 0) for card in deck) + 2), 0.5)
        return 0.0

    def guess_goal(self, summaries: Sequence[Summary]) -> None:
        """If every game ends alike, its one headline is what there is to go by."""
        headlines = [each for each in judging.could_be_goals(summaries) if each.headline]
        if len(headlines) == 1:
            goal = Goal(headlines[0].name)
            with contextlib.suppress(InputError):  # it may have no figure under these settings
                goals.statistic_of(self.baseline, goal)
                if is_by_seat(self.baseline, goal) or not self.is_for_one_seat:
                    self.goal = goal

    @property
    def _rotation(self) -> Rotation | None:
        return Rotation(self.goal.measure if self.goal else "") if self.is_for_one_seat else None

    @property
    def _measure(self) -> str:
        if self.is_for_one_seat:
            return ROTATED_GOAL if self.goal else ROTATED.name
        return goals.statistic_of(self.baseline, self.goal).name if self.goal else WIN_RATE

    def judged(self, baseline: Summary) -> Judged:
        is_low = bool(self.goal and self.goal.is_low)
        if not self.is_for_one_seat:
            by = Criterion.of(baseline, self._measure, Basis.GOAL)
            return Judged(by.name, by.noun, by.is_rate, is_low)
        if not self.goal:
            return Judged(ROTATED.name, "that seat's win rate", True, False)
        own = goals.statistic_of(self.baseline, self.goal)
        return Judged(self.goal.measure, f"that seat's “{own.title}”", own.is_rate, is_low)

    def scenario(self, version: Version) -> Scenario:
        """One version by itself."""
        return version_of(self.baseline, self.changes.get(version), self._rotation)

    def with_pairs(self, pairs: Sequence[Version]) -> Scenario:
        versions = {each for pair in pairs for each in self.versions(pair) if each}
        changes = {each: self.changes[each] for each in sorted(versions)}
        return replace(self.baseline, companions=Pairings(self._measure, changes, self._rotation))
