"""The loop that plays a range of games. It knows no game, so it is compiled once for them all."""

import numpy as np

from balance.core.chance import Stream, start
from balance.core.match import (
    LOSS,
    MOST_DECISIONS_IN_A_TURN,
    NOBODY,
    TIE,
    TIMEOUT,
    WIN,
    Match,
)
from balance.core.measures import ABSENT
from balance.core.shuffling import Luck
from balance.engine.schema import OUTCOMES, OWN_MEASURES
from balance.engine.slips import CUT_OFF_SLIP
from balance.engine.spans import Span
from balance.native.primitives import Call, clear, copy, invoke, mix
from balance.native.records import Record, link, table
from balance.native.rows import Row
from balance.native.watch import Watch, note_slip

_OUTCOME, _WINNER, _TURNS, _ROUNDS = range(len(OWN_MEASURES))
_WON, _LOST, _TIED, _TIMED_OUT = range(len(OUTCOMES))
_FIRST_MEASURE = len(OWN_MEASURES)
_PILES, _SETUP, _DICE, _FIRST_PLAYER_STREAM = range(-1, 3)


class MeasureOutOfRange(Exception):
    """A game recorded a value that its measure cannot have."""


class UnknownOutcome(Exception):
    """`play` returned something that is neither an outcome nor a seat."""


class Source(Record):
    """Where in the measures one column is written, and what it may hold."""

    at: int
    blank: int
    low: int
    high: int
    steps: int
    """For a fraction, how many of its last decimal place make 1; otherwise 0."""


class Run(Record):
    game: Match = link(Match)
    play: Call
    winning_seats: int
    """0 unless the game is competitive."""
    seed: int
    first: int
    count: int
    index: int
    """The game being played."""
    column: int
    """The source found out of range."""
    luck: Luck = link(Luck)
    watch: Watch = link(Watch)
    """Its `stop` is set from another thread to end the run."""
    memory: Row[int] = table(np.uint8)
    """The state, the hidden state and every strategy's memory."""
    fresh: Row[int] = table(np.uint8)
    """What they start each game as; empty for all zeros."""
    spans: Row[Span] = table(Span)
    streams: Row[Stream] = table(Stream)
    values: Row[int] = table(int)
    fractions: Row[float] = table(float)
    """The same memory."""
    sources: Row[Source] = table(Source)
    rows: Row[int] = table(np.int32)
    """`count` values of the first column, then of the second, and so on."""


def play_games(run: Run) -> int:
    """Play the range, and return how many games were finished."""
    for row in range(run.count):
        if run.watch.stop[0]:
            return row
        run.index = run.first + row
        run.watch.game = run.index + 1
        _set_up(run)
        _record_outcome(run, row, invoke(run.play))
        _record_measures(run, row)
    return run.count


def _set_up(run: Run) -> None:
    game = run.game
    game.seat = game.seat_given = game.next_seat = game.round = game.turns = 0
    clear(game.turns_of)
    clear(game._order)
    game.asking, game.cut_off = NOBODY, False
    game.deadline = game.decisions + MOST_DECISIONS_IN_A_TURN
    key = mix(mix(run.seed, 0), run.index)
    run.luck.game = mix(key, _PILES)
    start(game.setup, mix(key, _SETUP))
    start(game.dice, mix(key, _DICE))
    for number, stream in enumerate(run.streams):
        start(stream, mix(key, _FIRST_PLAYER_STREAM + number))
    for span in run.spans:
        if len(run.fresh):
            copy(run.memory[span.start : span.stop], run.fresh[span.start : span.stop])
        else:
            clear(run.memory[span.start : span.stop])
    for source in run.sources:
        run.values[source.at] = source.blank


def _record_outcome(run: Run, row: int, returned: int) -> None:
    is_own = 0 <= returned < run.winning_seats if run.winning_seats else returned in (WIN, LOSS)
    if not (is_own or returned in (TIE, TIMEOUT)):
        run.game.choice = returned
        raise UnknownOutcome
    if run.game.cut_off and returned != TIMEOUT:
        note_slip(run.watch, CUT_OFF_SLIP, 0)
    winner = 0 if returned == WIN else returned
    outcome = _WON if winner == 0 else _LOST
    if winner < LOSS:
        outcome = _TIED if returned == TIE else _TIMED_OUT
    run.rows[_OUTCOME * run.count + row] = outcome
    run.rows[_WINNER * run.count + row] = winner if winner >= 0 else ABSENT
    run.rows[_TURNS * run.count + row] = run.game.turns
    run.rows[_ROUNDS * run.count + row] = run.game.round


def _record_measures(run: Run, row: int) -> None:
    rows, count = run.rows, run.count
    for column, source in enumerate(run.sources):
        value = run.values[source.at]
        if source.steps:
            value = _in_steps(run.fractions[source.at], source)
        if ((value < source.low) | (value > source.high)) & (value != ABSENT):
            run.column = column
            raise MeasureOutOfRange
        rows[(_FIRST_MEASURE + column) * count + row] = value


def _in_steps(fraction: float, source: Source) -> int:
    if fraction == ABSENT:
        return ABSENT
    if not abs(fraction * source.steps) <= source.high:
        return source.high + 1
    return round(fraction * source.steps)
