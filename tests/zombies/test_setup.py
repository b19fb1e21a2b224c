"""Dealing the characters and laying the cards, and how alike two variants' games are."""

from collections import Counter

import numpy as np
import pytest

from balance.core.strategy import Player
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.games.zombies import each_cell
from balance.games.zombies.game import game
from balance.games.zombies.rules import FIRST_FRIEND

from .table import NO_CARDS, column, engine


def openings(count, **changes):
    """For each of some games, the characters at the table and the id of what is on each cell."""
    played = engine(max_rounds=1, **changes)
    settings = played.scenario.settings
    characters = list(settings.characters)
    ids = dict(enumerate(settings.cards)) | dict(enumerate(characters, FIRST_FRIEND))
    for index in range(count):
        _, _, state, hidden, _ = played.replay(0, index).events[0]
        laid = {settings.plan.xy(at): ids[hidden.cards[at]] for at in each_cell(state.face_down)}
        yield [characters[seat.character] for seat in state.seats[: settings.players]], laid


@pytest.mark.parametrize("players", [2, 5])
def test_the_deck_and_the_unchosen_characters_are_laid(players):
    published = game.published_settings
    for seated, laid in openings(10, players=players):
        assert len(laid) == 60 - players
        assert Counter([*seated, *laid.values()]) == published.deck | dict.fromkeys(
            published.characters, 1
        )


def test_characters_may_be_given_seats_or_left_in_the_box():
    for seated, laid in openings(
        20, seats=["max", "borya"], characters={"sasha": {"in_play": False}}
    ):
        assert (seated[:2], set(seated[2:])) == (["max", "borya"], {"nadya", "nastya"})
        assert "sasha" not in laid.values()


def chi_squared(counts):
    counts = np.array(list(counts))
    return ((counts - counts.mean()) ** 2 / counts.mean()).sum()


def test_every_character_and_every_cell_but_the_start_is_as_likely():
    games = list(openings(400))
    zombies = Counter(cell for _, laid in games for cell in laid if laid[cell] == "zombie")
    assert len(zombies) == 142 and (0, 11) not in zombies and (1, 11) not in zombies
    assert chi_squared(zombies.values()) < 199  # the 99.9th percentile, with 141 degrees
    deals = Counter((seat, who) for seated, _ in games for seat, who in enumerate(seated))
    assert len(deals) == 20 and chi_squared(deals.values()) < 44


def test_a_card_follows_the_most_particular_zone():
    zones = {
        "all": {"areas": ["yard"]},
        "monsters": {"areas": ["house"]},
        "swamp_horror": {"areas": ["truck"], "cells": [[0, 0]]},
        "key": {"areas": ["kitchen"], "min_distance": 16},
        "friends": {"areas": ["bathroom"]},
    }
    seen = {}
    for _, laid in openings(60, zones=zones, seats=["borya", "max", "nadya", "nastya"]):
        for cell, card in laid.items():
            seen.setdefault(card, set()).add(cell)
    house = {(x, y) for x in range(2, 11) for y in range(3, 10)}
    assert seen["zombie"] <= house and not seen["planks"] & house
    assert seen["swamp_horror"] == {(8, 1), (9, 1), (10, 1), (0, 0)}
    assert seen["key"] == {(9, 3), (10, 3), (10, 4)}
    assert seen["sasha"] == {(x, y) for x in (2, 3) for y in (3, 4, 5)}


def test_the_board_and_a_zone_can_be_filled_to_the_last_cell():
    full = {
        "deck": {"zombie": 103, "planks": 8},
        "zones": {"first_aid_kit": {"areas": ["bathroom"]}},
    }
    assert all(len(laid) == 142 for _, laid in openings(5, **full))


def test_one_more_zombie_leaves_every_other_card_where_it_lay():
    for (seated, before), (again, after) in zip(
        openings(30), openings(30, deck={"zombie": 18}), strict=True
    ):
        assert seated == again
        assert [card for _, card in after.items() - before.items()] == ["zombie"]


def test_a_new_card_displaces_few_others():
    added = {"deck": {"bandage": 1}, "cards": {"bandage": {"kind": "kit"}}}
    pairs = zip(openings(30), openings(30, **added), strict=True)
    assert np.mean([len(before.items() - after.items()) for (_, before), (_, after) in pairs]) < 1.5


def test_pairing_pays_for_17_against_18_zombies():
    first, second = (
        column(each, each.play(0, 0, 10_000), "outcome") == 0
        for each in (engine(), engine(deck={"zombie": 18}))
    )
    assert first.var() + second.var() > 2.5 * np.var(first.astype(int) - second)


@pytest.mark.parametrize("strategy", ["greedy", "random"])
def test_the_order_of_the_settings_changes_nothing(strategy):
    dump = game.published_settings.model_dump()
    turned = {
        key: dict(reversed(dump[key].items())) for key in ("cards", "deck", "characters", "spinner")
    }
    scenario = Scenario(
        game, game.settings.model_validate(dump | turned), (Player(game.strategy(strategy)),)
    )
    usual = engine(strategy, compile=False).play(0, 0, 2)
    assert np.array_equal(Engine(scenario, compile=False).play(0, 0, 2).rows, usual.rows)


def test_a_card_with_no_copies_changes_nothing():
    played, usual = engine(cards={"ant": {"kind": "monster"}}), engine()
    turns = column(played, played.play(0, 0, 500), "turns")
    assert np.array_equal(turns, column(usual, usual.play(0, 0, 500), "turns"))


def test_with_only_the_key_and_can_every_game_is_won():
    played = engine(deck=NO_CARDS | {"key": 1, "petrol_can": 1})
    assert not column(played, played.play(0, 0, 500), "outcome").any()
