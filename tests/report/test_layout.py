"""No text leaves its sheet or lies on other text, as matplotlib itself measures it."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

import balance
from balance.report import paper
from balance.report.charts import Table
from balance.report.outline import Outline, Panel, Section
from balance.report.paper import lettering, pages, style
from balance.report.paper.layout import lay_out
from tests.report import awkward

LEAST_MARGIN = 8
"""Points."""


def texts_of(sheet):
    found = list(sheet.texts)
    for axes in (each for each in sheet.axes if each.axison):
        found += [*axes.get_xticklabels(), *axes.get_yticklabels(), axes.xaxis.label]
    return [text for text in found if text.get_text().strip()]


def faults_of(sheet):
    sheet.set_dpi(72)
    renderer = RendererAgg(1, 1, 72)
    with style.styled():
        for axes in sheet.axes:
            axes.xaxis.get_tightbbox(renderer)  # puts the axis's title in its place
        texts = texts_of(sheet)
        boxes = np.array([text.get_window_extent(renderer).extents for text in texts])
    words = [text.get_text() for text in texts]
    outside = (boxes[:, :2] < LEAST_MARGIN) | (boxes[:, 2:] > sheet.bbox.size - LEAST_MARGIN)
    begins_before_end = (boxes[:, None, :2] < boxes[None, :, 2:] - 0.5).all(axis=2)
    overlaps = np.argwhere(np.triu(begins_before_end & begins_before_end.T, 1))
    clipped = [words[at] for at in np.flatnonzero(outside.any(axis=1))]
    return clipped + [(words[first], words[second]) for first, second in overlaps]


def test_the_check_sees_clipped_and_overlapping_text():
    sheet = Figure((4, 4))
    for x, y, word in [
        (0.5, 0.5, "under"),
        (0.52, 0.51, "over"),
        (0.95, 0.2, "off"),
        (0.1, 0.9, "ok"),
    ]:
        sheet.text(x, y, word)
    assert faults_of(sheet) == ["off", ("under", "over")]


@pytest.mark.parametrize("make", awkward.OUTLINES)
def test_pages_are_clean_and_each_names_its_run(make):
    outline = make()
    for sheet in pages.pages(lay_out(outline)):
        assert faults_of(sheet) == []
        assert outline.footer in " ".join(text.get_text() for text in sheet.texts)


@pytest.mark.parametrize("make", [awkward.crowded, awkward.tuning, awkward.story])
def test_the_overview_is_clean(make):
    assert faults_of(pages.overview(lay_out(make()))) == []


@pytest.mark.parametrize("make", [awkward.sixteen_seats, awkward.curve])
def test_single_figures_are_clean(make):
    assert {
        name: faults
        for name, sheet in paper.figures(make()).items()
        if (faults := faults_of(sheet))
    } == {}


@pytest.mark.parametrize(
    ("game", "wanted"),
    [
        (
            "zombies",
            "outcome length ending death_turn survival death_chance character_death_chance "
            "killer killer_by_character death_cells fight_cells key_turn found used",
        ),
        (
            "dungeon",
            "outcome length level_reach death_chance death_turn entry_health level_turns "
            "reward reward_by_level deaths",
        ),
    ],
)
def test_the_built_in_games_get_all_their_figures(game, wanted):
    figures = balance.simulate(game, games=200, threads=1).figures()
    assert {name: faults_of(figures[name]) for name in wanted.split()} == {
        name: [] for name in wanted.split()
    }


def test_a_list_that_runs_over_pages_loses_no_row():
    rows = [(f"row {n}", "x " * n) for n in range(60)]
    panel = Panel("", "Rows", "", Table(("Name", "Words"), rows))
    sheets = pages.pages(
        lay_out(
            Outline(title="T", kind="K", footer="F", heading="", sections=[Section("All", [panel])])
        )
    )
    shown = [text.get_text() for sheet in sheets for text in sheet.texts]
    assert len(sheets) > 1
    assert [text for text in shown if text.startswith("row")] == [name for name, _ in rows]


@pytest.mark.parametrize("text", [awkward.AWKWARD, "x" * 200, "two\nlines  here", "Ж" * 50 + " a"])
def test_wrapping_keeps_every_letter_within_the_width(text):
    lines = lettering.wrap(text, 60, style.BODY)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert max(lettering.width(line, style.BODY) for line in lines) <= 60.001


def test_shortened_names_keep_their_different_endings():
    first, second = (lettering.shorten(f"{awkward.AWKWARD} {n}", 80, style.LABEL) for n in (1, 2))
    assert "…" in first
    assert (first[-1], second[-1]) == ("1", "2")
