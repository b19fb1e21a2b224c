"""A memo gives the answer that was remembered, or none."""

import math
import threading

import pytest

import balance
from balance.kit import Memo
from balance.native import compiled
from tests.conftest import EXAMPLES

NUMBERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 0, 1)]


def test_it_tells_topics_and_parts_apart():
    memo = Memo.of(megabytes=1)
    questions = [(memo.topic(*numbers), part) for numbers in NUMBERS for part in (0, 1, 255)]
    for answer, question in enumerate(questions):
        assert math.isnan(memo.recall(*question))
        memo.remember(*question, answer / 3)
    assert [memo.recall(*each) for each in questions] == [n / 3 for n in range(len(questions))]
    with pytest.raises(IndexError, match="0 to 255"):
        memo.recall(memo.topic(0, 0, 0), 256)


def test_neighbours_crowd_out_the_oldest():
    memo = Memo.of(megabytes=1)
    topic = memo.topic(1, 2, 3)
    for part in range(5):
        memo.remember(topic, part, 10.0 * part)
    assert math.isnan(memo.recall(topic, 0))
    assert [memo.recall(topic, part) for part in range(1, 5)] == [10, 20, 30, 40]


def wrong_answers(memo, first):
    """Eight parts fight over four places."""
    topic, wrong = memo.topic(1, 2, 3), 0
    for step in range(2_000_000):
        part = (first + step * step // 7) % 8
        answer = memo.recall(topic, part)
        if math.isnan(answer):
            memo.remember(topic, part, part)
        else:
            wrong += answer != part
    return wrong


def test_threads_that_write_at_once_get_no_wrong_answer():
    memo, count, found = Memo.of(megabytes=1), compiled(wrong_answers), []
    count(memo, 0)
    threads = [
        threading.Thread(target=lambda first=first: found.append(count(memo, first)))
        for first in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [0] * 4


REMEMBERING = """
import math

import balance
from balance.kit import Memo

MEMO = Memo.of(megabytes=1)


class Tables(balance.Record):
    memo: Memo


def limit(view):
    memo = view.tables.memo
    topic = memo.topic(view.round, 0, 0)
    if math.isnan(memo.recall(topic, 0)):
        memo.remember(topic, 0, 10 + view.round)
    return memo.recall(topic, 0)


def make(settings, rules, params):
    return Tables(memo=MEMO)


strategy = balance.Strategy(
    "remembering",
    tables=Tables,
    make_tables=make,
    roll_again=lambda view: view.state.at_stake < limit(view),
)
"""


def test_a_users_strategy_may_have_one_and_its_run_can_be_resumed(tmp_path):
    pig = EXAMPLES / "pig.py"
    (tmp_path / "memo.py").write_text(REMEMBERING)
    (tmp_path / "plain.py").write_text(REMEMBERING.replace("< limit(view)", "< 10 + view.round"))
    options = {"strategy": tmp_path / "memo.py", "out": tmp_path / "run"}
    balance.simulate(pig, games=100, **options)
    resumed = balance.simulate(pig, games=300, **options)
    plain = balance.simulate(pig, games=300, strategy=tmp_path / "plain.py", no_compile=True)
    assert (resumed.wins, resumed.mean_turns) == (plain.wins, plain.mean_turns)
