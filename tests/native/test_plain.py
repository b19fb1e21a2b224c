"""What plain Python keeps, to be quick, never shows: not as an old value, nor as a lost check."""

import copy
import enum
import functools
import gc
import pickle
import weakref
from typing import Literal

import numpy as np
import pytest

from balance.core.match import Match
from balance.native import primitives as p
from balance.native.dicts import Entries
from balance.native.records import Record, field, link, methods_of, record_class, row, table
from balance.native.rows import Row, kind_of


class Side(enum.Enum):
    NEAR = "near"
    FAR = "far"


class Piece(Record):
    cell: int = field(np.int8)
    moves = row(int, 3)
    side: Side
    colour: Literal["red", "blue"]

    def move(self):
        self.cell += 1

    @property
    def double(self):
        return self.cell * 2

    @double.setter
    def double(self, value):
        self.cell = value // 2


class Holder(Record):
    piece = link(Piece)
    costs = table(int)
    prices = Entries(kind_of(int), None, has_gaps=False, lists_keys=True)


class Board(Record):
    pieces = row(Piece, 4)
    holder: Holder
    lists = row(table(int), 3)
    links = row(link(Piece), 3)


def read_only(record):
    return record._layout.read(record._block, record._offset, False)


def held(holder):
    return holder.piece.cell, list(holder.costs), holder.prices.values()


def holder_of(number):
    return Holder(piece=Piece(cell=number), costs=[number] * number, prices=[number])


@pytest.mark.parametrize("reach", [lambda same: same, read_only, copy.copy, p.unwatched])
def test_a_pointer_that_is_set_again_is_followed_by_every_record_over_it(reach):
    holder = holder_of(1)
    assert held(holder) == (1, [1], [1])
    other = reach(holder)
    for number in (2, 3):
        held(other)
        holder.piece, holder.costs, holder.prices = Piece(cell=number), [7] * number, [number]
        assert held(other) == (number, [7] * number, [number])


def test_a_table_that_was_read_while_empty_can_be_filled():
    holder = Holder()
    assert len(holder.costs) == 0
    holder.costs = [4]
    assert holder.costs == [4]


def test_a_record_written_over_another_brings_its_pointers():
    board = Board(holder=holder_of(1))
    inner = board.holder
    assert held(inner) == (1, [1], [1])
    board.holder = holder_of(2)
    assert held(inner) == (2, [2, 2], [2])


def test_pointers_in_a_row_are_followed_by_its_slices_even_when_the_row_is_gone():
    board = Board(lists=[[1], [2], [3]], links=[Piece(cell=cell) for cell in range(3)])
    other = read_only(board)
    assert (other.lists[1], other.links[1].cell) == ([2], 1)
    lists, links = other.lists[1:], other.links[1:]
    assert (lists[0], links[0].cell) == ([2], 1)
    del other
    assert (board.lists[1], board.links[1].cell) == ([2], 1)
    board.lists[1], board.links[1] = [8, 9], Piece(cell=9)
    assert (lists[0], links[0].cell) == (board.lists[1], board.links[1].cell) == ([8, 9], 9)


def test_slices_of_records_find_their_own_elements_whichever_is_read_first():
    board = Board()
    board.pieces[1:][1:][0].cell = 2
    board.pieces[3].cell = 3
    board.pieces[:2][True].cell = 1
    assert [piece.cell for piece in board.pieces] == [0, 1, 2, 3]
    assert [piece.cell for piece in board.pieces[2:]] == [2, 3]
    for index in (-1, 1):
        with pytest.raises(IndexError, match=f"index {index} is outside 0..0"):
            board.pieces[2:3][index]


def test_values_are_read_afresh_however_they_were_written():
    board = Board()
    piece = board.pieces[1]

    def seen():
        return piece.cell, piece.moves[0], piece.side, piece.colour

    assert seen() == (0, 0, Side.NEAR, "red")
    p.copy(board.pieces[1], Piece(cell=3, moves=[4], side=Side.FAR, colour="blue"))
    assert seen() == (3, 4, Side.FAR, "blue")
    piece.moves.array[0] = 5
    assert piece.moves[0] == 5
    p.clear(board.pieces)
    assert seen() == (0, 0, Side.NEAR, "red")


def test_a_record_that_is_started_again_stays_where_it_is():
    board = Board()
    board.pieces[0].moves[0] = 1
    board.pieces[0].__init__(cell=2)
    for piece in (board.pieces[0], read_only(board).pieces[0]):
        assert (piece.cell, piece.moves[0]) == (2, 0)
    with pytest.raises(TypeError, match="read-only"):
        read_only(board).__init__()


