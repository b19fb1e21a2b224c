"""Whole games: the published figures, and what must hold under any settings."""

import random
from collections import Counter
from typing import get_args

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import settings as limits
from hypothesis import strategies as st
from pydantic import ValidationError

from balance.games.zombies import each_cell, has, kernel
from balance.games.zombies.game import game
from balance.games.zombies.rules import FIRST_FRIEND
from balance.games.zombies.sections import GROUPS, KIND_NAMES, Symbol
from balance.games.zombies.setup import set_up
from balance.native.primitives import bits

from .table import NO_CARDS, column, engine

WON, TIMED_OUT = 0, 3


@pytest.mark.parametrize(
    ("players", "wins", "length"), [(2, 0.52, 42), (3, 0.52, 51), (4, 0.53, 59), (5, 0.55, 66)]
)
def test_greedy_against_hunter_matches_an_independent_implementation(players, wins, length):
    played = engine(players=players)
    chunk = played.play(0, 0, 10_000)
    outcomes = column(played, chunk, "outcome")
    assert (outcomes == WON).mean() == pytest.approx(wins, abs=0.025)
    assert column(played, chunk, "turns").mean() == pytest.approx(length, abs=2)
    assert not (outcomes == TIMED_OUT).any()


@pytest.mark.parametrize(("who", "kill", "die"), [("max", 0, 0.125), ("sasha", 0.3677, 0.0546)])
def test_first_fights_end_as_often_as_the_arithmetic_says(who, kill, die):
    """The first move must meet the one zombie; the other seat starts too far away to join in."""
    out = {key: {"in_play": False} for key in ("nadya", "nastya", "max", "sasha") if key != who}
    played = engine(
        players=2,
        seats=[who, "borya"],
        characters=out,
        board="S   .   T   .   .   .   .   .   .   .   .   .   .   .   .   .   .   .   .   .   S",
        deck=NO_CARDS | {"zombie": 1},
        zones={"zombie": {"cells": [[1, 0]]}},
        kill_all_monsters="enough",
        max_rounds=1,
    )
    chunk = played.play(0, 0, 40_000)
    assert (column(played, chunk, "outcome") == WON).mean() == pytest.approx(kill, abs=0.008)
    assert column(played, chunk, "death_chance.1").mean() == pytest.approx(die, abs=0.005)


@pytest.mark.parametrize(
    ("own", "zombie", "die"),
    [
        ({"absorbs": 1}, {}, 0.5**4),
        ({"respins": 2}, {}, 0.5**5),
        ({}, {"no_flight": True}, 1),
        ({"built_in_weapon": "melee"}, {"no_flight": True}, (110 / 180) ** 3),
        ({"built_in_weapon": "melee", "absorbs": 1}, {"no_flight": True}, (110 / 180) ** 4),
        ({"built_in_weapon": "melee", "respins": 1}, {"no_flight": True}, (110 / 180) ** 4),
    ],
)
def test_effects_change_a_first_fight_as_the_arithmetic_says(own, zombie, die):
    """Three lives go if the teeth come so many times before whatever else ends the fight."""
    out = {key: {"in_play": False} for key in ("nadya", "nastya", "sasha")}
    played = engine(
        players=2,
        seats=["max", "borya"],
        characters=out | {"max": own},
        board="S   .   T   .   .   .   .   .   .   .   .   .   .   .   .   .   .   .   .   .   S",
        cards={"zombie": zombie},
        deck=NO_CARDS | {"zombie": 1},
        zones={"zombie": {"cells": [[1, 0]]}},
        max_rounds=1,
    )
    died = column(played, played.play(0, 0, 40_000), "death_chance.1").mean()
    assert died == pytest.approx(die, abs=4 * (die * (1 - die) / 40_000) ** 0.5)


def test_interchangeable_weapons_are_used_equally_often():
    played = engine()
    chunk = played.play(0, 0, 10_000)
    axe, knife = (column(played, chunk, f"used.{card}").mean() for card in ("axe", "knife"))
    assert axe == pytest.approx(knife, rel=0.1)


