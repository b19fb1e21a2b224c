"""The published figures, the board's drawing, zones, and what is refused."""

from collections import Counter

import pytest
from pydantic import ValidationError

from balance.games.zombies.board import read_board
from balance.games.zombies.game import game

from .table import NO_CARDS, settings

PUBLISHED = game.published_settings
TINY = "S   .   .\n      +-D-+\n.   . | a\n      +---+\n.   .   T"

HELD = ("absorbs", "respins", "peeks", "move_bonus")


def test_the_published_deck():
    groups = Counter()
    for key, count in PUBLISHED.deck.items():
        groups[PUBLISHED.cards[key].group] += count
    assert groups == {"monsters": 28, "weapons": 11, "items": 16}
    assert (PUBLISHED.seat_count(), PUBLISHED.turn_limit()) == (4, 1200)
    assert (PUBLISHED.warnings(), PUBLISHED.unwinnable(), PUBLISHED.missing_cards()) == (
        [],
        None,
        [],
    )


def test_the_published_board():
    board = PUBLISHED.plan
    assert Counter(board.edges.values()) == {"wall": 38, "door": 7, "window": 6}
    assert (board.width, board.height, len(board.marked("bhklr"))) == (12, 12, 63)
    assert [board.xy(cell) for cell in board.marked("ST")] == [
        (8, 1),
        (9, 1),
        (10, 1),
        (0, 11),
        (1, 11),
    ]
    assert min(board.from_start[cell] for cell in board.marked("T")) == 17


def test_the_spinner_is_unequal():
    rules = game.make_rules(PUBLISHED)
    shown = Counter(zip(rules.number_at, rules.symbol_at, strict=True))
    assert shown == {(1, 0): 110, (2, 1): 110, (3, 2): 70, (4, 3): 70}


