"""What the page is told as its dials are turned."""

import shlex
import signal
import tomllib

import pytest

import balance
from tests.web.served import Served, percent

pytestmark = pytest.mark.xdist_group("page")
ABOUT = 0.01
SHEET = "Card;Copies;Lift;Artist\r\nLadder;1;2;Żaneta\r\nRock;1;0;Bo\r\nCrane;2;6;Bo\r\n"


def win_rate(answer):
    return next(each for each in answer["figures"] if each["name"] == "win_rate")


def test_a_change_is_shown_beside_the_baseline_as_a_paired_difference(wall):
    assert percent(win_rate(wall.answer())["before"][0]) == pytest.approx(7 / 12, abs=ABOUT)
    assert wall.turn("height", 6) == ""
    answer = wall.answer()
    found = win_rate(answer)
    assert (answer["games"], answer["verdict"], found["is_clear"]) == (40_000, "harder", True)
    assert percent(found["after"][0]) == pytest.approx(5 / 12, abs=ABOUT)
    low, high = map(percent, found["change"][1].split(" to "))
    assert low - 0.002 < -1 / 6 < high + 0.002
    # Games of their own would leave twice this doubt.
    assert (high - low) / 2 == pytest.approx(1.96 * (5 / 36 / 40_000) ** 0.5, abs=0.001)


def test_no_verdict_is_given_until_all_the_games_are_played(tmp_path):
    with Served(tmp_path, "wall.py -n 1e11") as page:
        page.reset().turn("height", 9)
        first = page.answer(lambda answer: True)
        later = page.answer(lambda answer: answer["games"] > max(first["games"], 10_000))
        assert percent(win_rate(later)["change"][0]) == pytest.approx(-7 / 12, abs=0.02)
        for answer in first, later:
            assert not (answer["is_final"] or answer["verdict"] or win_rate(answer)["is_clear"])
        page.turn("height", 1)  # which can be answered only if those games are given up
        assert win_rate(page.answer(lambda answer: True))["after"][0] == "100%"


def test_a_bad_value_is_explained_and_changes_nothing(wall):
    before = wall.parts["stamp"]
    assert wall.turn("height", "lots") == "Must be a whole number from 1 to 20, not 'lots'"
    assert wall.turn("deck.rock", 2) == ""
    assert wall.parts["values"]["refused"].keys() == {"height"}
    wall.act("undo")
    assert (wall.parts["values"]["refused"], wall.parts["values"]["was"]) == (
        {},
        {"deck.rock": "1"},
    )
    wall.act("undo")
    assert wall.parts["stamp"] == before
    wall.act("redo")
    assert wall.parts["values"]["now"]["deck.rock"] == "2"


def test_named_versions_are_played_side_by_side(wall):
    for name, height in ("Low", 4), ("High", 7):
        wall.turn("height", height)
        assert wall.act("name", name=name) == ""
    assert "already" in wall.act("name", name="Low")
    wall.act("restore", name="Low")
    versions = wall.until(lambda parts: all(v.get("is_final") for v in parts["versions"]))[
        "versions"
    ]
    assert [(v["name"], v["is_now"], v["verdict"]) for v in versions] == [
        ("Low", True, "easier"),
        ("High", False, "harder"),
    ]
    rates = [percent(win_rate(each)["after"][0]) for each in versions]
    assert rates == pytest.approx([3 / 4, 1 / 4], abs=ABOUT)
    for name in "Low", "High":
        wall.act("remove", name=name)
    wall.act("undo")
    assert [each["name"] for each in wall.parts["versions"]] == ["High"]
    wall.act("redo")


def test_a_dropped_sheet_is_played_and_comes_back_with_its_new_counts(wall):
    assert wall.drop("my cards.csv", SHEET.encode("cp1250")) == ""
    assert wall.parts["notices"][0].startswith("my cards.csv: ")
    wall.turn("deck.rock", 5)
    rate = (4 / 6 + 5 * 2 / 6 + 2) / 8
    assert percent(win_rate(wall.answer())["after"][0]) == pytest.approx(rate, abs=ABOUT)
    taken = wall.file(what="sheet", key="deck")
    assert taken == SHEET.replace("Rock;1", "Rock;5").encode("cp1250")


def test_what_is_taken_away_plays_the_same_games(wall, cli, monkeypatch):
    wall.drop("cards.csv", SHEET.replace("Crane", '"Bo\'s 6"" crane"').encode())
    wall.turn("slippery", "true")
    wall.turn("motto", "it's a 'wall'")
    shown = win_rate(wall.answer())["after"][0]
    monkeypatch.chdir(wall.folder)
    command = wall.until(lambda parts: parts["command"])["command"]
    repeated = cli(f"{shlex.join(shlex.split(command)[1:])} --json").json["variants"][1]
    assert repeated["changes"]["motto"] == "it's a 'wall'"
    rules = wall.file(what="rules")
    assert tomllib.loads(rules.decode())["motto"] == "it's a 'wall'"
    (wall.folder / "taken.toml").write_bytes(rules)
    played = balance.simulate("wall.py", rules="taken.toml", games=40_000)
    assert repeated["win_rate"] == played.win_rate == pytest.approx(percent(shown), abs=0.0005)
    assert wall.file(what="pdf").startswith(b"%PDF")


