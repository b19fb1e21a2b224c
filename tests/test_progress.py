"""What long work says of itself. The clock is the test's own."""

import contextlib
import io
import logging
import sys
import types

import pytest

import balance
from balance import progress
from balance.progress import displays, tasks
from tests import lottery


@pytest.fixture
def clock(monkeypatch):
    clock = types.SimpleNamespace(now=0.0)
    monkeypatch.setattr(tasks, "time", types.SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.fixture
def read(monkeypatch):
    """Gives what a display would be given at this moment."""
    readers = []

    def showing(reader):
        readers.append(reader)
        return contextlib.nullcontext()

    monkeypatch.setattr(tasks, "showing", showing)
    return lambda: readers[-1]()


@pytest.fixture
def readings(read, monkeypatch):
    """One just before each chunk is counted."""
    found, advance = [], progress.Task.advance

    def noted(task, amount):
        found.append(read())
        advance(task, amount)

    monkeypatch.setattr(progress.Task, "advance", noted)
    return found


def test_the_time_left_goes_by_the_pace_of_the_work_really_done(clock, read):
    with progress.task(unit=progress.GAMES) as task:
        task.expect(1000, is_exact=True)
        clock.now = 3
        assert str(read()) == "Playing: 0 of 1,000 games, 3 s so far"
        task.skip(500)
        clock.now = 13
        task.advance(100)
        assert str(read()) == "Playing: 600 of 1,000 games, about 40 s left"


def test_an_outer_task_adds_what_is_to_come(clock, read):
    with progress.task("Searching", progress.GAMES) as outer:
        outer.expect(6000, "at least")
        for _ in range(2):
            clock.now += 50  # of compiling, say
            with progress.task(unit=progress.GAMES) as inner:
                inner.expect(100)
                clock.now += 10
                inner.advance(100)
        assert str(read()) == "Searching: 200 games, at least 10 min left"
        with progress.task("Solving"):
            assert read().title == "Solving"


def test_the_count_moves_within_a_chunk(read):
    seen = []

    def claim(view):
        seen.append(read().done)
        return True

    sure = {"deck.joker": 0, "deck.blank": 0, "deck.dud": 0}
    balance.simulate(lottery.game, strategy=claim, settings=sure, games=30, no_compile=True)
    assert seen[:30] == list(range(30))


def test_a_run_to_a_precision_foresees_its_length(readings):
    result = balance.simulate(lottery.game, precision=0.005, threads=1)
    # 1.96² × 0.4 × 0.6 / 0.005² is 36,900 games, which is eight chunks.
    assert result.games == readings[1].total == 40_000
    assert (readings[0].bound, readings[1].bound) == ("at least", "about")


def test_a_batch_counts_all_its_runs(readings, tmp_path):
    runs = f"game = '{lottery.__file__}'\n[[run]]\nn = 100\n[[run]]\nn = 300\n"
    (tmp_path / "study.toml").write_text(runs)
    balance.batch(tmp_path / "study.toml")
    assert [(each.title, each.done, each.total) for each in readings] == [
        ("Batch, run 1 of 2", 100, 400),
        ("Batch, run 2 of 2", 400, 400),
    ]


def test_a_search_promises_no_end_until_it_has_an_answer(readings):
    balance.tune(lottery.game, {"deck.prize": (6, 9)}, {"win_rate": (0.44, 0.5)}, games=2000)
    assert (readings[0].title, readings[0].bound) == ("Searching, round 1", "at least")
    assert (readings[-1].title, readings[-1].share) == ("Measuring the answer", 1)


def halfway(done=50):
    return tasks.Reading("Playing", "games", done, 100, True, 5, 5, "about")


HALFWAY = "Playing: 50 of 100 games, about 5 s left"


def test_redirected_it_is_plain_lines_and_none_for_a_short_run(capsys):
    with progress.task():
        pass
    assert capsys.readouterr() == ("", "")
    displays._chosen().draw(halfway())
    assert capsys.readouterr() == ("", f"{HALFWAY}\n")


class Terminal(io.StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True

    def screen(self):
        lines = []
        for written in self.getvalue().split("\n"):
            line = ""
            for piece in written.split("\r"):
                line = piece + line[len(piece) :]
            lines.append(line.rstrip())
        return lines


def test_a_bar_makes_way_for_printing_and_leaves_nothing(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(logging.getLogger("balance"), "handlers", [logging.StreamHandler(terminal)])
    bar = displays._chosen()
    with bar:
        bar.draw(halfway())
        assert terminal.screen() == [f"{'█' * 10}{'░' * 10} {HALFWAY}"]
        print("(Pdb)", end="")
        for done in 51, 52:
            bar.draw(halfway(done))
        assert terminal.screen() == ["(Pdb)"]
        print()
        for done in 53, 54:
            bar.draw(halfway(done))
        assert "54 of" in terminal.screen()[1]
        logging.getLogger("balance").warning("A note.")
        for done in 55, 56:
            bar.draw(halfway(done))
    assert terminal.screen() == ["(Pdb)", "A note.", ""] and sys.stdout is terminal


def test_a_notebook_has_one_output_that_is_updated_and_then_emptied(monkeypatch):
    shown = []

    def display(data, **options):
        shown.append((data["text/plain"], options.get("display_id", False)))
        return types.SimpleNamespace(update=display)

    shell = types.SimpleNamespace(kernel=None)
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=display))
    notebook = displays._chosen()
    with notebook:
        notebook.draw(halfway())
        notebook.draw(halfway())
    assert shown == [(HALFWAY, True), (HALFWAY, False), ("", False)]
