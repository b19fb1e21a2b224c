"""`tune` to `equal`, where each `--across` value has settings of its own."""

import pytest

import balance
from balance import LOSS, WIN, chance, next_turn, setting
from tests import lottery

TALENTS = (20, 24, 50)


class Archer(balance.Section):
    aim: int = setting(0, "Each adds 7 in 100 to the chance of a hit.", -9, 9)
    bow: int = setting(0, "Each adds 3.", -9, 9)


class Contest(balance.Settings):
    entrant: int = setting(0, "Who shoots.", 0, 2)
    archers: dict[str, Archer] = setting(dict.fromkeys("abc", Archer()), "The archers.")


class Nothing(balance.Record):
    unused: int


def shoot(game):
    next_turn(game)
    archer = game.rules.archers[game.rules.entrant]
    hits = TALENTS[game.rules.entrant] + 7 * archer.aim + 3 * archer.bow
    return WIN if chance(game.dice, min(max(hits, 0), 100) / 100) else LOSS


CONTEST = balance.Game(name="contest", settings=Contest, state=Nothing, play=shoot)


def levelled(vary, *bands):
    result = balance.tune(CONTEST, vary, ["win_rate=equal", *bands], across="entrant=0..2")
    got = result.changes.get
    hits = [
        talent + 7 * got(f"archers.{name}.aim", 0) + 3 * got(f"archers.{name}.bow", 0)
        for name, talent in zip("abc", TALENTS, strict=True)
    ]
    return result, hits


def test_the_level_lies_among_the_present_figures():
    """With the least aim nobody would hit, which is as level."""
    result, hits = levelled("archers.*.*=-9..9")
    assert result.reached and max(hits) - min(hits) <= 1 and 20 <= min(hits) <= 50
    # The fewest steps that bring all three within a point are 6, as in 23, 24 and 23.
    assert sum(map(abs, result.changes.values())) <= 8


def test_a_band_sets_the_level():
    result, hits = levelled("archers.*.*=-9..9", "win_rate=60%..70%")
    assert result.reached and max(hits) - min(hits) <= 1 and 60 <= min(hits) <= max(hits) <= 70


def test_a_band_alone_leaves_alone_those_that_are_in_it():
    result = balance.tune(
        CONTEST, "archers.*.aim=-9..9", "win_rate=22%..32%", across="entrant=0..2"
    )
    assert result.reached and result.changes == {"archers.a.aim": 1, "archers.c.aim": -3}


def test_if_they_cannot_be_levelled_the_nearest_is_given():
    result, hits = levelled("archers.c.aim=-9..9")
    assert not result.reached and hits == [20, 24, 22]


def test_levelling_down_to_nothing_is_warned_of():
    result = balance.tune(
        lottery.game, "deck.blank=8,200", "win_rate=equal", across="extra_blanks=0,9"
    )
    assert result.reached and any(each.startswith("Levelled down") for each in result.warnings)


@pytest.mark.slow
def test_the_dungeons_classes():
    classes = ["paladin", "barbarian", "ranger", "wizard"]
    vary, across = ["classes.*.health", "classes.*.speed"], {"hero.class": classes}
    tuned = balance.tune("dungeon", vary, "win_rate=equal", across=across, games=5000)
    rates = [
        balance.simulate(
            "dungeon", settings=tuned.changes | {"hero.class": name}, seed=7, games=10_000
        ).win_rate
        for name in classes
    ]
    assert max(rates) - min(rates) < 0.05 and min(rates) > 0.1
