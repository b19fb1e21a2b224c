"""Records as memory, and the compiler of functions over them. No other package touches numba.

`compiled(function)` takes an undecorated function, and compiles every function it reaches too.
The result is kept on disk under a fingerprint of that code and of every constant it reads, so no
edit can be hidden by the cache. numba's compiler is loaded only when the cache misses.
"""

from balance.native.arguments import Care
from balance.native.entries import address_of, compiled, needs_compiling, noting_chores
from balance.native.errors import CompileError, Unfaithful
from balance.native.meanwhile import while_optimising
from balance.native.places import is_users

__all__ = [
    "Care",
    "CompileError",
    "Unfaithful",
    "address_of",
    "compiled",
    "is_users",
    "needs_compiling",
    "noting_chores",
    "while_optimising",
]
