"""Monte Carlo balance analysis for tabletop game designers.

The names below are the public API. Each is imported on first use, which keeps the command quick.
"""

import importlib
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "experiments.simulate": "simulate",
    "experiments.compare": "compare sweep ladder",
    "experiments.impact": "impact",
    "experiments.tune": "tune",
    "experiments.solve": "solve",
    "experiments.replay": "replay",
    "experiments.describe": "rules strategies",
    "experiments.load": "load",
    "experiments.batch": "batch",
    "experiments.conformance": "check",
    "experiments.scaffold": "new",
    "errors": "BalanceError InputError RunError",
    "core.game": "Game",
    "native.records": "Record row",
    "core.settings": "Settings Section Card setting with_deck",
    "core.match": "Decision next_turn WIN LOSS TIE TIMEOUT",
    "native.primitives": "tell",
    "core.chance": "roll below chance spin",
    "core.cards": "Deck shuffle draw put reshuffle NO_CARD",
    "core.measures": "Number Chance Time Stage Category Cells ABSENT",
    "core.strategy": "Strategy Param",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'balance' has no attribute '{name}'")
    value = globals()[name] = getattr(importlib.import_module(f"balance.{_HOME_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
