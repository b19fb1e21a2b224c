"""What compiling raises. Importing it does not load numba."""

from balance.errors import InputError


class CompileError(InputError):
    """A function that numba cannot compile."""
