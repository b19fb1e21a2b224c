"""A program written against a release keeps working."""

import importlib
import inspect

from tests.released import surface


def test_nothing_that_was_released_has_gone():
    assert sorted(surface.recorded() - surface.surface()) == []


def test_no_released_function_has_gained_an_argument_that_must_be_given():
    released, needed = surface.recorded(), []
    for module in map(importlib.import_module, surface.MODULES):
        for public in module.__all__:
            name, value = f"{module.__name__}.{public}", getattr(module, public)
            if name in released and inspect.isfunction(value):
                parameters = inspect.signature(value).parameters.values()
                needed += [
                    f"{name}({each.name})"
                    for each in parameters
                    if each.default is each.empty
                    and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
                ]
    assert needed
    assert [each for each in needed if each not in released] == []
