"""Long work: how far it has got, how that is shown, and where it can be given up."""

from balance.progress.tasks import GAMES, Task, current, task
from balance.progress.waits import LongWait, before_long_wait, checkpoint, checkpoints, impatient

__all__ = [
    "GAMES",
    "LongWait",
    "Task",
    "before_long_wait",
    "checkpoint",
    "checkpoints",
    "current",
    "impatient",
    "task",
]
