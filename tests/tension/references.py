"""Exact chances in Pig when both players hold at one total, by dynamic programming."""

import functools
import random

import numpy as np


@functools.cache
def gains(hold, needed):
    """What one turn banks, with so many points still needed: `{points: chance}`."""
    stakes, banked = {0: 1.0}, {0: 0.0}
    for stake in range(min(hold, needed)):
        chance = stakes.pop(stake, 0.0)
        banked[0] += chance / 6
        for die in range(2, 7):
            stakes[stake + die] = stakes.get(stake + die, 0.0) + chance / 6
    return banked | stakes


@functools.cache
def pig_chances(target=100, hold=20):
    """`[own score, rival's]`: the chance of the player whose turn is beginning."""
    chances = np.zeros((target, target))

    def after_banking(own, other):
        turn = gains(hold, target - own)
        return sum(
            chance * (1 if own + points >= target else 1 - chances[other, own + points])
            for points, chance in turn.items()
            if points
        )

    for total in range(2 * target - 2, -1, -1):
        for own in range(max(total - target + 1, 0), min(total, target - 1) + 1):
            other = total - own
            bust, theirs = gains(hold, target - own)[0], gains(hold, target - other)[0]
            mine = after_banking(own, other) + bust * (1 - after_banking(other, own) - theirs)
            chances[own, other] = mine / (1 - bust * theirs)
    return chances


def pig_figures(games, target=100, hold=20):
    """The comeback rate, the changes of lead and the median share gone when decided."""
    chances, draw = pig_chances(target, hold), random.Random(0)
    comebacks, changes, decided = [], [], []
    for _ in range(games):
        scores, seat, first = [0, 0], 0, []
        while max(scores) < target:
            own = chances[scores[seat], scores[1 - seat]]
            first.append(1 - own if seat else own)
            turn = gains(hold, target - scores[seat])
            scores[seat] += draw.choices(list(turn), list(turn.values()))[0]
            seat = 1 - seat
        winner = np.array(first) if scores[0] >= target else 1 - np.array(first)
        comebacks.append(winner.min() < 0.25)
        changes.append(np.count_nonzero(np.diff(winner > 0.5)))
        decided.append((np.flatnonzero(winner <= 0.9).max() + 1) / len(winner))
    return np.mean(comebacks), np.mean(changes), np.median(decided)
