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
from balance.core.seats import note_first_turn
from balance.core.shuffling import Luck
from balance.engine.schema import OUTCOMES, OWN_MEASURES
from balance.engine.slips import CUT_OFF_SLIP
from balance.engine.spans import Span
from balance.engine.winners import BY_SCORE
from balance.native.endings import NOTHING, SEVERAL
from balance.native.primitives import Call, clear, copy, highest_bit, invoke, mix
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
    has_scores: bool
    has_goal: bool
    """With either, `play` need return nothing."""
    simply_ended: bool
    """Whether the last game's did, with no scores to name a winner."""
    seed: int
    first: int
    step: int
    """From each game's index to the next."""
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
    order: Row[int] = table(np.int8)
    """Likewise each seat's place in the order of first turns, from 1; 0 if that is the seats'."""
    is_shuffled: bool
    """Whether it holds any."""


def play_games(run: Run) -> int:
    """Play the range, and return how many games were finished."""
    for row in range(run.count):
        if run.watch.stop[0]:
            return row
        run.index = run.first + row * run.step
        run.watch.game = run.index + 1
        _set_up(run)
        _record_outcome(run, row, invoke(run.play))
        _record_measures(run, row)
        if run.game._order.is_shuffled and run.winning_seats:
            _record_order(run, row)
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


def _winner(run: Run, returned: int) -> int:
    """What goes in the column: see `winners`."""
    seats = run.winning_seats
    if 0 <= returned < seats:
        return returned
    if returned in (TIE, TIMEOUT) or (returned == LOSS and not seats):
        return ABSENT
    if returned == WIN and not seats:
        return 0
    if returned == NOTHING and run.has_scores:
        return BY_SCORE
    mask = returned - SEVERAL
    if not 0 < mask < 1 << seats:
        run.game.choice = returned
        raise UnknownOutcome
    return highest_bit(mask) if mask & (mask - 1) == 0 else -mask


def _record_outcome(run: Run, row: int, returned: int) -> None:
    run.simply_ended = returned == NOTHING and run.has_goal and not run.has_scores
    if run.simply_ended:
        returned = TIE if run.winning_seats else WIN
    winner = _winner(run, returned)
    if run.game.cut_off and returned != TIMEOUT:
        note_slip(run.watch, CUT_OFF_SLIP, 0)
    outcome = _WON if winner == 0 or (winner < 0 and -winner & 1) else _LOST
    if returned in (TIE, TIMEOUT):
        outcome = _TIED if returned == TIE else _TIMED_OUT
    run.rows[_OUTCOME * run.count + row] = outcome
    run.rows[_WINNER * run.count + row] = winner
    run.rows[_TURNS * run.count + row] = run.game.turns
    run.rows[_ROUNDS * run.count + row] = run.game.round


def _record_order(run: Run, row: int) -> None:
    """Seats that never had a turn come last, as they sit after the one that began."""
    order, seats, first = run.game._order, run.winning_seats, 0
    for seat in range(seats):
        if order.place[seat] == 1:
            first = seat
    for step in range(seats):
        seat = (first + step) % seats
        if not order.place[seat]:
            note_first_turn(order, seat)
        run.order[seat * run.count + row] = order.place[seat]
    run.is_shuffled = True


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
