"""What is done before each turn of a game that is being watched. It knows no game."""

import numpy as np

from balance.core.chance import Stream
from balance.core.seats import is_in, seat_after
from balance.engine.loop import Run
from balance.engine.schema import training_of
from balance.learning.deciding import Mind, hidden_units
from balance.learning.reading import Eyes, look
from balance.learning.survey import Notes
from balance.native.primitives import Call, copy, inline, invoke, lane_sum, lanes_of, mix
from balance.native.records import Record, link, table
from balance.native.rows import Row

TRAITS = 2
"""Of an outcome: which it is, and which it is as the seat that is about to play sees it."""
_ANOTHER_WAY = -7


class Onlooker(Record):
    run: Run = link(Run)
    has_opening: bool
    opening: Call
    """Gives out the cards of any favours."""
    calls: Row[Call] = table(Call)
    """`[training, seat]`: one is made, for the seat that is about to play."""


def before_turn(onlooker: Onlooker) -> int:
    if onlooker.has_opening:
        invoke(onlooker.opening)
    game = onlooker.run.game
    seat = game.next_seat
    if not 0 <= seat < game.seats:  # which the turn itself will refuse
        return 0
    if not is_in(game, seat):
        seat = seat_after(game, seat)
    training = training_of(onlooker.run.index, len(onlooker.calls) // game.seats)
    return invoke(onlooker.calls[training * game.seats + seat])


@inline
def _set_clock(eyes: Eyes, run: Run) -> None:
    eyes.shown.round = max(run.game.round, run.game.turns_of[eyes.shown.seat] + 1)


class Glance(Record):
    run: Run = link(Run)
    eyes: Eyes = link(Eyes)
    seen: Notes = link(Notes)


def glance(own: Glance) -> int:
    """For a survey."""
    _set_clock(own.eyes, own.run)
    look(own.eyes)
    own.seen.add(own.eyes.values)
    return 0


class Trail(Record):
    """A step for each turn of some games. Once it is full, they are only counted."""

    count: int
    width: int
    """The scores that a step has room for."""
    games: Row[int] = table(np.int32)
    seats: Row[int] = table(np.int8)
    scores: Row[int] = table(np.int32)
    seen: Row[int] = table(np.int32)
    """Each step's rows of the inputs; empty unless it is for training."""


class Seer(Record):
    """For the turns of one seat. Its mind's `traits` are those of the outcomes."""

    mind: Mind = link(Mind)
    trail: Trail = link(Trail)


def foresee(seer: Seer) -> int:
    mind, trail, step = seer.mind, seer.trail, seer.trail.count
    trail.count += 1
    if step >= len(trail.games):
        return 0
    eyes, traits, width = mind.offered.eyes, mind.traits, len(mind.seen)
    _set_clock(eyes, mind.run)
    hidden = hidden_units(mind)
    for outcome in range(len(traits) // TRAITS):
        score = 0
        for place in range(outcome * TRAITS, (outcome + 1) * TRAITS):
            score += lane_sum(lanes_of(mind.outputs[traits[place]]) * hidden)
        trail.scores[step * trail.width + outcome] = score >> 1  # it might pass 32 bits
    trail.games[step], trail.seats[step] = mind.run.index - mind.run.first, eyes.shown.seat
    if len(trail.seen):
        copy(trail.seen[step * width : (step + 1) * width], mind.seen)
    return 0


class Fork(Record):
    run: Run = link(Run)
    turns: Row[int] = table(int)
    """For each game, how many it plays as usual."""


def fork(own: Fork) -> int:
    """From that turn on the game has other luck. Cards that are already shuffled stay so."""
    run = own.run
    if run.game.turns == own.turns[run.index - run.first]:
        run.luck.game = mix(run.luck.game, _ANOTHER_WAY)
        _renew(run.game.dice)
        _renew(run.game.setup)
        for stream in run.streams:
            _renew(stream)
    return 0


@inline
def _renew(stream: Stream) -> None:
    stream.root, stream.key = mix(stream.root, _ANOTHER_WAY), mix(stream.key, _ANOTHER_WAY)


def look_ahead(chances: np.ndarray, games: np.ndarray, ends: np.ndarray, trust: float) -> None:
    """Puts in place of each step's `chances` what it should have guessed (TD-lambda).

    That is the game's outcome, among `ends`, blended with the guesses on the way to it.
    """
    for outcome in range(chances.shape[1]):
        game, ahead = -1, 0.0
        for step in range(len(games) - 1, -1, -1):
            if games[step] != game:
                game = games[step]
                ahead = 1.0 if ends[game] == outcome else 0.0
            guess = chances[step, outcome]
            chances[step, outcome] = ahead
            ahead = guess + trust * (ahead - guess)
