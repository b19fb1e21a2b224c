"""The page with dials, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.web.served import PATIENCE, Served, percent

pytestmark = pytest.mark.xdist_group("page")
HOSTILE = "</script><img src=x onerror=document.title=1>{{7*7}}"


@pytest.fixture(scope="module")
def wall(browser, tmp_path_factory):
    with Served(tmp_path_factory.mktemp("wall"), "wall.py -n 20000") as served:
        yield served


@pytest.fixture
def opened(wall, page):
    return settled(visit(page, wall.reset()))


def visit(page, served):
    expect.set_options(timeout=1000 * PATIENCE)
    page.set_default_timeout(1000 * PATIENCE)
    page.goto(served.address)
    return page


def settled(page, state="final"):
    expect(page.locator("#answer")).to_have_attribute("data-state", state)
    return page


def dial(page, key):
    return page.locator(f"[data-key='{key}']")


def win_rates(page):
    """The baseline's, then any others."""
    cells = settled(page).locator("[data-figure=win_rate] td > :first-child")
    return [percent(text) for text in cells.all_inner_texts()]


def about(*rates):
    return pytest.approx(rates, abs=0.015)


def test_plus_changes_the_total_and_the_figures(opened):
    assert win_rates(opened) == about(7 / 12)
    opened.get_by_label("Increase Rock").click(click_count=2)
    expect(opened.locator("#total")).to_have_text("6 cards, was 4")
    assert win_rates(opened) == about(7 / 12, 1 / 2, -1 / 12)
    expect(opened.locator("#verdict")).to_have_text("Verdict: harder.")
    opened.reload()
    expect(dial(opened, "deck.rock")).to_have_value("3")


def test_all_of_it_works_by_keys(opened):
    keys = opened.keyboard
    for _ in range(20):
        keys.press("Tab")
        if opened.evaluate("document.activeElement.dataset.key") == "deck.rock":
            break
    keys.press("ArrowDown")
    assert win_rates(opened) == about(7 / 12, 2 / 3, 1 / 12)
    keys.press("Control+z")
    expect(dial(opened, "deck.rock")).to_have_value("1")
    keys.press("Tab")
    keys.type("taken from")
    for key in "Tab", "Tab", "Space":
        keys.press(key)
    assert win_rates(opened) == about(7 / 12, 5 / 12, -1 / 6)
    expect(dial(opened, "slippery")).to_be_focused()


def test_a_bad_value_is_explained_beside_its_control(opened):
    opened.fill("#search", "height")
    expect(opened.locator("#settings [data-key]")).to_have_count(1)
    dial(opened, "height").fill("99")
    reason = opened.locator(".dial", has=dial(opened, "height")).get_by_role("alert")
    expect(reason).to_have_text("Must be from 1 to 20, not 99")
    expect(dial(opened, "height")).to_have_attribute("aria-invalid", "true")
    settled(opened, "stale")
    dial(opened, "height").fill("4")
    expect(opened.locator("#changes")).to_have_text("Height from 5 to 4")
    assert win_rates(opened)[1:2] == about(3 / 4)


def test_a_dropped_sheets_names_stay_text_and_it_can_be_taken_back(opened):
    sheet = f"Card,Copies,Lift\nLadder,1,2\n{HOSTILE},1,6\n"
    carried = opened.evaluate_handle(
        """(text) => {
            const carried = new DataTransfer();
            carried.items.add(new File([text], "<b>cards.csv"));
            return carried;
        }""",
        sheet,
    )
    opened.dispatch_event("main", "drop", {"dataTransfer": carried})
    opened.get_by_label(f"Increase {HOSTILE}").click()
    assert win_rates(opened)[1:2] == about(8 / 9)
    opened.fill("#version-name", HOSTILE)
    opened.keyboard.press("Enter")
    expect(opened.locator("#versions thead")).to_contain_text(HOSTILE)
    opened.click("#worth")
    report = opened.frame_locator("iframe").locator("body")
    expect(report).to_contain_text(HOSTILE)
    assert opened.locator("img, b").count() == report.locator("img").count() == 0
    report.press("Escape")
    with opened.expect_download() as download:
        opened.get_by_role("button", name="Deck sheet").click()
    assert download.value.path().read_text() == sheet.replace(",1,6", ",2,6")
    opened.get_by_label(f"Remove {HOSTILE}").click()
    expect(opened.locator("#versions")).to_be_hidden()


def test_a_target_is_tuned_to_and_applied_to_the_dials(opened):
    opened.get_by_label("Target 1: from").fill("70")
    opened.get_by_label("Target 1: to").fill("80")
    opened.get_by_label("Change 1: what").select_option("height")
    opened.get_by_role("button", name="Find the smallest change").click()
    opened.get_by_role("button", name="Apply it to the dials").click()
    expect(opened.locator("#changes")).to_have_text("Height from 5 to 4")
    opened.reload()
    expect(opened.get_by_label("Target 1: to")).to_have_value("80")


def test_figures_look_rough_and_then_stale_once_it_has_stopped(page, tmp_path):
    with Served(tmp_path, "wall.py -n 1e11") as served:
        settled(visit(page, served), "rough").get_by_label("Increase Rock").click()
        expect(settled(page, "rough").locator("#state")).to_contain_text("Rough")
        expect(page.locator("#verdict")).to_contain_text("No verdict")
    expect(settled(page, "stale").locator("#offline")).to_be_visible()


@pytest.mark.parametrize(
    ("game", "curve", "key"),
    [
        ("zombies", "Who is still alive", "deck.zombie"),
        ("dungeon", "Chance of dying on a level", "hero.attack"),
    ],
)
def test_a_built_in_game_has_its_curve_and_a_replay_on_a_tablet(page, tmp_path, game, curve, key):
    page.set_viewport_size({"width": 768, "height": 1024})
    with Served(tmp_path, f"{game} -n 2000") as served:
        settled(visit(page, served)).fill("#search", key)
        dial(page, key).press("ArrowUp")
        expect(settled(page).locator("#caption")).to_contain_text(curve)
        expect(page.locator("#chart .mark-line")).to_have_count(2)
        page.locator("#chart").hover()
        expect(page.locator("#reading")).to_contain_text("Baseline")
        spill = "(all) => all.map((each) => each.scrollWidth - each.clientWidth)"
        assert page.locator("html, .column").evaluate_all(spill) == [0, 0, 0]
        page.get_by_role("button", name="Replay a loss").click()
        expect(page.frame_locator("iframe").locator("body")).to_contain_text("A loss after")
