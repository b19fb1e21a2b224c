"""The HTML report, opened from a file as its reader would."""

import csv
import html
import itertools
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from balance.analysis.estimates import Estimate
from balance.analysis.story import Turn
from balance.core.drawing import Drawing, Piece
from balance.report import charts
from balance.report.html import page as report
from balance.report.outline import Dial, Dials, Narration, Outline, Panel, Reading, Section
from balance.report.scales import Scale
from tests.report import awkward, outlines, planted

EMPTY = Outline(title="Crypt", kind="Report", footer="", heading="")
DRAWN = "body.has-scripts:not([aria-busy])"
HOSTILE = (
    "</script><img src=x onerror=alert(1)> {{7*7}} \"'\\ a.b[0] ${x} datum.x <!-- &lt; שלום 🧟"
)


def visit(page, path="x.html"):
    page.goto(Path(path).absolute().as_uri())
    page.wait_for_selector(DRAWN)


@pytest.fixture
def show(page, tmp_path):
    """Opens an outline's page. Vega tells the console of a spec that it cannot draw."""
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))

    def opened(outline):
        report.save(outline, tmp_path / "x.html")
        visit(page, tmp_path / "x.html")

    yield opened
    assert complaints == []


def holding(*figures):
    return replace(EMPTY, sections=[Section("", [Panel("", "", "", each) for each in figures])])


def scroll_to(target):
    """A scroll hides the tip, and the page hears of it only at its next frame."""
    target.scroll_into_view_if_needed()
    target.evaluate(
        "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )


def tip_at(page, target):
    scroll_to(target)
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator("#tip")).to_be_visible()
    return page.locator("#tip").inner_text()


def numbers(text):
    return [float(each) for each in re.findall(r"[+-]?\d+\.?\d*", text.replace("−", "-"))]


def column(table, at):
    return table.locator(f"tbody td:nth-child({at})").all_inner_texts()


def test_hovering_over_a_bar_shows_the_jsons_rate_and_interval(cli, page):
    found = cli("simulate salvage.py -n 4000 --json --report x.html").json
    visit(page)
    tip = tip_at(page, page.locator(".bars tbody tr", has_text="Won").first)
    expected = [100 * each for each in (found["win_rate"], *found["win_rate_ci"])]
    assert numbers(tip.replace("95%", "")) == pytest.approx(expected, abs=0.051)


def test_each_bar_is_as_long_as_its_value_and_stays_beside_its_name(show, page):
    rows = [
        charts.Bar(name, [charts.Mark(Estimate(value, value, value, 9), ink)], [f"{value}"])
        for name, value, ink in [("long " * 40, 4, "#000001"), ("b", 1, "#000002")]
    ]
    show(holding(charts.Bars(rows, Scale(0, 5))))
    for change in (
        lambda: page.locator(".bars").get_by_role("button", name="Value").click(),
        lambda: page.set_viewport_size({"width": 768, "height": 1024}),
    ):
        old = page.locator(".plot svg").element_handle()
        change()
        old.wait_for_element_state("hidden")
        page.wait_for_selector(DRAWN)
        bars = [page.locator(f"[stroke='#00000{n}']").bounding_box() for n in (1, 2)]
        for bar, name in zip(bars, ("long", "b"), strict=True):
            row = page.locator(".bars tbody tr", has_text=name).bounding_box()
            assert bar["y"] + bar["height"] / 2 == pytest.approx(
                row["y"] + row["height"] / 2, abs=1
            )
    ends = [float(page.locator(f"[stroke='#00000{n}']").get_attribute("x2")) for n in (1, 2)]
    assert ends[0] == pytest.approx(4 * ends[1])


def test_each_kind_of_plot_answers_to_the_pointer_and_has_its_values_for_the_keyboard(show, page):
    low, high = Estimate(0.2, 0.19, 0.21, 9), Estimate(0.625, 0.612, 0.638, 9)
    rate, x = Scale(0, 1, True), Scale(0, 3, title="Gold")
    columns = [charts.Upright("1", low, ""), charts.Upright("2", high, "")]
    counts = charts.Counts("", "#a9c9e8", np.array([1, 2]), np.array([3, 5]))
    cells = charts.HeatRow("Orc", [0.2, 0.625], ["", ""], [low, high])
    dots = [charts.Dot("Axe", 1, low), charts.Dot("Bow", 2, high)]
    show(
        holding(
            charts.Uprights(columns, True, "Level"),
            charts.Curves([charts.Curve("", [1, 2], [low[:3], high[:3]])], x, rate),
            charts.HeatMap([cells], ["Ann", "Bob"], rate),
            charts.Scatter(dots, x, rate, [(0, 0), (3, 1)]),
            charts.Histogram([counts], "Turns"),
        )
    )
    wanted = ["Level: 2", "Gold: 2", "Bob", "Bow", "Turns: 2"]
    for figure, name in zip(page.locator("figure").all(), wanted, strict=True):
        tip = tip_at(page, figure.locator(".role-mark path").last)
        assert name in tip and "62.5%" in tip
        assert ("61.2% to 63.8%" in tip) is (name != "Turns: 2")
        figure.locator("summary").press("Enter")
        assert "62.5%" in figure.locator("tbody tr").last.inner_text()


