"""The manual's whist, followed card by card from its replays."""

import re

import pytest

import balance
from tests.conftest import EXAMPLES

WHIST = EXAMPLES / "whist.py"
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"]


def hands_of(story):
    """For each deal: the dealer, the card turned up, and every card played with its seat."""
    for text in re.split(r"(?=Seat \d deals)", story)[1:]:
        dealer, *turned = re.match(
            r"Seat (\d) deals, and turns up the (\w+) of (\w+)", text
        ).groups()
        cards = re.findall(r"Seat (\d), play: (\w+) of (\w+)", text)
        yield int(dealer), tuple(turned), [(int(seat), *card) for seat, *card in cards]


def tricks_of_first_team(dealer, turned, cards):
    assert len({card[1:] for card in cards}) == 52
    assert (dealer, *turned) in cards
    leader, tricks = dealer % 4 + 1, 0
    for start in range(0, 52, 4):
        trick, led = cards[start : start + 4], cards[start][2]
        assert [seat for seat, *_ in trick] == [(leader + at - 1) % 4 + 1 for at in range(4)]
        for seat, _, suit in trick:
            assert suit == led or (seat, led) not in [card[::2] for card in cards[start:]]
        ranked = [(suit == turned[1], suit == led, RANKS.index(rank)) for _, rank, suit in trick]
        leader = trick[ranked.index(max(ranked))][0]
        tricks += leader % 2
    return tricks


@pytest.mark.parametrize("strategy", ["random", "partner"])
def test_it_is_played_and_scored_by_the_rules(strategy):
    options = {"strategy": strategy, "no_compile": True}
    table = balance.simulate(WHIST, games=4, **options).table
    for row in table.to_dict("records"):
        story = " ".join(balance.replay(WHIST, row["game"], **options).table.event)
        tricks = [tricks_of_first_team(*hand) for hand in hands_of(story)]
        ours = sum(max(each - 6, 0) for each in tricks), sum(each > 6 for each in tricks)
        theirs = sum(max(7 - each, 0) for each in tricks), sum(each < 7 for each in tricks)
        assert len(tricks) == 4
        assert row["outcome"] == ("tie" if ours == theirs else "win" if ours > theirs else "loss")
        assert row["winning_margin"] == abs(ours[0] - theirs[0])
