"""A log of real playtests, as people keep one: a sheet with a row for each game."""

from balance.inputs.playtests.reading import Playtests, read_playtests

__all__ = ["Playtests", "read_playtests"]
