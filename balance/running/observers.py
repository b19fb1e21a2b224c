"""The kinds of `Observer`, under the names by which a saved run or a cluster knows them."""

from collections.abc import Mapping
from typing import Any

from balance.engine.counting import Counting
from balance.engine.scenario import Observer
from balance.learning.forecast.observer import Forecasting

KINDS: dict[str, type[Observer]] = {"counting": Counting, "forecasting": Forecasting}


def stored(observer: Observer) -> dict[str, Any]:
    kind = next(name for name, cls in KINDS.items() if type(observer) is cls)
    return {"kind": kind} | observer.stored()


def restored(data: Mapping[str, Any]) -> Observer:
    return KINDS[data["kind"]].restored(data)
