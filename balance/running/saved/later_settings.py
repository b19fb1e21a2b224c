"""Settings as a release without the later ones saved them, so that its runs are still known."""

import functools
from typing import Any

from pydantic import TypeAdapter

from balance.core.settings import Section
from balance.inputs.values import plain


def without_later_defaults(settings: Section) -> dict[str, Any]:
    """As plain data, less each of a section's `_later` fields that is at its default."""
    data: dict[str, Any] = plain(settings)
    _drop(settings, data)
    return data


def _drop(value: Any, data: Any) -> None:
    if isinstance(value, dict) and isinstance(data, dict):
        for key, each in value.items():
            _drop(each, data.get(key))
    elif isinstance(value, Section) and isinstance(data, dict):
        for name, each in value:
            if name in value._later and each == _default(type(value), name):
                data.pop(name, None)
            else:
                _drop(each, data.get(name))


@functools.cache
def _default(section: type[Section], name: str) -> Any:
    field: Any = section.model_fields[name]
    given = field.get_default(call_default_factory=True)
    return TypeAdapter(field.annotation).validate_python(given)
