"""`tune`: the smallest change to a game that meets a designer's targets."""

from balance.experiments.tune.plan import plan_tune, tune
from balance.experiments.tune.result import Tuned

__all__ = ["Tuned", "plan_tune", "tune"]
