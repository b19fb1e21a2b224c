"""Monte Carlo balance analysis for tabletop game designers.

The names below are the public API. Type checkers and editors see them as imports; when a program
runs, each is imported on first use, which keeps the command quick.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from balance.core.cards import CARDS, NO_CARD, CardId
    from balance.core.chance import below, chance, roll, spin
    from balance.core.dealing import put, reshuffle, shuffle
    from balance.core.decision import Decision
    from balance.core.dice import Dice
    from balance.core.game import Game
    from balance.core.hands import Hand
    from balance.core.match import LOSS, TIE, TIMEOUT, WIN, next_turn
    from balance.core.measures import ABSENT, Category, Cells, Chance, Number, Stage, Time
    from balance.core.offers import PASS
    from balance.core.piles import Deck, Market, Pile, draw
    from balance.core.pools import Pool
    from balance.core.seats import SEATS, eliminate, reverse_order, rivals, seat_after, seats_left
    from balance.core.settings import Card, Section, Settings, setting
    from balance.core.strategy import Param, Strategy
    from balance.errors import BalanceError, InputError, RunError
    from balance.experiments.batch import batch
    from balance.experiments.choices import choices
    from balance.experiments.compare import compare, sweep
    from balance.experiments.conformance import check
    from balance.experiments.describe import rules, strategies
    from balance.experiments.fit import fit
    from balance.experiments.impact import impact
    from balance.experiments.ladder import ladder
    from balance.experiments.learn import learn
    from balance.experiments.load import load
    from balance.experiments.replay import replay
    from balance.experiments.scaffold import new
    from balance.experiments.simulate import simulate
    from balance.experiments.solve import solve
    from balance.experiments.tension import tension
    from balance.experiments.tournament import tournament
    from balance.experiments.tune import tune
    from balance.inputs.declared_deck import with_deck
    from balance.native.primitives import tell
    from balance.native.records import Record, row
    from balance.web.serving import serve

__version__ = "0.1.0"
__all__ = [
    "ABSENT",
    "CARDS",
    "LOSS",
    "NO_CARD",
    "PASS",
    "SEATS",
    "TIE",
    "TIMEOUT",
    "WIN",
    "BalanceError",
    "Card",
    "CardId",
    "Category",
    "Cells",
    "Chance",
    "Decision",
    "Deck",
    "Dice",
    "Game",
    "Hand",
    "InputError",
    "Market",
    "Number",
    "Param",
    "Pile",
    "Pool",
    "Record",
    "RunError",
    "Section",
    "Settings",
    "Stage",
    "Strategy",
    "Time",
    "batch",
    "below",
    "chance",
    "check",
    "choices",
    "compare",
    "draw",
    "eliminate",
    "fit",
    "impact",
    "ladder",
    "learn",
    "load",
    "new",
    "next_turn",
    "put",
    "replay",
    "reshuffle",
    "reverse_order",
    "rivals",
    "roll",
    "row",
    "rules",
    "seat_after",
    "seats_left",
    "serve",
    "setting",
    "shuffle",
    "simulate",
    "solve",
    "spin",
    "strategies",
    "sweep",
    "tell",
    "tension",
    "tournament",
    "tune",
    "with_deck",
]

_HOMES = {
    "experiments.simulate": "simulate",
    "experiments.compare": "compare sweep",
    "experiments.ladder": "ladder",
    "experiments.tournament": "tournament",
    "experiments.impact": "impact",
    "experiments.tune": "tune",
    "experiments.fit": "fit",
    "experiments.learn": "learn",
    "experiments.choices": "choices",
    "experiments.tension": "tension",
    "experiments.solve": "solve",
    "experiments.replay": "replay",
    "experiments.describe": "rules strategies",
    "experiments.load": "load",
    "experiments.batch": "batch",
    "experiments.conformance": "check",
    "experiments.scaffold": "new",
    "web.serving": "serve",
    "errors": "BalanceError InputError RunError",
    "core.game": "Game",
    "native.records": "Record row",
    "core.settings": "Settings Section Card setting",
    "inputs.declared_deck": "with_deck",
    "core.dice": "Dice",
    "core.decision": "Decision",
    "core.match": "next_turn WIN LOSS TIE TIMEOUT",
    "native.primitives": "tell",
    "core.chance": "roll below chance spin",
    "core.cards": "CARDS CardId NO_CARD",
    "core.piles": "Pile Market Deck draw",
    "core.dealing": "shuffle put reshuffle",
    "core.hands": "Hand",
    "core.pools": "Pool",
    "core.offers": "PASS",
    "core.seats": "SEATS eliminate reverse_order rivals seat_after seats_left",
    "core.measures": "Number Chance Time Stage Category Cells ABSENT",
    "core.strategy": "Strategy Param",
}


def _load(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            globals()[name] = getattr(importlib.import_module(f"balance.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'balance' has no attribute '{name}'")


if not TYPE_CHECKING:  # or a checker would take any misspelt name for a public one
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
