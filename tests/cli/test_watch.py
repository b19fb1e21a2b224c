"""`--watch`, on a game that is won if a ten-sided die shows at most `need`."""

import json
import math
import os
import sys
from pathlib import Path

import pytest

from balance import files
from balance.cli import saves
from balance.running import kept
from tests.conftest import EXAMPLES
from tests.inputs.test_own_sheet import GAME as WITH_A_SHEET

GAME = """\
import balance
from balance import LOSS, WIN, next_turn, roll, setting
#top
class Settings(balance.Settings):
    need: int = setting(5, "The highest roll that wins.", 0, 10)
    players: int = setting(1, "Seats.", 1, 4)

class State(balance.Record):
    unused: int

def play(game):
    next_turn(game)
    die = game.measures.die = roll(game.dice, 10)
    #turn
    return WIN if die <= game.rules.need else LOSS

game = balance.Game(
    name="die", settings=Settings, state=State, play=play, decisions=[],
    measures=[balance.Number("die", "The die", headline=True)],
)
"""
GAMES = 200
QUICKLY = f"-n {GAMES} --no-compile"


def write(name, text):
    return lambda: Path(name).write_text(text, encoding="utf-8")


def edit(old, new, name="die.py"):
    return lambda: Path(name).write_text(Path(name).read_text().replace(old, new))


@pytest.fixture
def watch(cli, monkeypatch):
    """Runs a command under `--watch`, takes one step after each run, and then presses Ctrl-C."""
    for name in "_QUIET_SECONDS", "_QUIET_AFTER_PIECES", "_QUIET_WHILE_ABSENT":
        monkeypatch.setattr(saves, name, 0)
    write("die.py", GAME)()
    wait = saves.Saves.wait

    def run(line, *steps):
        left = list(steps)

        def step_and_wait(self, even_if_unchanged):
            if not self.are_stale():
                if not left:
                    raise KeyboardInterrupt
                left.pop(0)()
                assert self.are_stale() or even_if_unchanged, "the save was not noticed"
            return wait(self, even_if_unchanged)

        monkeypatch.setattr(saves.Saves, "wait", step_and_wait)
        ran = cli(f"{line} --watch")
        assert ran.status != 130 or not left
        return ran

    return run


def answers(ran):
    assert ran.status == 130, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


def win_rates(ran):
    return [each["win_rate"] for each in answers(ran)]


def test_a_tables_sheet_is_watched(watch):
    needs = 'need: dict[str, int] = setting({"easy": 5}, "The highest roll that wins.")'
    edit('need: int = setting(5, "The highest roll that wins.", 0, 10)', needs)()
    edit("rules.need else", "rules.need[0] else")()
    write("t.csv", "Name,Value\nEasy,0\n")()
    ran = watch(f"simulate die.py --table need=t.csv {QUICKLY} --json", edit("0", "10", "t.csv"))
    assert win_rates(ran) == [0, 1]


def test_an_edit_to_the_code_is_paired_with_the_run_before(watch, cli):
    ran = watch(f"simulate die.py {QUICKLY} --json", edit("rules.need else", "rules.need + 1 else"))
    first, second = answers(ran)
    moved = second.pop("since_last_run")
    fresh = cli(f"simulate die.py {QUICKLY} --json").json
    assert second | {"compute_seconds": 0} == fresh | {"compute_seconds": 0}
    (scenario,) = moved["scenarios"]
    # Only the games with a 6 differ, each from a loss to a win.
    sixes = (second["wins"] - first["wins"]) / GAMES
    margin = 1.959964 * math.sqrt(sixes * (1 - sixes) / GAMES + 2 / (GAMES + 1) ** 2)
    assert scenario["difference_ci"] == pytest.approx([sixes - margin, sixes + margin])
    assert (moved["files"], scenario["verdict"]) == (["die.py"], "easier")
    assert scenario["differences"]["die"] == 0


