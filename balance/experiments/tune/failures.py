"""The points at which a game has failed, and the values that a search should keep away from.

The model knows nothing of failures. Left to itself it would spend every round on their neighbours.
"""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from balance.engine.scenario import Scenario
from balance.experiments.tune.space import Knob, Point, Space
from balance.running.tally import Failure


@dataclass(frozen=True)
class Failed:
    """The first failure at one point."""

    group: int
    scenario: Scenario
    seed: int
    failure: Failure


def to_avoid(
    space: Space, failed: Collection[Point], played: Collection[Point]
) -> list[tuple[int, int]]:
    """Knobs and positions at which games would probably fail again."""
    sound = {move for point in played for move in enumerate(point)}
    suspects = [[move for move in enumerate(point) if move not in sound] for point in failed]
    suspected = Counter(move for moves in suspects for move in moves)
    blamed: Counter[tuple[int, int]] = Counter()
    for moves in suspects:
        most = max((suspected[move] for move in moves), default=0)
        likeliest = [move for move in moves if suspected[move] == most]
        if len(likeliest) == 1:
            blamed[likeliest[0]] += 1
    avoided = {move for move, times in blamed.items() if times > 1}
    for at, knob in enumerate(space.knobs):
        good, bad = ({place for k, place in moves if k == at} for moves in (sound, blamed))
        if knob.is_number:
            avoided.update((at, place) for place in _bad_stretches(knob, good, bad))
    return sorted(avoided)


def _bad_stretches(knob: Knob, good: set[int], bad: set[int]) -> Iterator[int]:
    """Two bad positions with no good one between make a stretch, which reaches halfway to the next.

    So a search that presses towards a stretch finds its edge by halving.
    """
    known = sorted(good | bad)
    in_stretch: set[int] = set()
    for pair in itertools.pairwise(known):
        if bad.issuperset(pair):
            in_stretch.update(pair)
    if not in_stretch:
        return
    for place in range(len(knob.values)):
        if min(known, key=lambda each: (abs(each - place), each in in_stretch)) in in_stretch:
            yield place
