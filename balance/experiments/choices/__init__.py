"""`choices`: which decisions matter, which options are dead, and whether one build is best."""

from balance.experiments.choices.plan import choices, plan_choices
from balance.experiments.choices.result import Choices

__all__ = ["Choices", "choices", "plan_choices"]