def test_a_table_sorts_by_figures_and_by_words_from_the_keyboard(show, page):
    rows = [
        ["Level 10", "−6.1 points", "9% ±1", "1,200"],
        ["level 9", "", "100% (over 99%)", "–"],
        ["Axe", "(+0.5)", "53% ±1", "950"],
        ["Zed", "-12 points", "too rare", "10,000"],
    ]
    show(holding(charts.Table(["Name", "Change", "Wins", "Games"], rows)))
    table = page.locator("table")
    for heading, state, order in [
        ("Name", "ascending", [2, 1, 0, 3]),
        ("Change", "ascending", [3, 0, 2, 1]),
        ("Change", "descending", [2, 0, 3, 1]),
        ("Change", None, [0, 1, 2, 3]),
        ("Wins", "ascending", [0, 2, 1, 3]),
        ("Games", "ascending", [2, 0, 3, 1]),
    ]:
        table.get_by_role("button", name=heading).press("Enter")
        assert column(table, 1) == [rows[at][0] for at in order]
        assert table.locator("th", has_text=heading).get_attribute("aria-sort") == state
        assert table.locator("[aria-sort]").count() == bool(state)


def test_a_sweeps_controls_pick_the_scenario_that_the_json_has(cli, page):
    line = "sweep salvage.py --vary goal=6,9,12 --vary strategy=careful,random -n 3000"
    variants = cli(f"{line} --json --report x.html").json["variants"]
    visit(page)
    page.get_by_label("Goal").press("Home")
    page.get_by_label("Goal").press("ArrowRight")
    for strategy in ("random", "careful"):
        page.get_by_label("Strategy").select_option(label=strategy)
        (own,) = [each for each in variants if each["label"] == f"goal=9 strategy={strategy}"]
        expected = [own["win_rate"], *own["win_rate_ci"], own["difference"], *own["difference_ci"]]
        shown = numbers(page.locator(".picked tbody tr").first.inner_text())
        assert shown == pytest.approx([100 * each for each in expected], abs=0.051)
    page.wait_for_selector(DRAWN)
    last = page.locator(".dial").first.locator("[fill=transparent]").last
    (own,) = [each for each in variants if each["label"] == "goal=12 strategy=careful"]
    assert f"{own['win_rate']:.1%}" in tip_at(page, last)
    last.click()
    assert "Goal: 12" in page.locator(".picked h3").inner_text()


def test_ten_thousand_scenarios_fit_whole(show, page, tmp_path):
    source, places = random.Random(1), list(itertools.product(range(100), repeat=2))

    def figures():
        at = source.uniform(5, 95)
        return [f"{at:.1f}%", f"{at - 1:.1f}% to {at + 1:.1f}%", f"{at - 50:+.1f} points", ""]

    readings = [Reading(at, Estimate(0.5, 0.4, 0.6, 9), "easier", [figures()]) for at in places]
    dials = [Dial(name, [str(n) for n in range(100)], True) for name in ("Gold", "Air")]
    rows = [[f"{each.place}", *each.figures[0]] for each in readings]
    outline = holding(charts.Table(["", "Wins", "Interval", "Change", ""], rows))
    show(replace(outline, dials=Dials(dials, ["Wins"], readings[:-1], Scale(0, 1, True), "")))
    assert (tmp_path / "x.html").stat().st_size < 3_000_000
    assert page.locator(".long tbody tr").count() == 10_000
    page.locator("#dial-1").press("End")
    assert rows[9900][1] in page.locator(".picked tbody").inner_text()
    page.locator("#dial-2").press("End")
    assert "could not be played" in page.locator(".picked").inner_text()


