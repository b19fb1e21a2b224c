"""Chooses a network's features from a survey, and which of their rows learn together."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from balance.engine.scenario import Scenario
from balance.learning import reading
from balance.learning.choices import ADVISED, CHOICE
from balance.learning.directions import Direction, Placed, directions
from balance.learning.network import NIBBLE, Encoding, Feature
from balance.learning.sources import SHORT_PILE, Source, card_ids
from balance.learning.survey import Notes, Survey, sample_of
from balance.learning.traits import is_row

_FEW_FEATURES, _MOST_FEATURES = 100, 300
"""Beyond the first few, one must be about a card, or be lively: the rest drown what matters."""
_DULL = 0.8
_FEW_POSITIONS = 2048
_MOST_ROWS = 256
_MAY_BE_BITS, _SURELY_BITS = 1 << 9, 1 << 24
_MOST_ROWS_INDEXED = 6
_LARGE_PILE = 8
_FRACTIONS = (reading.FRACTION, reading.FRACTION_MEASURE)
_STRAYS_A_GAME, _LEAST_STRAYING, _MOST_STRAYING = 4, 0.03, 0.15


class _Column(NamedTuple):
    """One source, as it was seen."""

    source: Source
    least: int
    most: int
    sample: np.ndarray


_Found = list[tuple[_Column, Feature]]


@dataclass(frozen=True)
class Chosen:
    encoding: Encoding
    seen_directions: Sequence[Direction]
    trait_directions: Sequence[Direction]
    trust: Mapping[str, float]
    """For each decision, what is added at first to the score of the choice that is advised."""
    left_out: Sequence[str]
    """The fields that vary, and for which there was no room."""


def choose(survey: Survey, corrects: bool) -> Chosen:
    traits = {
        name: list(_traits(survey, name, corrects))
        for name, notes in survey.traits.items()
        if notes.count
    }
    chosen = _choose(survey.scenario, _columns(survey.sources, survey.seen), traits)
    return replace(chosen, trust={name: _trust(survey, name) for name in traits})


def choose_for(
    scenario: Scenario,
    sources: Sequence[Source],
    seen: Notes,
    traits: Mapping[str, Sequence[Feature]],
) -> Chosen:
    """For a network whose traits are labels that are known beforehand."""
    placed = {
        name: [(_Column(Source("", ""), 0, each.high, each.values()), each) for each in own]
        for name, own in traits.items()
    }
    return _choose(scenario, _columns(sources, seen), placed)


def _choose(scenario: Scenario, columns: Sequence[_Column], traits: Mapping[str, _Found]) -> Chosen:
    found = [(each, feature) for each in _worth_seeing(columns) for feature in _features(each)]
    found, rest = _with_room(found, card_ids(scenario))
    found += _whole_position(found)
    encoding = Encoding(
        tuple(feature for _, feature in found),
        {name: tuple(feature for _, feature in own) for name, own in traits.items()},
    )
    of_choices = [pair for own in traits.values() for pair in own]
    return Chosen(
        encoding,
        directions(scenario, _placed(found, encoding.input_starts)),
        directions(scenario, _placed(of_choices, encoding.output_starts)),
        {},
        list(dict.fromkeys(each.source.family.replace("@", "") for each, _ in rest)),
    )


def _with_room(found: _Found, cards: Sequence[str]) -> tuple[_Found, _Found]:
    """Those that are kept, and the rest. Single fields come first, and the longest rows last."""
    sizes = Counter(each.source.family for each, _ in found)

    def rank(pair: tuple[_Column, Feature]) -> tuple[int, str, float]:
        return sizes[pair[0].source.family], pair[0].source.family, _dullness(*pair)

    kept: _Found = []
    rest: _Found = []
    for column, feature in sorted(found, key=rank):
        is_lively = feature.meaning != "bits" and _dullness(column, feature) < _DULL
        is_wanted = is_lively or feature.source.rpartition(".")[2] in cards
        has_room = len(kept) < (_MOST_FEATURES if is_wanted else _FEW_FEATURES)
        (kept if has_room else rest).append((column, feature))
    return kept, rest


def _whole_position(found: _Found) -> _Found:
    """If the positions are few, a feature that tells each apart, to learn them by heart."""
    columns = {e.source.name: e for e, _ in found if e.source.name not in ("round", "seat")}
    parts = [Feature(name, "label", each.least, each.most) for name, each in columns.items()]
    sizes = [each.rows for each in parts]
    if len(parts) < 2 or math.prod(sizes) > _FEW_POSITIONS:
        return []
    digits = [each.sample - each.least for each in columns.values()]
    sample = np.ravel_multi_index(digits, sizes)
    whole = Feature("", "label", 0, math.prod(sizes) - 1, usual=int(sample[0]), parts=tuple(parts))
    return [(_Column(Source("", ""), 0, whole.high, sample), whole)]


def _trust(survey: Survey, name: str) -> float:
    """Enough that a game strays from its advice only a few times."""
    strays = min(
        max(_STRAYS_A_GAME * survey.games / survey.seen.count, _LEAST_STRAYING), _MOST_STRAYING
    )
    others = survey.traits[name].count / survey.asked[name][0] - 1
    return math.log(others * (1 - strays) / strays)


def _placed(found: _Found, starts: Sequence[int]) -> list[Placed]:
    pairs = zip(found, starts, strict=False)
    return [
        Placed(feature, start, feature.rows_of(each.sample)) for (each, feature), start in pairs
    ]


def full_piles(survey: Survey) -> list[str]:
    """Those of the state that were large at the first decision, as one to be drawn from is."""
    first = dict(zip((each.name for each in survey.sources), survey.seen.first, strict=True))
    tops = [each for each in survey.sources if each.how == reading.FROM_TOP and not each.index]
    return list(
        dict.fromkeys(
            each.family.removesuffix(".depth").replace("@", "")
            for each in tops
            if not each.is_private
            and first[f"{each.name.removesuffix('depth.0')}size"] >= _LARGE_PILE
        )
    )


def _columns(sources: Sequence[Source], notes: Notes) -> list[_Column]:
    parts = zip(sources, notes.least, notes.most, sample_of(notes).T, strict=True)
    return [_Column(*each) for each in parts]


def _worth_seeing(columns: Sequence[_Column]) -> list[_Column]:
    """A row in which just the first so many vary, one for each seat, is taken for one of seats."""
    most = {each.source.name: each.most for each in columns}
    seats = 1 + sum(each.source.how == reading.IS_IN for each in columns)
    varying = [each for each in columns if each.least < each.most]
    places = defaultdict(set)
    for each in varying:
        if each.source.row and each.source.place is not None:
            places[each.source.row].add(each.source.place)

    def is_wanted(source: Source) -> bool:
        if most.get(source.pile, 0) > SHORT_PILE:
            return False
        if source.row is None:
            return True
        is_of_seats = places[source.row] == set(range(seats))
        if source.place is None:
            return is_of_seats
        return not is_of_seats or source.row[1] == seats  # which may be so by chance

    return [each for each in varying if is_wanted(each.source)]


def _features(column: _Column) -> Iterator[Feature]:
    source, least, most, sample = column
    values, counts = np.unique(sample, return_counts=True)
    own = Feature(source.name, source.meaning, usual=int(values[counts.argmax()]))
    if source.meaning == "label" and most - least < 4 * _MOST_ROWS:
        low, high = min(least, 0), max(most, len(source.labels) - 1)
        yield replace(own, low=low, high=high, labels=source.labels)
        return
    span, is_whole = most - least, source.how not in _FRACTIONS
    if source.meaning == "bits" or (is_whole and span >= _MAY_BE_BITS):
        for shift in range(0, source.width, NIBBLE):
            feature = replace(own, meaning="bits", shift=shift)
            if np.ptp(feature.rows_of(sample)):
                yield feature
    if source.meaning == "bits":
        return
    if span >= _MAY_BE_BITS:  # a few values far out must not crowd the rest into one row
        ordered = np.sort(sample)
        least, most = int(ordered[len(sample) // 200]), int(ordered[-1 - len(sample) // 200])
    if not is_whole or max(-least, most) < _SURELY_BITS:
        margin = (most - least) // 2 + 1  # for a player who gets further than those watched
        low, high = least - margin if least < 0 else max(least - margin, 0), most + margin
        shift = ((high - low) // _MOST_ROWS).bit_length()
        yield replace(own, meaning="number", low=low, high=high, shift=shift)


def _dullness(column: _Column, feature: Feature) -> float:
    """The share of the time that it has its commonest value."""
    return np.bincount(feature.rows_of(column.sample)).max() / len(column.sample)


def _traits(survey: Survey, name: str, corrects: bool) -> Iterator[tuple[_Column, Feature]]:
    decision = survey.decisions[name]
    rows = 0
    for each in _columns(list(survey.trait_sources[name].values()), survey.traits[name]):
        if each.source.name == CHOICE:
            low, high, labels = decision.choices.start, decision.choices[-1], each.source.labels
            if labels:
                high = len(labels) - 1
            elif high - low > _MOST_ROWS:
                high = min(high, each.most + (each.most - each.least) // 2)
            meaning = "number" if decision._offer.among == "numbers" and high - low > 1 else "label"
            yield each, Feature(CHOICE, meaning, low, high, labels=labels)  # type: ignore[arg-type]
        elif each.source.name == ADVISED:
            if corrects:
                yield each, Feature(ADVISED, "label", 0, 1)
        elif each.least < each.most and rows < _MOST_ROWS_INDEXED:
            rows += is_row(each.source.name)
            yield from ((each, feature) for feature in _features(each))
