"""How `expert` sizes up the team: who is fittest to search, and what gear it lacks."""

from balance.games.zombies import (
    ABSORBS,
    CAN,
    CROSSHAIR,
    GEAR,
    GRENADE,
    KEY,
    KIT,
    LAUNCHER,
    NOTHING,
    RESPINS,
    RUNNER,
    SWORDS,
    View,
    hits_on,
    survivors,
)
from balance.games.zombies.charges import left_on, own_left
from balance.games.zombies.settings import MOST_PLAYERS
from balance.native.primitives import bits, inline
from balance.native.records import Record, row
from balance.native.rows import Row

_GRENADE_LIVES = 0.8
"""About what a grenade saves."""
_FRIEND_LIVES = 1.0
"""What a friend is worth beyond its own lives, since its taking over ends a fight."""
_BARE_HANDS = 0.25
"""Tempers the worth of weapons, so that strengths rank as the chances of surviving a fight do."""
_NO_WAY_OUT = 0.05
"""In place of that and the runner's chance, against a monster with no flight."""


class _Gear(Record):
    """One hand, or several together."""

    held: int
    healing: int
    grenades: int
    cover: int
    """Absorbs and respins, each of which is as good as a life."""


class _Hands(Record):
    of: Row[_Gear] = row(_Gear, MOST_PLAYERS)


@inline
def _add_gear(view: View, gear: _Gear, seat: int) -> None:
    holder, rules = view.state.seats[seat], view.rules
    gear.held |= holder.held
    for card in bits(holder.held & rules.of_kind[KIT]):
        gear.healing += holder.hand[card] * rules.cards[card].heals
    for card in bits(holder.held & rules.of_kind[GRENADE]):
        gear.grenades += holder.hand[card] * rules.cards[card].uses
    for card in bits(holder.held & rules.helpful):
        gear.cover += left_on(rules, holder, ABSORBS, card) + left_on(rules, holder, RESPINS, card)


@inline
def _strength(view: View, seat: int, gear: _Gear) -> float:
    """The lives that a seat could draw on with this gear, weighted by how soon it ends a fight."""
    survivor, rules = view.state.seats[seat], view.rules
    character = rules.characters[survivor.character]
    lives = survivor.lives + gear.healing * character.lives_per_kit + gear.grenades * _GRENADE_LIVES
    for friend in bits(survivor.friends):
        figures = rules.characters[friend]
        lives += figures.lives_when_rescued + figures.absorbs + figures.respins + _FRIEND_LIVES
    if rules.has_cover:
        lives += (
            gear.cover + own_left(rules, survivor, ABSORBS) + own_left(rules, survivor, RESPINS)
        )
    ending = rules.chances[RUNNER] + _BARE_HANDS
    if rules.inescapable:
        ending -= (ending - _NO_WAY_OUT) * rules.share_inescapable
    for symbol in (SWORDS, CROSSHAIR):
        if character.built_in_weapon[symbol] or gear.held & rules.weapons[symbol]:
            ending += rules.chances[symbol]
    return lives * ending


def strength(view: View, seat: int) -> float:
    """With its own gear. Always above 0 for a survivor."""
    gear = _Gear()
    _add_gear(view, gear, seat)
    return _strength(view, seat, gear)


@inline
def _pool(view: View, gear: _Gear) -> None:
    for seat in survivors(view):
        _add_gear(view, gear, seat)


def scout(view: View) -> int:
    """The seat that would be strongest with all the team's gear. Having it already counts too."""
    pool, hands, best, most = _Gear(), _Hands().of, NOTHING, 0.0
    for seat in bits(view.state.survivors):
        own = hands[seat]
        _add_gear(view, own, seat)
        pool.held |= own.held
        pool.healing += own.healing
        pool.grenades += own.grenades
        pool.cover += own.cover
    for seat in bits(view.state.survivors):
        own_strength = _strength(view, seat, hands[seat])
        claim = _strength(view, seat, pool) + view.params.loyalty * own_strength
        if claim > most:
            best, most = seat, claim
    return best


def lacks_gear(view: View) -> bool:
    """Whether the others hold enough to be worth waiting for."""
    pool = _Gear()
    _pool(view, pool)
    wanted: float = view.params.wait_for_gear * _strength(view, view.seat, pool)
    return strength(view, view.seat) < wanted


def gear_wanted(view: View, seat: int) -> int:
    """The cards that would help a seat to search and to fight, a bit for each."""
    rules = view.rules
    cards = rules.of_kind[KIT] | rules.of_kind[GRENADE] | rules.of_kind[LAUNCHER]
    cards |= rules.helpful & ~(rules.of_kind[KEY] | rules.of_kind[CAN])
    for symbol in (SWORDS, CROSSHAIR):
        if not hits_on(view, seat, symbol):
            cards |= rules.weapons[symbol]
    return cards


@inline
def burdens(view: View) -> int:
    """The gear that only slows its holder, a bit for each."""
    return view.rules.of_kind[GEAR] & view.rules.paced & ~view.rules.helpful


@inline
def is_hunted(view: View) -> bool:
    """Whether monsters can move: one is face up, and a player has changed sides."""
    return view.state.monsters_up > 0 and view.state.survivors != (1 << view.seats) - 1
