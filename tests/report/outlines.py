"""Whole outlines of planted results."""

import functools
from dataclasses import replace

from balance import report
from balance.report.contents import boards, comparison, simulation, solution, story, tuning

of_comparison = functools.partial(comparison.outline, whole=True)
of_tuning, of_story = functools.partial(tuning.outline, whole=True), story.outline


def of_simulation(summary, about):
    return replace(
        simulation.outline(summary, about, whole=True), warnings=report.cautions(summary)
    )


def of_solution(scenario, found, about):
    return solution.outline(scenario.game.full_title, scenario.settings.seat_count(), found, about)


def of_boards(scenario, about):
    return boards.outline(scenario, "", about, whole=True)
