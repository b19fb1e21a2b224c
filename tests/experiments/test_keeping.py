"""`--keep`, on a game with two decks: one card of each is drawn, and both must be good."""

import pytest

import balance
from balance import LOSS, WIN, below, next_turn
from tests import lottery
from tests.inputs.samples import refused


class Card(balance.Card):
    deck: str = ""


DECK = {
    "gem": (5, Card(deck="Loot")),
    "junk": (5, Card(deck="Loot")),
    "calm": (4, Card(deck="Events")),
    "storm": (4, Card(deck="Events")),
}


class Settings(balance.with_deck(DECK)):
    pass


def play(game):
    next_turn(game)
    cards = game.rules.cards
    gem, junk, calm, storm = cards[0].count, cards[1].count, cards[2].count, cards[3].count
    is_rich = below(game.dice, gem + junk) < gem
    return WIN if is_rich and below(game.dice, calm + storm) < calm else LOSS


GAME = balance.Game(name="two", settings=Settings, state=lottery.State, play=play)


def tune(keep, vary="deck.*=1..9", game=GAME, **options):
    return balance.tune(game, vary, "win_rate=42%..46%", keep=keep, games=20_000, **options)


def sizes(changes):
    deck = {key: changes.get(f"deck.{key}", count) for key, (count, _) in DECK.items()}
    return deck["gem"] + deck["junk"], deck["calm"] + deck["storm"]


@pytest.mark.parametrize(
    ("keep", "wanted"), [("deck_size.*", (10, 8)), (["deck_size.loot=12", "deck_size.*"], (12, 8))]
)
def test_each_deck_keeps_its_size(keep, wanted, tmp_path):
    result = tune(keep, out=tmp_path / "run")
    answers = [result.changes, *(each["changes"] for each in result.alternatives)]
    assert result.reached
    assert {sizes(each) for each in answers} == {wanted}
    assert f"'Loot' at {wanted[0]} cards" in str(balance.load(tmp_path / "run"))


def test_the_total_alone_lets_cards_move_and_says_so(caplog):
    result = tune("deck_size", ["deck.gem=1..20", "deck.storm=0..9"])
    loot, events = sizes(result.changes)
    assert (loot + events, loot > 10) == (18, True)
    assert "cards may move between the decks" in caplog.text


@pytest.mark.parametrize(
    ("keep", "options", "words"),
    [
        ("deck_size.lot", {}, "Did you mean 'Loot'"),
        ("deck_size.loot=30", {}, "2 to 18 cards"),
        (["deck_size.*", "deck_size=20"], {}, "18 to 18 cards"),
        ("deck_size.*", {"vary": "cards.gem.deck=Loot,Events"}, "cards.gem.deck"),
        ("deck_size.*", {"game": lottery.game}, "no field 'deck'"),
    ],
)
def test_refusals(keep, options, words):
    with refused(words):
        tune(keep, **options)
