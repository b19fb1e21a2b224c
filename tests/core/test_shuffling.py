"""A pile's own luck: even, and alike between variants."""

import itertools

import numpy as np
import pytest
from scipy import stats

import balance
from tests.core.table import Table

ORDER = """
MEASURES = [balance.Number("again", "The next shuffle")]
def order(pile, left_out):
    number = 0
    for card in pile:
        if card != left_out:
            number = 10 * number + card
    return number
---
for _ in range(game.seats):
    next_turn(game)
    balance.roll(game.dice, 6)
for card in CARDS:
    if game.seats == 3:
        s.other.add(card, cards[card].count)
    else:
        for _ in range(cards[card].count):
            s.other.add_to_bottom(card)
s.pile.add(s.pile.draw(s.other))
s.x = order(s.pile, 3)
s.pile.shuffle()
game.measures.again = order(s.pile, 3)
"""


def orders(table, games, **settings):
    deck = {"deck.penny": 2, "deck.anvil": 1, "deck.crow": 2}
    return balance.simulate(table.path, games=games, settings=deck | settings).table


def test_every_order_is_as_likely_and_tells_nothing_of_the_next(tmp_path):
    games = orders(Table(tmp_path, ORDER), 90_000)
    possible = {int("".join(each)) for each in itertools.permutations("00122")}
    assert set(games["x"]) == possible
    pairs = games.groupby(["x", "again"]).size()
    assert len(pairs) == len(possible) ** 2
    assert stats.chisquare(pairs).pvalue > 0.001


def test_a_reshuffle_is_the_same_in_another_turn_from_other_discards_with_a_card_more(tmp_path):
    table = Table(tmp_path, ORDER)
    added = {"players": 2, "cards.bell.name": "Bell", "deck.bell": 1}
    before, after = orders(table, 500), orders(table, 500, **added)
    assert np.array_equal(before[["x", "again"]], after[["x", "again"]])


def test_a_large_pile_is_evenly_shuffled(tmp_path):
    body = """
    s.pile.add("crow")
    s.pile.add("penny", 99)
    s.pile.shuffle()
    s.x = list(s.pile).index(2)
    """
    table = Table(tmp_path, body)
    table.both(games=20)
    counts = balance.simulate(table.path, games=50_000).distribution("x")["count"]
    assert list(counts.index) == list(range(100))
    assert stats.chisquare(counts).pvalue > 0.001


def test_a_pile_outside_the_game_needs_a_stream(tmp_path):
    table = Table(tmp_path, "mine = Pile()\nmine.shuffle(game.dice)\nmine.shuffle()")
    with pytest.raises(balance.RunError, match=f"has no luck of its own.*line {table.line}"):
        balance.simulate(table.path, games=2)
