"""Cards by name."""

import pytest

import balance
from balance.kit import DeckSettings
from tests.core.table import Table


def test_a_name_stands_wherever_a_card_does(tmp_path):
    body = """
    WANTED = ("crow", "anvil")
    START = {"penny": 2, "crow": 1}
    def cost(game, card):
        return game.rules.cards[card].cost
    def dearer(game, card):
        if card == "penny":
            return "anvil"
        return card
    ---
    for card, copies in START.items():
        s.pile.add(card, copies)
    card = s.pile.draw()
    assert card == "crow" and card != "penny" and "crow" == card and card in WANTED
    assert card in ("crow", "penny") and card not in ["anvil"] and card in {"crow", "anvil"}
    assert START[card] == 1 and START.get(s.pile.top, 0) == 2 and card in START
    assert cards["anvil"].cost == cost(game, "anvil") == 4 and game.rules.deck["anvil"] == 2
    assert cards[card].id == "crow" and cards["anvil"].gives == "penny"
    assert cards[card].gives == NO_CARD and dearer(game, s.pile.top) == "anvil"
    assert "Heavy" in cards["anvil"].tags and "Heavy" not in cards[card].tags
    assert cards[card].hit.roll(game.dice) == 5 and not cards["penny"].hit
    s.last = card if s.x else "anvil"
    match s.last:
        case "penny" | "crow":
            s.x = 1
        case "anvil":
            s.x = 2
    for wanted in WANTED:
        s.x += 10 * cost(game, wanted)
    """
    assert Table(tmp_path, body).both()["x"] == 92


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Old Crow,1,7", "Penny,2,0", "Anvil,5,4"], 7105),
        (["Bell,9,9", "Old Crow,2,6", "Anvil,1,4"], 6201),
        (["Anvil,3,4", "Penny,1,0"], 5003),
    ],
)
def test_names_survive_a_sheet_that_reorders_adds_or_removes(rows, expected, tmp_path):
    sheet = tmp_path / "cards.csv"
    sheet.write_text("\n".join(["Card,Count,Cost", *rows]))
    body = """
    s.pile.fill(cards)
    s.seen["crow"] = s.pile.count("crow")
    s.x = 1000 * cards["crow"].cost + 100 * s.seen["crow"] + s.pile.count("anvil")
    """
    assert Table(tmp_path, body).both(deck=sheet)["x"] == expected


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('s.x = s.last == "anvill"', "no card 'anvill'. Did you mean 'anvil'"),
        ('s.x = cards["pennny"].cost', "Did you mean 'penny'"),
        ('if s.x: s.hand.add("anvl")', "Did you mean 'anvil'"),
        ('if s.x: s.hand.add("Old Crow")', "Its id is 'crow'"),
        ('if s.x: s.x = "crows" in s.hand', "Did you mean 'crow'"),
        ('for card in ("penny", "anvul"): s.x += 1', "Did you mean 'anvil'"),
        ('def best():\n    return "crowe"  # here\n---\nif s.x: s.last = best()', "mean 'crow'"),
        ('s.x = s.x == "crow"', "is a bare number"),
        ('for card in range(3): s.x += card in ("crow", "penny")', "is a bare number"),
        ('for card in range(3): s.x += {"crow": 1}.get(card, 0)', "is a bare number"),
        ("if s.pile.draw(): s.x = 1", "neither true nor false.*card != NO_CARD"),
        ('s.x = not cards["penny"].gives', "neither true nor false"),
        ('s.x = cards[0] == "crow"', "The card itself is its .id"),
        ("s.x = cards.crow.cost", r'write cards\["crow"\]'),
        ('s.x = cards[0].name == "Penny"', "Compare the card itself with an id"),
    ],
)
def test_a_wrong_name_is_refused_with_its_line_and_its_cure(body, words, tmp_path):
    table = Table(tmp_path, body)
    for no_compile in (False, True):
        with pytest.raises(balance.BalanceError, match=words) as refusal:
            balance.simulate(table.path, games=2, no_compile=no_compile)
        assert f"line {table.line}" in str(refusal.value)


def test_a_tag_that_no_card_has_draws_a_warning(tmp_path, caplog):
    table = Table(tmp_path, 's.x = "heavy" in cards["anvil"].tags')
    balance.simulate(table.path, games=2, no_compile=True)
    assert f"line {table.line}" in caplog.text
    assert "nothing has 'heavy', as the game is published. Did you mean 'Heavy'?" in caplog.text


def test_cards_that_a_sheet_numbers_go_by_their_names_too(tmp_path):
    sheet = "ID,Name,Count,Cost,Kind\n17,Old Crow,2,5,Tool\nX04,Anvil,3,4,Tool\n"
    (tmp_path / "numbered.csv").write_text(sheet)
    body = """
    class Settings(balance.with_deck("numbered.csv", Card)):
        players: int = 1
    WORTH = {"old_crow": 100, "anvil": 10}
    ---
    s.pile.fill(cards)
    s.hand.add("old_crow")
    assert "17" in s.hand and cards["old_crow"].cost == 5 and game.rules.deck["anvil"] == 3
    s.x = sum(WORTH[card] + (card == "anvil") for card in s.pile)
    """
    assert Table(tmp_path, body).both()["x"] == 233


@pytest.mark.parametrize(
    "body",
    ["s.x = sum(s.pile)", "s.x = max(s.pile)", "s.x = s.pile.top == 2", "s.x = int(s.pile[0])"],
)
def test_a_card_that_is_called_by_a_number_is_not_that_number(body, tmp_path):
    (tmp_path / "ranks.csv").write_text("Name,Count,Cost\n1,1,1\n2,1,2\n10,1,10\n")
    top = """
    class Settings(balance.with_deck("ranks.csv", Card)):
        pass
    ---
    s.pile.fill(cards)
    assert s.pile.top != NO_CARD and s.pile.top >= 0 and "10" in s.pile
    assert max(s.pile, key=lambda card: cards[card].cost) == "10"
    """
    table = Table(tmp_path, top + body)
    with pytest.raises(balance.RunError, match=f"a card is not a number.*line {table.line}"):
        balance.simulate(table.path, games=2, no_compile="sum" not in body)


def test_a_game_plays_whose_cards_have_no_field_for_a_name():
    class Tile(balance.Section):
        worth: int = 0

    class Settings(DeckSettings):
        deck: dict[str, int] = balance.setting({"ore": 2}, "Copies.")
        cards: dict[str, Tile] = balance.setting({"ore": Tile(worth=3)}, "Tiles.")

    class State(balance.Record):
        x: int

    def play(game):
        return balance.WIN if game.rules.cards[0].worth == 3 else balance.LOSS

    game = balance.Game(name="tiles", settings=Settings, state=State, play=play)
    assert balance.simulate(game, games=2, no_compile=True).wins == 2
