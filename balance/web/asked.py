"""Reads the fields of what a browser has sent, which may be anything."""

from collections.abc import Mapping
from typing import Any, TypeVar

from balance.errors import InputError

T = TypeVar("T")


def field(asked: Any, name: str, kind: type[T]) -> T:
    """One that is left out is empty."""
    value = asked.get(name, kind()) if isinstance(asked, Mapping) else None
    if type(value) is not kind:
        raise InputError(f"the request's '{name}' must be of the type {kind.__name__}")
    return value
