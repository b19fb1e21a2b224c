"""The built-in strategies, from weakest to strongest on each side."""

from balance.games.zombies.strategies.expert import AGGRESSIVE, CASUAL, CAUTIOUS, EXPERT, SELFISH
from balance.games.zombies.strategies.greedy import GREEDY
from balance.games.zombies.strategies.guard import GUARD
from balance.games.zombies.strategies.hunter import HUNTER, PASSIVE
from balance.games.zombies.strategies.random import RANDOM, RANDOM_MONSTERS

STRATEGIES = (
    *(RANDOM, AGGRESSIVE, GREEDY, SELFISH, CASUAL, CAUTIOUS, EXPERT),
    *(PASSIVE, RANDOM_MONSTERS, GUARD, HUNTER),
)