def test_swapping_cards_that_stay_face_down_changes_no_choice(monkeypatch):
    played = engine(compile=False)
    for index in range(4):
        events = played.replay(0, index).events
        unseen = list(each_cell(events[-1].state.face_down))

        def set_up_and_swap(match, cells=unseen):
            set_up(match)
            cards = [match.hidden.cards[cell] for cell in cells]
            for cell, card in zip(cells, cards[1:] + cards[:1], strict=True):
                match.hidden.cards[cell] = card

        with monkeypatch.context() as patch:
            patch.setattr(kernel, "set_up", set_up_and_swap)
            swapped = played.replay(0, index).events
        assert swapped[-1].hidden._bytes != events[-1].hidden._bytes
        assert [(*each[:2], each.state._bytes) for each in swapped] == [
            (*each[:2], each.state._bytes) for each in events
        ]


def drawing(width, height, luck):
    """A board on which every cell has a way up or to the left, and so can be reached."""
    marks = luck.choices(".aab", k=width * height)
    for cell, mark in zip(luck.sample(range(width * height), 4), "STST", strict=True):
        marks[cell] = mark
    lines = []
    for y in range(height):
        above, line = "", ""
        for x in range(width):
            way_up = x == 0 or (y > 0 and luck.random() < 0.5)
            above += luck.choice("  DW" if way_up else "  DW--") + "   "
            line += (
                f" {luck.choice('  DW||' if way_up else '  DW')} " * (x > 0) + marks[y * width + x]
            )
        lines += [above, line]
    return "\n".join(lines[1:])


def effects_for(kind, luck, share):
    if kind == "trap":
        return {"bite": luck.randint(0, 3), "skips": luck.randint(0, 3)}
    if kind in GROUPS["monsters"]:
        return {"no_flight": luck.random() < share}
    figures = {name: luck.randint(1, 3) for name in ("absorbs", "respins", "peeks")}
    figures["move_bonus"] = luck.randint(-4, 4)
    return {name: value for name, value in figures.items() if luck.random() < share}


@st.composite
def variants(draw):
    luck = random.Random(draw(st.integers(0, 2**32)))
    width, height = draw(
        st.sampled_from([(1, 12), (24, 1), (3, 4), (6, 5), (8, 8), (16, 16), (24, 24)])
    )
    figures = {"monster": ["lives", "bite", "speed_bonus"], "boss": ["bite"], "kit": ["heals"]}
    figures |= dict.fromkeys(GROUPS["weapons"], ("uses",))
    cards = {
        f"new{number}": {"kind": kind}
        | {name: luck.randint(1, 3) for name in figures.get(kind, ())}
        for number, kind in enumerate(luck.choices(KIND_NAMES, k=luck.choice([2, 48])))
    }
    share = luck.choice([0, 0.3, 0.7])
    for card in cards.values():
        card |= effects_for(card["kind"], luck, share)
    size = int((width * height - 7) * luck.choice([0.2, 0.5, 1]))
    deck = Counter(luck.choices([*cards, *NO_CARDS, *["planks", "zombie"] * 8], k=size))
    switches = (
        "full_count may_stay retrace_steps weapons_used_up heal_above_start grenade_kills_boss"
    )
    return {name: draw(st.booleans()) for name in switches.split()} | {
        "board": drawing(width, height, luck),
        "cards": cards,
        "deck": NO_CARDS | deck,
        "players": draw(st.integers(2, 5)),
        "zones": luck.choice([{}, {"key": {"areas": ["house"]}, "friends": {"min_distance": 2}}]),
        "spinner": {
            "extra": {
                "number": luck.randint(1, 9),
                "symbol": luck.choice(get_args(Symbol)),
                "degrees": luck.choice([0, 40, 360]),
            }
        },
        "characters": {
            "max": {"optional_extra_step": luck.randint(0, 3), "lives": 1},
            "borya": effects_for("character", luck, share),
        },
        "max_lives": luck.choice([0, 2]),
        "min_monster_steps": luck.randint(0, 2),
        "delivery": luck.choice(["held", "left"]),
        "kill_all_monsters": luck.choice(["not-needed", "needed", "enough"]),
        "monster_strategy": luck.choice(["random", "hunter"]),
        "max_rounds": 20,
        "max_spins": luck.choice([5, 1000]),
    }


def accepted(strategy, changes, **how):
    try:
        return engine(strategy, **how, **changes)
    except ValidationError as error:
        assert "too small" in str(error)
        assume(False)


STRATEGIES = st.sampled_from(["greedy", "random"])


