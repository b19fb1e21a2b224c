"""The dungeon's built-in strategies."""

from balance.games.dungeon.strategies.expert import AGGRESSIVE, CASUAL, CAUTIOUS, EXPERT
from balance.games.dungeon.strategies.greedy import GREEDY
from balance.games.dungeon.strategies.perfect import PERFECT
from balance.games.dungeon.strategies.random import RANDOM

STRATEGIES = (RANDOM, GREEDY, CASUAL, AGGRESSIVE, CAUTIOUS, EXPERT, PERFECT)
"""From weakest to strongest."""
