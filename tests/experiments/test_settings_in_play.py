"""Every kind of setting reaches `game.rules`, or is refused where the game's code reads it."""

# ruff: noqa: RUF012

import enum
import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import pytest
from pydantic import Field

import balance
from balance import WIN, InputError, inputs

both_ways = pytest.mark.parametrize("no_compile", [False, True])
Who = Literal["knight", "rogue", "mage"]


class Suit(enum.Enum):
    RED = enum.auto()
    BLUE = enum.auto()


class Tier(enum.IntEnum):
    LOW = 1
    HIGH = 3


class Fighter(balance.Section):
    health: int = 1
    skills: list[Literal["slash", "hide"]] = []
    motto: str = ""


class Card(balance.Card):
    suit: Suit = Suit.RED
    bonus: int | None = None
    tags: tuple[str, ...] = ()
    cost: dict[Literal["wood", "ore"], int] = {}
    summons: list[Fighter] = []


DECK = {
    "imp": (2, Card(tags=("fire",), cost={"ore": 2})),
    "ogre": (1, Card(suit=Suit.BLUE, bonus=4, summons=[Fighter(health=6)])),
}


class Settings(balance.with_deck(DECK)):
    first: Who = "rogue"
    fighters: dict[str, Fighter] = {
        "knight": Fighter(health=12),
        "rogue": Fighter(health=7, skills=["hide"]),
        "mage": Fighter(health=5),
    }
    trump: Suit = Suit.BLUE
    limit: int | None = None
    boss: Fighter | None = None
    order: list[Who] = ["mage", "knight"]
    route: list[str] = ["north", "south"]
    waves: tuple[Fighter, ...] = (Fighter(health=2), Fighter(health=3))
    suits: list[Suit] = [Suit.BLUE]
    dice: list[Annotated[int, Field(ge=1)]] = [4, 6]
    grid: list[list[int]] = [[1], [2, 3]]
    prize: tuple[int, Who, float] = (3, "mage", 0.5)
    prices: dict[str, float] = {"tea": 1.5, "jam": 2}
    by_who: dict[Who, int] = {"mage": 3, "knight": 1, "rogue": 2}
    by_suit: dict[Suit, int] = {Suit.BLUE: 20, Suit.RED: 10}
    by_tier: dict[Tier, int] = {Tier.HIGH: 30, Tier.LOW: 10}
    by_seats: dict[int, int] = {3: 4, 1: 7}
    by_size: dict[Literal[1, 2], int] = {1: 5, 2: 6}
    by_card: dict[str, int] = {"ogre": 9, "imp": 8}
    banned: set[Who] = {"mage", "knight"}
    odds: Literal[0.5, 1.5] = 1.5
    blurb: str = "Never read in play."


class State(balance.Record):
    who: int


def game_of(play, settings=Settings, **more):
    measures = [balance.Number("seen", "Seen")]
    return balance.Game(
        name="kinds", play=play, state=State, settings=settings, measures=measures, **more
    )


def showing(read):
    def play(game):
        game.measures.seen = read(game)
        return WIN

    return play


def seen(game, no_compile=True, **options):
    return balance.simulate(game, games=2, no_compile=no_compile, **options).measures.value["seen"]


# What is read; its value as published; a change; and its value then.
READS = [
    (lambda g: g.rules.fighters[g.rules.first].health, 7, "first=mage", 5),
    (lambda g: g.rules.fighters["knight"].health, 12, "fighters.knight.health=3", 3),
    (lambda g: len(g.rules.fighters), 3, "fighters.bard.health=2", 4),
    (lambda g: "hide" in g.rules.fighters[1].skills, 1, "fighters.rogue.skills=slash", 0),
    (lambda g: g.rules.trump == Suit.BLUE, 1, "trump=red", 0),
    (lambda g: -1 if g.rules.limit is None else g.rules.limit, -1, "limit=0", 0),
    (lambda g: 0 if g.rules.boss is None else g.rules.boss.health, 0, "boss.health=9", 9),
    (lambda g: g.rules.fighters[g.rules.order[0]].health, 5, "order=knight", 12),
    (lambda g: g.rules.route[1] == "east", 0, "route=south,east", 1),
    (lambda g: g.rules.waves[1].health, 3, "waves.2.health=8", 8),
    (lambda g: g.rules.suits[0] == Suit.RED, 0, "suits=red,blue", 1),
    (lambda g: sum(g.rules.dice), 10, "dice=1,2,3", 6),
    (lambda g: g.rules.grid[1][1], 3, "grid=[[1],[5,6]]", 6),
    (lambda g: g.rules.prize[0] + (g.rules.prize[1] == "mage"), 4, "prize.2=rogue", 3),
    (lambda g: int(g.rules.prices["tea"] * 2), 3, "prices.tea=4", 8),
    (lambda g: g.rules.by_who[g.rules.first], 2, "first=mage", 3),
    (lambda g: g.rules.by_suit[g.rules.trump], 20, "by_suit.blue=21", 21),
    (lambda g: g.rules.by_tier[Tier.HIGH], 30, "by_tier.high=31", 31),
    (lambda g: g.rules.by_seats[g.seats], 7, "by_seats.1=2", 2),
    (lambda g: g.rules.by_size[2], 6, "by_size.2=1", 1),
    (lambda g: g.rules.by_card[0], 8, "by_card.imp=1", 1),
    (lambda g: "rogue" in g.rules.banned, 0, "banned=rogue,mage", 1),
    (lambda g: int(g.rules.odds * 2), 3, "odds=0.5", 1),
    (lambda g: g.rules.deck["imp"], 2, "deck.imp=5", 5),
    (lambda g: g.rules.cards["ogre"].suit == Suit.BLUE, 1, "cards.ogre.suit=red", 0),
    (lambda g: g.rules.cards[1].bonus is None, 0, "cards.ogre.bonus=none", 1),
    (lambda g: "fire" in g.rules.cards[1].tags, 0, "cards.ogre.tags=fire", 1),
    (lambda g: g.rules.cards[0].cost["wood"] is None, 1, "cards.imp.cost.wood=1", 0),
    (lambda g: g.rules.cards[1].summons[0].health, 6, "cards.ogre.summons.1.health=2", 2),
]
CHANGES = [change for _, _, change, _ in READS]


