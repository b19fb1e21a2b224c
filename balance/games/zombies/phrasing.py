"""Changes to the deck, the zones and the rules, in the words of the table."""

from collections.abc import Mapping, Sequence

from balance.errors import plural
from balance.games.zombies.sections import GROUPS, Card, Zone
from balance.games.zombies.zones import ALL, FRIENDS

_NOUNS = {
    "Zombie": ("zombie", "zombies"),
    "Hell hound": ("hell hound", "hell hounds"),
    "Mutant spider": ("mutant spider", "mutant spiders"),
    "Swamp Horror": ("Swamp Horror", "Swamp Horrors"),
    "Knife": ("knife", "knives"),
    "Axe": ("axe", "axes"),
    "Crossbow": ("crossbow", "crossbows"),
    "Pistol": ("pistol", "pistols"),
    "Assault rifle": ("assault rifle", "assault rifles"),
    "Shotgun": ("shotgun", "shotguns"),
    "Grenade": ("grenade", "grenades"),
    "Rocket launcher": ("rocket launcher", "rocket launchers"),
    "First-aid kit": ("first-aid kit", "first-aid kits"),
    "Petrol can": ("petrol can", "petrol cans"),
    "Key": ("key", "keys"),
}
_ZONES = {ALL: ("card", "cards"), FRIENDS: ("hidden friend", "hidden friends")}
_ZONES |= {group: (group.removesuffix("s"), group) for group in GROUPS}

SWITCHES = {
    "full_count": ("a move may stop short", "a move must use every step spun"),
    "may_stay": ("a survivor who can move must", "a survivor may stay put"),
    "retrace_steps": ("a move may not visit a cell twice", "a move may visit a cell twice"),
    "weapons_used_up": ("weapons are kept after a kill", "weapons are lost after one kill"),
    "heal_above_start": (
        "kits heal only up to the starting lives",
        "kits heal beyond the starting lives",
    ),
    "grenade_kills_boss": ("grenades do not work on the boss", "grenades work on the boss"),
}
"""What each rule means when it is off, and when it is on."""


def nouns_for(name: str) -> tuple[str, str]:
    """One card of this name, and several."""
    return _NOUNS.get(name, (f"{name} card", f"{name} cards"))


def zone_in_words(
    key: str, zones: Mapping[str, Zone], cards: Mapping[str, Card], characters: Mapping[str, str]
) -> str:
    """All that a zone now asks, whichever part of it changed."""
    if key in characters:
        one = many = characters[key]
    else:
        one, many = _ZONES.get(key) or nouns_for(cards[key].name or key if key in cards else key)
    if key not in zones:
        return f"no separate zone for {many}"
    zone = zones[key]
    places = [f"the {area.replace('_', ' ')}" for area in zone.areas]
    if zone.cells:
        places.append(plural(len(zone.cells), "chosen cell"))
    steps = plural(zone.min_distance, "step")
    if places:
        words = f"{many} only in {' or '.join(places)}"
        if zone.min_distance:
            words += f", at least {steps} from the start"
    elif zone.min_distance and key not in characters:
        words = f"no {one} less than {steps} from the start"
    elif zone.min_distance:
        words = f"{one} hidden at least {steps} from the start"
    else:
        words = f"{many} anywhere"
    if _is_overruled(key, list(zones), cards, characters):
        words += ", except those with a zone of their own"
    return words


def _is_overruled(
    key: str, zones: Sequence[str], cards: Mapping[str, Card], characters: Mapping[str, str]
) -> bool:
    if key == ALL:
        return len(zones) > 1
    if key == FRIENDS:
        return any(each in characters for each in zones)
    return any(each in cards and cards[each].group == key for each in zones)
