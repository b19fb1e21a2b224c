"""Sits a reference game at the kernel's log: chance and choices are read, the rest compared."""

import functools
from collections import Counter, deque

import numpy as np

from balance import native
from balance.core.measures import ABSENT
from balance.engine.playing import Engine
from balance.inputs import settings_data


class Disagreement(AssertionError):
    """The kernel and the reference have parted company."""


def members(mask):
    """The positions of the bits that are set in a 64-bit mask."""
    mask %= 1 << 64
    return {bit for bit in range(mask.bit_length()) if mask >> bit & 1}


@functools.cache
def _lister(decision):
    """The kernel's own test of legality, compiled to try every answer in one call."""
    low, stop, legal = decision.choices.start, decision.choices.stop, decision.legal

    def mark_legal(view, marks):
        for choice in range(low, stop):
            marks[choice - low] = legal(view, choice)
        return 0

    return native.compiled(mark_legal)


class Kernel:
    """A scenario, ready to be replayed with every index and overflow checked."""

    def __init__(self, scenario):
        self.scenario, self.game = scenario, scenario.game
        self.engine = Engine(scenario, checked=True)
        self.settings = settings_data(scenario)
        self.view = self.game.view_class(
            rules=self.game.make_rules(scenario.settings), seats=scenario.settings.seat_count()
        )

    def legal(self, event):
        """Every answer that the kernel would have accepted for a logged decision."""
        position, self.view.seat, _ = event.values
        self.view.state = event.state
        decision = self.game.decisions[position]
        marks = np.zeros(len(decision.choices), bool)
        _lister(decision)(self.view, marks)
        return (np.flatnonzero(marks) + decision.choices.start).tolist()

    def measures(self, chunk):
        """The first game's row by column name, without what is absent; categories by their ids."""
        row = zip(self.scenario.schema.columns, chunk.rows[:, 0].tolist(), strict=True)
        return {
            column.name: list(column.options)[value] if column.options else value
            for column, value in row
            if value != ABSENT
        }


class Follower:
    """A table for a reference game. Each game's subclass translates the kernel's numbers.

    A decision with one legal answer is no choice, so either side may ask it or not. Any other must
    be asked by both, of the same seat at the same point, with the same answers on offer.
    """

    def __init__(self, kernel, seed, index):
        self.kernel, self.seed, self.index = kernel, seed, index
        self.log = kernel.engine.replay(seed, index)
        if self.log.failure:
            raise self.log.failure
        self.recent = deque(maxlen=12)
        self.waiting = deque()
        for event in self.log.events:
            legal = kernel.legal(event) if event.name == "decide" else None
            if legal is None or len(legal) != 1:
                self.waiting.append((event, legal))

    def check(self, game):
        """Play the reference game to its end, and return it."""
        game.play()
        self.agree("what follows the end", [event.name for event, _ in self.waiting], [])
        winner = {"winner": "1"} if game.outcome == "win" else {}
        recorded = self.kernel.measures(self.log.chunk)
        self.agree("the measures", recorded, self.measures(game) | winner)
        counted = {
            (name, board, cell): counts[board, cell]
            for name, counts in self.log.chunk.cells.items()
            for board, cell in np.argwhere(counts).tolist()
        }
        self.agree("the counts by cell", counted, self.cell_counts(game))
        return game

    def fail(self, problem):
        story = "\n  ".join(self.recent)
        raise Disagreement(f"Game {self.index} of seed {self.seed}: {problem}\nAfter:\n  {story}")

    def agree(self, what, kernel, reference):
        if kernel == reference:
            return
        if isinstance(kernel, dict):
            keys = [key for key in kernel | reference if kernel.get(key) != reference.get(key)]
            kernel, reference = (
                {key: side.get(key) for key in keys} for side in (kernel, reference)
            )
        elif isinstance(kernel, set):
            what += " (leaving out what they share)"
            kernel, reference = kernel - reference, reference - kernel
        self.fail(f"they differ on {what}.\nKernel:    {kernel}\nReference: {reference}")

    def peek(self, name, expected=""):
        """The kernel's next event, which must be of this name."""
        if not self.waiting:
            self.fail(f"the kernel has stopped, and the reference goes on to {name} {expected}")
        event = self.waiting[0][0]
        if event.name != name:
            found = f"{event.name} {event.values}"
            if event.name == "decide":
                found += f" {self.kernel.game.decisions[event.values[0]].name}"
            self.fail(f"the kernel goes on to {found}, and the reference to {name} {expected}")
        return event

    def take(self, name, expected):
        self.peek(name, expected)
        return self.waiting.popleft()

    def begin_turn(self, *clock):
        event, _ = self.take("begin_turn", clock)
        self.agree("the turn, seat and round", event.values, clock)
        self.recent.append(f"begin_turn {clock}")

    def tell(self, game, name, values):
        event, _ = self.take(name, values)
        self.agree(f"the event {name}", self.read_values(event), values)
        self.recent.append(f"{name} {values}")
        self.agree(f"the state after {name}", self.read_state(event), self.state_of(game))

    def choose(self, game, name, seat, options):
        if len(options) == 1:
            return next(iter(options))
        event, legal = self.take("decide", f"{name} among {options}")
        position, asked, answer = event.values
        decision = self.kernel.game.decisions[position].name
        self.agree("who decides what", (decision, asked), (name, seat))
        offered = {self.read_answer(name, each) for each in legal}
        self.agree(f"the legal answers to {name}", offered, options)
        self.agree(f"the state at {name}", self.read_state(event), self.state_of(game))
        answer = self.read_answer(name, answer)
        self.recent.append(f"seat {seat} answers {name} with {answer}")
        game.seen[f"decision {name}"] += 1
        return answer

    @classmethod
    def check_games(cls, kernel, seed, count, reference=None, settings=None):
        """Check a run's first games, and count the rules that came up in them.

        `reference` and `settings` stand in for the right ones, to show that errors are caught.
        """
        seen, rows = Counter(), []
        for index in range(count):
            follower = cls(kernel, seed, index)
            rows.append(follower.log.chunk.rows[:, 0].tolist())
            game = follower.check(
                (reference or cls.reference)(settings or kernel.settings, follower)
            )
            seen += game.seen + Counter(games=1, turns=game.turns)
        if Engine(kernel.scenario).play(seed, 0, count).rows.T.tolist() != rows:
            raise Disagreement(f"Seed {seed}: a run at full speed differs from its games replayed")
        return seen
