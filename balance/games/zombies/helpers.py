"""Questions about the table, for the rules and for strategies alike. Each takes the view first."""

from collections.abc import Iterator

from balance.games.zombies import walks
from balance.games.zombies.cells import NOTHING, CellSet, add, add_all, each_cell, has
from balance.games.zombies.charges import all_left, cover_of
from balance.games.zombies.rules import (
    BOSS,
    CAN,
    CROSSHAIR,
    FIRST_FRIEND,
    GRENADE,
    KEY,
    MONSTER,
    PLANKS,
    RUNNER,
    SWORDS,
    TEETH,
    TRAP,
)
from balance.games.zombies.sections import PEEK_STEPS
from balance.games.zombies.state import Sight, View, Walk
from balance.games.zombies.ways import bare_distance, closest_by_lot, narrow, on_board, sealed
from balance.native.primitives import bit, bits, inline, lowest_bit, seldom
from balance.native.rows import Row


def survivors(view: Sight) -> Iterator[int]:
    """The seats still on the survivors' side: `for seat in survivors(view)`."""
    for seat in bits(view.state.survivors):  # noqa: UP028 - numba has no `yield from`
        yield seat


@inline
def monster_cells(view: Sight) -> Row[int]:
    """The cells of the face-up monsters: `for cell in monster_cells(view)`."""
    return view.state.monster_cells[: view.state.monsters_up]


@inline
def monster_at(view: Sight, cell: int) -> int:
    """The card of the face-up monster on a cell, or NOTHING."""
    state = view.state
    return state.monster[cell] if state.monster_lives[on_board(view.rules, cell)] else NOTHING


@inline
def survivor_at(view: Sight, cell: int) -> int:
    """The first seat whose survivor stands on a cell, or NOTHING."""
    on_board(view.rules, cell)
    for seat in bits(view.state.survivors):
        if view.state.seats[seat].cell == cell:
            return seat
    return NOTHING


@inline
def is_face_down(view: Sight, cell: int) -> bool:
    """Whether a cell has a face-down card."""
    return has(view.state.face_down, on_board(view.rules, cell))


def dropped_at(view: Sight, cell: int, kind: int) -> bool:
    """Whether the belongings on a cell include a card of this kind."""
    on_board(view.rules, cell)
    for seat in view.state.seats:
        if seat.lives == 0 and seat.cell == cell and seat.held & view.rules.of_kind[kind]:
            return True
    return False


@inline
def holds(view: Sight, seat: int, kind: int) -> bool:
    """Whether a seat has a card of this kind. An eaten player's cards lie where they died."""
    return view.state.seats[seat].held & view.rules.of_kind[kind] != 0


@inline
def first_card(cards: int) -> int:
    return lowest_bit(cards) if cards else NOTHING


@inline
def card_of(view: Sight, seat: int, kind: int) -> int:
    """The first card of this kind that a seat has, or NOTHING."""
    return first_card(view.state.seats[seat].held & view.rules.of_kind[kind])


@inline
def count_of(view: Sight, seat: int, kind: int) -> int:
    """How many cards of this kind a seat has."""
    holder, count = view.state.seats[seat], 0
    for card in bits(holder.held & view.rules.of_kind[kind]):
        count += holder.hand[card]
    return count


@inline
def _team_cards(view: Sight) -> int:
    held = view.state.delivered
    for seat in view.state.seats:
        held |= seat.held * (seat.lives > 0)
    return held


@inline
def team_has(view: Sight, kind: int) -> bool:
    """Whether any survivor has a card of this kind, or one has been left at the truck."""
    return _team_cards(view) & view.rules.of_kind[kind] != 0


@inline
def could_leave_with(view: Sight, cards: int) -> bool:
    """Whether these cards, a bit for each, would win the game if they were on the truck."""
    rules = view.rules
    has_both = (cards & rules.of_kind[KEY] != 0) & (cards & rules.of_kind[CAN] != 0)
    return has_both and not (rules.must_kill_all and view.state.monsters_left)