def test_the_summary_says_what_moved_or_that_nothing_did(watch):
    write("rules.toml", "need = 0")()
    steps = write("rules.toml", "need = 10"), edit("#top", "#a remark")
    _, second, third = watch(f"simulate die.py --rules rules.toml {QUICKLY}", *steps).out.split(
        "Since the last run"
    )
    assert "Changed: rules.toml.\nSettings: need 0 → 10.\nEasier" in second
    assert "moved by +100.0 points" in second
    assert "Changed: die.py.\nNothing moved" in third


def test_a_card_with_only_a_new_name_is_told_as_renamed(watch):
    write("deck.csv", "name,count,gold,air\nJade,9,2,1\nSilt,9,0,1\n")()
    steps = edit("Jade", "Emerald", "deck.csv"), edit("Emerald,9,2", "Ruby,9,3", "deck.csv")
    ran = watch(f"simulate {EXAMPLES / 'salvage.py'} --deck deck.csv {QUICKLY} --json", *steps)
    renamed, replaced = (each["since_last_run"]["settings"] for each in answers(ran)[1:])
    assert renamed == ["Jade renamed Emerald (which deals it anew: luck, and no rule)"]
    assert "deck.emerald removed" in replaced


def test_errors_do_not_end_it_and_the_last_answer_is_what_counts(watch):
    ran = watch(
        f"simulate die.py --rules later.toml {QUICKLY} --json",
        write("later.toml", "need = 10"),
        edit("#top", "def ("),
        edit("def (", "raise SystemExit"),
        edit("raise SystemExit", "import helper"),
        write("helper.py", "1 / 0"),
        write("helper.py", ""),
        edit("#turn", "raise SystemExit"),
        write("later.toml", "need = 0"),
        edit("raise SystemExit", ""),
    )
    for words in "no such file", "SyntaxError", "exits when", "'helper'", "ZeroDiv", "exits here":
        assert words in ran.err
    assert win_rates(ran) == [1, 1, 0]
    assert answers(ran)[-1]["since_last_run"]["scenarios"][0]["difference"] == -1


@pytest.mark.parametrize(
    "line",
    [
        "simulate die.py -n lots",
        "simulate die.py --out runs",
        "simulate die.py --report x.doc",
        "simulate dye",
        "simulate dungeon --rules mine.toml --strategy nobody",
        "compare die.py",
        "sweep die.py --vary need=9..1",
        "rules die.py --rules mine.toml --save mine.toml --force",
    ],
)
def test_what_no_save_could_cure_ends_it(watch, line):
    write("mine.toml", "need = 3")()
    ran = watch(line)
    assert (ran.status, ran.out) == (2, "")
    assert Path("mine.toml").read_text() == "need = 3"


def test_with_no_file_to_watch_it_answers_once(watch):
    ran = watch("strategies dungeon")
    assert ran.status == 0 and "greedy" in ran.out and "nothing to watch" in ran.err


def keeping_size_and_time(name, text):
    def step():
        before = os.stat(name)
        Path(name).write_text(text)
        os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))

    return step


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("beside.py", "from beside import NEED"),
        ("lib/far.py", "import sys; sys.path.insert(0, 'lib'); from far import NEED"),
        ("lib/far.py", "import sys; sys.path.insert(0, '.'); from lib.far import NEED"),
        ("data.txt", "NEED = int(open('data.txt').read()[7:])"),
    ],
)
def test_nothing_stale_is_played(watch, monkeypatch, name, top):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    Path("lib").mkdir()
    write(name, "NEED = 10")()
    write("die.py", GAME.replace("#top", top).replace("game.rules.need", "NEED"))()
    search_path, finders = list(sys.path), list(sys.meta_path)
    steps = [keeping_size_and_time(name, text) for text in ("NEED =  0", "NEED = 10")]
    assert win_rates(watch("simulate die.py -n 5 --no-compile --json", *steps)) == [1, 0, 1]
    assert sys.path == search_path and set(sys.meta_path) <= set(finders)


def test_a_file_is_run_again_and_warns_again_when_only_another_changed(watch):
    edit("#top", "print('loaded')")()
    write("rules.toml", "need = 1")()
    ran = watch("simulate die.py --rules rules.toml -n 5 --no-compile", write("rules.toml", ""))
    assert ran.out.count("loaded") == ran.err.count("Warning:") == 2


