"""A sensible newcomer, who looks as far as the monsters' reply and no farther."""

from typing import Any

from balance.core.strategy import Strategy
from balance.games.dungeon.decisions import can_assign
from balance.games.dungeon.helpers import Seen, this_level, total
from balance.games.dungeon.hero import ASSIGNMENTS, assignment
from balance.games.dungeon.rules import (
    ATTACK,
    BARBARIAN,
    DEFENCE,
    DICE,
    NO_DIE,
    RANGE,
    RANGER,
    SKILLS,
    SPEED,
)
from balance.games.dungeon.solver.turns import Turns
from balance.games.dungeon.strategies import plans, stalls
from balance.games.dungeon.strategies.foresight import Foresight
from balance.games.dungeon.strategies.rewards import Needs, Progress, ordered_reward, reward_params
from balance.games.dungeon.strategies.search import (
    HIGH,
    LOW,
    MIDDLE,
    STRIKE,
    WORST,
    WOUND,
    Hand,
    Turn,
    best_turn,
    other_dice,
)
from balance.games.dungeon.strategies.traps import traps_among
from balance.native.primitives import bit, inline, seldom
from balance.native.records import Record

_WORTH_AIMING = STRIKE // 2
"""What a ranger's ability must add to a turn to be spent on it."""
_PLENTY = 4
"""With so many uses to spare, a wizard spends one on a roll that is merely poor."""


class Memory(Record):
    plan: plans.Plan
    progress: Progress
    look_again: bool
    """Whether the plan leaves attack for another strike, so that more may be done after it."""
    stall: stalls.Stall


class Cache(Record):
    foresight: Foresight
    needs: Needs
    turns: Turns


def assign(view: Any) -> int:
    if stalls.is_restless(view) and _has_stalled(view):
        view.memory.look_again = False
        return stalls.break_stall(view)
    if view.state.kept != NO_DIE:
        return _best_assignment(view, False, WORST, 0)
    hand, turn = Hand(), Turn()
    _pick_up(view, hand)
    best_turn(view, hand, turn)
    if _ends_in_a_trap(view, turn):
        view.memory.look_again = False
        return stalls.careful_assign(view)
    _plan(view, turn, hand.skills[ATTACK] + hand.dice[turn.attack_die])
    lower, higher = other_dice(turn.attack_die)
    speed_die = lower if hand.reach[lower] & bit(turn.cell) else higher
    usual = assignment(hand.places[speed_die], hand.places[turn.attack_die])
    if view.rules.hero_class == RANGER and not view.state.ability_used and turn.worth < STRIKE:
        return _best_assignment(view, True, turn.worth + _worth_aiming(view), usual)
    return usual


@seldom
def _has_stalled(view: Any) -> bool:
    """Its usual search has no turn that walks, strikes and walks away again."""
    if stalls.is_pressing_on(view):
        return False
    return stalls.is_out_of_reach(view) or stalls.must_hit_and_run(view)


@inline
def _ends_in_a_trap(view: Seen, turn: Turn) -> bool:
    return traps_among(view, view.state.position, bit(turn.cell)) != 0


@inline
def _pick_up(view: Seen, hand: Hand) -> None:
    """Fill a hand with the skills and the roll."""
    dice = view.state.dice
    first, second, third = dice[0] * 4, dice[1] * 4 + 1, dice[2] * 4 + 2
    low, high = min(first, second, third), max(first, second, third)
    middle = first + second + third - low - high
    for skill in range(SKILLS):
        hand.skills[skill] = view.state.skills[skill]
    hand.dice[LOW], hand.dice[MIDDLE], hand.dice[HIGH] = low // 4, middle // 4, high // 4
    hand.places[LOW], hand.places[MIDDLE], hand.places[HIGH] = low % 4, middle % 4, high % 4


