"""Lets compiled code call plain Python: a strategy under `--no-compile`, or a replay's listener."""

import ctypes
from collections.abc import Callable
from typing import Any

from balance.native.primitives import Call, whole_number
from balance.native.records import Record

_Function = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p, ctypes.c_void_p
)
"""numba's calling convention: where to put the result, where to put an exception, the argument."""
_NO_EXCEPTION = 0
_NO_SUCH_CHOICE = -(1 << 63)


class Bridge:
    """Must outlive the games that use it.

    An exception cannot pass through compiled code, so it is kept in `error`, and the function gives
    a choice that no decision allows. That stops the game.
    """

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self._callbacks: list[Any] = []

    def bind(self, call: Call, function: Callable[[Any], Any], argument: Record) -> None:
        def from_machine_code(result: Any, *_: Any) -> int:
            try:
                result[0] = max(
                    min(whole_number(function(argument)), ~_NO_SUCH_CHOICE), _NO_SUCH_CHOICE
                )
            except BaseException as error:
                self.error, result[0] = error, _NO_SUCH_CHOICE
            return _NO_EXCEPTION

        self._callbacks.append(_Function(from_machine_code))
        call.bind(ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0, argument)

    def span(self, call: Call) -> None:
        """If `call` is bound to a plain function, make it one that compiled code can call."""
        function, argument = call._block.targets.get(call._offset, (0, None))
        if callable(function):
            self.bind(call, function, argument)