def test_a_replay_with_no_board_steps_through_the_jsons_turns(cli, page):
    found = cli("replay salvage.py --no-chances --json --report x.html").json
    story = found["story"]
    visit(page)
    for act, at in [
        (lambda: page.keyboard.press("ArrowLeft"), 0),
        (lambda: page.keyboard.press("ArrowRight"), 1),
        (lambda: page.keyboard.press("End"), -1),
        (lambda: page.keyboard.press("ArrowRight"), -1),
        (lambda: page.get_by_role("button", name="Back").click(), -2),
        (lambda: page.keyboard.press("Home"), 0),
        (lambda: page.get_by_role("slider").press("ArrowRight"), 1),
        (lambda: page.get_by_role("slider").fill("0"), 0),
    ]:
        act()
        assert page.locator("#replay h3").inner_text() == story[at]["heading"]
        assert page.locator(".lines p").all_inner_texts() == story[at]["events"]
        assert page.locator(".ending").is_visible() is (at == -1)


def test_a_long_replay_moves_its_pieces_in_a_sandboxed_frame(page):
    def turn(number):
        pieces = [Piece((number % 7, number % 5), "player", "H", "the hero")]
        return Turn(number, f"Turn {number}", ["A step."], Drawing("Crypt", 7, 5, pieces=pieces))

    story = Narration([turn(number) for number in range(1, 1201)], "A timeout.")
    written = report.as_page(replace(EMPTY, narration=story)).decode()
    frame = f'<iframe sandbox="allow-scripts" width=900 height=700 srcdoc="{html.escape(written)}">'
    page.set_content(frame)
    inner = page.frame_locator("iframe")
    inner.get_by_role("button", name="Last").click()
    page.keyboard.press("ArrowLeft")
    expect(inner.locator("#replay h3")).to_have_text("Turn 1199")
    scroll_to(inner.locator(".board .player-piece"))
    inner.locator(".board .player-piece").hover()
    expect(inner.locator("#tip")).to_have_text("(2, 4): the hero")


def assert_only_text(page):
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 4


def test_a_cards_name_from_a_sheet_stays_text(cli, page):
    with open("deck.csv", "w", encoding="utf-8", newline="") as sheet:
        rows = [["Card", "Count", "Gold", "Air"], [HOSTILE, 9, 2, 1], ["__proto__", 9, 1, 2]]
        csv.writer(sheet).writerows(rows)
    assert cli("impact salvage.py --deck deck.csv -n 200 --report x.html").status == 0
    visit(page)
    assert HOSTILE in tip_at(page, page.locator(".bars tbody tr", has_text="onerror").first)
    assert_only_text(page)


def test_a_name_stays_text_in_every_part(show, page):
    named = planted.scenario(name=HOSTILE)
    outline = outlines.of_simulation(planted.eventful(50, named), planted.ABOUT)
    story = Narration([Turn(1, HOSTILE, [HOSTILE], planted.board(named.settings))], HOSTILE)
    level, scale = Estimate(0.5, 0.4, 0.6, 9), Scale(0, 1, True, HOSTILE)
    reading = Reading([0], level, HOSTILE, [[HOSTILE] * 4])
    dials = Dials([Dial(HOSTILE, [HOSTILE, "constructor"], False)], [HOSTILE], [reading], scale, "")
    more = holding(
        charts.Scatter([charts.Dot(HOSTILE, 0.5, level)], scale, scale, [(0, 0), (1, 1)]),
        charts.Curves([charts.Curve(HOSTILE, [0, 1], [level[:3]] * 2)], scale, scale),
    )
    sections = [*outline.sections, *more.sections]
    said = {"title": HOSTILE, "warnings": [HOSTILE], "notes": [HOSTILE + "\x1b\udc80"]}
    show(replace(outline, **said, narration=story, dials=dials, sections=sections))
    assert page.locator("h1").inner_text() == page.locator("#replay h3").inner_text() == HOSTILE
    assert page.locator("option").first.inner_text() == HOSTILE
    assert HOSTILE in tip_at(page, page.locator("#replay .board .player-piece"))
    assert page.locator(".plot text", has_text="</script>").count() > 3
    assert_only_text(page)


@pytest.mark.parametrize(
    "outline",
    [
        awkward.one_game,
        awkward.nothing_happens,
        awkward.impact_across,
        awkward.curve,
        awkward.multiples,
        awkward.tuning,
        awkward.story,
        awkward.solution,
    ],
)
def test_awkward_results_are_all_drawn_within_a_tablets_width(show, page, outline):
    page.set_viewport_size({"width": 768, "height": 1024})
    show(outline())
    assert page.locator(".plot > svg").count() == page.locator(".plot").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 768


def test_with_scripts_off_the_values_stand_in_for_the_figures(browser, tmp_path):
    report.save(awkward.curve(), tmp_path / "x.html")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "x.html").as_uri())
        expect(page.locator("figure table").first).to_contain_text("14")
        expect(page.locator("figure table").first).to_be_visible()
        expect(page.locator(".plot").first).to_be_hidden()
