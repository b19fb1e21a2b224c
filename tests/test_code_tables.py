"""Every row of the manual's account of what code may do, compiled and plain."""

import re
import textwrap
from pathlib import Path

import pytest

import balance
from balance.native.errors import CompileError, Line

PAGE = (Path(__file__).parent.parent / "docs" / "code.md").read_text(encoding="utf-8")
TOP = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
END = """
    game.measures.x = s.x
    return balance.WIN

game = balance.Game(name="table", state=State, play=play, measures=[balance.Number("x", "x")])
"""


def rows(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")][2:]
    return [[cell.strip() for cell in line.strip("|").split(" | ")] for line in lines]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a row's game, and gives its file and the place of the row's last line."""
    monkeypatch.setenv("BALANCE_TURN_SECONDS", "0.5")

    def game(cell):
        code = "\n".join(part.strip("`") for part in cell.split("<br>"))
        start, path = TOP + textwrap.indent(code, "    "), tmp_path / "table.py"
        path.write_text(start + END, encoding="utf-8")
        return path, f"table.py, line {len(start.splitlines())}"

    return game


@pytest.mark.parametrize(("code", "x"), [row[-2:] for row in rows("What works")])
def test_what_works(code, x, write):
    path, _ = write(code)
    for no_compile in (False, True):
        result = balance.simulate(path, games=2, no_compile=no_compile)
        assert result.to_dict()["measures"]["x"] == int(x)
        assert not [each for each in result.warnings if "table.py" in each]


@pytest.mark.parametrize(("code", "words", "plain"), rows("What stops the run"))
@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_what_stops_the_run(code, words, plain, write):
    path, line = write(code)
    for no_compile in (False, True) if plain == "stops" else (False,):
        with pytest.raises(balance.RunError) as stop:
            balance.simulate(path, games=2, seed=7, no_compile=no_compile)
        assert words in str(stop.value)
        assert f"{line}), in game 0 of seed 7" in str(stop.value)
    if plain == "goes on":
        assert balance.simulate(path, games=2, no_compile=True).wins == 2


@pytest.mark.parametrize(("code", "words"), rows("What gets a warning"))
def test_what_gets_a_warning(code, words, write):
    path, line = write(code)
    for no_compile in (False,) if "POINTS" in code else (False, True):
        result = balance.simulate(path, games=20, no_compile=no_compile)
        (warning,) = [each for each in result.warnings if words in each]
        assert line in warning
        assert "20 of 20 games" in warning


@pytest.mark.parametrize(("code", "words", "plain"), rows("What is refused"))
def test_what_is_refused(code, words, plain, write):
    path, line = write(code)
    with pytest.raises(balance.InputError) as refusal:
        balance.simulate(path, games=2)
    assert line in str(refusal.value)
    assert words in str(refusal.value)
    assert ("--no-compile" in str(refusal.value)) == (plain == "advised")
    if plain == "advised":
        assert balance.simulate(path, games=2, no_compile=True).wins == 2


def test_no_table_has_gone_missing():
    assert all(len(rows(heading)) >= 4 for heading in re.findall(r"^## (What .*)", PAGE, re.M))


def test_a_built_in_function_that_cannot_be_compiled_is_not_tried_for_ever(monkeypatch):
    attempts = []

    def refuse(function, *arguments):
        attempts.append(function)
        raise CompileError("no such name", Line("greedy.py", 1))

    monkeypatch.setattr(balance.native, "address_of", refuse)
    with pytest.raises(CompileError, match=r"^no such name$"):
        balance.replay("dungeon")
    assert len(attempts) == 2  # as asked, and with users' code as plain Python
