"""Lets compiled code call plain Python: a strategy under `--no-compile`, or a replay's listener."""

import ctypes
from collections.abc import Callable
from typing import Any

from balance.native.arguments import Care
from balance.native.entries import address_of
from balance.native.primitives import C_FUNCTION, Call, Listener, call_c, whole_number
from balance.native.records import Record

_LARGEST = (1 << 63) - 1
_NO_SUCH_CHOICE = -(1 << 63)


class _Target(Record):
    address: int
    """Of a `C_FUNCTION`."""


def _trampoline(target: _Target) -> int:
    """Compiled, this is called as a decision is, so only numba need know how that is done."""
    return call_c(target.address)


class Callbacks:
    """Python functions that compiled code can call. This must outlive the games that use them.

    An exception cannot pass through compiled code, so it is kept in `error`, and the function gives
    a choice that no decision allows. That stops the game.
    """

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self._kept_alive: list[Any] = []

    def adopt(self, call: Call) -> None:
        """If `call` is bound to a plain function, make it one that compiled code can call."""
        function, argument = call._block.targets.get(call._offset, (0, None))
        if callable(function):
            self._bind(call, lambda: function(argument))

    def listen(self, listener: Listener, hear: Callable[[str, tuple[int, ...]], None]) -> None:
        """Have `hear` given the text and the values of each `tell` in compiled code."""

        def pass_on() -> int:
            hear(ctypes.string_at(listener.text).decode(), tuple(listener.values[: listener.count]))
            return 0

        self._bind(listener.hear, pass_on)

    def _bind(self, call: Call, function: Callable[[], Any]) -> None:
        def answer() -> int:
            try:
                return max(min(whole_number(function()), _LARGEST), _NO_SUCH_CHOICE)
            except BaseException as error:
                self.error = error
                return _NO_SUCH_CHOICE

        pointer = C_FUNCTION(answer)
        self._kept_alive.append(pointer)
        target = _Target(address=ctypes.cast(pointer, ctypes.c_void_p).value)
        call.bind(address_of(_trampoline, _Target, "read", Care()), target)
