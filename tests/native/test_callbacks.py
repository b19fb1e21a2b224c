"""Compiled code calls plain Python."""

import gc

import pytest

from balance.native import compiled
from balance.native.callbacks import Callbacks
from balance.native.primitives import Call, Listener, invoke, tell
from balance.native.records import Record


class Table(Record):
    stake: int
    decide: Call
    listener: Listener


@compiled
def ask(table):
    return invoke(table.decide)


def asked(function):
    table, callbacks = Table(stake=7), Callbacks()
    table.decide.bind(function, table)
    callbacks.adopt(table.decide)
    gc.collect()
    return ask(table), callbacks.error


@pytest.mark.parametrize(
    ("factor", "answer"), [(-1, -7), (2**40, 7 * 2**40), (2**70, 2**63 - 1), (-(2**70), -(2**63))]
)
def test_an_answer_comes_back_and_a_huge_one_does_not_wrap_round(factor, answer):
    assert asked(lambda table: table.stake * factor) == (answer, None)


@pytest.mark.parametrize(
    ("function", "raised"), [(lambda table: 1 // 0, ZeroDivisionError), (str, TypeError)]
)
def test_an_exception_is_kept_and_gives_no_possible_choice(function, raised):
    answer, error = asked(function)
    assert answer == -(2**63)
    assert isinstance(error, raised)


def test_a_listener_hears_what_is_told():
    @compiled
    def narrate(table):
        tell(table, "ставит {} of {}", table.stake, -1)

    table, callbacks, heard = Table(stake=7), Callbacks(), []
    table.listener.on = True
    callbacks.listen(table.listener, lambda *event: heard.append(event))
    narrate(table)
    assert heard == [("ставит {} of {}", (7, -1))]
