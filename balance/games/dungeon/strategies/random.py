"""Any legal choice, each as likely. It also makes the other strategies' mistakes."""

from balance.core.chance import below
from balance.core.strategy import Strategy
from balance.games.dungeon.helpers import Seen, reachable, targets
from balance.games.dungeon.rules import SPEED
from balance.native.primitives import bit, count_bits, lowest_bit


def act(view: Seen) -> int:
    cells = reachable(view, view.state.points[SPEED]) | targets(view)
    for _ in range(below(view.random, count_bits(cells))):
        cells &= ~bit(lowest_bit(cells))
    return lowest_bit(cells)


RANDOM = Strategy("random", "Any legal choice.", act=act)
