"""Slips: what an author's code may do, but probably does not mean. Each is a sentence."""

import dis
import itertools
from collections.abc import Callable
from typing import Any

from balance.native import places, watch
from balance.native.watch import Watch, slip_kind

CUT_OFF = (
    "Games met the turn limit and were counted by what `play` returned, not as timeouts. If that "
    "was not meant, have `play` return TIMEOUT when next_turn gives False, or raise max_turns."
)
CUT_OFF_SLIP = slip_kind(CUT_OFF)
TRUTH_AS_WINNER = slip_kind(
    "`play` returned True or False, which count as seats: True means that the second seat won, and "
    "False the first. Return the winning seat, from 0."
)


def in_words(own: Watch) -> dict[str, int]:
    """Each slip's sentence, with the games in which it was made."""
    noted = watch.slips_of(own).items()
    return {f"{line}: {text}" if line else text: games for (line, text), games in noted}


def doubting_truth(play: Any) -> Callable[[Any], Any]:
    """A plain `play` that notes `TRUTH_AS_WINNER`, as a compiled one does."""
    place = places.origin_of(play.__code__) + _line_of_worked_out_return(play)

    def noting(game: Any) -> Any:
        returned = play(game)
        if type(returned).__name__ == "bool":  # NumPy's too
            watch.note_slip(watch.this_thread(), TRUTH_AS_WINNER, place)
        return returned

    return noting


def _line_of_worked_out_return(play: Any) -> int:
    """Which `return` ran cannot be seen afterwards, so this is the likeliest."""
    for value, step in itertools.pairwise(dis.get_instructions(play)):
        is_named = value.opname in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_CONST")
        if step.opname == "RETURN_VALUE" and not is_named and step.positions:
            return step.positions.lineno or play.__code__.co_firstlineno
    return play.__code__.co_firstlineno
