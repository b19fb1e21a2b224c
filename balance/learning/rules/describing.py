"""Fits rules to a learned player, plays them, and puts the best few into words."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from balance.core.decision import Decision
from balance.core.strategy import Player
from balance.engine.scenario import Scenario
from balance.learning import reading
from balance.learning.arena import Arena, Bout
from balance.learning.course import CHECKS, FINALS, SURVEY, seed_for
from balance.learning.minds import Networked
from balance.learning.rules.fitting import MOST_RULES, NO_END, Condition, Rule, Watched, lists_of
from balance.learning.rules.playing import Transcript, following, noted
from balance.learning.sources import Source, card_ids, sources_of

Rules = dict[str, list[Rule]]
"""By decision."""

_SEED = 1 << 20
"""One that no training has."""
_TIMES_WATCHED, _GAMES_AT_ONCE = 10_000, 100
_LONGEST_ROW, _MOST_SOURCES, _WIDEST = 12, 400, 1000
_SPARED = 0.05
"""The share of the rules' gain that is given up to have fewer of them."""
_SELDOM = 0.01
"""A choice that the last resort comes to less often than this is left out of it."""
_Z = 1.96


@dataclass(frozen=True)
class Described:
    """All is from fresh games."""

    base: str
    """The strategy that the gain is over, and that makes any other decisions."""
    rules: Mapping[str, Sequence[str]]
    """By decision, in words."""
    gain: float
    """The learned player's."""
    kept: Sequence[float]
    """The share of that which the rules keep, and its interval."""

    @property
    def keeps_most(self) -> bool:
        return self.kept[1] >= 0.5


