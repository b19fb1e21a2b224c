import pytest

from balance.inputs import parse_games, parse_range, parse_rate, parse_values, split_assignment
from tests.inputs.samples import refused


@pytest.mark.parametrize(
    "text", ["1M", "1m", "1e6", "1000k", "1,000,000", "1 000 000", "1_000_000", 1e6]
)
def test_a_million_games(text):
    assert parse_games(text) == 1_000_000
    assert type(parse_games(text)) is int


@pytest.mark.parametrize(
    "text", ["0", "-5", "2.5", "1,5M", "many", "", "inf", "nan", "1e99", "100.000", True]
)
def test_not_a_number_of_games(text):
    with refused("games"):
        parse_games(text)


def test_rates():
    assert [parse_rate(each) for each in ("60%", "0.6", 0.6, "0.1 %")] == [0.6, 0.6, 0.6, 0.001]
    with refused("60%", "0.6"):
        parse_rate("60")
    with refused("0% to 100%"):
        parse_rate("120%")


def test_an_assignment_is_cut_at_the_first_equals_sign():
    assert split_assignment("strategy = a:b=1") == ("strategy", "a:b=1")
    with refused("KEY=VALUE"):
        split_assignment("players")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("10..13", [10, 11, 12, 13]),
        ("10..30:5", [10, 15, 20, 25, 30]),
        ("10..25:10", [10, 20, 25]),
        ("-1..1, 7", [-1, 0, 1, 7]),
        ("0..0.5", [0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5]),
        ("0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("10%,20%", [0.1, 0.2]),
        ("keep-range,close-in", ["keep-range", "close-in"]),
        ("a:x=1,y=2,b,../c.py", ["a:x=1,y=2", "b", "../c.py"]),
        ("[1,2],[3]", ["[1,2]", "[3]"]),
    ],
)
def test_values(text, values):
    assert repr(parse_values(text)) == repr(values)


@pytest.mark.parametrize(
    "text", ["0..1e15", "5..1", "1..", "1..5:0", "1...5", "1,,2", "", "1,000", "[1"]
)
def test_bad_values(text):
    with refused(text):
        parse_values(text)


def test_ranges():
    assert parse_range("55%..70%") == (0.55, 0.7)
    assert parse_range("..45") == (None, 45)
    assert parse_range("30..") == (30, None)
    assert parse_range("6") == (6, 6)
    with refused("both ends"):
        parse_range("55..70%")
    for text in ("..", "a..b", "9..3", "1...5"):
        with refused(text):
            parse_range(text)
