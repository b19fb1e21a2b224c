"""The before-and-after page, the measures asked for, and figures that could mislead."""

import re
import shlex
from pathlib import Path

import pypdf
import pytest

import balance
from balance.analysis import wording
from balance.experiments.since import what_moved
from balance.report.paper import pages
from balance.report.paper.layout import lay_out
from balance.running import kept
from tests import lottery
from tests.report.test_layout import faults_of

ASKED = {"measure": ["turns.p90", "death_turn.by_1"], "games": 4000}


def flat(text):
    return " ".join(text.split())


def paper_of(result):
    """The text of each page."""
    sheets = pages.pages(lay_out(result._outline(whole=True)))
    assert faults_of(sheets[0]) == []
    titles = [[axes.get_xlabel() for axes in sheet.axes] for sheet in sheets]
    texts = [[text.get_text() for text in sheet.texts] for sheet in sheets]
    return [flat(" ".join([*own, *more])) for own, more in zip(texts, titles, strict=True)]


def panel(result, name):
    return next(each for each in result._outline(whole=True).panels() if each.name == name)


def test_page_one_of_zombies_comes_from_a_saved_run_too(cli):
    Path("tuned.toml").write_text("deck.zombie = 20\nzones.monsters.min_distance = 6\n")
    asked = "--measure minutes.p90 --measure death_turn.by_3"
    cli(f"compare zombies --variant tuned.toml --across players=2,5 {asked} -n 200 --out run")
    cli("report run --report x.pdf")
    first = flat(pypdf.PdfReader("x.pdf").pages[0].extract_text())
    wanted = [
        "2 and 5 players",
        "tuned 3 more zombies; no monster less than 6 steps from the start",
        "Minutes, 90th percentile 2 players",
        "Players dead by their turn 3 2 players",
        "Who is still alive",
    ]
    assert [each for each in wanted if each not in first] == []
    assert not re.search(r"\w=|deck\.|\.toml", first)


def test_twenty_changes_to_the_dungeon_fit_on_page_one_with_its_curves():
    changes = {f"levels.{n}.{figure}": 1 for n in range(1, 13) for figure in ("attack", "health")}
    result = balance.compare("dungeon", changes, games=300)
    first = paper_of(result)[0]
    assert "evel 1: health from 2 to 1, attack from 4 to 1; level 2:" in first
    assert "level 12: health from 5 to 1, attack from 5 to 1" in first
    assert "Chance of dying on a level" in first
    ((_, chart),) = panel(result, "difficulty_curves").chart.charts
    assert [curve.estimates[0][0] for curve in chart.curves] == [
        each.measures.value["death_chance.1"] for each in result.variants
    ]


def test_the_figures_side_by_side_and_the_curves_are_each_versions_own():
    # With no winning card everyone dies, on a turn from 1 to `longest`.
    variant = "Doomed: deck.prize=0 deck.joker=0"
    result = balance.compare(lottery.game, variant, across="longest=2,4", **ASKED)
    table = panel(result, "side_by_side").chart
    assert table.headings[:4] == ["Measure", "With", "Baseline", "Doomed"]
    rows = [(row[1], *map(wording.read, row[2:4])) for row in table.rows]
    expected = [(0.4, 0), (0.4, 0), (2, 2), (4, 4), (0.6 / 2, 1 / 2), (0.6 / 4, 1 / 4)]
    assert [row[0] for row in rows] == ["longest 2", "longest 4"] * 3
    assert [row[1:] for row in rows] == [pytest.approx(each, abs=0.03) for each in expected]
    _, (_, chart) = panel(result, "survival_curves").chart.charts
    alive = [curve.estimates[curve.xs.index(2)][0] for curve in chart.curves]
    assert alive == pytest.approx([1 - 0.6 / 2, 1 / 2], abs=0.03)


@pytest.mark.slow
def test_a_long_lead_waits_for_page_two_and_nothing_is_lost():
    variants = [f"Draft number {n}: deck.prize={n} deck.dud={n}" for n in (9, 1, 7, 3, 5)]
    result = balance.compare(lottery.game, variants, across="longest=2..5", **ASKED)
    first, *rest = paper_of(result)
    assert "Side by side" in first and "Who is still alive" in first
    assert "No game timed out." in rest[0]
    assert panel(result, "side_by_side").chart.headings[3:] == [each[:14] for each in variants]


def test_many_versions_are_drawn_in_the_order_given():
    counts = [7, 20, 1, 9, 3, 15, 8, 2, 12, 5, 30, 4, 10]
    result = balance.compare(lottery.game, [f"deck.prize={n}" for n in counts], games=200)
    drawn = [row.label for row in panel(result, "differences").chart.rows]
    assert [6 + int(each.split()[0]) * (1 if "more" in each else -1) for each in drawn] == counts
    assert [row[0] for row in panel(result, "side_by_side").chart.rows] == ["Baseline", *drawn]