def test_a_target_is_tuned_to_and_the_answer_applied(wall):
    wall.answer()
    question = {
        "targets": [{"measure": "win_rate", "low": "20", "high": "30 %"}],
        "vary": [{"key": "height", "low": "1", "high": "10"}],
    }
    assert wall.errand("tune", **question)["changes"] == {"height": 7}
    assert wall.act("apply") == ""
    assert wall.parts["values"]["now"]["height"] == "7"
    assert "tune again" in wall.act("apply")
    question["targets"][0]["low"] = "a fifth"
    assert "is not a number" in wall.act("start", kind="tune", **question)


@pytest.mark.parametrize(("action", "asked"), [("stop", {"kind": "tune"}), ("undo", {})])
def test_a_search_ends_when_stopped_or_when_the_game_changes(tmp_path, action, asked):
    with Served(tmp_path, "wall.py -n 1e11") as page:
        page.reset().turn("deck.rock", 2)
        page.answer(lambda answer: True)
        targets = [{"measure": "win_rate", "low": "0", "high": "30"}]
        page.act("start", kind="tune", targets=targets, vary=[{"key": "height"}])
        page.until(lambda parts: parts["errands"]["tune"]["state"] == "running")
        page.act(action, **asked)
        assert page.parts["errands"]["tune"]["state"] == "stopped"
        assert page.file(what="rules")


def test_each_cards_worth_is_that_of_one_more_and_one_fewer(wall):
    cells = wall.errand("worth")["cells"]["deck.rock"]
    found = {each["step"]: percent(each["change"]) for each in cells}
    assert found == pytest.approx({1: 8 / 15 - 7 / 12, -1: 2 / 3 - 7 / 12}, abs=ABOUT)


def test_a_sheet_on_the_command_line_is_read_again_when_saved(tmp_path):
    sheet = tmp_path / "deck.csv"
    sheet.write_text("Card,Copies\nLadder,1\nRock,1\n")
    with Served(tmp_path, "wall.py --deck deck.csv -n 40000") as page:
        page.reset().turn("height", 6)
        sheet.write_text("Card,Copies\nLadder,some\n")
        assert "deck.csv" in page.until(lambda parts: parts["trouble"])["trouble"]
        assert "mend the file" in page.turn("height", 7)
        sheet.write_text("Card,Copies\nLadder,0\nRock,9\n")
        page.until(
            lambda parts: parts["values"]["now"]["deck.rock"] == "9" and not parts["trouble"]
        )
        found = win_rate(page.answer())
        rates = [percent(found[each][0]) for each in ("before", "after")]
        assert rates == pytest.approx([2 / 6, 1 / 6], abs=ABOUT)


def test_a_restart_loses_nothing_even_after_a_kill(tmp_path):
    question = {"targets": [{"measure": "win_rate", "low": "5", "high": ""}], "vary": []}
    with Served(tmp_path, "wall.py -n 100") as page:
        page.reset().drop("cards.csv", SHEET.encode())
        page.act("name", name="Cranes")
        page.turn("height", 8)
        page.turn("deck.rock", "x")
        page.act("question", **question)
        before, token = page.parts["values"], page.token
        with Served(tmp_path, "wall.py -n 100") as second:
            assert second.reset().parts["versions"] == []
        page.stop(signal.SIGKILL)
    with Served(tmp_path, "wall.py -n 100") as page:
        parts = page.until(lambda parts: "values" in parts)
        assert (parts["values"], parts["question"]) == (before, question | {"keep": False})
        assert ([each["name"] for each in parts["versions"]], page.token != token) == (
            ["Cranes"],
            True,
        )
        assert "Żaneta".encode() in page.file(what="sheet", key="deck")
        page.act("undo")
        page.act("undo")
        assert page.parts["values"]["now"]["height"] == "5"
        assert page.stop(signal.SIGINT) == 130


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("serve nothing --no-browser", "there is no game 'nothing'"),
        ("serve pig.py --no-browser --set sides=1", "sides must be from 2 to 20"),
        ("serve pig.py --no-browser --port 70000", "the port must be from 0 to 65,535"),
        ("serve pig.py --no-browser --out .", "holds other files"),
    ],
)
def test_bad_options_are_refused_with_no_address(cli, tmp_path, monkeypatch, line, message):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    ran = cli(line)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_a_named_version_stays_the_game_that_it_was_when_the_baseline_moves(tmp_path):
    sheet = tmp_path / "deck.csv"
    sheet.write_text("Card,Copies,Lift\nLadder,1,2\nRock,1,0\nCrane,1,6\n")
    with Served(tmp_path, "wall.py --deck deck.csv -n 100") as page:
        page.reset().turn("deck.crane", 2)
        page.act("name", name="Kept")
        kept = page.parts["values"]["now"]
        sheet.write_text("Card,Copies,Lift\nLadder,4,3\nRock,1,0\nHoist,1,6\n")
        page.until(lambda parts: "deck.hoist" in parts["values"]["now"])
        assert "deck.crane no longer fits" in page.parts["notices"][0]
        page.act("restore", name="Kept")
        assert page.parts["values"]["now"] == kept
    sheet.write_text("Card,Copies\nRock,7\n")
    with Served(tmp_path, "wall.py --deck deck.csv -n 100") as page:
        page.reset().act("restore", name="Kept")
        assert page.parts["values"]["now"] == kept


def test_a_file_that_is_taken_says_what_it_lacks(wall):
    assert wall.turn("strategy.mistakes", "0,5") == wall.turn("height", 6) == ""
    wall.file(what="sheet", key="deck")
    assert wall.parts["errands"]["file"]["notes"] == [
        "A sheet cannot hold your other changes: height from 5 to 6.",
        "The file does not say who plays: these figures are for random:mistakes=0.5.",
    ]
    wall.turn("strategy.mistakes", 0)
