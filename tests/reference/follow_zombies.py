"""Reads the zombie kernel's log in the reference's terms."""

import functools
from collections import Counter

from balance.games.zombies import ABSORBS, PEEKS, RESPINS, each_cell
from tests.reference.follow import Follower, members
from tests.reference.zombies import House
from tests.reference.zombies_measures import ending, measures
from tests.reference.zombies_position import Friend, allowed_cells, face_down_cards

FIRST_FRIEND = 64
CHARGES = {"absorbs": ABSORBS, "respins": RESPINS, "peeks": PEEKS}
PURPOSES = ("move", "fight", "flight", "planks", "monsters")
SYMBOLS = ("run", "bite", "melee", "firearm")
OUTCOMES = {"Won": "win", "Lost": "loss", "Stalled": "timeout"}
VALUES = {
    "set_up": "",
    "spin": "int purpose int symbol",
    "move": "int cell cell int",
    "stay": "int int",
    "seal": "int opening card",
    "blast": "int opening card",
    "break": "int opening int",
    "collect": "int cell",
    "reveal": "int cell card",
    "rescue": "int cell character",
    "heal": "int card int",
    "give": "int int card",
    "fight": "int cell card",
    "bite": "int card int",
    "absorb": "int card card",
    "respin": "int card",
    "peek": "int cell card",
    "discard": "int card",
    "caught": "int card int",
    "miss": "int int",
    "wound": "int card int",
    "kill": "int card card",
    "death": "int character card",
    "take_over": "int character int",
    "change_sides": "int cell",
    "pass": "int",
    "monster_move": "int card cell cell",
    "deliver": "int card",
    "end": "outcome",
}
ANSWERS = dict.fromkeys(("move", "monster", "monster_move", "peek_at"), "cell")
ANSWERS |= dict.fromkeys(("heal", "throw", "give", "blast"), "card")
ANSWERS |= dict.fromkeys(("seal", "break_planks", "monster_break"), "opening")
ANSWERS |= {"friend": "character", "victim": "int", "spin_again": "int"}


