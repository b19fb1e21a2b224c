"""The kinds of `Companions`, under the names by which a saved run or a cluster knows them."""

from collections.abc import Callable, Mapping
from typing import Any

from balance.core.settings import Settings
from balance.core.strategy import Player
from balance.engine.builds import Builds
from balance.engine.holdings import Holdings
from balance.engine.lineups import LineUps
from balance.engine.pairings import Pairings
from balance.engine.rotation import Rotation, RoundRobin
from balance.engine.scenario import Companions

KINDS: dict[str, type[Companions]] = {
    "rotation": Rotation,
    "round_robin": RoundRobin,
    "line_ups": LineUps,
    "holdings": Holdings,
    "pairings": Pairings,
    "builds": Builds,
}


def stored(
    companions: Companions,
    of_player: Callable[[Player], Any],
    of_settings: Callable[[Settings], Any],
) -> dict[str, Any]:
    kind = next(name for name, cls in KINDS.items() if type(companions) is cls)
    data = {"kind": kind, "players": list(map(of_player, companions.players))}
    if companions.settings:
        data["settings"] = list(map(of_settings, companions.settings))
    return data | companions.stored()


def restored(
    data: Mapping[str, Any], player: Callable[[Any], Player], settings: Callable[[Any], Settings]
) -> Companions:
    own = {**data, "settings": list(map(settings, data.get("settings", ())))}
    return KINDS[data["kind"]].restored(own, list(map(player, data["players"])))
