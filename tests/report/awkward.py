"""An outline of each kind, made of results that are hard to lay out."""

import itertools
from dataclasses import replace

from balance import report
from balance.analysis.comparison import Compared
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.story import Story, Turn
from balance.analysis.targets import Target
from balance.analysis.tuning import Candidate, Check, Tuning
from balance.core.solution import Solution
from tests.report import outlines, planted
from tests.report.planted import ABOUT, AWKWARD, RACE, eventful, group, scenario, step

LONG = replace(
    ABOUT,
    command=f"balance simulate '{AWKWARD}' " + "x" * 300,
    changes={AWKWARD: [1, 2.5, AWKWARD], "board": "\n".join([". " * 48] * 47)},
)


def crowded():
    big = scenario(levels=50, cards=40, size=24, players=5, name=AWKWARD)
    outline, said = outlines.of_simulation(eventful(300, big), LONG), [f"{AWKWARD}: {AWKWARD}"]
    return replace(outline, warnings=[*said, *outline.warnings], notes=said * 40)


def one_game():
    return outlines.of_simulation(eventful(1, scenario(players=1, levels=1)), ABOUT)


def nothing_happens():
    return outlines.of_simulation(planted.summary(10), report.About())


def sixteen_seats():
    return outlines.of_simulation(eventful(10, scenario(RACE, players=16)), ABOUT)


def hundred_variants():
    variants = [(f"{AWKWARD * (n < 3)} {n}", 2 * n, None) for n in range(100)]
    race = scenario(RACE)
    return outlines.of_comparison(Compared("compare", group(200, 99, variants, of=race)), ABOUT)


def impact_across():
    steps = [step(f"{AWKWARD} {n}", by, 500 + 40 * n * by) for n in range(3) for by in (1, -1)]
    steps.append(step("Key", -1, 0, scenario(broken=True)))
    groups = [group(1000, wins, steps, {AWKWARD: wins}) for wins in (500, 700)]
    return outlines.of_comparison(Compared("impact", [*groups[0], *groups[1]]), ABOUT)


def _sweep(**axes):
    grid = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    comparison = planted.sweep(100, [(point, 7 * at % 101) for at, point in enumerate(grid)])
    return outlines.of_comparison(comparison, ABOUT)


def curve():
    return _sweep(**{AWKWARD: [0.00001, 0.00002, 0.00005]})


def curves():
    return _sweep(gold=[1_000_000, 3_000_000], kind=[f"{AWKWARD} {n}" for n in range(6)])


def multiples():
    return _sweep(a=[f"{AWKWARD} {n}" for n in range(7)], b=[True, False], c=[[1, 2], AWKWARD])


def tuning():
    got, band = Estimate(0.4, 0.39, 0.41, 9000), Target("win_rate", 0.55, 0.7, "55% to 70%", True)
    checks = [
        Check(band, AWKWARD, got, got),
        Check(Target("gate", high=4, wanted="at most 4"), "", UNKNOWN, UNKNOWN),
    ]
    checks += [Check(replace(band, measure=f"peril.{n}"), "", got, got) for n in (1, 2)]
    best = Candidate({"deck.c0": 3, "name": AWKWARD}, AWKWARD, checks)
    found = Tuning(planted.summary(10), best, [best], {AWKWARD: best}, {"deck.c0": 1}, {}, 5, 50)
    return outlines.of_tuning(found, ABOUT)


def story():
    big = scenario(size=24, name=AWKWARD)
    turns = [
        Turn(n, AWKWARD, [AWKWARD] * (1 + 99 * n), planted.board(big.settings)) for n in (0, 1)
    ]
    return outlines.of_story(Story(big, 7, 3, turns, "error", AWKWARD), ABOUT)


def big_board():
    return outlines.of_boards(scenario(size=24, name=AWKWARD), ABOUT)


def solution():
    rows = [
        {"level": n, "reward": "rest", **{f"health {h}": h / 4 for h in range(4)}}
        for n in range(1, 51)
    ]
    return outlines.of_solution(scenario(), Solution(0.5, 0.75, rows, AWKWARD, [AWKWARD]), ABOUT)


OUTLINES = [
    crowded,
    one_game,
    nothing_happens,
    sixteen_seats,
    hundred_variants,
    impact_across,
    curve,
    curves,
    multiples,
    tuning,
    story,
    big_board,
    solution,
]
