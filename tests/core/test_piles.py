"""Piles, hands and markets. The games assert as they play, compiled and plain."""

import pytest

import balance
from tests.core.table import Table


def test_a_pile_is_a_container_with_a_top_and_a_bottom(tmp_path):
    body = """
    def digits(pile):
        number = 0
        for card in pile:
            number = 10 * number + card + 1
        return number
    ---
    pile = s.pile
    assert not pile and len(pile) == 0 and pile.top == pile.bottom == pile.draw() == NO_CARD
    pile.add("penny", 2)
    pile.add("anvil")
    pile.add_to_bottom("crow")
    assert pile and len(pile) == 4 and digits(pile) == 2113
    assert pile.top == "anvil" and pile.bottom == "crow" and pile[1] == "penny"
    assert pile.peek(3) == "crow" and pile.peek(4) == NO_CARD and pile.count("penny") == 2
    pile.insert(2, "anvil")
    pile.remove("anvil")
    assert digits(pile) == 1213 and "anvil" in pile and NO_CARD not in pile
    assert sum(cards[card].cost for card in pile) == 9 and max(pile) == 2
    assert max(pile, key=lambda card: cards[card].cost) == "crow"
    assert [card for card in pile][1] == "anvil" and sorted(pile)[0] == "penny"
    assert pile.deal(s.other, 2) == 2 and digits(s.other) == 21 and digits(pile) == 13
    s.other.move_all(pile)
    assert digits(pile) == 2113 and not s.other
    assert pile.draw_bottom() == "crow" and draw(pile) == "anvil"
    pile.move("penny", s.other)
    put(pile, "crow")
    pile.add("penny")
    for card in pile:
        if card == "penny":
            pile.remove(card)
    assert digits(pile) == 3
    assert pile.deal(s.hand, 5, s.other) == 2 and not pile and not s.other and len(s.hand) == 2
    s.other.add("anvil")
    assert pile.draw(s.other) == "anvil" and pile.draw(s.other) == NO_CARD
    pile.fill(cards)
    assert len(pile) == 9 and pile.count("anvil") == 2
    pile.fill(cards, deck="side")
    assert digits(pile) == 333
    while pile:
        s.x += cards[pile.draw()].cost
    """
    assert Table(tmp_path, body).both()["x"] == 15


def test_a_hand_counts_its_cards_and_a_market_refills(tmp_path):
    body = """
    hand, market, pile = s.hand, s.market, s.pile
    assert not hand and hand.draw(game.dice) == NO_CARD and NO_CARD not in hand
    hand.add("crow", 2)
    hand.add("penny", 3)
    assert len(hand) == 5 and len(hand.kinds) == 2 and hand.count("crow") == 2
    assert list(hand) == [0, 0, 0, 2, 2] and list(hand.kinds) == [0, 2] and "anvil" not in hand
    for card in hand:
        if card == "penny":
            hand.move(card, s.bag)
    assert list(hand) == [2, 2] and len(s.bag) == 3
    hand.swap(s.bag)
    assert list(hand) == [0, 0, 0] and hand.draw(game.dice) == "penny" and len(hand) == 2
    s.bag.move_all(hand)
    hand.remove("crow", 2)
    assert list(hand.kinds) == [0] and not s.bag
    hand.add("anvil", 20)
    hand.move_all(pile)
    assert not hand and len(pile) == 22 and pile.count("anvil") == 20
    hand.refill(pile, 3)
    hand.refill(pile, 2)
    assert len(hand) == 3 and len(pile) == 19
    s.bag.fill(cards, "main")
    assert list(s.bag) == [0, 0, 0, 0, 1, 1]
    pile.clear()
    for card in ("penny", "crow", "anvil", "penny"):
        pile.add(card)
    market.refill(pile, 3)
    assert list(market) == [2, 1, 0]
    market.take("anvil", pile)
    assert list(market) == [2, 0, 0]
    market.take("crow", pile)
    s.x = len(market)
    """
    assert Table(tmp_path, body).both()["x"] == 2


def test_hundreds_of_kinds_of_card_are_dealt_and_counted(tmp_path):
    sheet = tmp_path / "many.csv"
    sheet.write_text("Card,Count,Cost\n" + "".join(f"c{n},3,{n}\n" for n in range(200)))
    body = """
    s.other.fill(cards)
    assert s.pile.deal(s.hand, 1000, s.other) == 600 and len(s.hand.kinds) == 200
    s.hand.move_all(s.pile)
    s.pile.shuffle()
    s.pile.move_all(s.bag)
    s.x = sum(cards[card].cost for card in s.bag)
    """
    assert Table(tmp_path, body).both(deck=sheet)["x"] == 3 * sum(range(200))


def test_each_game_starts_with_every_row_in_use_empty(tmp_path):
    body = """
    assert len(s.seen) == len(CARDS) == 3 and len(s.owned) == len(SEATS) == 3 and s.last == NO_CARD
    for seat in SEATS:
        s.piles[seat].add("crow")
        game.private[seat].add("crow")
        s.x += len(s.piles[seat]) + len(game.private[seat])
        for card in CARDS:
            s.owned[seat][card] += 1
    s.seen["crow"] += 100
    s.last = "anvil"
    s.x += sum(s.seen) + sum(sum(each) for each in s.owned)
    """
    assert Table(tmp_path, body).both(games=5)["x"] == 6 + 100 + 9


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('s.pile.remove("crow")', "not there to be removed"),
        ('s.hand.remove("crow")', "not there to be removed"),
        ("s.hand.add(s.pile.draw())", "this is NO_CARD"),
        ("s.x = s.pile[0]", "no card at this depth"),
        ('s.pile.add("crow", 1001)', "can hold 1,000 cards"),
        ("s.x = s.seen[3]", "index 3 is outside 0..2"),
    ],
)
@pytest.mark.slow
def test_a_slip_stops_the_run_at_its_line(line, words, tmp_path):
    table = Table(tmp_path, line)
    for no_compile in (False, True):
        with pytest.raises(balance.RunError, match=f"{words}.*line {table.line}"):
            balance.simulate(table.path, games=2, no_compile=no_compile)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("s.pile.deal(3, s.hand)", r"do not fit deal\(to, count=1, discards=None\)"),
        ("s.pool.roll(3, 6)", r"do not fit roll\(stream, dice, sides=6\)"),
        ('s.hand.add(2, cards["anvil"].id)', "order of the arguments"),
        ('s.pile.insert(cards["penny"].id, 2)', "order of the arguments"),
        ("s.x = s.pile.top.cost", r"its figures are in rules.cards\[card\]"),
        ("s.x = len(s.pile[:3])", r"list\(pile\)\[:3\]"),
        ('s.x = cards["crow"].hit', r"call its roll\(\)"),
        ("s.x = s.pile.draw() is None", "an empty pile gives balance.NO_CARD"),
    ],
)
@pytest.mark.slow
def test_a_wrong_use_is_named(line, words, tmp_path):
    table = Table(tmp_path, line)
    with pytest.raises(balance.BalanceError, match=words) as refusal:
        balance.simulate(table.path, games=2)
    assert f"line {table.line}" in str(refusal.value)


def test_hands_are_never_copied_by_assigning_them(tmp_path):
    table = Table(tmp_path, "game.private[0], game.private[1] = game.private[1], game.private[0]")
    for no_compile in (False, True):
        with pytest.raises(balance.BalanceError, match=r"hand\.swap") as refusal:
            balance.simulate(table.path, games=2, no_compile=no_compile)
        assert "runs as plain Python" not in str(refusal.value)