@pytest.mark.parametrize(("read", "before", "change", "after"), READS, ids=CHANGES)
def test_a_setting_reaches_play_and_can_be_set(read, before, change, after):
    game = game_of(showing(read))
    assert (seen(game), seen(game, settings=change)) == (before, after)


def all_reads(game):
    """A digit or so of each kind, so that compiling once tries them all."""
    rules = game.rules
    total = rules.fighters[rules.first].health + rules.fighters["knight"].health
    total += rules.fighters[rules.order[0]].health + rules.waves[1].health + rules.grid[1][1]
    total += (rules.trump == Suit.BLUE) + (rules.suits[0] == Suit.BLUE) + (rules.limit is None)
    total += ("hide" in rules.fighters[1].skills) + ("fire" in rules.cards[0].tags)
    total += rules.prize[0] + (rules.prize[1] == "mage") + ("mage" in rules.banned)
    total += rules.by_suit[rules.trump] + rules.by_tier[Tier.HIGH] + rules.by_seats[game.seats]
    total += rules.cards["ogre"].bonus + (rules.boss is None) + (rules.route[0] == "north")
    return total


@both_ways
def test_all_the_kinds_play_alike_compiled(no_compile):
    expected = (7 + 12) + (5 + 3 + 3) + 3 + 2 + (3 + 1 + 1) + (20 + 30 + 7) + (4 + 1 + 1)
    assert seen(game_of(showing(all_reads)), no_compile) == expected


def test_every_kind_survives_a_rules_file_json_and_a_saved_run(tmp_path):
    game = game_of(showing(all_reads))
    changes = [each for each in CHANGES if "bonus" not in each]
    changed = balance.rules(game, settings=changes, save=tmp_path / "my.toml").settings
    assert changed != balance.rules(game).settings
    assert balance.rules(game, rules=tmp_path / "my.toml").settings == changed
    stored = inputs.settings_from_data(game, json.loads(json.dumps(changed)))
    assert (stored.by_suit[Suit.BLUE], stored.by_size[2], stored.trump) == (21, 1, Suit.RED)
    options = {"games": 2, "no_compile": True, "out": tmp_path / "run"}
    result = balance.compare(game, tmp_path / "my.toml", **options)
    assert balance.load(tmp_path / "run").to_dict()["variants"] == result.to_dict()["variants"]


@pytest.mark.parametrize("name", ["deck.csv", "deck.xlsx"])
def test_a_cards_fields_survive_a_sheet(tmp_path, name):
    game = game_of(showing(all_reads))
    changes = [each for each in CHANGES if each.startswith("cards.")]
    changed = balance.rules(game, settings=changes, save=tmp_path / name).settings
    assert balance.rules(game, deck=tmp_path / name).settings == changed


def test_entries_can_be_swept():
    game = game_of(showing(lambda g: g.rules.by_suit[g.rules.trump] + g.rules.waves[0].health))
    vary = ["trump=red,blue", "waves.1.health=1,2"]
    variants = balance.sweep(game, vary, games=2, no_compile=True).variants
    assert [each.measures.value["seen"] for each in variants] == [22, 11, 12, 21, 22]


def test_members_and_sets_can_be_given_from_python():
    given = {"by_suit": {Suit.RED: 1}, "trump": Suit.RED, "banned": {"rogue"}}
    game = game_of(showing(lambda g: g.rules.by_suit[g.rules.trump] + len(g.rules.banned)))
    assert seen(game, settings=given) == 2