EXPERIMENTS = {
    "simulate": {},
    "compare": {"variant": "extra_blanks=5"},
    "sweep": {"vary": "extra_blanks=0,5"},
    "impact": {},
    "ladder": {},
    "tune": {"vary": "extra_blanks=0..20", "target": "win_rate=..30%"},
}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_experiment_shows_the_measures_asked_for_and_no_keys(name):
    result = getattr(balance, name)(lottery.game, **EXPERIMENTS[name], **ASKED)
    sheets = paper_of(result)
    assert "1 player" in sheets[0]
    for form in (repr(result), result._repr_html_(), sheets[0]):
        assert "Players dead by their turn 1" in form
    assert "Turns, 90th percentile" in repr(result)
    labels = re.split("To play it|About this report", " ".join(sheets))[0]
    assert "extra_blanks" not in labels


def test_the_dungeons_figures_have_names_in_impact():
    rows = panel(balance.impact("dungeon", games=20), "impact").chart.rows
    assert {"Spider attack", "Hero full health"} < {row.label for row in rows}


@pytest.mark.parametrize("name", ["simulate", "compare", "sweep", "impact", "ladder"])
def test_with_no_game_finished_there_is_no_length(name, tmp_path):
    source = Path(lottery.__file__).read_text(encoding="utf-8")
    path = tmp_path / "endless.py"
    path.write_text(source.replace("while game.turns < length", "while True"), encoding="utf-8")
    options = {"games": 3, "measure": "minutes.p90", "no_compile": True, "settings": "max_turns=7"}
    result = getattr(balance, name)(path, **EXPERIMENTS[name], **options)
    for text in (repr(result), " ".join(paper_of(result))):
        assert "no game finished" in text
        assert not re.search(r"\bnan\b|±0\.0\b|\b7(\.0)? turns", text)


def test_identical_cards_share_a_row_and_are_each_others_equivalent():
    result = balance.impact(lottery.game, card="Dud", games=20_000)
    assert result.findings[0].startswith("One more Dud lowers the win rate by ")
    assert "it has the same figures as Blank" in result.findings[0]
    rows = [row.label for row in panel(result, "impact").chart.rows]
    assert sorted(rows) == ["Dud or Blank", "Joker", "Prize"]
    assert {"Dud +1", "Blank +1"} < set(result.table.label)


def test_the_commands_in_a_summary_replay_the_games_that_they_name(cli):
    out = cli("simulate salvage.py --deck salvage.csv --set goal=25 --seed 3 -n 500").out
    commands = re.findall(r"A typical (\w+): balance (.*)", out)
    table = balance.simulate(
        "salvage.py", deck="salvage.csv", settings="goal=25", seed=3, games=500
    ).table
    assert [outcome for outcome, _ in commands] == ["win", "loss"]
    for outcome, command in commands:
        assert "--deck salvage.csv --set goal=25" in command
        replayed = cli(f"{command} --json").json
        assert replayed["outcome"] == outcome == table.outcome[int(command.split()[-1])]


def test_the_command_in_a_batchs_summary_shows_its_first_run(cli):
    Path("s.toml").write_text('game = "pig.py"\nn = 30\n[[run]]\nset.target = 20\n')
    out = cli("batch s.toml --out 'my runs'").out
    (command,) = re.findall("such as the first: balance (.*)", out)
    assert cli(shlex.join([*shlex.split(command), "--json"])).json["games"] == 30


@pytest.mark.parametrize(
    ("figures", "is_rate", "expected"),
    [
        ([0.534, 0.661], True, ["53%", "66%"]),
        ([0.531, 0.534], True, ["53.1%", "53.4%"]),
        ([0.524, 0.526], True, ["52.4%", "52.6%"]),
        ([0.00004, 0.9996], True, ["0.004%", "99.96%"]),
        ([68.44, 2.31, 0.0512], False, ["68", "2.3", "0.051"]),
        ([40.2, 40.4], False, ["40.2", "40.4"]),
    ],
)
def test_rounding_neither_hides_a_difference_nor_inflates_it(figures, is_rate, expected):
    assert wording.spoken_apart(figures, is_rate) == expected


@pytest.mark.parametrize("name", ["simulate", "sweep"])
def test_a_watch_says_how_the_measures_asked_for_moved(name):
    def run(longest):
        settings = {"longest": longest}
        with kept.wanted():
            return getattr(balance, name)(
                lottery.game, **EXPERIMENTS[name], settings=settings, **ASKED
            )

    before, now = run(4), run(8)
    now._moved = what_moved(before._gist(), now._gist(), ["lottery.py"])
    since = flat(repr(now).partition("Since the last run")[2])
    # Nine in ten of the lengths 1 to 8 are at most 8, and of 1 to 4, at most 4.
    assert "Turns, 90th percentile 4.0 8.0 +4.0" in since
    assert ("extra_blanks=5 4.0 8.0 +4.0" in since) == (name == "sweep")
