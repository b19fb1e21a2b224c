"""A game laid out by hand and played as plain Python, with scripted spins and answers."""

from unittest import mock

from balance.core.match import next_turn
from balance.core.strategy import Player, Strategy
from balance.engine.guides import Binders
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.engine.wiring import Wiring
from balance.games.zombies import NOTHING, actions, add, each_cell, kernel, remove
from balance.games.zombies.fights import place_monster
from balance.games.zombies.game import game
from balance.games.zombies.hands import gain
from balance.games.zombies.rules import FIRST_FRIEND
from balance.games.zombies.setup import set_up

RUNNER, TEETH, SWORDS, CROSSHAIR = 1, 2, 3, 4
"""The numbers that share a sector with each symbol."""
PLAIN = {"ann": {}, "bob": {}, "cat": {}}
"""Characters with three lives and no ability."""
NO_CARDS = dict.fromkeys(game.published_settings.deck, 0)


def merged(base, changes):
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def settings(**changes):
    return game.settings.model_validate(merged(game.published_settings.model_dump(), changes))


def engine(strategy="greedy", *, compile=True, checked=False, **changes):
    player = Player(game.strategy(strategy) if isinstance(strategy, str) else strategy)
    return Engine(Scenario(game, settings(**changes), (player,)), compile=compile, checked=checked)


def column(engine, chunk, name):
    return chunk.rows[[each.name for each in engine.scenario.schema.columns].index(name)]


class Table:
    """The published board with no cards on it. Cells are (x, y); cards and characters are ids."""

    def __init__(self, *seats, **changes):
        seats = seats or ("ann", "bob")
        base = {"players": len(seats), "seats": seats, "characters": PLAIN}
        self.settings = settings(**merged(base, changes))
        self.cards, self.characters = list(self.settings.cards), list(self.settings.characters)
        self.asked, self.events, self.offers = [], [], []
        sides = {"monsters": Player(self._scripted("monsters"))}
        scenario = Scenario(game, self.settings, (Player(self._scripted("players")),), sides)
        plain = Binders(*[lambda function, *_: function] * 2)
        (run, self.game, _), _ = Wiring(scenario, plain).new_run()
        for source in run.sources:
            run.values[source.at] = source.blank
        self.state, self.seats, self.rules = self.game.state, self.game.state.seats, self.game.rules
        set_up(self.game)
        self.state.face_down.words.array[:] = 0
        self.game.listener.on = True
        self.game.listener.hear.bind(lambda *told: self.events.append(told), self.game.listener)

    def _scripted(self, side):
        def decide(name):
            return lambda view: self._answer(name, view)

        names = [each.name for each in game.decisions if each.side == side]
        return Strategy("script", side=side, **{name: decide(name) for name in names})

    def _answer(self, name, view):
        self.asked.append(name)
        if name in ("move", "monster_move"):
            self.offers.append(self.cells(view.state.moves))
        answer = self.answers[name].pop(0) if self.answers.get(name) else NOTHING
        if callable(answer):
            answer = answer(view)
        if isinstance(answer, str):
            return (self.characters if name == "friend" else self.cards).index(answer)
        return self.cell(answer) if isinstance(answer, tuple) else answer

    def cell(self, xy):
        return xy[1] * self.settings.plan.width + xy[0]

    def cells(self, cell_set):
        return {self.settings.plan.xy(cell) for cell in each_cell(cell_set)}

    def opening(self, first, second):
        return self.settings.plan.openings.index((self.cell(first), self.cell(second)))

    def stand(self, seat, xy, *cards, lives=None):
        self.seats[seat].cell = self.cell(xy)
        self.seats[seat].lives = lives or self.seats[seat].lives
        for card in map(self.cards.index, cards):
            gain(self.seats[seat], card)
            self.state.seen |= 1 << card
        return self

    def eaten(self, seat, xy=(11, 11), *cards):
        self.stand(seat, xy, *cards)
        self.seats[seat].lives, self.seats[seat].died_on = 0, 1
        self.state.survivors &= ~(1 << seat)
        if cards:
            add(self.state.belongings, self.cell(xy))
        return self

    def hide(self, xy, card):
        add(self.state.face_down, self.cell(xy))
        friend = card in self.characters and FIRST_FRIEND + self.characters.index(card)
        self.game.hidden.cards[self.cell(xy)] = friend or self.cards.index(card)
        return self

    def monster(self, xy, card="zombie"):
        lives = self.settings.cards[card].lives
        place_monster(self.state, self.cell(xy), self.cards.index(card), lives)
        return self

    def planks(self, first, second):
        side = self.state.open_right if first[1] == second[1] else self.state.open_down
        remove(side, self.cell(first))
        self.state.planks_down += 1
        return self

    def turn(self, seat, *spins, **answers):
        """Play a turn that must take just these spins and answers; others are NOTHING."""
        self.answers = {k: v if isinstance(v, list) else [v] for k, v in answers.items()}
        self.asked, self.events, self.offers = [], [], []
        arrows = [list(self.rules.number_at).index(number) for number in spins]
        while next_turn(self.game) and self.game.seat != seat:
            pass
        with mock.patch.object(actions, "below", lambda *_: arrows.pop(0)):
            won = kernel.take_turn(self.game, seat)
        assert not arrows, "spins were left over"
        assert not any(self.answers.values()), "answers were left over"
        return won

    def moves(self, seat, spin):
        """The cells offered for a move, which is then not made."""
        return self._offered(seat, spin, move=_interrupt)

    def monster_moves(self, seat, xy, spin):
        return self._offered(seat, spin, monster=xy, monster_move=_interrupt)

    def flights(self, seat, xy, spin):
        """The cells offered for a flight from the monster one step away on `xy`."""
        return self._offered(seat, 1, RUNNER, spin, move=[xy, _interrupt])

    def _offered(self, seat, *spins, **answers):
        try:
            self.turn(seat, *spins, **answers)
        except _Interrupted:
            return self.offers[-1]
        except AssertionError:  # the last question was never put
            return set()

    def at(self, seat):
        return self.settings.plan.xy(self.seats[seat].cell)

    def hand(self, seat):
        held = zip(self.cards, self.seats[seat].hand, strict=False)
        return sorted(card for card, count in held for _ in range(count))

    def monsters(self):
        cells = self.cells(self.state.monsters)
        return {xy: self.cards[self.state.monster[self.cell(xy)]] for xy in cells}

    def told(self, name):
        return [values for event, values in self.events if event == name]


class _Interrupted(Exception):
    pass


def _interrupt(view):
    raise _Interrupted


def corridor(*seats, **changes):
    """Cells 0 to 7 in a line, the last the truck. Everyone begins on 0."""
    return Table(*seats, board="S   .   .   .   .   .   .   T", deck=NO_CARDS, **changes)


def xs(cells):
    return sorted(x for x, _ in cells)
