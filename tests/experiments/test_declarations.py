"""Declarations stay as they were made, and an author's names never become ours in silence."""

import copy
import dataclasses
from pathlib import Path

import pytest
from pydantic import field_validator

import balance
from balance import LOSS, WIN, Decision, InputError, Number, Param, RunError, Strategy, kit

both_ways = pytest.mark.parametrize("no_compile", [False, True])
pytestmark = pytest.mark.filterwarnings("ignore:Field name .* shadows")


class State(balance.Record):
    deck: balance.Deck


def wins(game, games=20, no_compile=True, **options):
    return balance.simulate(game, games=games, no_compile=no_compile, **options).wins


def yes(view):
    return 1


def no(view):
    return 0


def asking(decision, **more):
    def play(game):
        return WIN if decision(game, 0) else LOSS

    return balance.Game(
        **{"name": "g", "state": State, "play": play, "decisions": [decision]} | more
    )


GO, OTHER = Decision("go", "Win?"), Decision("other", "Never asked.", legal=None)


@both_ways
def test_games_share_decisions_in_any_order(no_compile):
    first = asking(GO, decisions=[GO, OTHER], strategies=[Strategy("keen", go=yes, other=no)])
    second = dataclasses.replace(first, decisions=[OTHER, GO])
    assert [wins(each, no_compile=no_compile) for each in (first, second)] == [20, 20]


def test_a_decision_with_no_rule_of_legality_plays():
    assert wins(asking(OTHER), strategy=Strategy("keen", other=yes)) == 20


@pytest.mark.parametrize(
    "asked", [OTHER, Decision("go", "", 3), Decision("go", "", legal=lambda view, choice: choice)]
)
def test_a_decision_that_the_game_does_not_list_is_never_taken_for_one_it_does(asked):
    with pytest.raises(RunError, match="not among the game's `decisions`"):
        wins(asking(asked, decisions=[GO]))


def test_what_a_declaration_was_given_may_change_afterwards():
    params, words, options, steps = {"answer": 1}, ["a", "b"], ["x", "y"], [1]
    strategies = [Strategy("keen", params=params, go=lambda view: view.params.answer)]

    class Settings(balance.Settings):
        path: list[int] = steps

    measure, param = balance.Category("kind", "Kind", options), Param("a", words=words)
    game = asking(GO, strategies=strategies, settings=Settings, measures=[measure])
    params["answer"], strategies[0] = 0, Strategy("idle", go=no)
    for each in (words, options, steps):
        each.clear()
    assert wins(game) == 20
    assert (param.words, measure.options) == (("a", "b"), ("x", "y"))
    assert game.published_settings.path == [1]


def test_a_declaration_refuses_to_change_but_can_be_built_on():
    keen = Strategy("keen", params={"at": 1}, go=yes)
    game = asking(GO, strategies=[keen])
    for change in (
        lambda: setattr(GO, "choices", range(1)),
        lambda: setattr(keen, "base", "random"),
        lambda: keen.decisions.update(go=no),
        lambda: keen.params.clear(),
        lambda: game.strategies.append(keen),
        lambda: game.events.update(x="y"),
    ):
        with pytest.raises((AttributeError, TypeError), match="cannot be changed"):
            change()
    more = dataclasses.replace(game, strategies=game.strategies + [Strategy("idle", go=no)])  # noqa: RUF005
    assert (wins(more, strategy="idle"), wins(game, strategy=copy.deepcopy(keen))) == (0, 20)


KEYWORDS = (
    "self name description base params memory cache tables make_tables side version decisions"
)


@pytest.mark.parametrize("name", KEYWORDS.split())
def test_a_decision_may_have_the_name_of_any_keyword(name, tmp_path):
    game = asking(Decision(name, ""))
    (tmp_path / "mine.py").write_text(f"def {name}(view):\n    return 1\n")
    assert 0 < wins(game) < 20
    assert wins(game, strategy=Strategy("keen", **{name: yes})) == 20
    assert wins(game, strategy=tmp_path / "mine.py") == 20


def test_a_keyword_can_serve_both_ends():
    made = {"params": lambda view: view.params.answer}
    keen = Strategy(name="keen", description="Keen.", params={"answer": 1}, decisions=made)
    assert (keen.description, wins(asking(Decision("params", "")), strategy=keen)) == ("Keen.", 20)


def test_our_function_is_not_taken_for_a_decision_of_its_name(tmp_path):
    draw = Decision("draw", "")
    game = asking(draw, decisions=[GO, draw], strategies=[Strategy("keen", go=no, draw=yes)])
    (tmp_path / "mine.py").write_text("from balance import draw\ndef go(view):\n    return 1\n")
    assert wins(game, strategy=tmp_path / "mine.py") == 20


NEVER = Decision("go", "", legal=lambda view, choice: view.round > 5)


@both_ways
@pytest.mark.parametrize("strategy", ["random", Strategy("keen", go=yes)])
def test_a_strategy_is_not_blamed_when_nothing_was_legal(strategy, no_compile):
    with pytest.raises(RunError, match=r"^The game 'g' asked .*'go'.* nothing was legal"):
        wins(asking(NEVER), strategy=strategy, no_compile=no_compile)


