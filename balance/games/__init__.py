"""The published games that ship with `balance`. Each folder's `game` module declares one."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from balance.core.game import Game


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]


def built_in(name: str) -> "Game":
    return importlib.import_module(f"{__name__}.{name}.game").game
