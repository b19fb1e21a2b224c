"""Exact answers for two small games, worked out from their rules."""

import itertools

import numpy as np

OPTIMAL_PIG = """from pathlib import Path

import numpy as np

ROLLS = np.load(Path(__file__).with_name("rolls.npy"))


def roll_again(view):
    state = view.state
    return ROLLS[state.score[view.seat], state.score[1 - view.seat], state.at_stake]
"""
"""A strategy's file, which plays by the table that is saved beside it."""


def optimal_pig(target=100, sides=6):
    """`[own score, other's score, at stake]`: whether to roll, by value iteration."""
    wins = np.full((target, target, target + sides + 1), 0.5)
    own, _, at_stake = np.indices(wins.shape)
    has_won = own + at_stake >= target
    other, banked = np.indices(wins.shape)[1], np.minimum(own + at_stake, target - 1)
    while True:
        wins[has_won] = 1
        before, start = wins.copy(), wins[:, :, 0].copy()
        holding = 1 - start[other, banked]
        rolling = np.zeros_like(wins)
        for stake in reversed(range(target)):
            ahead = wins[:, :, stake + 2 : stake + sides + 1].sum(axis=2)
            rolling[:, :, stake] = (1 - start.T + ahead) / sides
            best = np.maximum(rolling[:, :, stake], holding[:, :, stake] if stake else 0)
            wins[:, :, stake] = np.where(has_won[:, :, stake], 1, best)
        if abs(wins - before).max() < 1e-9:
            return ((rolling > holding) | (at_stake == 0))[:, :, :target]


def kuhn_policy(games):
    """From a table of a player's games against itself: how often it bets, by place and card."""
    order = {"jack": 0, "queen": 1, "king": 2}
    first_card, second_card = (games[f"card.{seat}"].map(order).to_numpy(int) for seat in (1, 2))
    first_bet, second_bet, turns = (games[n].to_numpy(int) for n in ("bet.1", "bet.2", "turns"))
    opened = (first_bet == 1) & (turns == 2)

    def shares(cards, bets, among):
        found = [bets[among & (cards == card)] for card in range(3)]
        return [each.mean() if len(each) else 0.5 for each in found]

    return {
        "open": shares(first_card, opened, turns > 0),
        "call_open": shares(second_card, second_bet, opened),
        "bet_late": shares(second_card, second_bet, ~opened),
        "call_late": shares(first_card, first_bet, turns == 3),
    }


def kuhn_exploitability(policy):
    """The chips a game that the best reply wins, over both seats. An equilibrium has 0."""
    total = 0.0
    for card in range(3):
        lines = np.zeros(7)
        for other in itertools.filterfalse(card.__eq__, range(3)):
            show = 1 if card > other else -1
            opens, calls, bets, calls_late = (each[other] for each in policy.values())
            lines += [
                calls * 2 * show + (1 - calls),
                bets * 2 * show + (1 - bets) * show,
                -bets + (1 - bets) * show,
                opens * 2 * show,
                -opens,
                (1 - opens) * (calls_late * 2 * show + 1 - calls_late),
                (1 - opens) * show,
            ]
        total += lines[:3].max() + lines[3:5].max() + lines[5:].max()
    return total / 12
