"""Where compiled code cannot give Python's answer, it stops on the line. `n` is 3."""

import pytest

from balance.native import CompileError, Unfaithful
from balance.native.errors import Endless, line_of
from tests.native.snippets import Snippet

INT8 = "a = np.full(2, 100, np.int8)\n"

ONLY_COMPILED = [
    ("return 2**62 + 2**62 - 3 + n + n * 2**61", "64 bits"),
    ("return -(2**63 - 1) - n", "64 bits"),
    ("return n * 2**62", "64 bits"),
    ("return n**40", "64 bits"),
    ("return n << 62", "64 bits"),
    ("return abs(-(2**63 - 3) - n)", "64 bits"),
    ("return (-(2**63 - 3) - n) // (2 - n)", "64 bits"),
    ("return int(n * 1e19)", "64 bits"),
    ("return sum([2**62, n * 2**61])", "64 bits"),
    ("return n * 0x9E3779B97F4A7C15 > 0", "64 bits"),
    ("return 2 ** (2 - n)", "negative power"),
    ("return max(n**39, 0.5)", "hold it exactly"),
    ("def apply(f, n):\n    return f(n)\n---\nreturn apply(lambda v: v**40, n)", "64 bits"),
    (INT8 + "return a[0] + a[1]", "int8"),
    (INT8 + "return (a[0] + n) * 2", "int8"),
    (INT8 + "return (a * n)[0]", "int8"),
    (INT8 + "return sum(a)", "int8"),
    ("a = np.ones(2, np.bool_)\nreturn a[0] + a[1]", "bool"),
    ("scores = [0, 0]\nscores[1] += n / 2", "whole numbers"),
    ("seen = [False]\nseen[0] += n", "True and False"),
    ("seen = {1: False}\nseen[1] = n", "True and False"),
    (
        "def f(n):\n    return n**40  # here\n---\ntry:\n    f(n)\nexcept Exception:\n    pass",
        "64 bits",
    ),
]
BOTH_WAYS = [
    ("if n < 1:\n    bonus = 3\nreturn bonus", UnboundLocalError),
    ("for die in range(n - 3):\n    pass\nreturn die", UnboundLocalError),
    (INT8 + "a[0] = 125 + n", OverflowError),
    ("a = np.zeros(2, np.uint8)\na[:] = 2 - n", OverflowError),
    (INT8 + "a.fill(125 + n)", OverflowError),
    (INT8 + "a[:] = [1, 125 + n]", OverflowError),
    (INT8 + "a += 125 + n", OverflowError),
    ("return np.int8(125 + n)", OverflowError),
    ("return math.sqrt(-n)", ValueError),
    ("return math.log(n - 3)", ValueError),
    ("return 1 << -n", ValueError),
    ("for _ in range(n / 3):  # here\n    pass", TypeError),
    ("unused = [n for _ in range(2)]\nunread = s.dice[n + 2]", IndexError),
    ("return s.dice.index(n + 1)", ValueError),
    ("s.dice = [n] * 6", IndexError),
    ("s.dice[:2] = [1, 2, n]", ValueError),
    ("s.time = n", ValueError),
    ("s.x = s.held", TypeError),
    ("TABLE = {1: 2}\n---\nreturn TABLE[n]", KeyError),
    ("return max(die for die in s.dice if die > 9)", ValueError),
    ("return next(die for die in s.dice if die > 9)", StopIteration),
    (
        "def is_a(word, text):\n    return word == text  # here\n---\nis_a(s.time, 'dya')",
        ValueError,
    ),
]
ENDLESS = [
    "while s.x < 10:  # here\n    s.x = sum(die for die in s.dice) % 7",
    "while True:  # here\n    for die in range(1000):\n        s.x = die",
    "for _ in range(n):\n    for step in range(10**17):  # here\n        s.x ^= step * s.x & 7",
    "while n:  # here\n    try:\n        s.x = 1\n    except Exception:\n        pass",
    "def f(n):\n    return 0 if n < 0 else f(n + 1)  # here\n---\nreturn f(n)",
    "def f(n):\n    return 1 if n < 2 else f(n - 1) ^ f(n - 2)  # here\n---\nreturn f(n * 99)",
]


@pytest.mark.parametrize(("text", "cause"), ONLY_COMPILED)
def test_what_compiled_code_cannot_hold_stops_it(text, cause, tmp_path):
    snippet = Snippet(tmp_path, text)
    with pytest.raises(Unfaithful, match=cause) as stop:
        snippet.compiled()
    assert (stop.value.file, stop.value.line) == (snippet.module.__file__, snippet.marked_line)


@pytest.mark.parametrize(("text", "error"), BOTH_WAYS)
def test_what_python_raises_is_raised(text, error, tmp_path):
    snippet = Snippet(tmp_path, text)
    with pytest.raises(error):
        snippet.plain()
    with pytest.raises(error) as stop:
        snippet.compiled()
    assert line_of(stop.value).number == snippet.marked_line


@pytest.mark.parametrize("text", ENDLESS)
def test_what_would_never_end_is_stopped(text, tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_TURN_SECONDS", "0.4")
    snippet = Snippet(tmp_path, text)
    with pytest.raises(Endless) as stop:
        snippet.compiled()
    assert stop.value.line == snippet.marked_line


def test_an_array_is_not_filled_with_what_it_cannot_hold(tmp_path):
    """In plain Python this depends on the version of NumPy: 2.0 wraps round."""
    with pytest.raises(OverflowError):
        Snippet(tmp_path, "a = np.full(2, 125 + n, np.int8)").compiled()


def test_a_list_that_grows_for_ever_does_not_fill_the_memory(tmp_path):
    with pytest.raises(Endless, match="list grows"):
        Snippet(tmp_path, "seen = [True]\nwhile n:\n    seen.append(True)").compiled()


def test_records_that_must_all_be_kept_have_a_limit(tmp_path):
    with pytest.raises(Unfaithful, match="256 MB"):
        Snippet(tmp_path, "return len([Deck() for _ in range(n * 10**5)])").compiled()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = [1, 2]\nx += [n / 2]", "fill it with 0.0"),
        ("x = [(1, 2)]\nx[0] = (1, n / 2)", "write 1.0 for 1"),
        ("return ~(n > 1)", "write `not`"),
        ("return s.time in ('day', 'nihgt')", "Did you mean 'night'"),
        ("return s.time not in {'day', 'nihgt'}", "Did you mean 'night'"),
        ("return s.phase == 5", "Phase.DAWN"),
        ("LIST = [3, 4]\n---\nreturn LIST == (n, 4)", "a list is compared with a tuple"),
        ("x = 1\nif n:\n    x = 'a'\nreturn x", "'x' is a whole number and text"),
        ("s.x = 1\nreturn nothing", "nothing called 'nothing'"),
        ("THING = object()\n---\nreturn THING", "use a Record or a NamedTuple"),
        ("MIXED = {1: 2, 3: 'a'}\n---\nreturn MIXED[n]", "it holds int and str"),
        ("return s.best + n", "no + for a Seat and a whole number"),
        ("first, *rest = s.dice", "items[1:]"),
    ],
)
def test_what_would_not_mean_the_same_is_refused_in_our_words(text, cause, tmp_path):
    snippet = Snippet(tmp_path, text)
    with pytest.raises(CompileError) as refusal:
        snippet.compiled()
    assert cause in str(refusal.value)
    assert refusal.value.line.number == snippet.marked_line