@inline
def ready_to_leave(view: Sight) -> bool:
    """Whether all that is left to do is to bring the key and the can to the truck."""
    return could_leave_with(view, view.state.seen) and could_leave_with(view, _team_cards(view))


@inline
def hits_on(view: Sight, seat: int, symbol: int) -> bool:
    """Whether a survivor has a weapon for a symbol, built in or held."""
    survivor, rules = view.state.seats[seat], view.rules
    built_in = rules.characters[survivor.character].built_in_weapon[symbol]
    return built_in | (survivor.held & rules.weapons[symbol] != 0)


@inline
def is_armed(view: Sight, seat: int) -> bool:
    """Whether a survivor has a melee weapon or a firearm, built in or held."""
    return hits_on(view, seat, SWORDS) | hits_on(view, seat, CROSSHAIR)


@inline
def explosive_for(view: Sight, seat: int, monster: int) -> int:
    """The first card in a seat's hand that is sure to kill a monster of this card, or NOTHING."""
    return first_card(view.state.seats[seat].held & view.rules.cards[monster].explosives)


@inline
def can_beat(view: Sight, seat: int, monster: int) -> bool:
    """Whether a survivor has any means of killing a monster of this card."""
    ordinary = view.rules.cards[monster].kind == MONSTER
    return (ordinary and is_armed(view, seat)) or explosive_for(view, seat, monster) != NOTHING


@inline
def charges_left(view: Sight, seat: int, charge: int) -> int:
    """How many more ABSORBS, RESPINS or PEEKS a survivor has, of their own and in hand."""
    rules = view.rules
    return all_left(rules, view.state.seats[seat], charge) if rules.in_play[charge] else 0


@inline
def bites_covered(view: Sight, seat: int) -> int:
    """A respin that is kept for the teeth stops a bite, as an absorb does."""
    return cover_of(view.rules, view.state.seats[seat]) if view.rules.has_cover else 0


def can_peek_at(view: Sight, seat: int, cell: int) -> bool:
    """Whether a cell has a face-down card that is near enough to a seat, and not yet seen."""
    is_unseen = is_face_down(view, cell) and not has(view.state.peeked, cell)
    return is_unseen and distance(view, view.state.seats[seat].cell, cell) <= PEEK_STEPS


@inline
def peeked_card(view: Sight, cell: int) -> int:
    """The face-down card on a cell, if the table has seen it and it is no friend; or NOTHING."""
    state = view.state
    is_seen = has(state.peeked, on_board(view.rules, cell))
    return state.glimpsed[cell] if is_seen and state.glimpsed[cell] < FIRST_FRIEND else NOTHING


@seldom
def add_dangers(view: Sight, cells: CellSet) -> None:
    """Put into a set the face-down cards that have been seen to be monsters or traps."""
    kinds = view.rules.of_kind
    for cell in each_cell(view.state.peeked):
        card = peeked_card(view, cell)
        if card != NOTHING and is_among(kinds[MONSTER] | kinds[BOSS] | kinds[TRAP], card):
            add(cells, cell)


