"""Zombies in the House («Зомби в доме»), by Evgeny Kolodin."""

from pathlib import Path

from balance.core.game import Game
from balance.games.zombies.decisions import DECISIONS, MONSTERS
from balance.games.zombies.events import EVENTS
from balance.games.zombies.features import OF_A_VIEW
from balance.games.zombies.kernel import play
from balance.games.zombies.measures import AXES, MEASURES
from balance.games.zombies.pictures import boards, picture
from balance.games.zombies.prepare import prepare
from balance.games.zombies.rules import Rules
from balance.games.zombies.settings import Settings
from balance.games.zombies.state import Hidden, State
from balance.games.zombies.strategies import STRATEGIES

game = Game(
    name="zombies",
    title="Zombies in the House",
    settings=Settings,
    published=Path(__file__).with_name("published.toml"),
    rules=Rules,
    prepare=prepare,
    state=State,
    hidden=Hidden,
    play=play,
    decisions=DECISIONS,
    strategies=STRATEGIES,
    default_strategy="greedy",
    sides={MONSTERS: "monster_strategy"},
    features=OF_A_VIEW,
    measures=MEASURES,
    axes=AXES,
    events=EVENTS,
    boards=boards,
    picture=picture,
)
