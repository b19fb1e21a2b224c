"""`batch`: a file's list of runs, all checked and then played into one folder."""

from balance.experiments.batch.playing import batch

__all__ = ["batch"]
