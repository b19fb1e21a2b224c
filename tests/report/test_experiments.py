"""The sentences and figures of comparisons, tunings, solutions and replays."""

from balance import report
from balance.analysis.comparison import Compared
from balance.analysis.estimates import Estimate
from balance.analysis.plans import ImpactDetails, Rung
from balance.analysis.story import Story, Turn
from balance.analysis.tuning import Candidate, Check, Target, Tuning
from balance.core.solution import Solution
from balance.report.paper.layout import lay_out
from tests.report import outlines
from tests.report.planted import ABOUT, board, group, scenario, step, summary, sweep

GAMES = 10_000
TARGET = Target("win_rate", 0.55, 0.7, "55% to 70%", True)


def said(comparison):
    return " ".join(report.comparison_findings(comparison))


def panels(comparison):
    outline = outlines.of_comparison(comparison, ABOUT)
    return {panel.name: panel for panel in outline.panels()}


def lead(document):
    return " ".join(line.text for line in document.lead[0].chart.rows)


def test_compare_says_harder_easier_or_not_seen():
    variants = [("more", 4000, None), ("fewer", 5500, None), ("same", 5001, None)]
    text = said(Compared("compare", group(GAMES, 5000, variants)))
    assert "with the bold strategy, the players win 50.0% (49.0% to 51.0%)" in text
    assert "“more” is harder: 40.0% wins, a change of -10.0 points" in text
    assert "“fewer” is easier: 55.0% wins, a change of +5.0 points" in text
    assert "“same”: no difference seen" in text
    assert text.endswith("No game timed out.")


def test_a_variant_played_by_another_strategy_says_so():
    variants = [("other", 4000, None, scenario(strategies=["shy"]))]
    assert "“other” (the shy strategy) is harder" in said(
        Compared("compare", group(GAMES, 5000, variants))
    )


def test_the_tornado_is_ranked_and_leaves_the_unwinnable_apart():
    steps = [step("Rat", 1, 4900), step("Rat", -1, 5100), step("Ogre", 1, 3000)]
    steps += [step("Key", 1, 5500), step("Key", -1, 0, scenario(broken=True))]
    impact = Compared("impact", group(GAMES, 5000, steps), ImpactDetails("deck.Key", ["deck.Rat"]))
    found = panels(impact)
    assert found["impact"].title == "Ogre +1 matters most: -20.0 points"
    assert [(row.label, *row.figures) for row in found["impact"].chart.rows] == [
        ("Ogre", "−20.0", "–"),
        ("Key", "+5.0", "–"),
        ("Rat", "−1.0", "+1.0"),
    ]
    assert found["unwinnable"].chart.rows == [("Key -1", "the gate is shut")]
    assert said(impact).startswith("One more Key moves the win rate by +5.0 points")


def test_a_near_tie_has_no_winner():
    steps = [step("Ogre", 1, 4000), step("Troll", 1, 4010)]
    title = panels(Compared("impact", group(GAMES, 5000, steps)))["impact"].title
    assert title == "2 of 2 changes clearly matter, by up to 10.0 points"


def test_groups_that_disagree_are_flagged():
    groups = [
        group(GAMES, 5000, [("axe", axe, None), ("rat", 4000, None)], {"players": players})
        for players, axe in ((2, 6000), (4, 4000))
    ]
    comparison = Compared("compare", [*groups[0], *groups[1]])
    assert "easier with players=2; harder with players=4" in said(comparison)
    assert panels(comparison)["across"].title == "The groups disagree on axe"


def test_a_sweep_names_its_direction_only_beyond_chance():
    falling = sweep(GAMES, [({"rats": n}, 9000 - 1000 * n) for n in (3, 1, 2)])
    title = "Win rate: down from 80.0% to 60.0% as rats goes from 1 to 3"
    assert panels(falling)["win_rate"].title == title
    flat = sweep(100, [({"rats": n}, 49 + n) for n in (1, 2, 3)])
    assert panels(flat)["win_rate"].title.endswith("which could be chance")
    assert "no more than chance could give" in said(flat)


def test_a_heat_map_puts_each_point_in_its_own_cell():
    points = [
        ({"foe": foe, "rats": n}, base + n) for foe, base in (("a", 10), ("b", 70)) for n in (9, 2)
    ]
    ((_, grid),) = panels(sweep(100, points))["win_rate"].chart.charts
    assert grid.columns == ["2", "9"]
    assert [(row.label, *row.values) for row in grid.rows] == [("a", 0.12, 0.19), ("b", 0.72, 0.79)]


def test_a_ladder_says_what_skill_is_worth():
    rungs = [("shy", 1000, Rung()), ("sly", 9000, Rung())]
    text = said(Compared("ladder", group(GAMES, 5000, rungs)))
    assert "Skill is worth 80.0 points" in text
    assert "from 10.0% with shy to 90.0% with sly" in text


def candidate(words, got):
    before, after = (Estimate(rate, rate - 0.01, rate + 0.01, GAMES) for rate in (0.3, got))
    return Candidate({"deck.c0": 3}, words, [Check(TARGET, "players=2", before, after)])


def test_a_target_met_and_one_only_just_met():
    first, check, *_ = report.tuning_findings(Tuning(summary(10), candidate("add an axe", 0.6)))
    assert first == "This change meets the target: add an axe."
    assert check.endswith("60.0% (59.0% to 61.0%), and was 30.0%; wanted 55% to 70%: met.")
    close = report.tuning_findings(Tuning(summary(10), candidate("add an axe", 0.555)))
    assert "its interval reaches outside" in close[1]


def test_a_target_missed_is_said_first_with_the_nearest_and_the_set_up():
    set_ups = {"players=2": candidate("remove 3 rats", 0.6)}
    sentences = report.tuning_findings(
        Tuning(summary(10), candidate("add an axe", 0.5), (), set_ups)
    )
    assert sentences[0] == "The target was not met. The nearest found: add an axe."
    assert "With players=2, change the set-up as well: remove 3 rats. That meets" in sentences[-1]


def test_bounds_are_rounded_outwards():
    outline = outlines.of_solution(scenario(), Solution(0.9808999, 0.9914001), ABOUT)
    assert "between 98.089% and 99.141%" in outline.heading


def replay(turns):
    of = scenario()
    told = [Turn(n, f"Turn {n}", ["A rat bites."], board(of.settings)) for n in range(1, turns + 1)]
    document = lay_out(outlines.of_story(Story(of, 7, 3, told, "timeout", "A timeout."), ABOUT))
    return document, [int(p.name.removeprefix("turn_")) for p in document.frames() if p.name]


def test_a_replay_of_ordinary_length_has_every_turn():
    document, shown = replay(120)
    assert shown == list(range(1, 121))
    assert "left out" not in lead(document)


def test_a_very_long_replay_says_exactly_what_it_leaves_out():
    document, shown = replay(1500)
    missing = sorted(set(range(1, 1501)) - set(shown))
    assert (shown[0], shown[-1]) == (1, 1500)
    assert len(shown) < 300
    assert missing == list(range(missing[0], missing[-1] + 1))
    assert f"Turns {missing[0]:,} to {missing[-1]:,} are left out" in lead(document)
