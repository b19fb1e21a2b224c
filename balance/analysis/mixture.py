"""The mixture of strategies that none of them can exploit, in a game of two seats.

`shares[i][j]` is what strategy i takes from strategy j. As the seats are rotated, the game is
symmetric, and a mixture cannot be exploited if it takes at least half from every strategy.
"""

from collections.abc import Sequence
from typing import Any

Matrix = Sequence[Sequence[float]]

_DECIMALS = 8  # HiGHS refuses coefficients that are nearly zero


def unexploitable(shares: Matrix) -> list[float]:
    """Its weights. If there are several such mixtures, it is one of them."""
    solver, weights = _mixtures(shares)
    solver.run()
    found = [max(0.0, float(each)) for each in solver.vals(weights)]
    return [each / sum(found) for each in found]


def weight_ranges(highest: Matrix) -> list[tuple[float, float]]:
    """The least and the most of each weight, if no true share is above its `highest`."""
    solver, weights = _mixtures(highest)
    ranges = []
    for weight in weights:
        solver.minimize(weight)
        least = solver.val(weight)
        solver.maximize(weight)
        ranges.append((round(least, 6) + 0.0, round(solver.val(weight), 6) + 0.0))
    return ranges


def _mixtures(shares: Matrix) -> tuple[Any, list[Any]]:
    """A programme whose solutions take at least half from every strategy."""
    import highspy

    solver: Any = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)  # as for `tune`: a process has one pool of them
    weights = [solver.addVariable(0, 1) for _ in shares]
    solver.addConstr(solver.qsum(weights) == 1)
    for against in zip(*shares, strict=True):
        edges = [round(share - 0.5, _DECIMALS) for share in against]
        if any(edges):
            taken = (edge * weight for edge, weight in zip(edges, weights, strict=True) if edge)
            solver.addConstr(solver.qsum(taken) >= 0)
    return solver, weights
