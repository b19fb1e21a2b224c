"""`learn`: trains a player, or searches a strategy's parameters, and measures what came of it."""

from balance.experiments.learn.plan import learn, plan_learn
from balance.experiments.learn.result import Learned

__all__ = ["Learned", "learn", "plan_learn"]
