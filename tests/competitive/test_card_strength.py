"""`impact` in a competitive game: what a card is worth to one seat, held to arithmetic."""

import dataclasses
import json

import pandas as pd
import pydantic
import pytest

import balance
from balance.analysis import cost_line
from balance.analysis.estimates import Estimate
from balance.core.taking import takings_of
from balance.experiments import card_trials
from tests.competitive import bazaar

pytestmark = pytest.mark.slow

GAME = bazaar.__file__
NO_GIVE = dataclasses.replace(bazaar.game, give=None)
EXACT = {"goal": "score", "games": 8, "no_compile": True}


def edge(points):
    """Over a half, for a lead of so many points before two d20s are rolled, with ties split."""
    return 0.5 - (20 - points) ** 2 / 800


def cards_of(result):
    return {each["card"]: each for each in result.to_dict()["cards"]}


def named(result):
    verdicts = {key: each["verdict"] for key, each in cards_of(result).items()}
    return {key: each for key, each in verdicts.items() if each in ("strong", "weak")}


def scores(strategy, game=bazaar.game, **settings):
    settings = {"sides": 1, **settings}
    result = balance.simulate(game, strategy=strategy, settings=settings, games=60, no_compile=True)
    return [result.to_dict()["measures"][f"score.{seat}"] for seat in (1, 2)]


@pytest.fixture(scope="module")
def planted():
    return balance.impact(GAME, games=5000)


def test_gains_and_losses_are_the_exact_ones(planted):
    cards = cards_of(planted)
    for key, (_, card) in bazaar.DECK.items():
        low, high = cards[key]["gain_ci"]
        assert low < edge(card.points) < high < low + 0.04
    low, high = cards["idol"]["loss_ci"]
    assert low < edge(9 - 5) < high  # it falls back on the Urn


def test_the_planted_card_is_named_and_no_other(planted):
    assert named(planted) == {"idol": "strong"}
    assert planted.findings[0].startswith("Idol looks too strong for its cost of 2")
    assert cards_of(planted)["idol"]["line"] == pytest.approx(edge(2), abs=0.02)


def test_with_no_planted_card_none_is_named():
    for game in GAME, NO_GIVE:
        result = balance.impact(game, settings={"cards.idol.points": 2}, games=5000)
        assert named(result) == {}
        assert "No card is clearly too strong" in result.findings[0]


def test_too_few_games_clear_no_card():
    result = balance.impact(GAME, games=5)
    assert {each["verdict"] for each in cards_of(result).values()} == {"cannot tell"}
    assert "too few" in result.findings[1]


def test_a_card_that_is_never_taken_has_no_loss(planted):
    cards = cards_of(planted)
    assert (cards["urn"]["use"], cards["urn"]["loss"]) == ("never taken", None)
    assert (cards["gem"]["use"], cards["gem"]["verdict"]) == ("never on offer", "cannot tell")


def test_without_give_a_card_that_is_taken_anyway_is_still_found():
    result = balance.impact(NO_GIVE, games=5000)
    low, high = cards_of(result)["hat"]["gain_ci"]
    assert low < -edge(9 - 3) < high
    assert named(result) == {"idol": "strong"}
    assert "first chance" in repr(result) and "decision 'buy'" in repr(result)


def test_without_give_a_card_that_the_strategy_overlooks_is_found():
    urn = balance.Strategy("urn", buy=lambda view: "urn")
    result = balance.impact(NO_GIVE, strategy=urn, goal="score", games=500)
    gains = [cards_of(result)[each]["gain"] for each in ("idol", "pin", "urn")]
    assert gains == pytest.approx([9 - 5, 1 - 5, 0])
    assert named(result) == {"idol": "strong"}


def test_the_seats_are_rotated():
    """Seat 1 always wins; with the Idol, so does Seat 2, but not with 5 points or fewer."""
    settings = {"sides": 1, "head_start": 6}
    cards = cards_of(balance.impact(GAME, settings=settings, games=8))
    assert [cards[each]["gain"] for each in ("idol", "gem", "urn")] == [0.5, 0.25, 0]


@pytest.mark.parametrize(
    ("goal", "sign"), [pytest.param("score", 1, marks=pytest.mark.slow), ("score:low", -1)]
)
def test_it_follows_a_goal_by_seat_in_each_group(goal, sign):
    table = balance.impact(GAME, across={"players": [2, 3]}, goal=goal, games=50).cards
    points = [card.points * sign for _, card in bazaar.DECK.values()]
    assert list(table.gain) == pytest.approx(points * 2)
    assert list(table.players) == [2] * 7 + [3] * 7
    assert list(table.loss.dropna()) == pytest.approx([4 * sign] * 2)


def test_what_winners_held():
    options = {"strategy": "greedy,greedy:never_takes=idol", "settings": {"sides": 1, "buys": 2}}
    result = balance.impact(GAME, **options, games=8)
    took = {k: (each["winners_took"], each["others_took"]) for k, each in cards_of(result).items()}
    assert (took["idol"], took["urn"], took["pin"]) == ((2, 0), (0, 2), (0, 0))
    assert "no proof of cause" in repr(result)


