"""What compiling raises, and what stops compiled code. Importing it does not load numba."""

from typing import NamedTuple

from balance.errors import InputError


class Line(NamedTuple):
    """A line of a user's code."""

    file: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.number}"


class CompileError(InputError):
    """A function that cannot be compiled."""

    def __init__(self, message: str, line: Line | None = None, is_slip: bool = False) -> None:
        super().__init__(message)
        self.line = line
        self.is_slip = is_slip
        """Whether the line is a mistake in plain Python too, though it might run there."""


class Halt(Exception):
    """Ends a game where plain Python would have gone on. No `except` of a user's can catch it."""

    @property
    def file(self) -> str:
        found = line_of(self)
        return found.file if found else ""

    @property
    def line(self) -> int:
        found = line_of(self)
        return found.number if found else 0


class Unfaithful(Halt):
    """Compiled code could not have given the answer that Python gives."""


class Endless(Halt):
    """A loop or a recursion shows no sign of ending."""


class Interrupted(Halt):
    """The run was told to stop."""


def line_of(error: BaseException) -> Line | None:
    """Where in a user's code an exception arose, if it has passed out of a `watching` block."""
    return getattr(error, "_line", None)


def set_line(error: BaseException, line: Line | None) -> None:
    error._line = line  # type: ignore[attr-defined]