def test_a_set_is_written_alike_by_every_process():
    code = (
        "import balance\nfrom balance.inputs.values import plain\n"
        "class S(balance.Settings):\n    words: set[str] = set('fedcba')\n"
        "print(*plain(S())['words'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [*"abcdef"]


def by_stored_position(game):
    game.state.who = game.rules.first
    return game.rules.fighters[game.state.who].health


def test_a_position_means_one_entry_whatever_a_rules_file_does(tmp_path):
    game, rules = game_of(showing(by_stored_position)), tmp_path / "my.toml"
    rules.write_text("[fighters.bard]\nhealth = 1\n[fighters.rogue]\nhealth = 9\n")
    assert seen(game, rules=rules) == 9
    assert seen(game, settings="fighters.mage=none") == 7
    with pytest.raises(InputError, match="fighters: 'knight' cannot be left out"):
        seen(game, settings="fighters.knight=none")
    fourth = game_of(showing(lambda g: g.rules.fighters[3].health))
    added = ["fighters.zed.health=2", "fighters.bard.health=4"]
    assert seen(fourth, settings=added) == seen(fourth, settings=added[::-1]) == 4


def test_a_literal_in_another_order_than_its_table_is_matched_by_word_or_refused():
    class Reversed(Settings):
        first: Literal["mage", "rogue", "knight"] = "mage"

    by_word = showing(lambda g: g.rules.fighters[g.rules.first].health)
    assert seen(game_of(by_word, Reversed)) == 5
    with pytest.raises(InputError, match="List both in one order"):
        game_of(showing(by_stored_position), Reversed)


def test_new_words_are_equal_only_to_themselves():
    game = game_of(showing(lambda g: g.rules.route[0] == g.rules.route[1]))
    routes = ["up,up", "up,down", "up,north"]
    assert [seen(game, settings=f"route={each}") for each in routes] == [1, 0, 0]
    with pytest.raises(InputError, match="route: the settings have over 64 words"):
        seen(game, settings={"route": [f"way{n}" for n in range(65)]})


class Node(balance.Section):
    children: list["Node"] = []


class Awkward(Settings):
    LIMIT: ClassVar[int] = 3
    either: int | str = 1
    twins: Literal[1, "1"] = 1
    hand: Literal[5, 7, "all"] = 5
    tree: Node = Node()
    view: int = 2

    @property
    def double(self):
        return 2


def motto_of(fighter):
    return fighter.motto


def through_a_loop_and_a_helper(game):
    rules = game.rules
    for fighter in rules.waves:
        motto_of(fighter)


@pytest.mark.parametrize(
    ("play", "cause"),
    [
        (lambda game: game.rules.blurb, "'blurb' is free text. Declare .* Literal"),
        (lambda game: game.rules.cards[0].name, "tell.*:card"),
        (through_a_loop_and_a_helper, r"line \d+: fighter.motto cannot be read"),
        (lambda game: game.rules.either, "several types"),
        (lambda game: game.rules.twins, "written alike"),
        (lambda game: game.rules.hand + 1, "only its position"),
        (lambda game: game.rules.tree.children, "its own class"),
        (lambda game: game.rules.view, "Choose another"),
        (lambda game: game.rules.LIMIT, "not one of its settings"),
        (lambda game: game.rules.double, "not one of its settings"),
        (lambda game: game.rules.warnings(), "not one of its settings"),
    ],
)
def test_what_play_cannot_be_given_is_refused_with_the_code_that_reads_it(play, cause):
    with pytest.raises(InputError, match=cause):
        game_of(play, Awkward)


def test_what_play_never_reads_may_be_anything():
    game = game_of(showing(lambda g: g.rules.hand == "all"), Awkward)
    changes = ["hand=all", "fighters.knight=none", "route=anywhere", "by_seats.-1=3", "blurb=x"]
    assert seen(game, settings=changes) == 1


def test_a_strategy_is_held_to_the_same():
    go = balance.Decision("go", "")
    game = game_of(showing(lambda g: go(g, 0)), decisions=[go])
    with pytest.raises(InputError, match="free text"):
        seen(game, strategy=balance.Strategy("s", go=lambda view: view.rules.blurb == "x"))
    counts = balance.Strategy("s", go=lambda view: len(view.rules.fighters) > 1)
    with pytest.raises(InputError, match="cannot be left out"):
        seen(game, strategy=counts, settings="fighters.knight=none")


def test_a_setting_with_no_type_gets_a_plain_message(cli):
    for line in ("target = 100", 'target = setting(100, "x")'):
        old = 'target: int = setting(100, "The score that wins.", 1, 1000)'
        Path("slip.py").write_text(Path("pig.py").read_text().replace(old, line))
        assert "the setting 'target' needs a type" in cli("simulate slip.py").err
