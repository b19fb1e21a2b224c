"""The built-in strategies, from weakest to strongest on each side."""

from balance.games.zombies.strategies.greedy import GREEDY
from balance.games.zombies.strategies.hunter import HUNTER, PASSIVE
from balance.games.zombies.strategies.random import RANDOM, RANDOM_MONSTERS

STRATEGIES = (RANDOM, GREEDY, PASSIVE, RANDOM_MONSTERS, HUNTER)
