"""The sentences and figures of comparisons, tunings, solutions and replays."""

from dataclasses import replace

from balance import report
from balance.analysis.comparison import Compared
from balance.analysis.estimates import Estimate
from balance.analysis.plans import ImpactDetails, LadderDetails, Rung
from balance.analysis.story import Story, Turn
from balance.analysis.targets import Target
from balance.analysis.tuning import Candidate, Check, Tuning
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
    assert "with the bold strategy, the players win 50% of games" in text
    assert "“more” is harder: 40% of games are won, down from 50%" in text
    assert "“fewer” is easier: 55% of games are won, up from 50%" in text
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
    assert found["impact"].title == "Ogre +1 matters most: harder by 20 points"
    assert [(row.label, *row.figures) for row in found["impact"].chart.rows] == [
        ("Ogre", "−20.0", "–"),
        ("Key", "+5.0", "–"),
        ("Rat", "−1.0", "+1.0"),
    ]
    assert found["unwinnable"].chart.rows == [("Key -1", "the gate is shut")]
    assert said(impact).startswith("One more Key raises the win rate by 5 points")


def test_a_near_tie_has_no_winner():
    steps = [step("Ogre", 1, 4000), step("Troll", 1, 4010)]
    title = panels(Compared("impact", group(GAMES, 5000, steps)))["impact"].title
    assert title == "2 of 2 changes clearly matter, by up to 10 points"


def test_groups_that_disagree_are_flagged():
    groups = [
        group(GAMES, 5000, [("axe", axe, None), ("rat", 4000, None)], {"players": players})
        for players, axe in ((2, 6000), (4, 4000))
    ]
    comparison = Compared("compare", [*groups[0], *groups[1]])
    assert "easier with 2 players; harder with 4 players" in said(comparison)
    assert panels(comparison)["across"].title == "The groups disagree on “axe”"


def test_a_sweep_names_its_direction_only_beyond_chance():
    falling = sweep(GAMES, [({"rats": n}, 9000 - 1000 * n) for n in (3, 1, 2)])
    title = "Win rate: down from 80% with rats=1 to 60% with rats=3"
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


def test_skill_is_measured_from_newcomer_to_expert_and_not_from_random_play():
    lucky = ("random", 100, Rung(), scenario(strategies=["random"]))
    rungs = [lucky, ("shy", 1000, Rung()), ("expert", 8000, Rung()), ("solver", 9000, Rung())]
    played = group(GAMES, 5000, rungs)
    assert report.comparison_findings(
        Compared("ladder", played, LadderDetails([], "baseline"))
    ) == [
        "From baseline to expert, skill is worth 30 points of win rate: they win 50% and 80% of "
        "games.",
        "Among those that do not play at random, the win rate runs from 10% with shy to 90% with "
        "solver.",
        "Random play wins 1% of games.",
        "No game timed out.",
    ]
    assert said(Compared("ladder", played)).startswith("From shy to expert, skill is worth 70 ")
    assert "worth 49" not in said(Compared("ladder", played[:2]))


def candidate(words, got):
    before, after = (Estimate(rate, rate - 0.01, rate + 0.01, GAMES) for rate in (0.3, got))
    return Candidate({"deck.c0": 3}, words, [Check(TARGET, "players=2", before, after)])


def test_a_target_met_and_one_only_just_met():
    first, check, *_ = report.tuning_findings(Tuning(summary(10), candidate("add an axe", 0.6)))
    assert first == "This change meets the target: add an axe."
    assert check.endswith("60%, against 30% before. Wanted 55% to 70%: met.")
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


def test_groups_whose_effects_differ_in_size_are_not_said_to_agree():
    def across(*wins):
        groups = [
            group(GAMES, 5000, [("axe", count, None)], {"players": players})
            for players, count in zip((2, 5), wins, strict=True)
        ]
        return Compared("compare", [*groups[0], *groups[1]])

    uneven, even = across(7070, 6260), across(7070, 7050)
    assert "“axe” does more with 2 players (21 points) than with 5 players (12.6)" in said(uneven)
    assert panels(uneven)["across"].title.startswith("The size of the effect differs")
    assert "does more" not in said(even)
    assert "no clear difference" in panels(even)["across"].title


def test_an_equivalent_is_named_only_when_the_ratio_is_known():
    def worth(games):
        steps = [step("Ogre", 1, games * 48 // 100), step("Rat", 1, games * 49 // 100)]
        details = ImpactDetails("deck.Ogre", ["deck.Rat"])
        return report.comparison_findings(
            Compared("impact", group(games, games // 2, steps), details)
        )

    # The margins are 1.96 × √(d / games) for a change d: 24% of the ratio at 10,000, 54% at 2,000.
    assert "worth about two Rat cards (1.5 to 2.5)" in worth(GAMES)[0]
    assert "too few to give its worth" in worth(2000)[0]


def test_no_wins_are_given_with_their_bound():
    # Wilson's upper bound for none in 10,000 is 1.96² / (10,000 + 1.96²).
    rows = panels(Compared("compare", group(GAMES, 5000, [("dire", 0, None)])))[
        "results"
    ].chart.rows
    assert rows[1][1] == "0% (under 0.04%)"


def test_a_rising_curve_is_one_target():
    def tuning(*bands):
        rising = Target("", wanted="rising steadily", is_rate=True, shape="rising")
        checks = [
            Check(
                replace(rising, measure=f"peril.{n}", low=low),
                "",
                *[Estimate(n / 10, n / 10, n / 10, GAMES)] * 2,
            )
            for n, low in enumerate(bands, 1)
        ]
        return report.tuning_findings(Tuning(summary(10), Candidate({"a": 1}, "an axe", checks)))

    assert tuning(0, 0, 0, 0)[:2] == [
        "This change meets the target: an axe.",
        "Chance of dying: from 10% for Level 1 to 40% for Level 4. Wanted rising steadily: met.",
    ]
    verdict, curve, _ = tuning(0, 0, 0.35, 0)
    assert verdict.startswith("The target was not met.")
    assert curve.endswith("missed for Level 3.")


def test_rounding_does_not_carry_a_miss_into_its_band():
    check = report.tuning_findings(Tuning(summary(10), candidate("an axe", 0.703)))[1]
    assert check.endswith("70.3%, against 30.0% before. Wanted 55% to 70%: missed.")
