"""The dungeon's built-in strategies."""

from balance.games.dungeon.strategies.greedy import GREEDY
from balance.games.dungeon.strategies.random import RANDOM

STRATEGIES = (RANDOM, GREEDY)
"""From weakest to strongest."""