@pytest.mark.parametrize(
    "text",
    [
        TINY.replace("\n", "  \r\n"),
        f"\n\n{TINY}\n\n",
        "".join(f"    {line}\n" for line in TINY.splitlines()),
    ],
    ids=["spaces and CRLF", "blank lines", "indented"],
)
def test_a_drawing_may_be_untidy(text):
    board = read_board(text)
    assert board.marks == "S....a..T"
    assert board.edges == {(2, 5): "door", (4, 5): "wall", (5, 8): "wall"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("S   .   T\n\n.   .", "line 3 .* ragged: this row has 2 cells, the first 3"),
        ("S   . | T", r"the truck at \(2, 0\) cannot be reached"),
        ("S   T | .", r"the cell at \(2, 0\) cannot be reached"),
        ("S   #   T", r"the truck at \(2, 0\) cannot be reached"),
        ("S   .   .", "no truck"),
        (".   .   T", "no start"),
        ("S   X   T", "'X' in column 5 is not a cell"),
        ("S . . . T", "'.' in column 3 is out of place"),
        ("S   T\n.   .", "line 2 .* out of place"),
        ("S   T\n  D\n.   .", "'D' in column 3 is out of place"),
        ("+---+\nS   T", "outer edge is not drawn"),
        ("S   T\n-----", "outer edge is not drawn"),
        ("S   T\n\n\n\n.   .", "line 3 .* a row of cells is missing"),
        ("S\tT", "tab"),
        ("", "a row of cells is missing"),
        ("S   T" + "   ." * 23, "25 × 1, and the limit is 24 × 24"),
    ],
)
def test_a_bad_drawing_is_refused_with_the_place(text, reason):
    with pytest.raises(ValidationError, match=reason):
        settings(board=text)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"players": 6}, "less than or equal to 5"),
        ({"players": 1}, "greater than or equal to 2"),
        ({"deck": {"zombie": -1}}, "greater than or equal to 0"),
        ({"deck": {"zombi": 1}}, "Did you mean 'zombie'"),
        ({"deck": {"zombie": 104}}, "more cards than cells.* 142 .* add 1.* room for 142"),
        ({"spinner": {"run": {"degrees": 0}, "bite": {"degrees": 0}}}, "no fight could end"),
        ({"cards": {"knife": {"heals": 2}}}, "'heals' does nothing on a card of kind 'melee'"),
        ({"cards": {"swamp_horror": {"lives": 2}}}, "'lives' does nothing"),
        ({"cards": {"key": {"uses": 2}}}, "'uses' does nothing"),
        ({"cards": {"new": {}}}, "kind"),
        ({"cards": {f"c{n}": {"kind": "kit"} for n in range(49)}}, "65 different cards"),
        ({"seats": ["maxx"]}, "Did you mean 'max'"),
        ({"seats": ["max", "max"]}, "named twice"),
        ({"seats": ["max", "sasha", "borya"], "players": 2}, "3 characters for 2 players"),
        ({"seats": ["max"], "characters": {"max": {"in_play": False}}}, "in_play is false"),
        ({"players": 5, "characters": {"max": {"in_play": False}}}, "only 4 in play"),
        ({"rooms": {"K": "kitchen"}}, "not one small letter"),
        ({"rooms": {"k": "yard"}}, "cannot be called 'yard'"),
        ({"zones": {"monster": {}}}, "zones.monster: .* Did you mean 'monsters'"),
        ({"zones": {"max": {}}, "cards": {"max": {"kind": "kit"}}}, "two things have this id"),
        ({"zones": {"key": {"areas": ["kichen"]}}}, "zones.key.areas: .* 'kitchen'"),
        ({"zones": {"key": {"cells": [[12, 0]]}}}, r"\[12, 0\] is off the 12 × 12 board"),
        ({"zones": {"key": {"cells": [[0, 11]]}}}, "start or solid"),
        ({"zones": {"key": {"min_distance": 30}}}, "zones.key: too small for its 1 card, having 0"),
        ({"zones": {"zombie": {"areas": ["kitchen"]}}}, "too small for its 17 cards, having 12"),
        (
            {
                "zones": {
                    "planks": {"areas": ["kitchen"]},
                    "zombie": {"areas": ["kitchen", "back_hall"]},
                }
            },
            "zones.zombie: .* 21 cells, of which other zones' cards may take 8",
        ),
        ({"retrace_steps": False, "cards": {"zombie": {"speed_bonus": 9}}}, "13 steps long"),
    ],
)
def test_impossible_settings_are_refused_with_the_reason(changes, reason):
    with pytest.raises(ValidationError, match=reason):
        settings(**changes)


def test_settings_read_back_from_their_dump():
    dump = PUBLISHED.model_dump()
    assert game.settings.model_validate(dump) == PUBLISHED
    assert set(dump["cards"]["first_aid_kit"]) == {"name", "aliases", "kind", "heals", *HELD}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"deck": {"key": 0}}, "the deck has no key"),
        ({"deck": {"key": 0, "petrol_can": 0}}, "the deck has no key and no can"),
        ({"deck": {"key": 0, "spare": 1}, "cards": {"spare": {"kind": "key"}}}, None),
        ({"deck": {"key": 0}, "kill_all_monsters": "enough"}, None),
        ({"deck": {"swamp_horror": 2}}, None),
        (
            {"deck": {"swamp_horror": 2}, "kill_all_monsters": "needed"},
            "the deck has too few launchers to kill every boss",
        ),
        (
            {
                "deck": {"swamp_horror": 2},
                "kill_all_monsters": "needed",
                "grenade_kills_boss": True,
            },
            None,
        ),
    ],
)
def test_a_game_that_cannot_be_won_is_allowed_and_known(changes, reason):
    assert settings(**changes).unwinnable() == reason


def test_a_deck_that_does_not_list_the_key_or_can_is_not_whole():
    partial = PUBLISHED.model_copy(update={"deck": {"zombie": 3, "key": 0}})
    assert partial.missing_cards() == ["petrol_can"]


def test_warnings():
    assert "no launcher" in settings(deck={"rocket_launcher": 0}).warnings()[0]
    assert "no monsters" in settings(deck=NO_CARDS).warnings()[0]
