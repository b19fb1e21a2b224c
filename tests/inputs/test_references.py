"""Finding the references in a formula."""

import pytest

from balance.inputs.sheets.xlsx.references import TablePart, shifted, tokens


@pytest.mark.parametrize(
    ("formula", "filled"),
    [
        ("A1+$A1+A$1+$A$1", "B3+$A3+B$1+$A$1"),
        ("SUM(A:A, 1:1,\n  $B2:C$9)", "SUM(B:B, 3:3,\n  $B4:D$9)"),
        ("'It''s A1!'!A1&Колода!A1&[1]Old!A1", "'It''s A1!'!B3&Колода!B3&[1]Old!B3"),
        ("Deck!A1:Deck!A2", "Deck!B3:B4"),
        ("A1:INDEX(A:A,2)", "B3:INDEX(B:B,2)"),
        ('"say ""A1"""&INDIRECT("A1")', None),
        ("LOG10(1E5)+1.5E+3+ZZZ1+A1_rate+rate.A1+Q1!Name", None),
        ("Cards[[#This Row],[A1]]+Cards[B2 '[C3']]", None),
    ],
)
def test_a_formula_filled_two_down_and_one_across(formula, filled):
    assert shifted(formula, 2, 1) == (filled or formula)


def test_the_parts_of_a_table():
    assert list(tokens("Cards[[#This Row],[A]:[B'#]]+[@Count]+Cards[#All]")) == [
        TablePart("Cards", ["A", "B#"], True),
        TablePart("", ["Count"], True),
        TablePart("Cards", [], False),
    ]
