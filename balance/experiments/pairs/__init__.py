"""`impact --pairs`: the cards that are worth more or less together than their sum."""

from balance.experiments.pairs.plan import plan_pairs
from balance.experiments.pairs.result import Pairs

__all__ = ["Pairs", "plan_pairs"]
