"""Where an `expert` wants to be: searching, fetching, at the scout's side or on the truck."""

from balance.games.zombies import (
    BOSS,
    CAN,
    KEY,
    CellSet,
    View,
    add,
    add_all,
    can_beat,
    count_cells,
    dropped_at,
    each_cell,
    has,
    holds,
    monster_at,
    monster_cells,
    ready_to_leave,
    remove,
    remove_all,
    survivors,
    team_has,
)
from balance.games.zombies.rules import Rules
from balance.games.zombies.settings import Settings
from balance.games.zombies.strategies.effects import add_sighted, drop_dangers, has_peeked
from balance.games.zombies.strategies.team import gear_wanted, is_hunted, lacks_gear, scout
from balance.native.primitives import copy, inline, seldom
from balance.native.records import Record

_ROUNDS_A_CARD = 2
"""What each searcher allows for turning a card, when judging whether time is short."""
_LET_DOWNS = 2
"""After this many long waits, a seat supposes that the others are not playing as a team."""


class Briefing(Record):
    """What the players know from the settings."""

    max_rounds: int
    no_key: CellSet
    no_can: CellSet
    """The cells on which the zones never put one."""


def brief(settings: Settings, rules: Rules, params: object) -> Briefing:
    briefing = Briefing(max_rounds=settings.max_rounds)
    for kind, barren in ((KEY, briefing.no_key), (CAN, briefing.no_can)):
        wanted = {card for card, each in enumerate(rules.cards) if each.kind == kind}
        spreads = [spread for spread in rules.spreads if wanted.intersection(spread.cards)]
        for cell in set(range(rules.board.cells)).difference(*(each.cells for each in spreads)):
            add(barren, cell)
    return briefing


class Outlook(Record):
    """Kept up from what is on the table, so that a mistake cannot put it wrong."""

    goals: CellSet
    """Where this seat wanted to be when it last thought about a move."""
    work_left: int
    last_progress: int
    """The round in which `work_left` last changed."""
    last_equipped: int
    """The last round in which this seat was not waiting for gear."""
    let_downs: int


@inline
def idle_rounds(view: View) -> int:
    """Since a card was turned or dropped, or a monster killed."""
    return int(view.round - view.memory.last_progress)


@inline
def is_stuck(view: View) -> bool:
    """Whether any risk is better than waiting: long without progress, or at the turn limit."""
    return bool(idle_rounds(view) > 2 * view.params.patience or _rounds_to_spare(view, 1) < 0)


