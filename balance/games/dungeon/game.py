"""One Card Dungeon, declared."""

from balance.core.game import Game
from balance.games.dungeon.decisions import DECISIONS
from balance.games.dungeon.events import EVENTS
from balance.games.dungeon.features import OF_A_VIEW
from balance.games.dungeon.kernel import play
from balance.games.dungeon.measures import AXES, MEASURES
from balance.games.dungeon.pictures import boards, picture
from balance.games.dungeon.prepare import prepare
from balance.games.dungeon.rules import Rules
from balance.games.dungeon.settings import PUBLISHED, DungeonSettings
from balance.games.dungeon.solver.bounds import solve
from balance.games.dungeon.state import State
from balance.games.dungeon.strategies import STRATEGIES

game = Game(
    name="dungeon",
    title="One Card Dungeon",
    settings=DungeonSettings,
    published=PUBLISHED,
    rules=Rules,
    prepare=prepare,
    state=State,
    play=play,
    decisions=DECISIONS,
    strategies=STRATEGIES,
    default_strategy="greedy",
    features=OF_A_VIEW,
    measures=MEASURES,
    axes=AXES,
    events=EVENTS,
    boards=boards,
    picture=picture,
    solve=solve,
)