class ZombiesFollower(Follower):
    reference = House

    def __init__(self, kernel, seed, index):
        super().__init__(kernel, seed, index)
        plan, columns = kernel.scenario.settings.plan, kernel.scenario.schema.columns
        self.width = plan.width
        self.cards = list(kernel.settings["cards"])
        self.characters = list(kernel.settings["characters"])
        (self.endings,) = (column.options for column in columns if column.name == "ending")
        self.names = {
            "card": self.cards,
            "character": self.characters,
            "opening": [tuple(map(self.cell, edge)) for edge in plan.openings],
            "purpose": PURPOSES,
            "symbol": SYMBOLS,
            "outcome": [OUTCOMES[label.split(":")[0]] for label in self.endings.values()],
        }
        self.cell_sets, self.seats = {}, {}

    def cell(self, number):
        return number % self.width, number // self.width

    def number(self, cell):
        return cell[1] * self.width + cell[0]

    def cells(self, cell_set):
        key = bytes(cell_set._bytes)
        if key not in self.cell_sets:
            self.cell_sets[key] = frozenset(map(self.cell, each_cell(cell_set)))
        return self.cell_sets[key]

    def read(self, kind, value):
        if kind == "int":
            return value
        if value == -1:
            return None
        return self.cell(value) if kind == "cell" else self.names[kind][value]

    def read_values(self, event):
        return tuple(
            self.read(*each) for each in zip(VALUES[event.name].split(), event.values, strict=True)
        )

    def read_answer(self, decision, answer):
        return self.read(ANSWERS[decision], answer)

    def read_laid(self, cells, cards):
        """The face-down cards on these cells."""
        laid = {}
        for cell in self.cells(cells):
            card = cards[self.number(cell)]
            friend = card - FIRST_FRIEND
            laid[cell] = self.cards[card] if friend < 0 else Friend(self.characters[friend])
        return laid

    def read_deal(self, event):
        seats = event.state.seats[: self.kernel.settings["players"]]
        laid = self.read_laid(event.state.face_down, event.hidden.cards)
        return [self.characters[seat.character] for seat in seats], laid

    def deal(self, settings, board):
        dealt, laid = self.read_deal(self.peek("set_up"))
        in_play = {key for key, each in settings["characters"].items() if each["in_play"]}
        self.agree("the chosen characters", dealt[: len(settings["seats"])], settings["seats"])
        self.agree("the characters dealt", len(set(dealt) & in_play), settings["players"])
        self.agree("the cards", Counter(laid.values()), Counter(face_down_cards(settings, dealt)))
        zone = functools.cache(lambda card: allowed_cells(settings, board, card))
        if strays := {cell: card for cell, card in laid.items() if cell not in zone(card)}:
            self.fail(f"cards lie outside their zones: {strays}")
        return dealt, laid

    def spin(self, sectors):
        *_, number, symbol = self.read_values(self.peek("spin"))
        if not any(
            s["degrees"] and (s["number"], s["symbol"]) == (number, symbol) for s in sectors
        ):
            self.fail(f"the spinner cannot show {number} with {symbol}")
        return number, symbol

    def choose(self, game, name, seat, options):
        if name == "give" and len(options) > 1:
            asked = self.peek("decide", f"give among {options}")
            self.agree("who is being handed cards", asked.state.receiver, game.receiver.seat)
        return super().choose(game, name, seat, options)

    def read_hand(self, seat):
        """The copies of each card, and what has been spent of each figure."""
        rows = {"copies": seat.hand.array, "uses": seat.worn.array}
        rows |= {name: seat.spent[charge].array for name, charge in CHARGES.items()}
        self.agree("the cards held", members(seat.held), set(rows["copies"].nonzero()[0].tolist()))
        return {
            (self.cards[card], figure): int(row[card])
            for figure, row in rows.items()
            for card in row.nonzero()[0]
        }

    def hand_of(self, hand):
        return {(card, "copies"): hand.copies[card] for card in hand} | +hand.spent

    def read_survivor(self, seat):
        friends = {self.characters[each] for each in members(seat.friends)}
        spent = {name: count for name, at in CHARGES.items() if (count := seat.own_spent[at])}
        who, cell = self.characters[seat.character], self.cell(seat.cell)
        if not seat.lives:  # the manual does not say at which event of a death these are cleared
            return who, cell, friends
        return who, cell, friends, seat.lives, seat.sheltered, seat.skips, spent

    def survivor_of(self, player):
        known = player.character, player.cell, player.friends
        if not player.lives:
            return known
        return *known, player.lives, player.sheltered, player.skips, player.own_spent

    def read_seat(self, seat):
        key = bytes(seat._bytes)
        if key not in self.seats:
            self.seats[key] = self.read_survivor(seat), self.read_hand(seat)
        return self.seats[key]

    def read_state(self, event):
        state, seats, belongings = event.state, {}, {}
        for number, seat in enumerate(state.seats[: self.kernel.settings["players"]]):
            survivor, hand = self.read_seat(seat)
            if state.survivors >> number & 1:
                seats |= {f"seat {number}": survivor, f"hand {number}": hand}
            else:
                seats[f"seat {number}"] = seat.died_on
                if hand:
                    belongings.setdefault(self.cell(seat.cell), {})[number] = hand
        open_on = self.cells(state.open_right), self.cells(state.open_down)
        sealed = {(a, b) for a, b in self.names["opening"] if a not in open_on[a[0] == b[0]]}
        monsters = {cell: self.number(cell) for cell in self.cells(state.monsters)}
        return seats | {
            "face down": self.cells(state.face_down),
            "peeked": self.read_laid(state.peeked, state.glimpsed),
            "monsters": {
                cell: (self.cards[state.monster[at]], state.monster_lives[at])
                for cell, at in monsters.items()
            },
            "monsters up and left": (state.monsters_up, state.monsters_left),
            "belongings": (belongings, self.cells(state.belongings)),
            "sealed": (sealed, state.planks_down),
            "delivered": {self.cards[card] for card in members(state.delivered)},
            "found": state.found.array[: len(self.cards)].tolist(),
        }

    def state_of(self, game):
        seats = {
            f"seat {each.seat}": each.death.turn if each.death else self.survivor_of(each)
            for each in game.players
        }
        seats |= {f"hand {each.seat}": self.hand_of(each.hand) for each in game.survivors()}
        belongings = {
            cell: {seat: self.hand_of(hand) for seat, hand in hands.items()}
            for cell, hands in game.belongings.items()
        }
        return seats | {
            "face down": set(game.face_down),
            "peeked": {cell: game.face_down[cell] for cell in game.peeked},
            "monsters": {cell: (each.card, each.lives) for cell, each in game.monsters.items()},
            "monsters up and left": (len(game.monsters), game.monsters_left()),
            "belongings": (belongings, set(belongings)),
            "sealed": (game.sealed, len(game.sealed)),
            "delivered": game.delivered,
            "found": [game.found[card] for card in self.cards],
        }

    def measures(self, game):
        told = list(self.endings)[self.log.events[-1].values[0]]
        self.agree("the ending that is told", told, ending(game))
        game.seen[f"ending {told}"] += 1
        return measures(game)

    def cell_counts(self, game):
        return {
            (name, 0, self.number(cell)): count
            for name in ("death_cells", "fight_cells")
            for cell, count in getattr(game, name).items()
        }
