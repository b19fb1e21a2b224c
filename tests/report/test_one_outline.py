"""The terminal, the notebook and paper say the same, and none of them drops a warning."""

import dataclasses
import html
import re
import shutil
from pathlib import Path

import numpy as np
import pypdf
import pytest

import balance

ESCAPE = "\x1b]0;owned\x07\x9b2J"
TWIN = "Name,Count,Kind,Lives,Bite,Speed bonus,Flavour\nGhoul,2,monster,1,1,0,Pale\n"
SAID = ["plays exactly like Mutant spider", "Columns ignored: 'Flavour'", "a boss but no launcher"]
OPTIONS = "zombies --add-cards twin.csv --set deck.rocket_launcher=0"
STUDY = 'game = "zombies"\nn = 20\nadd_cards = "twin.csv"\nset.deck.rocket_launcher = 0\n[[run]]\n'


def flat(text):
    return " ".join(text.split())


def pdf_text(path):
    return flat(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages))


@pytest.fixture
def twin(cli):
    Path("twin.csv").write_text(TWIN, encoding="utf-8")
    Path("study.toml").write_text(STUDY, encoding="utf-8")


@pytest.mark.usefixtures("twin")
@pytest.mark.parametrize(
    "line",
    [
        f"simulate {OPTIONS} -n 20",
        "compare zombies --add-cards twin.csv --variant deck.rocket_launcher=0 -n 20",
        f"tune {OPTIONS} --vary deck.zombie=16..17 --target turns=..999 -n 20",
        f"rules {OPTIONS}",
        "batch study.toml",
    ],
)
def test_the_pdf_of_zombies_has_every_warning_that_the_terminal_shows(cli, line):
    ran = cli(f"{line} --report report.pdf")
    on_paper = pdf_text("report.pdf")
    assert [ran.err.count(each) for each in SAID] == [1, 1, 1]
    assert [each for each in SAID if each not in on_paper] == []
    warnings = re.findall("^Warning: (.*)", ran.err, re.MULTILINE)
    assert [each for each in warnings if flat(each) not in on_paper] == []


@pytest.mark.usefixtures("twin")
def test_every_form_of_a_saved_zombies_run_has_its_warnings(cli):
    cli(f"simulate {OPTIONS} -n 20 --out run")
    result = balance.load("run")
    forms = [
        cli("report run").err,
        repr(result),
        html.unescape(result._repr_html_()),
        " ".join(text.get_text() for text in result.figures()["warnings"].texts),
    ]
    assert [[each for each in SAID if each not in flat(form)] for form in forms] == [[]] * 4


def test_the_figures_on_the_terminal_are_on_paper_too(cli):
    out = cli("compare salvage.py --variant goal=9 -n 2000 --report report.pdf").out
    figures = re.findall(r"[+-]?\d[\d,]*\.\d+", out)
    on_paper = pdf_text("report.pdf")
    assert len(figures) > 15
    assert [each for each in figures if each not in on_paper] == []


@pytest.mark.slow
def test_paper_says_how_many_rows_it_leaves_out(cli):
    result = balance.sweep("pig.py", "target=1..130", games=1, report="report.pdf")
    assert "target=130" in repr(result)
    assert "Left out: 11 more rows" in pdf_text("report.pdf")


def leaves(value):
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        for each in value:
            yield from leaves(each)
    else:
        yield value


def test_an_outline_of_the_dungeon_is_plain_data():
    results = [
        balance.simulate("dungeon", games=50),
        balance.sweep("dungeon", {"hero.health": [5, 6], "hero.speed": [1, 2]}, games=50),
        balance.replay("dungeon"),
    ]
    found = [leaf for each in results for leaf in leaves(each._outline(whole=True))]
    plain = str | int | float | np.ndarray | np.generic | None
    assert len(found) > 1000
    assert [leaf for leaf in found if not isinstance(leaf, plain)] == []


@pytest.mark.parametrize(
    "line",
    [
        "simulate salvage.py --deck headed.csv -n 9",
        f"compare salvage.py --variant 'a{ESCAPE}.csv' -n 9 --csv 'b{ESCAPE}.csv'",
        f"simulate salvage.py --deck 'missing{ESCAPE}.csv'",
        f"simulate salvage.py --deck headed.csv '--{ESCAPE}'",
        "simulate titled.py -n 9",
        "replay titled.py",
        "strategies titled.py",
        "rules titled.py",
        "batch titled.toml",
        f"new 'c{ESCAPE}'",
    ],
)
def test_control_characters_never_reach_the_terminal(cli, line):
    shutil.copy("salvage.csv", f"a{ESCAPE}.csv")
    heading = ESCAPE.replace("\x07", "")
    Path("headed.csv").write_text(f"Card,Count,{heading}\nCoins,9,x\n", encoding="utf-8")
    source = Path("pig.py").read_text(encoding="utf-8").replace('"Pig"', repr(ESCAPE))
    Path("titled.py").write_text(source, encoding="utf-8")
    study = 'title = "\\u001b]0;owned\\u0007"\ngame = "pig.py"\nn = 9\n[[run]]\n'
    Path("titled.toml").write_text(study, encoding="utf-8")
    ran = cli(line)
    assert "owned" in ran.out + ran.err
    assert re.findall(r"[\0-\x09\x0b-\x1f\x7f-\x9f]", ran.out + ran.err) == []


def test_a_note_on_what_was_saved_is_on_paper(cli):
    ran = cli("rules salvage.py --deck salvage.csv --save deck.xlsx --report report.pdf")
    assert ran.err.count("not a copy of salvage.csv") == ran.err.count("Wrote deck.xlsx") == 1
    assert "not a copy of salvage.csv" in pdf_text("report.pdf")
