"""Boards as text."""

from balance.core.drawing import Drawing, Edge, Piece, Tile
from balance.report import board_text


def test_edges_lie_between_their_cells_and_the_last_piece_is_on_top():
    drawing = Drawing(
        "Hut",
        3,
        2,
        {(0, 0): Tile("start"), (2, 1): Tile("wall")},
        [
            Edge((1, 0), (0, 0), "door"),
            Edge((1, 0), (1, 1), "sealed"),
            Edge((2, 0), (3, 0), "wall"),
        ],
        [Piece((1, 1), "item", "k", "key"), Piece((1, 1), "player", "Я", "Яна")],
        "Яна has 3 lives.",
    )
    assert board_text(drawing).splitlines() == [
        "Hut",
        "     0   1   2",
        "       +       +",
        " 0  (s)/ .   . |",
        "       +XXX+   +",
        " 1   .   Я  ###",
        "Яна has 3 lives.",
        "Я Яна   k key   ### wall   (s) start   | --- wall   / -/- door",
        "X XXX boarded up",
    ]


def test_a_board_without_edges_has_no_lines_between_its_rows():
    assert board_text(Drawing("", 2, 2)).splitlines() == ["     0   1", " 0   .   .", " 1   .   ."]