@pytest.mark.parametrize("place", ["#top", "#turn"])
def test_a_save_during_a_run_ends_it_however_long_it_would_be(watch, place):
    """The game's own code stands in for the designer, and then never ends."""
    write("cured.txt", GAME.replace("setting(5", "setting(10"))()
    hang = "import contextvars, shutil\ndef hang():\n"
    hang += (
        "    contextvars.Context().run(shutil.copy, 'cured.txt', 'die.py')\n    while True: pass\n"
    )
    write("die.py", hang + GAME.replace(place, "hang()"))()
    ran = watch("simulate die.py -n 5 --no-compile --json")
    assert win_rates(ran) == [1] and "given up" in ran.err and "Error" not in ran.err


def test_outputs_are_written_again_and_set_off_nothing(watch):
    edit("#top", "open('log.txt', 'a').write('x'); open('log.txt').read()")()
    ran = watch("rules die.py --save all.toml --csv all.csv", edit("setting(5", "setting(7"))
    assert ran.status == 130 and Path("log.txt").read_text() == "xx"
    assert "need = 7" in Path("all.toml").read_text() and "need,7" in Path("all.csv").read_text()
    assert "Settings: need 5 → 7." in ran.err


def test_a_draft_that_the_run_wrote_and_read_is_not_watched(watch):
    draft = "import os; open('draft', 'w').close(); open('draft').close(); os.remove('draft')"
    edit("#top", draft)()
    ran = watch("rules die.py", edit("setting(5", "setting(7"))
    assert "Changed: die.py.\n" in ran.err and "draft" not in ran.err


def test_a_saved_file_that_the_user_has_since_edited_is_not_replaced(watch):
    def both():
        write("all.toml", "# mine")()
        edit("setting(5", "setting(7")()

    assert "already exists" in watch("rules die.py --save all.toml", both).err
    assert Path("all.toml").read_text() == "# mine"


def test_an_output_that_cannot_be_written_does_not_cost_the_answer(watch):
    edit("#turn", "print('no JSON')")()

    def block():
        Path("games.csv").unlink()
        Path("games.csv").mkdir()
        edit("setting(5", "setting(10")()

    def clear():
        Path("games.csv").rmdir()
        os.utime("die.py", (1, 1))

    ran = watch("simulate die.py -n 5 --no-compile --json --csv games.csv", block, clear)
    assert win_rates(ran)[1:] == [1, 1] and ran.err.count("cannot be written") == 1
    assert Path("games.csv").read_text().count("win") == 5


def test_each_scenario_is_held_against_its_own_earlier_self(watch):
    write("variant.toml", "need = 0")()
    line = f"compare die.py --variant variant.toml --variant need=9 {QUICKLY} --json"
    moved = answers(watch(line, write("variant.toml", "need = 10")))[1]["since_last_run"]
    assert {each["label"]: each["difference"] for each in moved["scenarios"]} == {
        "baseline": 0,
        "variant.toml": 1,
        "need=9": 0,
    }
    assert moved["settings"] == ["need 0 → 10 in variant.toml"]


def test_what_cannot_be_paired_is_shown_before_and_after(watch):
    steps = (
        write("die.py", GAME.replace('"die", "The', '"pips", "The').replace("s.die", "s.pips")),
        write(
            "die.py",
            GAME.replace("setting(1,", "setting(2,")
            .replace("decisions=[],", "decisions=[], competitive=True,")
            .replace("WIN if", "0 if")
            .replace("else LOSS", "else 1"),
        ),
    )
    first, renamed, rivals = answers(watch(f"simulate die.py {QUICKLY} --json", *steps))
    (scenario,) = renamed["since_last_run"]["scenarios"]
    assert scenario["before"]["die"] == scenario["now"]["pips"] == first["measures"]["die"]
    assert scenario["differences"]["pips"] is None and scenario["difference"] == 0
    (scenario,) = rivals["since_last_run"]["scenarios"]
    assert scenario["games_paired"] == 0 and scenario["difference"] is None
    assert scenario["before"]["win_rate"] == first["win_rate"]
    assert "cannot be paired" in " ".join(rivals["since_last_run"]["findings"])