@inline
def _rounds_to_spare(view: View, crossings: int) -> int:
    """Those left before the turn limit, less enough to cross the board so many times."""
    board = view.rules.board
    return int(view.tables.max_rounds - view.round - crossings * (board.width + board.height) // 2)


@inline
def _take_stock(view: View) -> None:
    state, memory = view.state, view.memory
    work_left = count_cells(state.face_down) + count_cells(state.belongings) + state.monsters_left
    if work_left != memory.work_left:
        memory.let_downs += idle_rounds(view) > view.params.patience
        memory.work_left, memory.last_progress = work_left, view.round
    if view.round - memory.last_equipped > 2 * view.params.patience:
        memory.let_downs = _LET_DOWNS


def find_goals(view: View, goals: CellSet) -> bool:
    """Fill `goals`, and say whether it is for this seat to take the risks on the way."""
    _take_stock(view)
    equipped, view.memory.last_equipped = view.memory.last_equipped, view.round
    leader = scout(view)
    leads = bool(view.params.team_player) and leader == view.seat
    if ready_to_leave(view):
        carries = _carries(view, view.seat)
        fetches = not carries if is_stuck(view) else leads and not is_hunted(view)
        if fetches and _add_stragglers(view, goals):
            return True
        if _add_truck(view, goals):
            return leads or is_stuck(view) or (carries and is_hunted(view))
    elif not _searches_regardless(view):
        if not view.params.team_player:
            add_all(goals, view.rules.board.truck)
            return False
        if not leads:
            add(goals, view.state.seats[leader].cell)
            return False
        if lacks_gear(view) and _add_givers(view, goals):
            view.memory.last_equipped = equipped
            return False
    _add_work(view, goals)
    return True


@inline
def _searches_regardless(view: View) -> bool:
    """Whether to search, scout or not: when healthy enough, hunted, let down or short of time."""
    state, params, searchers = view.state, view.params, 0
    for _ in survivors(view):
        searchers += 1
    return bool(
        state.seats[view.seat].lives >= params.search_with_lives
        or (is_hunted(view) and (params.team_player or searchers == 1))
        or idle_rounds(view) > params.patience
        or view.memory.let_downs >= _LET_DOWNS
        or _rounds_to_spare(view, 2) * searchers < _ROUNDS_A_CARD * count_cells(state.face_down)
    )


def _add_work(view: View, goals: CellSet) -> None:
    """The first there is of: a loose key or can, where they may lie, any card, any monster."""
    state = view.state
    for cell in each_cell(state.belongings):
        for kind in (KEY, CAN):
            if dropped_at(view, cell, kind) and not team_has(view, kind):
                add(goals, cell)
    if _keep_unguarded(view, goals):
        return
    _add_hiding_places(view, goals)
    if _keep_easiest(view, goals):
        _add_side_trips(view, goals)
        return
    if has_peeked(view):
        add_all(goals, state.face_down)
        drop_dangers(view, goals)
        if _keep_easiest(view, goals):
            return
    add_all(goals, state.face_down)
    add_all(goals, state.belongings)
    if _keep_easiest(view, goals):
        return
    add_all(goals, state.monsters)
    if not _keep_easiest(view, goals) and is_stuck(view):
        add_all(goals, state.monsters)  # a last stand


@inline
def _add_hiding_places(view: View, goals: CellSet) -> None:
    for kind in (KEY, CAN):
        if not view.state.seen & view.rules.of_kind[kind]:
            places = CellSet()
            add_all(places, view.state.face_down)
            remove_all(places, view.tables.no_key if kind == KEY else view.tables.no_can)
            if has_peeked(view):
                _allow_for_peeks(view, places, kind)
            add_all(goals, places)


@seldom
def _allow_for_peeks(view: View, places: CellSet, kind: int) -> None:
    """Where one has been seen; or else anywhere that is not known to be a danger."""
    sighted = CellSet()
    if add_sighted(view, sighted, kind):
        copy(places, sighted)
    else:
        drop_dangers(view, places)


@inline
def _add_side_trips(view: View, goals: CellSet) -> None:
    """Belongings lying free, a boss that one has the launcher for, and fights to pick."""
    for cell in each_cell(view.state.belongings):
        if not has(view.state.monsters, cell):
            add(goals, cell)
    for cell in monster_cells(view):
        monster = monster_at(view, cell)
        wanted = view.params.picks_fights or view.rules.cards[monster].kind == BOSS
        if wanted and can_beat(view, view.seat, monster):
            add(goals, cell)


def _keep_unguarded(view: View, goals: CellSet) -> bool:
    """Keep only the goals with no monster on them, if there are any."""
    for cell in each_cell(goals):
        if not has(view.state.monsters, cell):
            remove_all(goals, view.state.monsters)
            return True
    return False


def _keep_easiest(view: View, goals: CellSet) -> bool:
    """Keep the unguarded goals, or else those whose monster can be beaten. False for none."""
    if _keep_unguarded(view, goals):
        return True
    for cell in monster_cells(view):
        if not can_beat(view, view.seat, monster_at(view, cell)):
            remove(goals, cell)
    return count_cells(goals) > 0


@inline
def _add_truck(view: View, goals: CellSet) -> bool:
    """Its clear cells, if it has any. False if monsters that cannot be beaten hold them all."""
    add_all(goals, view.rules.board.truck)
    remove_all(goals, view.state.face_down)
    if _keep_unguarded(view, goals):
        return True
    add_all(goals, view.rules.board.truck)
    return _keep_easiest(view, goals)


@inline
def _carries(view: View, seat: int) -> bool:
    return holds(view, seat, KEY) or holds(view, seat, CAN)


@inline
def _add_givers(view: View, goals: CellSet) -> bool:
    wanted = gear_wanted(view, view.seat)
    for seat in survivors(view):
        if seat != view.seat and view.state.seats[seat].held & wanted:
            add(goals, view.state.seats[seat].cell)
    return count_cells(goals) > 0


@inline
def _add_stragglers(view: View, goals: CellSet) -> bool:
    """The others with the key or the can who have yet to reach the truck."""
    for seat in survivors(view):
        cell = view.state.seats[seat].cell
        if seat != view.seat and _carries(view, seat) and not has(view.rules.board.truck, cell):
            add(goals, cell)
    return count_cells(goals) > 0
