import itertools
from collections import Counter

import pytest

from balance.core import chance
from balance.core.cards import MOST_CARDS, NO_CARD, CardRules
from balance.core.chance import Stream, name_key
from balance.core.dealing import put, reshuffle, shuffle
from balance.core.piles import Deck, draw
from balance.native.rows import Row


def stream(root=1):
    made = Stream()
    chance.start(made, root)
    return made


def assert_shares(drawn, shares):
    counts, total = Counter(drawn), len(drawn)
    assert counts.keys() == shares.keys()
    for value, share in shares.items():
        assert abs(counts[value] - share * total) < 4 * (share * (1 - share) * total) ** 0.5


def test_a_die_is_fair():
    source = stream()
    assert_shares([chance.roll(source, 6) for _ in range(6000)], dict.fromkeys(range(1, 7), 1 / 6))


def test_a_spinner_follows_its_sectors_and_never_stops_on_an_empty_one():
    source = stream()
    spins = [chance.spin(source, (110, 0, 180, 70)) for _ in range(6000)]
    assert_shares(spins, {0: 11 / 36, 2: 1 / 2, 3: 7 / 36})


def test_chance_has_its_probability():
    source = stream()
    assert_shares([chance.chance(source, 0.2) for _ in range(4000)], {True: 0.2, False: 0.8})
    assert all(chance.chance(source, 1.0) and not chance.chance(source, 0.0) for _ in range(100))


def test_choosing_among_nothing_is_an_error():
    with pytest.raises(ValueError, match="nothing to choose"):
        chance.below(stream(), 0)


def test_a_key_gives_the_same_dice_whatever_came_before():
    def dice(source, *key):
        chance.rekey(source, *key)
        return [chance.roll(source, 1000) for _ in range(5)]

    used = stream()
    dice(used, 9, 9)
    assert dice(used, 2, 3) == dice(stream(), 2, 3)
    assert len({tuple(dice(stream(), *key)) for key in [(2, 3), (3, 2), (2, 4), (0, 0)]}) == 4


def dealt(root, **counts):
    deck = Deck()
    cards = [CardRules(count=count, identity=name_key(name)) for name, count in counts.items()]
    shuffle(deck, cards, stream(root))
    return "".join(list(counts)[card] for card in iter(lambda: draw(deck), NO_CARD))


def test_every_order_of_a_deck_is_as_likely():
    orders = [dealt(root, a=2, b=1, c=1) for root in range(2400)]
    assert all(sorted(order) == list("aabc") for order in orders)
    assert len(set(orders)) == 12
    assert_shares(orders, dict.fromkeys(orders, 1 / 12))


def test_adding_or_reordering_cards_leaves_the_others_in_order():
    for root in range(20):
        assert dealt(root, x=1, b=3, a=4).replace("x", "") == dealt(root, a=4, b=3)


def test_discards_are_shuffled_back_into_what_is_left():
    def reshuffled(root):
        deck, discards = Deck(), Deck()
        for pile, card in ((deck, 0), (discards, 1), (discards, 2)):
            put(pile, card)
        reshuffle(deck, discards, stream(root))
        assert discards.size == 0
        return tuple(deck.cards[: deck.size])

    orders = [reshuffled(root) for root in range(1200)]
    assert_shares(orders, dict.fromkeys(itertools.permutations(range(3)), 1 / 6))


def after(function, *records):
    """The error that a call raised, if any, and all that it left in the records."""
    try:
        function(*records)
        error = None
    except Exception as raised:
        error = repr(raised)
    return error, [bytes(each._bytes) for each in records]


def pile_of(size, first=0):
    return Deck(size=size, cards=range(first, first + MOST_CARDS))


@pytest.mark.parametrize("counts", [[], [1], [3, 0, 40, 7], [2, -1, 2], [0] * 1001 + [2]])
def test_the_shortcut_of_shuffle_deals_what_the_compiled_body_does(counts):
    cards = Row.zeros(CardRules, len(counts))
    for at, count in enumerate(counts):
        cards[at].count, cards[at].identity = count, -(at % 2)  # twins draw the same places
    for part in (cards, cards[1:], Row.zeros(Stream, 1), Row.zeros(int, 1)):
        quick, full = (
            after(each, pile_of(5), part, stream()) for each in (shuffle, shuffle.py_func)
        )
        assert quick == full


def test_too_many_cards_cannot_be_shuffled(monkeypatch):
    monkeypatch.setattr("balance.core.dealing.scale", lambda bits, size: 0)  # no card need move
    cards = Row.zeros(CardRules, 2)
    cards[0].count, cards[1].count = MOST_CARDS, 1
    with pytest.raises(IndexError, match="index 1000 is outside"):
        shuffle(Deck(), cards, stream())


@pytest.mark.parametrize(
    ("left", "discarded"), [(0, 0), (0, 1), (1, 0), (4, 9), (990, 10), (990, 11), (-1, 3), (3, -1)]
)
def test_the_shortcut_of_reshuffle_does_what_the_compiled_body_does(left, discarded):
    def outcome(function, is_one_pile):
        deck = pile_of(left)
        return after(function, deck, deck if is_one_pile else pile_of(discarded, -1), stream())

    for is_one_pile in (False, True):
        assert outcome(reshuffle, is_one_pile) == outcome(reshuffle.py_func, is_one_pile)


def test_a_shortcut_takes_named_arguments_and_writes_nothing_that_is_read_only():
    deck, pile = Deck(), pile_of(3)
    with pytest.raises(AttributeError, match="'size' is read-only"):
        reshuffle(deck, Deck._layout.read(pile._block, 0, False), stream())
    assert (deck.size, pile.size) == (0, 3)
    reshuffle(deck, stream=stream(), pile=pile)
    assert sorted(deck.cards[: deck.size]) == [0, 1, 2]
