"""A game that is won `chance` times in a hundred, and that fails under some settings.

It divides by zero if `chance` is from `bad_from` to `bad_to`, in one game in `one_in`; and it
looks beyond its row if there are fewer than two gems, or with a `table` of 9.
"""

import balance
from balance import LOSS, WIN, next_turn, roll, row, setting

DECK = {"rock": (5, balance.Card(name="Rock")), "gem": (2, balance.Card(name="Gem"))}


class Settings(balance.with_deck(DECK)):
    chance: int = setting(20, "Wins in a hundred.", 0, 100)
    bonus: int = setting(0, "More wins in a hundred.", 0, 100)
    bad_from: int = setting(101, "The least chance that fails.", 0, 101)
    bad_to: int = setting(100, "The greatest.", 0, 100)
    one_in: int = setting(1, "How rarely.", 1, 1_000_000)
    table: int = setting(2, "Changes nothing, unless it is 9.", 1, 9)


class State(balance.Record):
    slots = row(int, 4)


def play(game):
    rules = game.rules
    next_turn(game)
    if rules.cards[1].count < 2 or rules.table == 9:
        game.state.slots[rules.table + 4] = 1
    share = roll(game.setup, rules.one_in) - 1
    if rules.bad_from <= rules.chance <= rules.bad_to:
        game.state.slots[0] = 12 // share
    return WIN if roll(game.dice, 100) <= rules.chance + rules.bonus else LOSS


game = balance.Game(name="fragile", settings=Settings, state=State, play=play)