def test_a_strategy_is_blamed_when_something_was():
    only_no = Decision("go", "", legal=lambda view, choice: choice == 0)
    with pytest.raises(RunError, match="'keen' made the illegal choice 1"):
        wins(asking(only_no), strategy=Strategy("keen", go=yes))


LEVEL = balance.Stage("level", "Level", range(1, 3))


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"measures": [Number("tie_rate", "")]}, "'tie_rate', which is a figure"),
        ({"measures": [Number("mean_level", ""), LEVEL]}, "the stage 'level' gives"),
        ({"measures": [LEVEL, Number("level_reach", "")]}, "the stage 'level' gives"),
        ({"measures": [Number("x", ""), Number("x", "")]}, "the name of another"),
        ({"measures": [Number("view", "")]}, "'view'"),
        ({"strategies": [Strategy("s", go=yes), Strategy("s", go=no)]}, "two strategies"),
        ({"strategies": [Strategy("s", go=yes, side="player")]}, "Did you mean 'players'"),
        ({"decisions": [GO, Decision("go", "")]}, "two decisions"),
        ({"decisions": [Decision("go", "", side="wolves")]}, "not among `sides`"),
    ],
)
def test_names_that_collide_are_refused(parts, cause):
    with pytest.raises(InputError, match=cause):
        asking(GO, **parts)


def test_a_category_cannot_have_one_option_twice():
    with pytest.raises(InputError, match="'x' twice"):
        balance.Category("kind", "Kind", ("x", "y", "x"))


def settings_with(base, **defaults):
    hints = {name: type(value) for name, value in defaults.items()}
    return type("Settings", (base,), {"__annotations__": hints, "__module__": __name__} | defaults)


class Card(balance.Card):
    count: int = 1
    identity: int = 0


WITH_DECK = balance.with_deck({"good": (9, Card()), "bad": (1, Card(count=3))})


@pytest.mark.parametrize(
    "name", ["seat_count", "turn_limit", "warnings", "deck_size", "deck", "cards"]
)
def test_a_setting_cannot_hide_one_of_our_names(name):
    with pytest.raises(InputError, match=f"its own use for '{name}'"):
        settings_with(WITH_DECK, **{name: 3})


@pytest.mark.parametrize("name", ["deck", "cards", "deck_size", "strategy", "copy", "json", "game"])
def test_a_setting_may_have_a_name_that_we_do_not_need(name):
    settings = settings_with(balance.Settings, **{name: 1})
    game = asking(GO, settings=settings, play=lambda g: WIN if getattr(g.rules, name) else LOSS)
    assert (wins(game), wins(game, settings={name: 0})) == (20, 0)


def test_players_and_seats_keep_their_meaning():
    with pytest.raises(InputError, match="'players' is the number of seats"):
        wins(asking(GO, settings=settings_with(balance.Settings, players="Ann")))
    two, axes = settings_with(balance.Settings, players=2), {"seat": lambda _: {"box": "Box"}}
    with pytest.raises(InputError, match="1 position for 2 seats"):
        wins(asking(GO, settings=two, competitive=True, axes=axes))


def test_a_table_keeps_a_column_for_each_of_two_like_names():
    def play(game):
        game.measures.games = game.measures.mean_turns = 2 * game.rules.games
        return WIN

    measures = [Number(name, name, headline=True) for name in ("games", "mean_turns")]
    game = asking(
        GO, play=play, settings=settings_with(balance.Settings, games=1), measures=measures
    )
    row = balance.sweep(game, "games=4", games=3, no_compile=True).table.iloc[-1]
    assert [row[name] for name in ("games", "games (setting)", "games (measure)")] == [3, 4, 8]
    tuned = balance.tune(game, "games=1..5", "mean_turns=6", games=50, no_compile=True)
    assert tuned.changes == {"games": 3}


@pytest.mark.parametrize(
    "parts",
    [
        {"params": {"mistakes": 1}, "go": lambda view: view.params.mistakes},
        {"params": {"mistakes": Param(1, "Slips allowed.", 0, 3)}, "go": yes},
    ],
)
def test_a_parameter_is_not_taken_for_our_mistakes(parts):
    with pytest.raises(InputError, match="'mistakes' is one that every strategy has"):
        wins(asking(GO), strategy=Strategy("s", **parts))
    assert wins(asking(GO), strategy=Strategy("s", params={"mistakes": 1}, go=yes)) < 20


def test_memory_shared_with_a_base_and_an_event_of_ours_are_warned_of(caplog):
    class Theirs(balance.Record):
        seen: int

    class Mine(balance.Record):
        seen: int

    def play(game):
        balance.tell(game, "decide", 1)
        return WIN

    base = Strategy("base", memory=Theirs, go=yes, other=no)
    game = asking(GO, play=play, decisions=[GO, OTHER], strategies=[base])
    wins(game, strategy=Strategy("mine", memory=Mine, go=yes))
    assert "shares the memory field 'seen' with its base, 'base'" in caplog.text
    assert caplog.text.count("tells 'decide'") == 1


