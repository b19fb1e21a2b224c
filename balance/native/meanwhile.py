"""Lets Python do other work while LLVM optimises, which needs no interpreter."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar

import numpy as np

Work = Callable[[np.ndarray], None]
"""It must compile nothing, and should end soon after `stop[0]`, its argument, becomes true."""

_work: ContextVar[Work | None] = ContextVar("work", default=None)


@contextlib.contextmanager
def while_optimising(work: Work) -> Iterator[None]:
    """`work` is called during each build of a game or a decision within this block."""
    token = _work.set(work)
    try:
        yield
    finally:
        _work.reset(token)


def beside_any_work(optimise: Callable[[], None]) -> None:
    work = _work.get()
    if work is None:
        optimise()
        return
    stop = np.zeros(1, np.bool_)
    with ThreadPoolExecutor(1) as pool:
        optimising = pool.submit(optimise)
        optimising.add_done_callback(lambda _: stop.fill(True))
        work(stop)
    optimising.result()