def test_a_loop_over_a_row_sees_what_is_written_meanwhile():
    moves, seen = Piece(moves=[1, 2, 3]).moves, []
    for move in moves:
        seen.append(move)
        moves[2] = 9
    assert seen == [1, 2, 9]


def test_what_was_reached_to_be_written_is_not_given_to_a_reader():
    board = Board()
    for _ in range(3):
        board.pieces[0].cell = board.pieces[0].moves[0] = 1
    for piece in (read_only(board).pieces[0], read_only(board).pieces[:1][0]):
        for _ in range(3):
            with pytest.raises(AttributeError, match="'cell' is read-only here"):
                piece.cell = 2
            with pytest.raises(TypeError, match="this row is read-only here"):
                piece.moves[0] = 2
    with pytest.raises(AttributeError, match="'turns' is read-only here"):
        p.unwatched(read_only(Match())).turns = 1


VALUES = [0, 1, -1, 127, 128, 256, -129, 1 << 31, 1 << 32, 1 << 63, -(1 << 63), 1 << 2000]
VALUES += [True, 0.1, 2.0, 1e300, float("nan"), None, "1", np.int64(300), np.True_, np.float32(2)]


@pytest.mark.parametrize(
    "dtype",
    [bool, int, float, np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.float32],
)
def test_every_way_to_store_a_number_does_what_its_kind_does(dtype):
    cls = record_class("Held", {"before": np.int8, "one": dtype, "many": row(dtype, 2)})
    one, kind = cls._layout.fields["one"], kind_of(dtype)
    usual = np.ones(1, dtype).item()

    def outcome(write, read, value):
        for _ in range(2):
            write(usual)
        try:
            write(value)
        except (TypeError, OverflowError) as error:
            return repr(error), repr(read())
        return None, repr(read())

    record = cls()
    for value in VALUES:
        expected = outcome(
            functools.partial(kind.write, record._block, one.offset),
            lambda: kind.read(record._block, one.offset, True),
            value,
        )
        assert expected[0] is None or expected[1] == repr(usual)
        in_field = functools.partial(setattr, record, "one"), lambda: record.one
        in_row = functools.partial(record.many.__setitem__, 1), lambda: record.many[1]
        assert outcome(*in_field, value) == outcome(*in_row, value) == expected


@pytest.mark.parametrize("name", ["moves", "pieces"])
@pytest.mark.parametrize(("index", "error"), [(-1, IndexError), (4, IndexError), (1.0, TypeError)])
def test_an_index_is_checked_after_the_row_has_been_read(name, index, error):
    items = getattr(Piece() if name == "moves" else Board(), name)
    *_, last = items
    with pytest.raises(error, match="index"):
        items[index]
    with pytest.raises(error, match="index"):
        items[index] = last


def test_nothing_but_fields_and_properties_can_be_set():
    class Caching(Piece):
        @functools.cached_property
        def reach(self):
            return self.cell

    piece = Caching(double=8)
    assert piece.cell == 4
    assert methods_of(Piece).keys() == {"move", "double"}
    with pytest.raises(AttributeError, match="'Caching' object has no attribute 'cel'"):
        piece.cel = 1
    with pytest.raises(AttributeError, match="Did you mean 'cell'"):
        piece.cel  # noqa: B018
    with pytest.raises(AttributeError, match="attribute 'move' is read-only"):
        piece.move = 1
    with pytest.raises(TypeError, match="__dict__"):
        piece.reach  # noqa: B018


def test_a_record_is_never_pickled_without_its_memory():
    for copier in (pickle.dumps, copy.deepcopy):
        with pytest.raises(TypeError, match="cannot pickle"):
            copier(Piece())


def test_a_link_to_too_small_a_record_reads_nothing_beyond_it():
    with pytest.raises(TypeError, match="not a Piece"):
        Holder(piece=Record()).piece  # noqa: B018


def test_a_huge_row_keeps_none_of_its_elements():
    pieces = Row.zeros(row(Piece, 100), 100)
    pieces[99][99].cell = 5
    assert pieces[99][99].cell == 5
    piece = weakref.ref(pieces[99][99])
    assert piece() is None


def test_memory_is_freed_without_waiting_for_the_collector():
    gc.disable()
    try:
        board = Board(holder=holder_of(1), lists=[[1]])
        for _ in range(3):
            assert held(read_only(board).holder) == held(p.unwatched(board).holder)
        assert board.lists[0] == [1]
        assert len(board._block._followers) == 2
        block = weakref.ref(board._block)
        del board
        assert block() is None
    finally:
        gc.enable()