def deals_its_own_counts(game):
    deck, cards = game.state.deck, game.rules.cards
    balance.shuffle(deck, cards, game.setup)
    if deck.size != game.rules.deck[0] + 1 or cards[1].count != 3:
        return balance.TIE
    return WIN if balance.draw(deck) == 0 else LOSS


@both_ways
def test_a_cards_own_count_and_identity_are_not_the_decks(no_compile):
    game = asking(GO, play=deals_its_own_counts, settings=WITH_DECK)
    assert wins(game, 1000, no_compile) == pytest.approx(900, abs=30)


def test_a_sheet_tells_a_cards_own_count_from_its_copies(tmp_path):
    game, sheet = asking(GO, settings=WITH_DECK), tmp_path / "deck.csv"
    saved = balance.rules(game, settings="deck.bad=5", save=sheet).settings
    assert balance.rules(game, deck=sheet).settings == saved
    sheet.write_text("card,count\ngood,9\nbad,1\n")
    with pytest.raises(InputError, match="a column 'copies'"):
        balance.rules(game, deck=sheet)


THREE = balance.with_deck({key: (1, balance.Card()) for key in ("blank", "crown", "dud")})


def deals_the_last(game):
    balance.shuffle(game.state.deck, game.rules.cards[2:], game.setup)
    return WIN if balance.draw(game.state.deck) == 2 else LOSS


@both_ways
def test_a_shuffled_slice_deals_its_own_cards(no_compile):
    assert wins(asking(GO, play=deals_the_last, settings=THREE), no_compile=no_compile) == 20


class OwnCard(balance.Record):
    count: int
    identity: int


class OwnRules(balance.Record):
    cards = kit.table(OwnCard)


def deals_the_only_card(game):
    balance.shuffle(game.state.deck, game.rules.cards, game.setup)
    return WIN if game.state.deck.size == 2 and balance.draw(game.state.deck) == 1 else LOSS


@both_ways
def test_cards_that_a_game_prepares_itself_can_be_shuffled(no_compile):
    cards = [OwnCard(count=0, identity=5), OwnCard(count=2, identity=6)]
    parts = {"rules": OwnRules, "prepare": lambda _: OwnRules(cards=cards)}
    assert wins(asking(GO, play=deals_the_only_card, **parts), no_compile=no_compile) == 20


def draws_the_crown(game):
    balance.shuffle(game.state.deck, game.rules.cards, game.setup)
    game.measures.drawn = balance.draw(game.state.deck)
    game.measures.kinds = len(game.rules.cards)
    return WIN if game.measures.drawn == 1 else LOSS


def test_a_card_keeps_its_position_when_others_go_or_come(tmp_path):
    measures = [balance.Category("drawn", "Drawn", "card"), Number("kinds", "Kinds")]
    game = asking(GO, play=draws_the_crown, settings=THREE, measures=measures)

    def figures(*removed, **options):
        changes = [f"{table}.{card}=none" for card in removed for table in ("cards", "deck")]
        found = balance.simulate(game, games=20, no_compile=True, settings=changes, **options)
        return found.wins, found.measures.value["drawn.crown"], found.measures.value["kinds"]

    assert figures("blank", "dud") == (20, 1, 2)
    (sheet := tmp_path / "deck.csv").write_text("card,count\ncrown,1\ndud,0\nblank,0\n")
    assert figures(deck=sheet) == (20, 1, 3)
    assert figures("blank", "crown")[:2] == (0, 0)


def test_cards_that_their_author_sorts_stay_sorted_and_cannot_be_named():
    class Sorted(THREE):
        @field_validator("cards")
        @classmethod
        def _sort(cls, cards):
            return dict(sorted(cards.items()))

    ace = ["cards.ace.name=Ace", "deck.ace=7"]
    first = asking(GO, settings=Sorted, play=lambda g: WIN if g.rules.cards[0].count == 7 else LOSS)
    assert wins(first, settings=ace) == 20
    named = asking(GO, settings=Sorted, play=lambda g: WIN if g.rules.deck["crown"] else LOSS)
    with pytest.raises(InputError, match="names the card 'crown'"):
        wins(named, settings=ace)


@pytest.mark.parametrize("length", ["-1", "2.5", "'six'", "10**10"])
def test_a_row_that_cannot_be_gets_a_short_message(cli, length):
    Path("slip.py").write_text(Path("pig.py").read_text().replace("(int, 6)", f"(int, {length})"))
    ran = cli("simulate slip.py")
    assert (ran.status, len(ran.err.splitlines())) == (2, 2)
    assert "slip.py, line 1" in ran.err
    assert "a row's length" in ran.err or "80 GB" in ran.err


def test_private_records_too_large_for_all_the_seats_are_refused():
    class Hand(balance.Record):
        cards = balance.row(int, 500_000_000)

    with pytest.raises(InputError, match="Hand would take 64 GB of memory for 16 seats"):
        wins(asking(GO, private=Hand, settings=settings_with(balance.Settings, players=16)))
