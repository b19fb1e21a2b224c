"""The reference takes the kernel's dice, spins and deals on trust. Here they are counted."""

import functools
import itertools
from collections import Counter

import pytest
from scipy.stats import chi2

from balance.engine.playing import Engine
from balance.games.zombies import each_cell
from tests.reference.drawn import published, scenario

BOARD = """
S   .   .

a   a   T
"""
FREE_CELLS = range(1, 6)
FIRST_FRIEND = 64
STATUE = {"health": 99, "speed": 0, "attack": 0, "defence": 99, "range": 0}
ENDLESS = {"monsters": published("dungeon")["monsters"] | {"spider": STATUE}, "max_turns": 300}


def assert_in_proportion(counts, weights):
    """By chi-squared, which a fair source fails for one seed in ten thousand."""
    assert set(counts) <= {key for key, weight in weights.items() if weight}
    scale = counts.total() / sum(weights.values())
    expected = {key: weight * scale for key, weight in weights.items() if weight}
    assert min(expected.values()) >= 5
    distance = sum((counts[key] - mean) ** 2 / mean for key, mean in expected.items())
    assert distance < chi2.isf(1e-4, len(expected) - 1)


def logged(name, games, *arguments, **settings):
    engine = Engine(scenario(*arguments, **settings), checked=True)
    logs = (engine.replay(5, index) for index in range(games))
    return [event for log in logs for event in log.events if event.name == name]


def test_the_count_would_notice_a_spinner_of_sixths():
    with pytest.raises(AssertionError):
        assert_in_proportion(
            Counter(a=2000, b=2000, c=1000, d=1000), {"a": 11, "b": 11, "c": 7, "d": 7}
        )


@pytest.mark.parametrize("faces", [[1, 2, 3, 4, 5, 6], [0, 3, 3, 9]], ids=str)
def test_dice_are_fair_and_independent(faces):
    dice = {"sides": len(faces), "faces": faces}
    rolls = [e.values for e in logged("roll", 4, "dungeon", "random", dice=dice, **ENDLESS)]
    assert_in_proportion(Counter(rolls), Counter(itertools.product(faces, repeat=3)))
    assert_in_proportion(Counter(itertools.chain(*rolls)), Counter(faces))
    turns = Counter(
        (first[0], second[0]) for first, second in zip(rolls[::2], rolls[1::2], strict=True)
    )
    assert_in_proportion(turns, Counter(itertools.product(faces, repeat=2)))


def test_six_dice_are_fair_and_independent():
    dice = {"sides": 3, "count": 6}
    throws = [e.values for e in logged("throw", 2, "dungeon", "random", dice=dice, **ENDLESS)]
    pairs = Counter(itertools.product([1, 2, 3], repeat=2))
    for first, second in itertools.combinations(range(6), 2):
        assert_in_proportion(Counter((each[first], each[second]) for each in throws), pairs)


@pytest.mark.parametrize("degrees", [(110, 110, 70, 70), (200, 60, 0, 37)], ids=str)
def test_spins_follow_the_sizes_of_the_sectors(degrees):
    sectors = published("zombies")["spinner"].items()
    spinner = {key: each | {"degrees": degrees[each["number"] - 1]} for key, each in sectors}
    short = {"spinner": spinner, "max_rounds": 30}
    spins = [event.values for event in logged("spin", 25, "zombies", "random", **short)]
    weights = {(symbol + 1, symbol): size for symbol, size in enumerate(degrees)}
    assert len(spins) > 3000
    assert_in_proportion(Counter(spin[2:] for spin in spins), weights)
    for purpose in 0, 1, 2, 4:  # moves, fights, flights and monsters
        assert_in_proportion(Counter(s[2:] for s in spins if s[1] == purpose), weights)
    pairs = Counter((a[2], b[2]) for a, b in zip(spins[::2], spins[1::2], strict=False))
    sizes = dict(enumerate(degrees, 1))
    assert_in_proportion(pairs, {(a, b): sizes[a] * sizes[b] for a in sizes for b in sizes})


@functools.cache
def small_deals(zoned):
    """The characters dealt, and the cells of the key, the can and the one hidden friend."""
    small = {"board": BOARD, "players": 2, "max_rounds": 1, "deck": {"key": 1, "petrol_can": 1}}
    small["characters"] = {"ann": {}, "bob": {}, "cat": {}}
    small["cards"] = {"key": {"kind": "key"}, "petrol_can": {"kind": "can"}}
    small["zones"] = {"key": {"areas": ["house"]}} if zoned else {}
    deals = []
    for event in logged("set_up", 400, "zombies", "random", **small):
        cells = sorted(each_cell(event.state.face_down), key=event.hidden.cards.__getitem__)
        dealt = [seat.character for seat in event.state.seats[:2]]
        deals.append(((*dealt, event.hidden.cards[cells[-1]] - FIRST_FRIEND), tuple(cells)))
    return deals


@pytest.mark.parametrize("zoned", [False, True])
def test_every_way_of_laying_the_cards_is_as_likely(zoned):
    ways = [way for way in itertools.permutations(FREE_CELLS, 3) if way[0] in (3, 4) or not zoned]
    assert_in_proportion(Counter(cells for _, cells in small_deals(zoned)), Counter(ways))


def test_every_way_of_dealing_the_characters_is_as_likely():
    dealt = Counter(characters for characters, _ in small_deals(False))
    assert_in_proportion(dealt, Counter(itertools.permutations(range(3))))


def test_the_published_deck_is_spread_evenly():
    deals = logged("set_up", 300, "zombies", "random", max_rounds=1)
    laid = [(cell, e.hidden.cards[cell]) for e in deals for cell in each_cell(e.state.face_down)]
    free = set(range(144)) - {132, 133}
    assert_in_proportion(Counter(cell for cell, _ in laid), Counter(free))
    rules = published("zombies")
    rows = Counter(cell // 12 for cell in free)
    counts = {at: rules["deck"][key] for at, key in enumerate(rules["cards"])} | {FIRST_FRIEND: 1}
    assert_in_proportion(
        Counter((cell // 12, min(card, FIRST_FRIEND)) for cell, card in laid),
        {(y, card): rows[y] * counts[card] for y in rows for card in counts},
    )
