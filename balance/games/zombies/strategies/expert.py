"""`expert`, which plays as a team, and the temperaments made by changing its parameters."""

from balance.core.strategy import Param, Strategy
from balance.games.zombies.strategies.cards import blast, friend, give, heal, throw
from balance.games.zombies.strategies.effects import spin_again
from balance.games.zombies.strategies.goals import Briefing, Outlook, brief
from balance.games.zombies.strategies.routes import break_planks, move, peek_at, seal

_PARAMS = {
    "team_player": Param(
        True,
        "Whether it hands cards over and takes its turn as scout. If not, it waits at the truck "
        "whenever it is not searching.",
    ),
    "search_with_lives": Param(
        1000, "With this many lives it searches even if it is not the scout.", 1, 1000
    ),
    "picks_fights": Param(False, "Whether it goes for face-up monsters that it could avoid."),
    "caution": Param(
        7.0,
        "About how many steps it goes out of its way to avoid a fight, with two lives and no gear. "
        "The stronger it is, the fewer.",
        0,
        100,
    ),
    "berth": Param(
        0.5, "How much it minds a cell that a monster could attack; 1 is as much as a fight.", 0, 10
    ),
    "elbow_room": Param(
        0.8, "How much it minds leaving anyone no safe step; 1 is as much as a fight.", 0, 10
    ),
    "togetherness": Param(
        0.05, "The steps it goes out of its way to end one step nearer the others.", 0, 0.5
    ),
    "loyalty": Param(
        0.1, "How far holding the gear already counts in the choice of scout; 0 not at all.", 0, 10
    ),
    "wait_for_gear": Param(
        0.95,
        "The scout waits to be handed gear while it has less than this share of the strength "
        "that the team's gear would give it.",
        0,
        1,
    ),
    "patience": Param(
        12,
        "The rounds without progress after which it searches, scout or not. After twice as many "
        "it ignores danger.",
        1,
        100,
    ),
    "spare_lives": Param(
        0, "The lives it heals to keep in hand; with 0, only when a bite would kill.", 0, 1000
    ),
    "spends_friends": Param(
        True, "Whether it lets a rescued friend take over rather than use up a kit or a grenade."
    ),
    "throw_below": Param(
        0.1, "It throws a grenade at once if its chance of a kill without one is below this.", 0, 1
    ),
    "seal_within": Param(5, "It lays planks against monsters within this many steps.", 0, 100),
    "seals_early": Param(False, "Whether it lays planks even before monsters can move."),
    "detour": Param(6, "The extra steps it will walk rather than break planks.", 0, 100),
}

EXPERT = Strategy(
    "expert",
    "Plays as a team. Whoever is fittest is handed the gear and turns the cards, while the rest "
    "follow in safety and take over as lives run down. Saves kits and grenades for when they "
    "matter, takes the launcher to the boss, and once monsters move, has everyone search and lay "
    "planks. Its games are long.",
    params=_PARAMS,
    memory=Outlook,
    tables=Briefing,
    make_tables=brief,
    move=move,
    heal=heal,
    throw=throw,
    give=give,
    seal=seal,
    break_planks=break_planks,
    blast=blast,
    friend=friend,
    peek_at=peek_at,
    spin_again=spin_again,
)
CASUAL = Strategy(
    "casual",
    "A friendly table: shares gear and shelters the badly hurt, but anyone healthy searches, "
    "kits go early and there is the odd slip. It is a model, not fitted to people.",
    base=EXPERT,
    params={
        "mistakes": 0.02,
        "search_with_lives": 3,
        "wait_for_gear": 0.6,
        "spare_lives": 1,
        "spends_friends": False,
        "throw_below": 0.45,
    },
)
AGGRESSIVE = Strategy(
    "aggressive",
    "Everyone searches, goes for any monster that they could kill, and throws grenades at once. "
    "Never lays planks.",
    base=EXPERT,
    params={
        "search_with_lives": 1,
        "picks_fights": True,
        "caution": 1.0,
        "berth": 0.0,
        "throw_below": 1.0,
        "seal_within": 0,
    },
)
CAUTIOUS = Strategy(
    "cautious",
    "A team that takes no chances: heals early, throws rather than spins, gives monsters a wide "
    "berth and boards them out even before they can move.",
    base=EXPERT,
    params={
        "caution": 12.0,
        "berth": 1.5,
        "wait_for_gear": 1.0,
        "spare_lives": 2,
        "spends_friends": False,
        "throw_below": 1.0,
        "seal_within": 8,
        "seals_early": True,
    },
)
SELFISH = Strategy(
    "selfish",
    "Looks after itself: never hands a card over, uses every kit it finds, and once hurt waits at "
    "the truck for as long as the others will do the searching.",
    base=EXPERT,
    params={
        "team_player": False,
        "search_with_lives": 4,
        "togetherness": 0.0,
        "spare_lives": 1000,
        "spends_friends": False,
    },
)
