"""What `expert` holds against a position. Everything is counted in points of health."""

from typing import Any

from balance.core.strategy import Param
from balance.games.dungeon.helpers import this_level
from balance.games.dungeon.rules import ATTACK, DEFENCE, Position
from balance.native.primitives import bits, inline

_MOST = 100
PARAMS = {
    "haste": Param(0.65, "How much wearing the monsters down is worth, against a wound.", 0, _MOST),
    "crowd": Param(0.6, "How much more it is worth while they fight together.", 0, _MOST),
    "finish": Param(0.25, "What a kill is worth beyond its strikes, in turns of work.", 0, _MOST),
    "fear": Param(2.0, "How much more a wound counts as health runs out.", 0, _MOST),
    "cover": Param(0.07, "Dislike of standing under fire, even if unhurt by it.", 0, _MOST),
    "pull": Param(0.008, "Dislike of each point of range to the nearest monster.", 0, _MOST),
    "foresight": Param(0.85, "The weight of the next roll's chances; 0 ignores them.", 0, 2),
    "footwork": Param(0.6, "Against two monsters, the weight of the roll after that.", 0, 2),
    "impatience": Param(
        0.002, "How fast the urge to close in and strike grows with each idle turn.", 0, _MOST
    ),
}
"""All that bear on how a turn is played."""


@inline
def pain(view: Any, health: int, lost: int) -> float:
    """What losing some health costs: a point for each, and more as it runs out."""
    if lost >= health:
        return health + 2 * view.params.fear
    return lost + view.params.fear * lost / (health * (health - lost))


@inline
def unease(view: Any, threat: int, gap: int) -> float:
    """What is wrong with where the hero stands: under fire, or far from the fight."""
    fire = threat / (view.state.skills[DEFENCE] + view.rules.top_face)
    return view.params.cover * fire * fire + view.params.pull * gap


def burden(view: Any, position: Position) -> float:
    """The wounds to be expected from the monsters left.

    Each does harm while it is being fought; and of any two, one does while the other is.
    """
    monsters, params, top = this_level(view).monsters, view.params, view.rules.top_face
    attack, defence = max(view.state.skills[ATTACK] + top, 1), view.state.skills[DEFENCE] + top
    alone = together = 0.0
    waiting = position.alive
    for one in bits(position.alive):
        work = position.health[one] * monsters[one].defence + params.finish * attack
        alone += work * _harm(monsters[one].attack)
        waiting &= waiting - 1
        for other in bits(waiting):
            its_work = position.health[other] * monsters[other].defence + params.finish * attack
            together += min(
                work * _harm(monsters[other].attack), its_work * _harm(monsters[one].attack)
            )
    return (params.haste * alone + params.crowd * together) / (attack * defence * defence)


@inline
def _harm(attack: int) -> int:
    """A weak attack is mostly rounded away, but even a harmless monster must be killed."""
    return (attack + 1) * (attack + 1)
