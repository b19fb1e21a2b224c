"""The forecast, held to Pig's chances by dynamic programming and to the dungeon's solver."""

import numpy as np
import pytest

import balance
from balance.engine.playing import Engine
from balance.experiments.request import Request
from balance.games.dungeon.solver.positions import pack, slot_of
from balance.games.dungeon.strategies.perfect import make_book
from balance.learning.forecast.observer import Reader
from tests.conftest import EXAMPLES
from tests.solver.tools import only
from tests.tension.references import pig_chances, pig_figures

pytestmark = pytest.mark.slow
PIG = EXAMPLES / "pig.py"


def errors(scenario, exact, games=300):
    """The first party's chance as forecast, less `exact(event)`, as each turn begins."""
    engine = Engine(scenario)
    logs = (engine.replay(0, index) for index in range(games))
    truth = [exact(each) for log in logs for each in log.events if each.name == "begin_turn"]
    assert np.std(truth) > 0.15
    return Reader(scenario, "", True).courses(0, range(games)).wins[:, 0] - truth


def test_pigs_chances():
    def exact(event):
        seat, score = event.values[1], event.state.score
        own = pig_chances()[score[seat], score[1 - seat]]
        return 1 - own if seat else own

    found = errors(Request(PIG).baseline, exact)
    assert np.sqrt(np.mean(found**2)) < 0.01 and abs(found).max() < 0.06


def test_pigs_figures():
    comebacks, changes, decided = pig_figures(20_000)
    result = balance.tension(PIG)
    assert result.comeback_rate == pytest.approx(comebacks, abs=0.02)
    assert result.lead_changes == pytest.approx(changes, rel=0.05)
    assert result.decided_at == pytest.approx(decided, abs=0.01)
    for each in result.calibration:
        assert each["observed"] == pytest.approx(each["predicted"], abs=0.02)
    close, runaway = (
        balance.replay(PIG, result.examples[each], chances=True).to_dict()["chances"]["Seat 1"]
        for each in ("close", "runaway")
    )
    assert np.mean(abs(np.array(close) - 0.5)) < 0.15 < 0.3 < np.mean(abs(np.array(runaway) - 0.5))


def test_the_solvers_chances_in_a_level_of_the_dungeon():
    settings = only(2) | {"hero.health": 2}
    scenario = Request("dungeon", settings=settings, strategy="perfect").baseline
    rules = scenario.game.make_rules(scenario.settings)
    book = make_book(scenario.settings, rules, None)
    (page,) = book.chapters[2].pages

    def exact(event):
        key = pack(rules.levels[2], page.index, event.state.position)
        number = page.index.slots[slot_of(page.index, key)]
        return page.values[number * book.healths + event.state.health] / (1 << 30)

    found = errors(scenario, exact)
    assert np.sqrt(np.mean(found**2)) < 0.03 and abs(found.mean()) < 0.005