def test_one_card_is_banned_and_told_of():
    result = balance.impact(GAME, card="Urn", goal="score", games=500)
    assert cards_of(result)["idol"]["loss"] is None
    assert not any("Idol" in each for each in result.findings[:2])
    assert result.findings[1].startswith("Urn: a seat that alone starts with one does better by 5")


def test_the_variants_are_only_the_copies(planted):
    labels = [each.label for each in planted.variants]
    assert len(labels) == 15 and labels[:3] == ["baseline", "Pin +1", "Pin -1"]
    assert list(planted.table.label) == labels


def test_it_is_saved_loaded_and_drawn(tmp_path):
    files = {"out": tmp_path / "run", "csv": tmp_path / "t.csv", "report": tmp_path / "r.png"}
    result = balance.impact(GAME, games=500, **files)
    assert json.dumps(cards_of(balance.load(files["out"]))) == json.dumps(cards_of(result))
    row = pd.read_csv(files["csv"]).set_index("label").loc["Idol +1"]
    assert row.card_gain == pytest.approx(cards_of(result)["idol"]["gain"])
    assert "card_gain" in [each.name for each in result._outline(True).panels()]


def test_a_trial_that_fails_is_told_with_its_replay_and_the_rest_go_on():
    def give(game, seat, card):
        game.state.points[seat] += 12 // (game.rules.cards[card].points - 3)

    result = balance.impact(dataclasses.replace(bazaar.game, give=give), games=50)
    assert [key for key, each in cards_of(result).items() if each["gain"] is None] == ["hat"]
    assert any("greedy:starts_with=hat" in each for each in result.warnings)


def test_a_run_that_was_begun_without_trials_is_extended_without_them(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(card_trials, "trials_of", lambda *given: [])
        balance.impact(GAME, games=100, out=tmp_path)
    assert "cards" not in balance.impact(GAME, games=200, out=tmp_path).to_dict()


def test_precision_holds_for_the_gains():
    widths = [each["gain_ci"] for each in cards_of(balance.impact(GAME, precision=0.008)).values()]
    assert 0.004 < max(high - low for low, high in widths) / 2 <= 0.008


def test_where_it_cannot_tell_it_says_what_to_declare():
    unnamed = balance.Decision("buy", "", balance.CARDS, bazaar.can_buy, takes_card=False)
    game = dataclasses.replace(NO_GIVE, decisions=[unnamed])
    request = card_trials.Request(game)
    assert card_trials.trials_of(request, card_trials.Entry("", request.baseline)) == []
    assert "give=" in request.notes[0] and "takes_card=True" in request.notes[0]


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("greedy:never_takes=idol", 5 + 5),
        ("stubborn:never_takes=Idol", 0),
        ("greedy:takes_one=pin", 1 + 9),
        ("greedy:takes_one=gem", 9 + 9),
        ("greedy:starts_with=gem,never_takes=idol", 6 + 5 + 5),
    ],
)
def test_a_handicap_can_be_typed(strategy, expected):
    assert scores(f"greedy,{strategy}", buys=2) == [18, expected]


def test_mistakes_keep_to_a_ban():
    costly = {"coins": 2, "cards.pin.cost": 3, "cards.cup.points": 0}
    banned, free = scores("greedy:mistakes=1,never_takes=idol,greedy:mistakes=1", **costly)
    assert banned == 0 < free


def test_a_handicap_that_cannot_be_played_is_refused():
    with pytest.raises(balance.InputError, match=r"no card 'idle'.*idol"):
        scores("greedy:never_takes=idle")
    with pytest.raises(balance.InputError, match="give="):
        scores("greedy:starts_with=idol", NO_GIVE)
    with pytest.raises(balance.InputError, match="`give` must be"):
        dataclasses.replace(bazaar.game, give=lambda game: None)


class Shopping(balance.Record):
    asked: int


def dealt_game(decisions, strategies, play):
    return dataclasses.replace(
        NO_GIVE, private=balance.Hand, decisions=decisions, strategies=strategies, play=play
    )


PICK = balance.Decision("pick", "", balance.CARDS, lambda view, card: card in view.private)


def draft(game):
    for seat in balance.SEATS:
        for card in ("pin", "hat", "idol"):
            game.private[seat].add(card)
        for _ in range(game.rules.buys):
            card = PICK(game, seat)
            game.private[seat].remove(card)
            game.measures.score[seat] += game.rules.cards[card].points
    return balance.TIE


def best_at_first(view):
    view.memory.asked += 1
    sign = 1 if view.memory.asked == 1 else -1
    return max(view.private, key=lambda card: sign * view.rules.cards[card].points)


