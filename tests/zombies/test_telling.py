"""A game in words and pictures."""

from balance.core.game import Event
from balance.games.zombies.game import game

from .table import CROSSHAIR, RUNNER, SWORDS, TEETH, Table, engine


def words(table, *spins, seat=0, **answers):
    told = []

    def hear(name, values):
        if name in game.events:
            told.append(
                game.events[name](table.settings, Event(name, values, table.state, None, None))
            )

    table.game.listener.hear.bind(hear, table.game.listener)
    table.turn(seat, *spins, **answers)
    return told


def test_a_fight_in_words():
    table = Table("nadya", "max").stand(0, (4, 10), "planks").hide((4, 9), "zombie")
    table.hide((4, 8), "hell_hound")
    door = table.opening((4, 9), (4, 10))
    spins = (1, SWORDS, TEETH, RUNNER, 2, CROSSHAIR)
    assert words(table, *spins, move=[(4, 9), (4, 8)], seal=door) == [
        "Nadya spins 1.",
        "Nadya moves from (4, 10) to (4, 9).",
        "Nadya seals the door between (4, 9) and (4, 10) with Planks.",
        "Nadya turns the card over: Zombie.",
        "Nadya, with 3 lives, fights the Zombie.",
        "Nadya spins the swords, but has no melee weapon.",
        "Nadya spins the teeth.",
        "The Zombie bites: Nadya has 2 lives left.",
        "Nadya spins the runner.",
        "Nadya spins 2 for the flight.",
        "Nadya flees from (4, 9) to (4, 8).",
        "Nadya turns the card over: Hell hound.",
        "Nadya, with 2 lives, fights the Hell hound.",
        "Nadya spins the crosshair.",
        "Nadya kills the Hell hound with their own weapon.",
    ]


def test_effects_in_words():
    cards = {
        "charm": {"name": "Charm", "kind": "gear", "absorbs": 1, "respins": 1, "move_bonus": -1},
        "snare": {"name": "Snare", "kind": "trap", "skips": 2},
        "zombie": {"no_flight": True},
    }
    table = Table("sasha", "max", cards=cards, characters={"sasha": {"peeks": 1}})
    table.stand(0, (4, 7), "charm").hide((5, 7), "zombie").hide((6, 7), "snare")
    spins = (2, RUNNER, TEETH, TEETH, SWORDS)
    assert words(table, *spins, peek_at=(6, 7), move=(5, 7), spin_again=1) == [
        "Sasha peeks at the card on (6, 7): Snare. It stays face down.",
        "Sasha spins 2, and loses 1 step to the Charm.",
        "Sasha moves from (4, 7) to (5, 7).",
        "Sasha turns the card over: Zombie.",
        "Sasha, with 3 lives, fights the Zombie.",
        "Sasha spins the runner, but there is no fleeing from the Zombie.",
        "Sasha spins the teeth.",
        "Sasha takes that spin back, with the Charm.",
        "Sasha spins the teeth.",
        "The Zombie bites, but Sasha's Charm stops it.",
        "The Charm is used up.",
        "Sasha spins the swords.",
        "Sasha kills the Zombie with their own weapon.",
    ]
    assert words(table, 1, move=(6, 7))[-2:] == [
        "The Snare bites: Sasha has 2 lives left.",
        "The Snare holds Sasha, who must miss 2 turns.",
    ]
    assert words(table) == ["Sasha misses this turn, with 1 more to miss."]


def test_no_step_is_said_to_be_lost_below_one():
    cards = {"anvil": {"name": "Anvil", "kind": "gear", "move_bonus": -3}}
    for spin, said in (1, "ann spins 1."), (2, "ann spins 2, and loses 1 step to the Anvil."):
        table = Table(cards=cards).stand(0, (4, 7), "anvil")
        assert words(table, spin, move=(5, 7))[0] == said


def test_every_event_is_met_and_has_words():
    cards = {
        "zombie": {"lives": 2},
        "charm": {"kind": "gear", "absorbs": 1, "respins": 1, "peeks": 1},
        "snare": {"kind": "trap", "skips": 1},
    }
    played = engine(
        "random",
        checked=True,
        cards=cards,
        delivery="left",
        may_stay=True,
        deck={"key": 9, "planks": 30, "grenade": 12, "charm": 6, "snare": 3},
        zones={"key": {"areas": ["truck"], "cells": [[0, y] for y in range(7)]}},
    )
    settings, heard = played.scenario.settings, set()
    for index in range(20):
        for event in played.replay(0, index).events:
            if event.name not in ("begin_turn", "decide", *heard):
                assert game.events[event.name](settings, event).endswith(".")
                heard.add(event.name)
    assert heard == set(game.events)


def test_the_picture_shows_the_table_but_nothing_face_down():
    table = Table("max", "borya").stand(0, (4, 7), "planks", "planks").eaten(1, (0, 0), "key")
    table.hide((5, 5), "petrol_can").monster((0, 0), "hell_hound").planks((4, 9), (4, 10))
    drawn = game.picture(table.settings, Event("", (), table.state, table.game.hidden, None))
    assert [(piece.cell, piece.symbol, piece.label) for piece in drawn.pieces] == [
        ((5, 5), "?", "Face down"),
        ((0, 0), "$", "Belongings"),
        ((0, 0), "HH", "Hell hound"),
        ((4, 7), "1", "Max"),
    ]
    assert [(each.first, each.second) for each in drawn.edges if each.kind == "sealed"] == [
        ((4, 9), (4, 10))
    ]
    assert drawn.caption == "1 Max: 3 lives (Planks ×2); 2 eaten"


def test_the_bare_board_names_its_areas():
    [board] = game.boards(game.published_settings)
    labels = [board.tiles[cell].label for cell in [(4, 3), (0, 11), (9, 1)]]
    assert (labels, len(board.edges)) == (["Back hall", "Start", "Truck"], 51)