def describe(
    scenario: Scenario, aim: str, learned: Player, deals: int, threads: int
) -> Described | None:
    """None if it has no gain over its base, or no decision with labels of their own."""
    assert isinstance(learned.strategy, Networked)
    base, traits = learned.strategy.base_player, learned.strategy.network.encoding.traits
    decisions = [
        each
        for each in scenario.game.decisions
        if each.name in traits and scenario.labels(each) and not each.label_of
    ]
    sources = _readable(scenario)
    with Arena(scenario, aim, threads, True) as arena:
        watched = _watch(arena, learned, decisions, sources, deals)
        if not watched:
            return None
        rival = base if arena.has_rivals else None

        def results(player: Player, purpose: int, deals: int) -> np.ndarray:
            return arena.results(player, rival, seed_for(_SEED, purpose), deals)

        before = results(base, FINALS, deals)
        gain = results(learned, FINALS, deals) - before
        if not gain.mean() > 2 * _Z * gain.std() / math.sqrt(deals):
            return None
        start = results(base, CHECKS, deals // 2).mean()
        rules = _best(
            watched, lambda e: results(following(base, e), CHECKS, deals // 2).mean() - start
        )
        own = results(following(base, rules), FINALS, deals) - before
    kept = float(own.mean() / gain.mean())
    margin = float(_Z * (own - kept * gain).std() / math.sqrt(deals) / gain.mean())
    words = {
        each.name: _in_words(scenario, each, rules[each.name], sources)
        for each in decisions
        if each.name in rules
    }
    return Described(base.label, words, float(gain.mean()), [kept, kept - margin, kept + margin])


def _readable(scenario: Scenario) -> dict[str, Source]:
    """Those that a person could look at: an author's features, then single fields, then rows."""
    known, cards = sources_of(scenario, 0).values(), card_ids(scenario)
    sizes = Counter(each.family for each in known)
    found = [
        each
        for each in known
        if each.meaning != "bits"
        and each.how not in (reading.FRACTION, reading.FROM_BOTTOM)
        and not each.pile
        and (sizes[each.family] <= _LONGEST_ROW or each.name.rpartition(".")[2] in cards)
    ]

    def rank(each: Source) -> tuple[bool, bool, int]:
        return not _is_plain(each.name), each.how != reading.OWN, sizes[each.family]

    return {each.name: each for each in sorted(found, key=rank)[:_MOST_SOURCES]}


def _is_plain(source: str) -> bool:
    """Whether it has a name of the author's, and is not just a numbered place in a row."""
    return "." in source and not any(part.isdigit() for part in source.split("."))


def _watch(
    arena: Arena,
    player: Player,
    decisions: Sequence[Decision],
    sources: Mapping[str, Source],
    most: int,
) -> dict[str, Watched]:
    """In up to `most` games. A decision that never offered a choice is left out."""
    choices = {each.name: [e.kind for e in arena.scenario.labels(each)] for each in decisions}
    transcripts = {}
    for each in decisions:
        width = max(choices[each.name]) - each.choices.start + 1
        transcripts[each.name] = Transcript(
            width=width,
            values=np.zeros(_TIMES_WATCHED * len(sources), np.int64),
            is_legal=np.zeros(_TIMES_WATCHED * width, np.int8),
            taken=np.zeros(_TIMES_WATCHED, np.int64),
        )
    players = (noted(player, list(sources), transcripts),)
    for first in range(0, most, _GAMES_AT_ONCE):
        if all(each.count == _TIMES_WATCHED for each in transcripts.values()):
            break
        games = range(first, first + _GAMES_AT_ONCE)
        arena.play(seed_for(_SEED, SURVEY), [Bout(players, games, first // _GAMES_AT_ONCE)])
    return {
        each.name: _watched(transcripts[each.name], sources, choices[each.name], each.choices.start)
        for each in decisions
        if transcripts[each.name].count
    }


def _watched(
    own: Transcript, sources: Mapping[str, Source], choices: list[int], low: int
) -> Watched:
    values = own.values.array.reshape(_TIMES_WATCHED, -1)[: own.count]
    is_legal = own.is_legal.array.reshape(_TIMES_WATCHED, -1)[: own.count, np.array(choices) - low]
    taken = (own.taken.array[: own.count, None] == choices).argmax(axis=1)
    kept = np.flatnonzero(values.max(axis=0) / 2 - values.min(axis=0) / 2 < _WIDEST / 2)
    names = np.array(list(sources))[kept].tolist()
    return Watched(names, sum(map(_is_plain, names)), values[:, kept], choices, is_legal > 0, taken)


def _best(watched: Mapping[str, Watched], gain_of: Callable[[Rules], float]) -> Rules:
    """The list that gains most, less each rule without which it does nearly as well."""
    candidates = list(_candidates(watched))
    gains = list(map(gain_of, candidates))
    rules, enough = candidates[int(np.argmax(gains))], max(gains) - _SPARED * abs(max(gains))
    for name, own in rules.items():
        for rule in (each for each in own if each.conditions):
            fewer = rules | {name: [each for each in rules[name] if each is not rule]}
            if gain_of(fewer) >= enough:
                rules = fewer
    return rules


def _candidates(watched: Mapping[str, Watched]) -> Iterator[Rules]:
    """The shortest first."""
    lists = {name: lists_of(each) for name, each in watched.items()}
    for count in range(min(max(map(len, lists.values())), MOST_RULES + 1)):
        yield {
            name: _trimmed(own[min(count, len(own) - 1)], watched[name])
            for name, own in lists.items()
        }


def _trimmed(rules: list[Rule], watched: Watched) -> list[Rule]:
    """Without the last resorts that are seldom come to. Those are left to the base strategy."""
    is_open, kept = np.ones(len(watched.taken), bool), []
    for rule in rules:
        is_legal = watched.is_legal[:, watched.choices.index(rule.choice)]
        if rule.conditions or (is_open & is_legal).mean() > _SELDOM:
            kept.append(rule)
        if not rule.conditions:
            is_open &= ~is_legal
    return kept


def _in_words(
    scenario: Scenario, decision: Decision, rules: Sequence[Rule], sources: Mapping[str, Source]
) -> list[str]:
    titles = {each.kind: f"“{each.title}”" for each in scenario.labels(decision)}
    lines = []
    for rule in rules:
        if rule.conditions:
            parts = (_condition(each, sources[each.source]) for each in _joined(rule.conditions))
            lines.append(f"If {' and '.join(parts)}: {titles[rule.choice]}.")
    last = ", or else ".join(titles[each.choice] for each in rules if not each.conditions)
    return [*lines, f"{'Otherwise' if lines else 'Always'}: {last}."]


def _joined(conditions: Sequence[Condition]) -> list[Condition]:
    """One for each thing that is looked at."""
    found: dict[str, Condition] = {}
    for each in conditions:
        other = found.get(each.source, each)
        low, high = max(each.low, other.low), min(each.high, other.high)
        found[each.source] = Condition(each.source, low, high)
    return list(found.values())


def _condition(condition: Condition, source: Source) -> str:
    name, low, high = _name_of(source), condition.low, condition.high
    if source.labels:
        among = (label for at, label in enumerate(source.labels) if low <= at <= high)
        return f"{name} is {' or '.join(among) or 'none'}"
    if source.name == "seat":
        low, high = (each + 1 if abs(each) < NO_END else each for each in (low, high))
    if low == high:
        return f"{name} is {low}"
    if -NO_END < low and high < NO_END:
        return f"{name} is from {low} to {high}"
    return f"{name} is at most {high}" if low == -NO_END else f"{name} is at least {low}"


def _name_of(source: Source) -> str:
    """`own score`, for `state.score.@0`."""
    parts = source.name.split(".")
    if parts[0] in ("state", "private", "features"):
        del parts[0]
    owners = [_owner(int(each[1:])) for each in parts if each.startswith("@")]
    words = [f"[{each}]" if each.isdigit() else each for each in parts if not each.startswith("@")]
    return " ".join([*owners, *words]).replace(" [", "[").replace("_", " ").strip()


def _owner(step: int) -> str:
    return {0: "own", 1: "the next seat's"}.get(step, f"{step} seats on,")