@pytest.mark.parametrize(("picks", "expected"), [(1, [3, 9]), (3, [13, 13])])
def test_a_draft_falls_back_on_its_next_choice_and_a_forced_pick_stands(picks, expected):
    strategy = balance.Strategy("best", pick=best_at_first, memory=Shopping)
    game = dealt_game([PICK], [strategy], draft)
    assert scores("best:never_takes=idol,best", game, buys=picks) == expected


def show_hands(game):
    while game.turns < game.seats and balance.next_turn(game):
        for card in game.private[game.seat]:
            game.measures.score[game.seat] += game.rules.cards[card].points
    return balance.TIE


def test_a_card_that_is_only_dealt_is_given_into_the_hand():
    cards = cards_of(balance.impact(dealt_game([], [], show_hands), **EXACT))
    assert (cards["idol"]["gain"], cards["idol"]["use"]) == (9, "unknown")


@pytest.mark.parametrize(
    ("name", "choices", "legal", "is_taking"),
    [
        ("buy", range(-1, 24), lambda view, c: view.rules.cards[c].cost < 3, True),
        ("act", 7, lambda view, c: view.rules.cards[c].cost < 3, True),
        ("pick", 7, lambda view, n: view.private.count[n] > 0, True),
        ("take", ["pin", "idol", "pass"], None, True),
        ("buy", 7, lambda view, n: view.rules.cards[view.state.market[n]].cost < 3, False),
        ("buy", 8, lambda view, card: view.rules.cards[card - 1].cost < 3, False),
        ("take", 7, lambda view, slot: view.state.left[slot] > 0, False),
        ("pick_to_discard", balance.CARDS, None, False),
        ("play", balance.CARDS, None, False),
    ],
)
def test_which_decisions_take_a_card(name, choices, legal, is_taking):
    decision = balance.Decision(name, "", choices, legal)
    assert bool(takings_of([decision], bazaar.Settings())) == is_taking


def far_from_the_line(worths, margin=0.001):
    points = {
        str(at): cost_line.Point(at + 1, Estimate(each, each - margin, each + margin, 1))
        for at, each in enumerate(worths)
    }
    standings = cost_line.fit(points, 0.02).standings
    return {int(key): each.side for key, each in standings.items() if each.side}


@pytest.mark.parametrize("count", [5, 6, 12])
def test_one_far_card_does_not_drag_the_line(count):
    for at in range(count):
        for side in 1, -1:
            worths = [0.03 * cost + 0.3 * side * (cost == at) for cost in range(count)]
            assert far_from_the_line(worths) == {at: side}
            assert far_from_the_line(worths, margin=0.3) == {}


def test_a_card_whose_id_has_a_dot_is_tried_as_any_other():
    deck = {"no.1": bazaar.DECK["idol"], "pin": bazaar.DECK["pin"]}
    fields = {name: (int, getattr(bazaar.Settings(), name)) for name in ("coins", "buys", "sides")}
    settings = pydantic.create_model(
        "Settings",
        __base__=balance.with_deck(deck),
        players=(int, 2),
        head_start=(int, 0),
        **fields,
    )
    game = dataclasses.replace(
        bazaar.game, settings=settings, strategies=bazaar.game.strategies[:1]
    )
    assert cards_of(balance.impact(game, **EXACT))["no.1"]["gain"] == 9
    assert balance.impact(game, pairs=True, card="no.1", **EXACT).pairs[0]["first"] == "no.1"


def points_of(pairs):
    return {
        str(at): cost_line.Point(cost, Estimate(worth, worth - 0.01, worth + 0.01, 1))
        for at, (cost, worth) in enumerate(pairs)
    }


def test_a_line_that_the_cards_do_not_follow_clears_none():
    scattered = [(2, 0.45), (4, 0.48), (6, 0.49), (2, 0.1), (4, 0.18), (6, 0.26), (7, 0.05)]
    assert cost_line.fit(points_of(scattered), 0.02).is_loose
    assert not cost_line.fit(points_of([(at, 0.03 * at) for at in range(7)]), 0.02).is_loose


@pytest.mark.parametrize(
    ("cost", "worth", "found"), [(3, 0.36, "5"), (7, 0.36, None), (3, 0.2, None)]
)
def test_a_cheap_card_that_is_missed_far_more_than_any_is_named(cost, worth, found):
    others = [(3, 0.17), (4, 0.12), (6, 0.12), (4, -0.1), (2, -0.07)]
    assert cost_line.towering(points_of([*others, (cost, worth)]), 0.05) == found


def test_a_card_with_no_copies_is_left_out():
    assert "idol" not in cards_of(balance.impact(GAME, settings={"deck.idol": 0}, **EXACT))


@pytest.mark.parametrize("key", ["idol.cost", "deck.idol.cost"])
def test_a_cards_figure_under_the_wrong_key_is_pointed_to(key):
    with pytest.raises(balance.InputError, match=r"'cards\.idol"):
        balance.rules(GAME, settings={key: 3})
