"""The HTML report as a file. tests/browser/test_report.py opens it."""

import os
import random
import re
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest

import balance
from balance.analysis.story import Turn
from balance.report.charts import Table
from balance.report.html import page
from balance.report.outline import Narration, Outline, Panel, Section

EMPTY = Outline(title="Crypt", kind="Report", footer="", heading="")


class Unscripted(HTMLParser):
    """What a mail program would show."""

    def __init__(self, markup):
        super().__init__()
        self.texts, self.attributes = [], set()
        self.feed(re.sub(r"(?s)<(script|style)\b.*?</\1>", "", markup))

    def handle_starttag(self, tag, attributes):
        self.attributes |= {(name, value) for name, value in attributes}

    def handle_data(self, data):
        self.texts.append(data)


def read(path):
    return Unscripted(Path(path).read_text(encoding="utf-8"))


def test_the_page_has_the_terminals_figures_warnings_and_notes_with_no_script(cli):
    ran = cli("compare salvage.py --deck salvage.csv --variant goal=9 -n 50 --report new/x.HTM")
    text = " ".join(read("new/x.HTM").texts)
    said = [line.removeprefix("Warning: ") for line in ran.err.splitlines() if "x.HTM" not in line]
    figures = re.findall(r"[+-]?\d[\d,]*\.\d+", ran.out)
    assert "Warning: " in ran.err and "Columns ignored" in ran.err and len(figures) > 8
    assert [each for each in (*said, *figures) if each not in text] == []


def test_it_names_no_other_file_and_forbids_fetching(cli):
    cli("simulate salvage.py -n 50 --report x.html")
    attributes = read("x.html").attributes
    assert [v for name, v in attributes if name in ("src", "href") and v[0] != "#"] == []
    assert any(value.startswith("default-src 'none';") for _, value in attributes if value)


def test_a_saved_run_gives_the_same_page_without_matplotlib(cli):
    cli("sweep salvage.py --vary goal=8,9 -n 50 --out run --report first.html")
    code = "import balance, sys; balance.load('run').report('again.html'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"jinja2" in loaded and b"matplotlib" not in loaded
    assert Path("again.html").read_bytes() == Path("first.html").read_bytes()


def test_a_folder_with_such_a_name_is_still_a_folder(cli):
    Path("old.html").mkdir()
    assert cli("rules salvage.py --report old.html --report new.html/").status == 0
    assert os.listdir("old.html") == os.listdir("new.html") != []


def test_it_does_not_replace_an_input(cli):
    Path("rules.html").write_text("goal = 9\n")
    ran = cli("simulate salvage.py --rules rules.html --report rules.html")
    assert "one of this run's inputs" in ran.err
    assert Path("rules.html").read_text() == "goal = 9\n"


def test_a_batch_has_every_row_by_its_runs_name_and_paper_is_still_cut(cli):
    study = 'game = "salvage.py"\nn = 5\n[[run]]\nname = "goals"\ncommand = "sweep"\n'
    Path("study.toml").write_text(study + 'vary = "goal=1..20"\n')
    result = balance.batch("study.toml", report="x.html")
    texts = read("x.html").texts
    assert texts.count("goals") >= 21 and "and 9 more" not in texts
    assert "and 9 more" in repr(result)


def test_no_chart_is_cut_at_120_rows(cli):
    variants = " ".join(f"--variant goal={goal}" for goal in range(101, 231))
    cli(f"compare salvage.py {variants} -n 2 --report x.html")
    markup = Path("x.html").read_text(encoding="utf-8")
    first = markup[markup.index('data-name="differences"') :].partition("</tbody>")[0]
    assert first.partition("<tbody")[2].count("<tr") == 130
    assert not re.search("Left out|Only [0-9]+ of", " ".join(read("x.html").texts))


def noise(count, letters):
    """Text that cannot be packed."""
    source = random.Random(1)
    return [source.randbytes(letters // 2).hex() for _ in range(count)]


def long_table():
    table = Table(["Name"], [[each] for each in noise(5000, 800)])
    return replace(EMPTY, sections=[Section("", [Panel("", "", "", table)])])


def many_sections():
    panels = [Panel("", each, "", Table(["Name"], [["x"]])) for each in noise(600, 4000)]
    return replace(EMPTY, sections=[Section("", [each]) for each in panels])


def long_game():
    turns = [Turn(at, f"Turn {at}", [each]) for at, each in enumerate(noise(300, 8000))]
    return replace(EMPTY, narration=Narration(turns, "A loss."))


@pytest.mark.parametrize(
    ("outline", "said"),
    [
        (long_table, r"Only [\d,]+ of the 5,000 are shown"),
        (many_sections, r"Left out: \d+ more sections"),
        (long_game, r"Parts of this report are left out"),
    ],
)
def test_what_cannot_fit_is_left_out_and_told_of(outline, said):
    written = page.as_page(replace(outline(), warnings=["Mind the gap."]))
    text = " ".join(Unscripted(written.decode()).texts)
    assert len(written) < 3_000_000
    assert re.search(said, text) and "Mind the gap." in text and "under 3 MB" in text