@pytest.mark.slow
@limits(max_examples=60)
@given(variants(), STRATEGIES)
def test_any_accepted_settings_play_to_an_end_and_keep_the_invariants(changes, strategy):
    played = accepted(strategy, changes, checked=True)
    assert played.play(0, 0, 20).games == 20
    settings, gone, sealed = played.scenario.settings, Counter(), set()
    events = played.replay(0, 0).events
    for event in events:
        gone.update(_cards_gone(event))
        _check_step(settings, event, sealed)
    for event in events[:: len(events) // 12 + 1]:
        _check_figures(settings, event.state)
        _check_effects(settings, event)
    _check_cards(settings, events[-1], gone)
    _check_charges(settings, events)


def _cards_gone(event):
    """What an event takes out of the game, in uses."""
    if event.name == "kill":
        return [card for card in event.values[1:] if card >= 0]
    at = {"heal": 1, "deliver": 1, "seal": 2, "blast": 2}.get(event.name)
    return [event.values[at]] if at else []


def _check_cards(settings, event, gone):
    state, rules = event.state, game.make_rules(settings)
    lying = Counter(event.hidden.cards[cell] for cell in each_cell(state.face_down))
    lying.update(state.monster[cell] for cell in each_cell(state.monsters))
    for card, key in enumerate(settings.cards):
        copies = lying[card] + sum(seat.hand[card] for seat in state.seats)
        uses, worn = rules.cards[card].uses, sum(seat.worn[card] for seat in state.seats)
        figures, dealt = settings.cards[key], settings.deck.get(key, 0)
        if figures.kind == "trap":
            assert dealt == copies + state.found[card]
        elif figures.absorbs or figures.respins or figures.peeks:  # it has other ways to go
            assert dealt >= copies
        else:
            assert dealt == copies + ((gone[card] - worn) / uses if uses else 0)
    friends = [card - FIRST_FRIEND for card in lying.elements() if card >= FIRST_FRIEND]
    for seat in state.seats[: settings.players]:
        friends += [seat.character, *bits(seat.friends)]
    assert len(friends) == len(set(friends))


def _check_charges(settings, events):
    """No card gives more absorbs, respins or peeks than all the copies that were found have."""
    for name, figure in ("absorb", "absorbs"), ("respin", "respins"), ("peek", "peeks"):
        spent = Counter(event.values[-1] for event in events if event.name == name)
        for card, figures in enumerate(settings.cards.values()):
            assert spent[card] <= events[-1].state.found[card] * getattr(figures, figure)


def _check_effects(settings, event):
    state = event.state
    for cell in each_cell(state.peeked):
        assert has(state.face_down, cell)
        assert state.glimpsed[cell] == event.hidden.cards[cell]
    for seat in state.seats:
        for card, figures in enumerate(settings.cards.values()):
            for charge, each in enumerate((figures.absorbs, figures.respins, figures.peeks)):
                assert 0 <= seat.spent[charge][card] <= seat.hand[card] * each


def _check_step(settings, event, sealed):
    """A move ends within its count of where it began, going round walls and planks."""
    board = settings.plan
    if event.name == "seal" or (event.name == "break" and event.values[2]):
        sealed ^= {board.openings[event.values[1]]}
    if event.name in ("move", "monster_move"):
        origin, end = event.values[1:3] if event.name == "move" else event.values[2:]
        reached = {origin}
        for _ in range(event.state.walk.most):
            steps = [(a, b) for a in reached for b in board.neighbours[a]]
            reached |= {b for a, b in steps if (min(a, b), max(a, b)) not in sealed}
        assert end in reached


def _check_figures(settings, state):
    cells = Counter(state.seats[seat].cell for seat in bits(state.survivors))
    assert all(settings.plan.marks[cell] in "ST" for cell in cells if cells[cell] > 1)
    assert sorted(state.monster_cells[: state.monsters_up]) == list(each_cell(state.monsters))


@limits(max_examples=6)
@given(variants(), STRATEGIES)
def test_plain_python_plays_the_same_games(changes, strategy):
    changes |= {"max_rounds": 8, "spinner": {}}
    plain = accepted(strategy, changes, compile=False).play(1, 0, 1)
    assert np.array_equal(plain.rows, accepted(strategy, changes, checked=True).play(1, 0, 1).rows)


def test_the_published_game_is_the_same_plain_and_compiled():
    plain, compiled = engine(compile=False).play(0, 0, 6), engine().play(0, 0, 6)
    assert np.array_equal(plain.rows, compiled.rows)
    assert np.array_equal(plain.cells["fight_cells"], compiled.cells["fight_cells"])
