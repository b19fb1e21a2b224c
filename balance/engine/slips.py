"""Slips: what an author's code may do, but probably does not mean. Each is a sentence."""

CUT_OFF = (
    "Games met the turn limit and were counted by what `play` returned, not as timeouts. If that "
    "was not meant, have `play` return TIMEOUT when next_turn gives False, or raise max_turns."
)
