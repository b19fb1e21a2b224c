"""A progress bar, shown only on a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress_bar(total: int | None) -> Iterator[Callable[[int], None]]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda games: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("Playing"),
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,.0f} games"),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda games: bar.advance(task, games)
