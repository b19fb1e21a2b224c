"""Holds at the total that a file beside it gives."""

from pathlib import Path

LIMIT = int(Path(__file__).with_name("limit.txt").read_text(encoding="utf-8"))


def roll_again(view):
    return view.state.at_stake < LIMIT
