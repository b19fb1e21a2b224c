"""Decisions among cards, seats and named options, and the order of the seats."""

import pytest

import balance
from tests.core.table import Table

CHOICES = """
def affordable(view, card):
    return view.rules.cards[card].cost > 0
def not_me(view, seat):
    return seat != view.seat
def not_rock(view, option):
    return option != "rock" or view.seat == 0
BUY = Decision("buy", "A card.", CARDS, affordable, may_pass=True)
ROB = Decision("rob", "A seat.", SEATS, not_me)
SHOW = Decision("show", "A sign.", ["rock", "paper", "scissors"], not_rock, together=True)
def buy(view):
    return view.params.want
def rob(view):
    return rivals(view, view.seat)[0]
def show(view):
    return "rock" if view.seat == 0 else "paper"
DECISIONS = [BUY, ROB, SHOW]
want = balance.Param("crow", "What to buy.", words=CARDS)
STRATEGIES = [balance.Strategy("set", "", params={"want": want}, buy=buy, rob=rob, show=show)]
MEASURES = [balance.Category("bought", "Bought", "card", optional=True),
            balance.Category("robbed", "Robbed", "seat")]
---
eliminate(game, 1)
next_turn(game)
card = BUY(game, 0)
if card != PASS:
    game.measures.bought = card
game.measures.robbed = ROB(game, 0)
signs = SHOW(game)
assert signs[1] is None
s.x = (signs[0] == "rock") + 10 * (signs[2] == "paper")
"""


def test_choices_are_made_and_told_by_name(tmp_path):
    table = Table(tmp_path, CHOICES)
    measures = table.both(strategy="set:want=anvil")
    assert (measures["bought.anvil"], measures["robbed.3"], measures["x"]) == (1, 1, 11)
    listed = " ".join(str(balance.strategies(table.path)).split())
    assert "What to buy. (a card)" in listed
    assert 'A sign. ("rock" or "paper" or "scissors")' in listed
    story = str(balance.replay(table.path))
    for words in ("buy: Old Crow", "rob: Seat 3", "show: rock", "show: paper"):
        assert words in story
    assert "buy: pass" in str(balance.replay(table.path, strategy="set:want=none"))
    with pytest.raises(balance.RunError, match="illegal choice Penny"):
        balance.simulate(table.path, games=2, strategy="set:want=penny")
    with pytest.raises(balance.InputError, match="Did you mean 'anvil'"):
        balance.simulate(table.path, games=2, strategy="set:want=anvl")


@pytest.mark.slow
def test_random_play_is_even_over_what_is_legal_and_offers_an_added_card(tmp_path):
    sheet = tmp_path / "cards.csv"
    sheet.write_text("Card,Count,Cost\nPenny,1,0\nAnvil,1,4\nOld Crow,1,5\nBell,1,2\n")
    table = Table(tmp_path, CHOICES)
    table.both(games=30, strategy="random", deck=sheet, settings={"players": 4})
    result = balance.simulate(
        table.path, games=20_000, strategy="random", deck=sheet, settings={"players": 4}
    )
    found = result.to_dict()["measures"]
    assert found["bought.penny"] == found["robbed.1"] == found["robbed.2"] == 0
    assert found["bought.bell"] == pytest.approx(1 / 3, abs=0.015)
    assert found["robbed.4"] == pytest.approx(1 / 2, abs=0.015)
    assert found["x"] == pytest.approx(1 / 3 + 10 / 2, abs=0.15)


def test_seats_that_choose_together_all_see_the_table_as_it_was(tmp_path):
    body = """
    PICK = Decision("pick", "A card.", CARDS, together=True)
    def copy_the_last(view):
        return "crow" if view.state.last == NO_CARD else "penny"
    DECISIONS, STRATEGIES = [PICK], [balance.Strategy("spy", "", pick=copy_the_last)]
    ---
    for card in PICK(game):
        s.last = card
        s.x += card == "crow"
    """
    assert Table(tmp_path, body).both()["x"] == 3


def test_turns_skip_the_eliminated_and_can_run_backwards(tmp_path):
    body = """
    while next_turn(game) and game.turns <= 6:
        s.x = 10 * s.x + game.seat
        if game.turns == 1:
            eliminate(game, 1)
        if game.turns == 3:
            reverse_order(game)
            assert list(rivals(game, 3)) == [2, 0, 4] and seat_after(game, 2) == 0
        if game.turns == 5:
            eliminate(game, game.seat)
    assert list(seats_left(game)) == [2, 3, 4] and len(seats_left(game)) == 3
    assert 1 not in seats_left(game)
    """
    assert Table(tmp_path, body).both(settings={"players": 5})["x"] == 23204


@pytest.mark.parametrize("answer", ["True", "None", "None if view.state.x == 0 else 1"])
@pytest.mark.slow
def test_only_a_choice_will_do_for_an_answer(answer, tmp_path):
    body = f"""
    PICK = Decision("pick", "A card.", CARDS, may_pass=True)
    def pick(view):
        return {answer}
    DECISIONS, STRATEGIES = [PICK], [balance.Strategy("odd", "", pick=pick)]
    ---
    s.last = PICK(game, 0)
    """
    for no_compile in (False, True):
        with pytest.raises(balance.BalanceError, match="or PASS if it has may_pass"):
            balance.simulate(Table(tmp_path, body).path, games=2, no_compile=no_compile)


def test_a_seat_that_is_out_makes_no_bid(tmp_path):
    body = """
    BID = Decision("bid", "Coins.", range(1, 4), together=True)
    DECISIONS, STRATEGIES = [BID], [balance.Strategy("rising", "", bid=lambda view: view.seat + 1)]
    ---
    tell(game, "Bidding opens.")
    bids = BID(game)
    s.x = 100 * sum(bids) + 10 * bids.index(max(bids)) + (bids[0] < bids[1])
    eliminate(game, 1)
    bids = BID(game)
    assert bids[1] is None and min(bids[seat] for seat in seats_left(game)) == 1
    """
    table = Table(tmp_path, body)
    assert table.both()["x"] == 621
    assert "Seat 3, bid: 3.\nSeat 2 is out of the game." in str(balance.replay(table.path))
    with pytest.raises(balance.RunError, match="None"):
        balance.simulate(Table(tmp_path, body + "s.x = sum(bids)").path, games=2)


def test_a_misspelt_option_is_refused_at_the_strategys_line(tmp_path):
    body = """
    ACT = Decision("act", "What to do.", ["attack", "rest"])
    def act(view):
        return "rest" if view.seats else "atack"  # here
    DECISIONS, STRATEGIES = [ACT], [balance.Strategy("calm", "", act=act)]
    ---
    ACT(game, 0)
    """
    table = Table(tmp_path, body)
    with pytest.raises(balance.InputError, match=f"line {table.line}: .*Did you mean 'attack'"):
        balance.simulate(table.path, games=2)
