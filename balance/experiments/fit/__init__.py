"""`fit`: the strategies that play as a log of real playtests does."""

from balance.experiments.fit.plan import fit, plan_fit
from balance.experiments.fit.result import Fit

__all__ = ["Fit", "fit", "plan_fit"]
