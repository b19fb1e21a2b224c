"""Copies of workbooks, held against what LibreOffice makes of them."""

import shutil
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest

import balance
from balance.inputs import change, read_baseline, save
from tests.inputs import libreoffice
from tests.inputs.awkward_books import BOOKS, CASES, FIGURES, build, patched
from tests.inputs.samples import counts

pytestmark = [pytest.mark.xdist_group("libreoffice"), pytest.mark.slow]

SECOND = {"deck.key": 3, "deck.petrol_can": 1}


def deck_in(folder, name, suffix=""):
    tab = CASES[name].tab
    path = folder / f"{name}{suffix}.xlsx"
    return f"{path}#{tab}" if tab else path


def read(sheet, changes=None):
    return read_baseline("zombies", deck=sheet, settings=changes).scenario


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """Folders of each `original`, our `copy`, and that copy `opened` and `recalculated`."""
    root = tmp_path_factory.mktemp("books")
    original, copy, profile = root / "original", root / "copy", root / "profile"
    (root / "made").mkdir()
    for name, case in CASES.items():
        if case.make:
            build(case.make, root / "made" / f"{name}.xlsx")
    libreoffice.resave(root / "made", original, profile, recalculate=True)
    shutil.copytree(BOOKS, original, dirs_exist_ok=True)
    for name, case in CASES.items():
        file = original / f"{name}.xlsx"
        if case.patch:
            file.write_bytes(patched(file.read_bytes(), case.patch))
        deck = deck_in(original, name)
        balance.rules("zombies", deck=deck, settings=case.changes, save=copy / file.name)
        first = read(deck_in(copy, name))
        again = copy / f"{name}-again.xlsx"
        save(change(first, SECOND), again, like=deck_in(copy, name), since=first)
    libreoffice.resave(copy, root / "opened", profile, recalculate=False)
    libreoffice.resave(copy, root / "recalculated", profile, recalculate=True)
    return root


def cells(path, results=True):
    book = openpyxl.load_workbook(path, data_only=results)
    return {
        f"{tab.title}!{cell.coordinate}": cell.value
        for tab in book
        for row in tab.iter_rows()
        for cell in row
        if cell.value is not None
    }


def part(path, start):
    """The first whose name has that start: LibreOffice numbers them on from file to file."""
    with zipfile.ZipFile(path) as archive:
        name = min(each for each in archive.namelist() if each.startswith(start))
        return ElementTree.fromstring(archive.read(name))


@pytest.mark.parametrize("name", CASES)
def test_libreoffice_shows_the_new_deck(books, name):
    shown = cells(books / "opened" / f"{name}.xlsx")
    assert {place: shown.get(place) for place in CASES[name].shows} == CASES[name].shows
    assert [value for value in shown.values() if str(value).startswith(("#", "Err:"))] == []
    written = cells(books / "copy" / f"{name}.xlsx", results=False)
    assert {place: written.get(place) for place in CASES[name].formulas} == CASES[name].formulas


@pytest.mark.parametrize("suffix", ["", "-again"])
@pytest.mark.parametrize("name", CASES)
def test_no_stored_result_is_stale(books, name, suffix):
    stored, opened, right = (
        cells(books / folder / f"{name}{suffix}.xlsx")
        for folder in ("copy", "opened", "recalculated")
    )
    assert opened == right
    assert stored == {place: right.get(place) for place in stored}


@pytest.mark.parametrize("folder", ["copy", "recalculated"])
@pytest.mark.parametrize("name", CASES)
def test_a_copy_and_its_own_copy_read_back(books, name, folder):
    wanted = read(deck_in(books / "original", name), CASES[name].changes)
    for suffix, scenario in ("", wanted), ("-again", change(wanted, SECOND)):
        found = read(deck_in(books / folder, name, suffix))
        assert counts(found) == counts(scenario)
        assert found.settings.cards == scenario.settings.cards


def test_results_that_owe_nothing_to_the_change_stay(books):
    stored = cells(books / "copy" / "counts_that_follow_the_long_way_round.xlsx")
    assert (stored["Sums!A4"], stored["Deck!B10"]) == (0, 25)
    assert "Sums!A1" not in stored


def test_a_chart_keeps_no_old_figures(books):
    chart = "xl/charts/chart"
    ours = part(books / "copy" / "summary.xlsx", chart)
    assert [node.text for node in ours.iterfind(".//{*}v")] == ["Count"]
    drawn = part(books / "opened" / "summary.xlsx", chart)
    assert [node.text for node in drawn.iterfind(".//{*}val//{*}v")][:2] == ["10", "5"]


@pytest.mark.parametrize("folder", ["copy", "opened"])
@pytest.mark.parametrize(
    ("name", "area", "headings"),
    [
        ("table", "A1:F18", ["Card", "Count", *FIGURES]),
        ("table_with_totals", "A1:G8", ["Card", "Count", "Sides", *FIGURES]),
    ],
)
def test_a_table_grows(books, folder, name, area, headings):
    table = openpyxl.load_workbook(books / folder / f"{name}.xlsx")["Deck"].tables["Cards"]
    assert (table.ref, table.autoFilter.ref, table.column_names) == (area, area, headings)
    assert len({column.id for column in table.tableColumns}) == len(headings)


@pytest.mark.parametrize("folder", ["copy", "opened"])
def test_what_lies_over_the_cells_follows_them(books, folder):
    """Zombies are now in rows 2 to 7, axes in 8 and 9, the key in 10, and brutes in 12 to 14."""
    path = books / folder / "dressed.xlsx"
    deck = openpyxl.load_workbook(path)["Deck"]
    assert sorted(map(str, deck.merged_cells.ranges)) == ["A16:C16", "C2:C7", "C8:C11"]
    formats = {str(each.sqref): each.rules[0].formula for each in deck.conditional_formatting}
    assert formats == {"A2:B14": ["$B2>$B$10"], "A10": ['A10="Key"']}
    checks = deck.data_validations.dataValidation
    assert [(str(each.sqref), each.formula2) for each in checks] == [("B2:B14", "$B$11")]
    assert (deck.auto_filter.ref, deck.print_area) == ("A1:G14", "'Deck'!$A$1:$G$14")
    assert [cell.coordinate for cell in deck["A"] if cell.comment] == ["A9"]
    assert [cell.coordinate for cell in deck["A"] if cell.hyperlink] == ["A8"]
    assert [each.id for each in deck.row_breaks.brk] == [7]
    assert part(path, "xl/drawings/drawing").findtext(".//{*}from/{*}row") == str(8 - 1)
    assert part(path, "xl/charts/chart").findtext(".//{*}val//{*}f") == "Deck!$B$2:$B$14"