def fight_odds(
    view: Sight, seat: int, monster: int, lives: int, monster_lives: int
) -> tuple[float, float, float]:
    """The chances of (kill, flee, die) against a monster of this card, from the lives given.

    It counts the seat's weapons, but no kits, explosives, absorbs or respins, and supposes there
    is room to flee.
    """
    chances, card = view.rules.chances, view.rules.cards[monster]
    hit = 0.0
    for symbol in (SWORDS, CROSSHAIR):
        if card.kind == MONSTER and hits_on(view, seat, symbol):
            hit += chances[symbol]
    bite = chances[TEETH] if card.bite else 0.0
    telling = hit + bite + (0.0 if card.no_flight else chances[RUNNER])
    if telling == 0:
        return 0.0, 0.0, 0.0
    bites = -(-lives // max(card.bite, 1))
    kill = _first_to(hit / telling, monster_lives, bite / telling, bites)
    die = _first_to(bite / telling, bites, hit / telling, monster_lives)
    return kill, max(0.0, 1 - kill - die), die


def _first_to(chance: float, needed: int, rival_chance: float, rival_needed: int) -> float:
    """The chance that one result comes `needed` times before its rival does, or anything else."""
    term, total = 1.0, 0.0
    for _ in range(needed):
        term *= chance
    for setbacks in range(rival_needed):
        total += term
        term *= rival_chance * (needed + setbacks) / (setbacks + 1)
    return total


@inline
def distance(view: Sight, first: int, second: int) -> int:
    """The steps between two cells round the walls, ignoring planks, cards and figures."""
    return bare_distance(view.rules, first, second)


@inline
def keep_nearest(view: Sight, cells: CellSet, goals: CellSet, avoid: CellSet) -> int:
    """Cut `cells` down to those nearest to any of `goals`, and return their distance in steps.

    The way goes round walls, planks and the cells of `avoid` other than goals. If there is none,
    `cells` is left as it was and the answer is NOTHING.
    """
    return narrow(view.rules, view.state, cells, goals, avoid)


def nearest(view: Sight, goals: CellSet, among: CellSet, avoid: CellSet) -> tuple[int, int]:
    """The lowest cell of `among` that `keep_nearest` keeps, and its distance; or NOTHING twice."""
    kept = CellSet()
    add_all(kept, among)
    steps = keep_nearest(view, kept, goals, avoid)
    if steps != NOTHING:
        for cell in each_cell(kept):
            return cell, steps
    return NOTHING, NOTHING


@inline
def closest(view: View, cells: CellSet, target: int) -> int:
    """The cell of a set at the least `distance` from `target`, or NOTHING if the set is empty.

    Ties go by lot, so no direction is favoured. The lot is the same all through a round.
    """
    return closest_by_lot(view.rules, cells, target, view.random.root ^ view.round)


@inline
def next_to(view: Sight, first: int, second: int) -> bool:
    """Whether two cells are the same, or neighbours with neither wall nor planks between."""
    state, rules = view.state, view.rules
    if bare_distance(rules, first, second) > 1:
        return False
    low, apart = min(first, second), abs(first - second)
    return apart == 0 or has(
        state.open_down if apart == rules.board.width else state.open_right, low
    )


@inline
def is_sealed(view: Sight, opening: int) -> bool:
    """Whether a door or window has planks on it. False for NOTHING."""
    return sealed(view.state, view.rules, opening)


def planks_beside(view: Sight, cell: int) -> int:
    """The first sealed opening on the edge of a cell, or NOTHING."""
    for opening in view.rules.board.tiles[cell].openings:
        if is_sealed(view, opening):
            return opening
    return NOTHING


@inline
def can_break_planks(view: Sight, seat: int) -> bool:
    """Whether a survivor has the means to break planks."""
    return is_armed(view, seat) or holds(view, seat, GRENADE)


def can_seal(view: View, opening: int) -> bool:
    """During `seal`, whether planks may be laid on this opening."""
    if is_sealed(view, opening) or not holds(view, view.seat, PLANKS):
        return False
    end = view.state.seats[view.seat].cell
    return walks.could_have_crossed(view.state, view.rules, end, opening)


@inline
def monster_steps(view: Sight, monster: int, spin: int) -> int:
    """The steps that a spin gives a monster of this card."""
    return walks.monster_steps(view.rules, monster, spin)


def survivor_reach(view: Sight, seat: int, spin: int, ends: CellSet) -> None:
    """Fill `ends` with the cells on which a survivor could end an ordinary move with this spin."""
    walks.survivor_ends(view.rules, view.state, Walk(), ends, seat, spin, False, True)


@inline
def monster_reach(view: Sight, cell: int, spin: int, ends: CellSet) -> None:
    """Fill `ends` with the cells on which the monster on `cell` could end a move with this spin."""
    if monster_at(view, cell) == NOTHING:
        raise IndexError("there is no face-up monster on that cell")
    walks.monster_ends(view.rules, view.state, Walk(), ends, cell, spin)


@inline
def is_among(numbers: int, number: int) -> bool:
    """Whether a field that has a bit for each card, seat or character has this one."""
    return numbers & bit(number) != 0
