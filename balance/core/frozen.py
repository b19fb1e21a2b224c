"""What keeps a declaration as it was made: copies of its lists and dicts that refuse to change."""

from collections.abc import Mapping
from typing import Any, NoReturn

_ADVICE = "cannot be changed once it is made: make a new one"


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError(f"this is part of a game or a strategy, which {_ADVICE}")


class _FrozenList(list[Any]):
    """A list rather than a tuple, so that `game.strategies + [mine]` makes a new list."""

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = extend = insert = remove = pop = clear = sort = reverse = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _FrozenList, (list(self),)


class _FrozenDict(dict[Any, Any]):
    __setitem__ = __delitem__ = __ior__ = _refuse
    update = setdefault = pop = popitem = clear = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _FrozenDict, (dict(self),)


def frozen(given: Any) -> Any:
    """A copy of a list or a mapping that cannot be changed; anything else as it is."""
    if isinstance(given, Mapping):
        return _FrozenDict(given)
    return _FrozenList(given) if isinstance(given, list) else given


class Declaration:
    """Each attribute is set once."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            self._refuse_change()
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        self._refuse_change()

    def _refuse_change(self) -> NoReturn:
        raise AttributeError(f"{self!r} {_ADVICE}")
