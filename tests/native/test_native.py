"""Compiled code gives what the same function gives as plain Python."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance.native import CompileError, compiled
from balance.native import primitives as p
from balance.native.records import Record, field, link, row, table

words = st.integers(-(2**63), 2**63 - 1)


class Piece(Record):
    cell: int = field(np.int8)
    alive: bool
    weight: float = field(np.float32)


class Board(Record):
    pieces = row(Piece, 3)
    grid = row(np.uint8, 2, 4)
    extra = table(np.int16)
    other: Piece = link(Piece, "read")


class Results(Record):
    values = row(int, 10)


def use_bits(results, first, second):
    total = 0
    for index in p.bits(first):
        total += index
    found = (
        p.mix(first, second),
        p.scale(first, 1000),
        p.bit(second & 63),
        p.shift_up(first, second & 63),
        p.shift_down(first, second & 63),
        p.count_bits(first),
        p.lowest_bit(first),
        p.highest_bit(first),
        total,
    )
    for index, value in enumerate(found):
        results.values[index] = value


use_bits_compiled = compiled(use_bits)


@given(words, words)
def test_bit_operations_agree(first, second):
    plain, fast = Results(), Results()
    use_bits(plain, first, second)
    use_bits_compiled(fast, first, second)
    assert list(plain.values) == list(fast.values)


def test_mix_is_splitmix64():
    # The reference generator's first outputs for the seed 1234567.
    outputs = [p.mix(1234567, n) & p.ALL_BITS for n in (1, 2, 3)]
    assert outputs == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def scaled(value, by=2):
    return value * by


def factorial(n):
    if n < 2:
        return 1
    return n * factorial(n - 1)


def use_records(board):
    spare = Piece()
    p.copy(spare, board.other)
    p.copy(board.pieces[2], spare)
    p.clear(board.grid[0])
    board.grid[1][3] = 200
    board.pieces[0].alive = 5 in board.extra
    board.pieces[1].weight = 0.5
    heaviest = 0.0
    for piece in board.pieces:
        heaviest = max(heaviest, piece.weight)
    return (
        board.grid[1][3] + board.grid[1][3],
        sum(board.extra[1:]),
        max(board.extra),
        scaled(len(board.extra)) + scaled(1, by=10),
        factorial(4),
        heaviest,
    )


@pytest.mark.parametrize("run", [use_records, compiled(use_records)])
def test_records_read_and_write_alike(run):
    board = Board(extra=[1, 5, 7], other=Piece(cell=-3, weight=0.25), grid=[[1, 2], [3]])
    assert run(board) == (400, 12, 7, 16, 24, 0.5)
    assert board.grid.array.tolist() == [[0, 0, 0, 0], [3, 0, 0, 200]]
    assert (board.pieces[2].cell, board.pieces[0].alive) == (-3, True)


def look(board, index):
    return board.pieces[index].cell


def look_through_a_helper(board, index):
    return look(board, index)


def store(board, value):
    board.pieces[0].cell = value


@pytest.mark.parametrize("checked", [lambda f: f, lambda f: compiled(f, checked=True)])
def test_checks_reach_helpers_and_refuse_negative_indices(checked):
    for index in (-1, 3):
        with pytest.raises(IndexError):
            checked(look_through_a_helper)(Board(), index)
    for value in (128, -129):
        with pytest.raises(OverflowError):
            checked(store)(Board(), value)


def write_through_a_link(board):
    board.other.cell = 1


def store_a_fraction(board):
    board.pieces[0].cell = 1.5


def misspell(board):
    return board.peices[0].cell


@pytest.mark.parametrize(
    ("function", "cause", "line"),
    [
        (write_through_a_link, "'cell' is read-only", "board.other.cell = 1"),
        (store_a_fraction, "cannot take a fraction", "cell = 1.5"),
        (misspell, "Did you mean 'pieces'", "board.peices"),
    ],
)
def test_mistakes_are_refused_with_their_line(function, cause, line):
    with pytest.raises(CompileError) as refusal:
        compiled(function)(Board())
    message = str(refusal.value)
    assert cause in message
    assert line in message
    assert len(message.splitlines()) == 2


def use_arrays(values):
    doubled = np.sort(values) * 2
    print("total", doubled.sum())
    return doubled[-1]


def test_ordinary_numba_still_works(capsys):
    assert compiled(use_arrays, checked=True)(np.array([3, 1, 2])) == 6
    assert capsys.readouterr().out == "total 12\n"
