"""Records as memory, and the compiler of functions over them. No other package touches numba.

`compiled(function)` takes an undecorated function, and compiles every function it reaches too.
The result is kept on disk under a fingerprint of that code and of every constant it reads, so no
edit can be hidden by the cache. numba's compiler is loaded only when the cache misses.
"""

from balance.native.entries import address_of, compiled, is_users
from balance.native.errors import CompileError

__all__ = ["CompileError", "address_of", "compiled", "is_users"]