def test_a_long_run_is_paired_on_its_first_games_and_says_so(watch, cli, monkeypatch):
    monkeypatch.setattr(kept, "_MOST_BYTES", 0)
    ran = watch("simulate pig.py -n 12000 --json", edit("setting(100,", "setting(50,", "pig.py"))
    moved = answers(ran)[1]["since_last_run"]
    assert "Only the first 5,000 games of each run are compared." in moved["findings"]
    same = cli("compare pig.py --set target=100 --variant target=50 -n 5000 --json").json
    (scenario,), variant = moved["scenarios"], same["variants"][1]
    assert scenario["verdict"] == variant["verdict"]
    for name, interval in scenario["differences_ci"].items():
        assert interval == variant["differences_ci"][name]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("replay die.py --no-compile", "Outcome: loss → win."),
        ("strategies die.py", "Changed: die.py."),
        ("sweep die.py --vary players=1,2 -n 20 --no-compile", "clearly moved in 3 of 3 scenarios"),
    ],
)
def test_other_commands_say_what_moved(watch, line, words):
    edit("setting(5", "setting(0")()
    assert words in watch(line, edit("setting(0", "setting(10")).out


class TestSaves:
    @pytest.fixture
    def sheet(self, tmp_path):
        (tmp_path / "deck.csv").write_text("old")
        return tmp_path / "deck.csv"

    @staticmethod
    def having_read(path):
        watched = saves.Saves({})
        with watched.in_force():
            files.seek(path)
        watched.end_run()
        return watched

    def test_a_file_put_in_its_place_is_a_change_even_if_it_is_older(self, sheet):
        other = sheet.with_name("draft")
        other.write_text("new")
        os.utime(other, (1, 1))
        watched = self.having_read(sheet)
        other.replace(sheet)
        assert watched.wait(even_if_unchanged=False) == [sheet]

    def test_the_same_contents_and_a_lock_file_are_none(self, sheet):
        watched = self.having_read(sheet)
        sheet.with_name(".~lock.deck.csv#").write_text("someone")
        sheet.unlink()
        sheet.write_text("old")
        assert not watched.are_stale()

    def test_a_save_in_pieces_is_waited_for(self, sheet, monkeypatch):
        watched, pieces = self.having_read(sheet), ["", "", "n", "ne", "new"]
        sheet.unlink()
        assert watched.are_stale()
        monkeypatch.setattr(
            saves.time, "sleep", lambda _: pieces and sheet.write_text(pieces.pop(0))
        )
        assert watched.wait(even_if_unchanged=False) == [sheet] and not pieces

    def test_a_file_that_was_saved_as_it_was_being_read_is_not_trusted(self, sheet):
        watched = saves.Saves({})
        with watched.in_force():
            files.seek(sheet)
        os.utime(sheet, (1, 1))
        assert watched.are_stale()

    @pytest.mark.skipif(os.name == "nt", reason="making a link takes special rights")
    def test_a_link_is_followed_wherever_it_is_turned(self, sheet):
        link, other = sheet.with_name("link.csv"), sheet.with_name("other.csv")
        other.write_text("new")
        link.symlink_to(sheet)
        watched = self.having_read(link)
        link.unlink()
        link.symlink_to(other)
        assert watched.are_stale()
        watched = self.having_read(link)
        other.write_text("newer")
        assert watched.are_stale()


def test_a_save_of_the_sheet_that_a_game_reads_itself_is_noticed(watch):
    write("cards.csv", "name,count,gold\nSilt,6,0\n")()
    write("dig.py", WITH_A_SHEET.format(arguments='"cards.csv", Card'))()
    ran = watch(f"simulate dig.py {QUICKLY} --json", edit("6,0", "6,1", "cards.csv"))
    assert win_rates(ran) == [0, 1]