def _best_assignment(view: Any, aiming: bool, to_beat: int, otherwise: int) -> int:
    """The legal assignment whose turn is worth most, if that is more than `to_beat`."""
    best = otherwise
    for choice in range(len(ASSIGNMENTS)):
        if can_assign(view, choice):
            attack, defence = total(view, choice, ATTACK), total(view, choice, DEFENCE)
            speed_die = view.state.dice[ASSIGNMENTS[choice][SPEED]]
            worth = _worth(view, speed_die, attack, defence, aiming)
            if worth > to_beat:
                best, to_beat = choice, worth
                view.memory.plan.round = 0  # whatever was planned, it was for other totals
    return best


def _worth(view: Any, speed_die: int, attack: int, defence: int, aiming: bool) -> int:
    speed, range_ = view.state.skills[SPEED], view.state.skills[RANGE]
    if aiming:
        range_ += speed_die
    else:
        speed += speed_die
    turn = Turn()
    _best_with(view, speed, attack, defence, range_, turn)
    return turn.worth


def _best_with(view: Any, speed: int, attack: int, defence: int, range_: int, turn: Turn) -> None:
    hand = Hand()
    hand.skills[SPEED], hand.skills[ATTACK] = speed, attack
    hand.skills[DEFENCE], hand.skills[RANGE] = defence, range_
    best_turn(view, hand, turn)


def act(view: Any) -> int:
    plan = view.memory.plan
    if not plans.holds(view, plan) or (view.memory.look_again and plan.next == plan.end):
        turn, points = Turn(), view.state.points
        _best_with(view, points[SPEED], points[ATTACK], points[DEFENCE], points[RANGE], turn)
        if _ends_in_a_trap(view, turn):
            plan.round, view.memory.look_again = 0, False
            return stalls.careful_act(view)
        _plan(view, turn, points[ATTACK])
    return plans.next_act(view, plan)


@inline
def _plan(view: Any, turn: Turn, attack: int) -> None:
    plan, position = view.memory.plan, view.state.position
    plans.begin(view, plan, view.state.aiming)
    view.memory.look_again = False
    walks = turn.cell != position.hero
    if walks and not turn.strikes_first:
        plans.add(plan, turn.cell)
    if turn.strikes:
        for _ in range(turn.strikes):
            plans.add(plan, position.cells[turn.monster])
        if attack >= this_level(view).monsters[turn.monster].defence * (turn.strikes + 1):
            view.memory.look_again = True
        elif walks and turn.strikes_first:
            plans.add(plan, turn.cell)


def keep_die(view: Any) -> int:
    """Keep a best possible die on attack, or else on defence; with a use to spare, a high one."""
    given = view.state.given
    for skill in ATTACK, DEFENCE:
        if given[skill] == view.rules.top_face:
            return skill
    if view.state.spare_uses:
        for skill in ATTACK, DEFENCE:
            if DICE * (given[skill] - 1) > view.rules.fair_roll:
                return skill
    return NO_DIE


def reroll(view: Any) -> bool:
    """Roll again if the turn costs a wound for nothing, and more readily with uses to spare."""
    hand, turn, spare = Hand(), Turn(), view.state.spare_uses
    _pick_up(view, hand)
    best_turn(view, hand, turn)
    if turn.worth > 0:
        return False
    if turn.worth <= -WOUND or (spare and turn.strikes):
        return True
    is_cheap = view.rules.hero_class == BARBARIAN or spare >= _PLENTY
    return is_cheap and sum(view.state.dice) < view.rules.fair_roll


@inline
def _worth_aiming(view: Seen) -> int:
    return _WORTH_AIMING // (1 + view.state.spare_uses)


def aim(view: Any) -> bool:
    die, points = view.state.given[SPEED], view.state.points
    aimed = _worth(view, die, points[ATTACK], points[DEFENCE], True)
    return aimed > _worth(view, die, points[ATTACK], points[DEFENCE], False) + _worth_aiming(view)


GREEDY = Strategy(
    "greedy",
    "A newcomer: takes the turn that looks best once the monsters have replied.",
    params=reward_params("defence*3/attack/defence*2/attack/speed/range/attack/speed", heal_at=2),
    memory=Memory,
    cache=Cache,
    version=2,
    keep_die=keep_die,
    reroll=reroll,
    assign=assign,
    aim=aim,
    act=act,
    reward=ordered_reward,
)
