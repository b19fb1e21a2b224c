"""Tallies against plain arithmetic on the same rows."""

import functools
import operator
from collections import Counter

import numpy as np
import pytest

import balance
from balance.core.measures import ABSENT, LARGEST_VALUE
from balance.engine.chunks import Chunk
from balance.engine.schema import schema_of
from balance.running.reducing import EXACT_BELOW
from balance.running.saved import tallyfile
from balance.running.tally import tally

GAME = balance.Game(
    name="measured",
    play=lambda game: balance.WIN,
    state=balance.Record,
    measures=[
        balance.Number("small", "Small"),
        balance.Number("huge", "Huge", optional=True),
        balance.Time("fell", "Fell", axis="side"),
        balance.Chance("lucky", "Lucky", optional=True),
        balance.Category("pet", "Pet", ("cat", "dog")),
        balance.Number("never", "Never", optional=True),
    ],
    axes={"side": lambda settings: {"left": "Left", "right": "Right"}},
)
SCHEMA = schema_of(GAME, balance.Settings())
NAMES = [column.name for column in SCHEMA.columns]


def rows_of(seed, games=3000):
    random = np.random.default_rng(seed)

    def some(low, high, absent=0.0):
        values = random.integers(low, high, games, endpoint=True)
        return np.where(random.random(games) < absent, ABSENT, values)

    columns = [some(0, 3), some(0, 0, 0.5), some(0, 9000), some(1, 9), some(-20, 20)]
    columns += [some(-LARGEST_VALUE, LARGEST_VALUE, 0.2), some(1, 30, 0.6), some(1, 30, 0.3)]
    return np.array([*columns, some(0, 1, 0.1), some(0, 1, 0.4), some(0, 0, 1)], np.int32)


def tally_in_chunks(rows, size, baseline=None):
    def part(first):
        own = Chunk(first, rows[:, first : first + size], {})
        if baseline is None:
            return tally(SCHEMA, own)
        return tally(SCHEMA, own, (SCHEMA, Chunk(first, baseline[:, first : first + size], {})))

    return functools.reduce(operator.add, map(part, range(0, rows.shape[1], size)))


def terms(rows, columns, counted=lambda value: value):
    """Each game's total and its number of values, as Python's own integers."""
    games = zip(*(rows[NAMES.index(name)].tolist() for name in columns), strict=True)
    present = [[value for value in game if value != ABSENT] for game in games]
    return [sum(map(counted, each)) for each in present], [len(each) for each in present]


def dot(first, second):
    return sum(map(operator.mul, first, second))


def arrays(found):
    histograms = (found.values, found.lengths, found.examples)
    listed = [found.sums, found.cross, *(a for h in histograms for a in (h.keys, h.counts))]
    return [each.tolist() for each in listed]


@pytest.mark.parametrize(
    ("name", "columns", "counted"),
    [
        ("small", ["small"], int),
        ("huge", ["huge"], int),
        ("never", ["never"], int),
        ("fell", ["fell.left", "fell.right"], int),
        ("fell.right", ["fell.right"], int),
        ("lucky", ["lucky"], lambda value: value == 1),
        ("pet.cat", ["pet"], lambda value: value == 0),
        ("tie_rate", ["outcome"], lambda value: value == 2),
    ],
)
def test_sums_and_cross_products(name, columns, counted):
    rows, baseline = rows_of(1), rows_of(2)
    found, at = tally_in_chunks(rows, 700, baseline), SCHEMA.positions[name]
    (x, p), (y, q) = terms(rows, columns, counted), terms(baseline, columns, counted)
    assert found.sums[at].tolist() == [sum(x), sum(p), dot(x, x), dot(x, p), dot(p, p)]
    assert found.cross[at].tolist() == [dot(x, y), dot(x, q), dot(p, y), dot(p, q)]


@pytest.mark.parametrize("name", ["small", "fell.left", "never"])
def test_histograms_of_small_values_are_exact(name):
    rows, at = rows_of(3), NAMES.index(name)
    values, counts = tally_in_chunks(rows, 700).values.of(at)
    expected = Counter(rows[at][rows[at] != ABSENT].tolist())
    assert list(zip(values.tolist(), counts.tolist(), strict=True)) == sorted(expected.items())


def test_histograms_round_huge_values_slightly_towards_zero():
    rows, at = rows_of(4), NAMES.index("huge")
    rows[at, :4] = LARGEST_VALUE, -LARGEST_VALUE, EXACT_BELOW - 1, -EXACT_BELOW
    exact = np.sort(rows[at][rows[at] != ABSENT])
    rounded = np.repeat(*tally_in_chunks(rows, 700).values.of(at))
    assert np.all(np.sign(rounded) == np.sign(exact))
    assert np.all((abs(rounded) <= abs(exact)) & (abs(rounded) >= abs(exact) * 0.9995))


def test_lengths_and_their_first_examples():
    rows = rows_of(5)
    found = tally_in_chunks(rows, 700)
    for outcome in range(4):
        games = np.flatnonzero(rows[0] == outcome)
        turns, firsts, counts = np.unique(rows[2, games], return_index=True, return_counts=True)
        assert np.array_equal(found.lengths.of(outcome), (turns, counts))
        assert np.array_equal(found.examples.of(outcome), (turns, games[firsts]))


def test_the_size_of_chunks_makes_no_difference():
    rows, baseline = rows_of(6, 400), rows_of(7, 400)
    whole = arrays(tally_in_chunks(rows, 400, baseline))
    assert all(arrays(tally_in_chunks(rows, size, baseline)) == whole for size in (1, 7, 399))


def test_sums_beyond_64_bits_stay_exact_and_can_be_saved():
    rows, baseline = rows_of(8), rows_of(8)
    rows[NAMES.index("huge")], baseline[NAMES.index("huge")] = -LARGEST_VALUE, LARGEST_VALUE
    found = tally_in_chunks(rows, 3000, baseline)
    for _ in range(20):
        found += found
    games, at = 3000 << 20, SCHEMA.positions["huge"]
    assert found.sums[at][:3].tolist() == [-LARGEST_VALUE * games, games, LARGEST_VALUE**2 * games]
    assert found.cross[at][0] == -(LARGEST_VALUE**2) * games
    facts, [again] = tallyfile.decode(tallyfile.encode({"note": "ё"}, [found]))
    assert (facts["note"], again.games, arrays(again)) == ("ё", games, arrays(found))


def test_any_damage_to_saved_tallies_is_noticed():
    content = tallyfile.encode({}, [tally_in_chunks(rows_of(9, 5), 5)])
    for at in range(len(content)):
        assert tallyfile.decode(content[:at]) is None
        assert tallyfile.decode(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]) is None
