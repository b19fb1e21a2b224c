"""The dungeon's built-in strategies."""

from balance.games.dungeon.strategies.expert import EXPERT
from balance.games.dungeon.strategies.greedy import GREEDY
from balance.games.dungeon.strategies.perfect import PERFECT
from balance.games.dungeon.strategies.random import RANDOM

STRATEGIES = (RANDOM, GREEDY, EXPERT, PERFECT)
"""From weakest to strongest."""
