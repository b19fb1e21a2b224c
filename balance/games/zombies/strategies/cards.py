"""What an `expert` does with its cards: when it heals and throws, and what it hands over."""

from balance.games.zombies import (
    ABSORBS,
    BOSS,
    CAN,
    CROSSHAIR,
    GRENADE,
    KEY,
    KIT,
    LAUNCHER,
    NOTHING,
    PLANKS,
    SWORDS,
    TRAP,
    View,
    card_of,
    charges_left,
    explosive_for,
    fight_odds,
    has,
    hits_on,
    is_armed,
    monster_at,
    overlap,
    ready_to_leave,
)
from balance.games.zombies.helpers import bites_covered
from balance.games.zombies.strategies.team import burdens, gear_wanted, is_hunted, scout
from balance.native.primitives import bits, inline

_WEAPON_TALENT = 0.6
"""A built-in weapon of a class that one lacks, against one more life from each kit."""
_STEP_TALENT = 0.3
_COVER_TALENT = 1.0
_PEEK_TALENT = 0.3
"""Likewise a step more on every move, an absorb or a respin, and a peek."""


def heal(view: View) -> int:
    """As late as is safe, since a kit in the hand can still go to whoever needs it."""
    me = view.state.seats[view.seat]
    monster = monster_at(view, me.cell)
    bite = _worst_trap(view) if monster == NOTHING else _next_bite(view, monster)
    if me.lives > bite + view.params.spare_lives or _is_expendable(view):
        return NOTHING
    is_dire = monster != NOTHING and me.lives <= bite
    if is_dire and explosive_for(view, view.seat, monster) != NOTHING:
        return NOTHING
    return card_of(view, view.seat, KIT)


@inline
def _next_bite(view: View, monster: int) -> int:
    """What the teeth would cost now."""
    return 0 if bites_covered(view, view.seat) else view.rules.cards[monster].bite


@inline
def _worst_trap(view: View) -> int:
    """What the next card could cost one who is searching, with no time for a kit."""
    state, rules, worst = view.state, view.rules, 0
    for trap in bits(rules.of_kind[TRAP]):
        if state.found[trap] < rules.cards[trap].count:
            worst = max(worst, rules.cards[trap].bite)
    if worst == 0 or charges_left(view, view.seat, ABSORBS):
        return 0
    return worst if overlap(view.memory.goals, state.face_down) or scout(view) == view.seat else 0


def throw(view: View) -> int:
    """At the boss, to save its life, when the fight or the monster must end, or if ill armed."""
    state, me = view.state, view.state.seats[view.seat]
    monster = monster_at(view, me.cell)
    card, explosive = view.rules.cards[monster], explosive_for(view, view.seat, monster)
    if card.kind == BOSS:
        launcher = card_of(view, view.seat, LAUNCHER)
        return explosive if launcher == NOTHING else launcher
    if card.no_flight or (me.lives <= _next_bite(view, monster) and not _is_expendable(view)):
        return explosive
    if is_hunted(view) or ready_to_leave(view) or has(state.belongings, me.cell):
        return explosive
    kill = fight_odds(view, view.seat, monster, me.lives, state.monster_lives[me.cell])[0]
    return explosive if kill < view.params.throw_below else NOTHING


def blast(view: View) -> int:
    """A grenade is spent on planks only for want of a weapon or of time."""
    if is_armed(view, view.seat) and not is_hunted(view):
        return NOTHING
    return card_of(view, view.seat, GRENADE)


def friend(view: View) -> int:
    """The one whose ability is of most use."""
    best, most = NOTHING, 0.0
    for character in bits(view.state.seats[view.seat].friends):
        figures = view.rules.characters[character]
        unspent = _COVER_TALENT * (figures.absorbs + figures.respins) + _PEEK_TALENT * figures.peeks
        worth = _talent(view, character) + unspent
        if best == NOTHING or worth > most:
            best, most = character, worth
    return best


def _talent(view: View, character: int) -> float:
    held, rules = view.state.seats[view.seat].held, view.rules
    talent = float(rules.characters[character].lives_per_kit)
    talent += _STEP_TALENT * rules.characters[character].move_bonus
    for symbol in (SWORDS, CROSSHAIR):
        if rules.characters[character].built_in_weapon[symbol] and not held & rules.weapons[symbol]:
            talent += _WEAPON_TALENT
    return talent


def _is_expendable(view: View) -> bool:
    """Whether to let a friend who is as able take over, and so keep the cards for later."""
    me = view.state.seats[view.seat]
    if not (view.params.spends_friends and me.friends):
        return False
    return _talent(view, friend(view)) >= _talent(view, me.character)


def give(view: View) -> int:
    """Gear goes to the scout and spare weapons to anyone.

    The scout leaves the key, the can and planks in safer hands, until it is time to run for it,
    and is rid of whatever slows it.
    """
    if not view.params.team_player:
        return NOTHING
    receiver, leader, kinds = view.state.receiver, scout(view), view.rules.of_kind
    cards = gear_wanted(view, receiver) if receiver == leader else _spare_weapons(view, receiver)
    running = ready_to_leave(view) or is_hunted(view)
    if leader == (receiver if running else view.seat):
        cards |= kinds[KEY] | kinds[CAN] | (kinds[PLANKS] & ~view.rules.helpful)
    if leader == view.seat:
        cards |= burdens(view)
    for card in bits(cards & view.state.seats[view.seat].held):
        return card
    return NOTHING


@inline
def _spare_weapons(view: View, receiver: int) -> int:
    """Those of a class that the receiver lacks and the giver has twice, a bit for each."""
    me, rules, spare = view.state.seats[view.seat], view.rules, 0
    for symbol, other in ((SWORDS, CROSSHAIR), (CROSSHAIR, SWORDS)):
        copies = int(rules.characters[me.character].built_in_weapon[symbol])
        for card in bits(me.held & rules.weapons[symbol] & rules.lasting):
            copies += me.hand[card]
        if copies > 1 and not hits_on(view, receiver, symbol):
            spare |= rules.weapons[symbol] & ~rules.weapons[other]
    return spare
