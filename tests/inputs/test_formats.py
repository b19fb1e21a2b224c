"""Workbooks in each format, merged cells, code pages, and copies of an .ods."""

import datetime
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference

import balance
from balance.inputs import check_save, read_baseline, read_sheet_cards
from balance.inputs.playtests.reading import read_playtests
from balance.inputs.sheets.formats import read_grids
from balance.inputs.text_files import decode
from tests.inputs import libreoffice
from tests.inputs.samples import MARKET, counts, refused, workbook

_PREFIXES = ("office", "table", "text")


def cell(value, more=""):
    if isinstance(value, str) and value.startswith("<"):
        return value
    typed = "string" if isinstance(value, str) else f'float" office:value="{value}'
    return (
        f'<table:table-cell office:value-type="{typed}" {more}><text:p>{value}</text:p>'
        "</table:table-cell>"
    )


def row(*values, times=1):
    cells = "".join(map(cell, values))
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods(*rows):
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in _PREFIXES
    )
    with zipfile.ZipFile("d.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet>"
            f'<table:table table:name="Deck">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return "d.ods"


def cells_of(path, tab=0):
    return [each.cells for each in read_grids(path, len).chosen[tab].rows]


def market(path, **options):
    return read_baseline(MARKET, deck=path, **options).scenario


def merged(rows, *areas):
    book = openpyxl.load_workbook(workbook("d.xlsx", Deck=rows))
    for area in areas:
        book.active.merge_cells(area)
    book.save("d.xlsx")
    return "d.xlsx"


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


@pytest.fixture(autouse=True)
def in_a_new_folder(write):
    pass


def test_rows_and_cells_that_are_repeated():
    twice = cell(2, 'table:number-columns-repeated="2"')
    blank = '<table:table-cell table:number-columns-repeated="16384"/>'
    rows = row("name", "count", "number"), row(blank, times=10**6), row("Ruby", twice, times=3)
    scenario = market(ods(*rows))
    assert (counts(scenario), scenario.settings.cards["ruby"].number) == ({"ruby": 6}, 2)


@pytest.mark.parametrize(("width", "words"), [(1, "too long"), (10**9, "too large")])
def test_a_small_file_that_stands_for_a_huge_one(width, words, monkeypatch):
    monkeypatch.setattr("balance.inputs.sheets.stored.MOST_CELLS", 100_000)
    wide = cell(1, f'table:number-columns-repeated="{width}"')
    with refused(words):
        market(ods(row("name", "count"), row("Ruby", wide, times=10**9)))


def test_a_formula_with_no_result_in_an_ods():
    with refused("cell B2", "no saved result"):
        market(ods(row("name", "count"), row("Ruby", '<table:table-cell table:formula="of:=2"/>')))


@pytest.mark.parametrize(
    ("formula", "is_true"), [("10+7", False), ("[.B3]*2", False), ("[.B3]-4", True)]
)
def test_a_saved_zero_is_held_to_its_arithmetic(formula, is_true):
    zero = cell(0, f'table:formula="of:={formula}"')
    path = ods(row("name", "count"), row("Ruby", zero), row("Snake", 4))
    if is_true:
        assert counts(market(path)) == {"snake": 4}
    else:
        with refused("cell B2", "never worked out"):
            market(path)


def test_a_strict_workbook():
    workbook("d.xlsx", Deck=[["name", "count"], ["Ruby", 7]])
    for name in b"spreadsheetml", b"officeDocument":
        usual = b"http://schemas.openxmlformats.org/%s/2006/" % name
        rewritten("d.xlsx", usual, b"http://purl.oclc.org/ooxml/%s/" % name)
    assert counts(market("d.xlsx")) == {"ruby": 7}


SHARED = [["My cards"], ["name", "count", "number"], ["Ruby", 4, 9], ["Snake"]]


def test_a_merged_cell_reaches_all_its_cards_and_a_title_stays_one():
    path = merged(SHARED, "A1:C1", "B3:B4", "C3:C4")
    assert cells_of(path) == [*SHARED[:2], ["Ruby", "4", "9"], ["Snake", "4", "9"]]


def test_a_change_to_one_card_parts_the_cell_that_it_shares():
    path = merged(SHARED, "B3:B4", "C3:C4")
    balance.rules(MARKET, deck=path, settings="deck.ruby=1", save="copy.xlsx")
    tab = openpyxl.load_workbook("copy.xlsx").active
    assert (tab["B3"].value, tab["B4"].value, str(tab.merged_cells)) == (1, 4, "C3:C4")


def test_a_card_that_is_merged_over_two_lines_of_text_is_one_card():
    rows = [["name", "count", "text"], ["Ruby", 4, "Shines."], [None, None, "Sells."]]
    assert counts(market(merged(rows, "A2:A3", "B2:B3"))) == {"ruby": 4}


def test_a_game_that_is_merged_over_its_players_is_one_game(zombies):
    rows = [["who", "won"], ["Ann", "yes"], ["Bob"], ["Ann", "no"]]
    assert read_playtests(merged(rows, "B2:B3"), zombies)[0].won == [True, False]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Żółw Łódź Wąż"),
        ("cp1250", "Rytíř Čaroděj Kůň"),
        ("cp1251", "Зомби Ёж"),
        ("cp1251", "Відьма Їжак"),
        ("cp1252", "Città Caffè Lunedì"),
        ("cp1252", "Pokémon Jötunn Señor £5 10m² Bob’s Númenórë"),
        ("cp1252", "Þór Sverð Bjørn"),
        ("cp1253", "Δράκος Σπαθί Μάγος"),
        ("cp1251", "Ёж Уж Як"),
        ("cp1251", "ДРАКОН ЗОЛОТО ЗЕЛЬЕ СТРЕЛА ОГОНЬ УДАР"),
        ("cp1251", "Пёс"),
        ("cp1256", "سيف درع ساحر"),
        ("cp932", "勇者 魔法使い 戦士 ソード"),
        ("cp936", "火球术 治疗术 战士 法师"),
        ("cp949", "전사 도적 궁수"),
        ("cp1254", "Kılıç Şövalye Hırsız"),
        ("cp1257", "Pūķis Bruņinieks Ķēniņš Lācis"),
    ],
)
def test_a_code_page_is_found_from_a_few_names(encoding, names):
    text = "name,count\n" + "".join(f"{name},1\n" for name in names.split())
    assert decode(text.encode(encoding), "d.csv").text == text


def test_a_guess_at_the_code_page_is_told_with_a_name(write):
    notes = read_sheet_cards(write("d.csv", "name,count\nŻółw,3\nWąż,2\n", "cp1250")).notes
    assert any("Windows-1250" in note and "'Żółw'" in note for note in notes)


def test_rows_of_an_ods_come_and_go_and_references_follow():
    total = cell(5, 'table:formula="of:=COUNTA([.A2:.A6])"')
    path = ods(row("name"), row("Ruby", times=3), row("Snake", times=2), row("Total", total))
    balance.rules(MARKET, deck=path, settings="deck.ruby=1 deck.snake=6", save="copy.ods")
    rows = read_grids("copy.ods", len).chosen[0].rows
    assert [each[0] for each in rows] == ["name", "Ruby", *["Snake"] * 6, "Total"]
    assert (rows[-1].formulas[1], rows[-1][1]) == ("=COUNTA(A2:A8)", "")


def test_an_ods_that_cannot_be_copied_is_refused_before_a_search():
    far = cell(1, 'table:formula="of:=INDIRECT(&quot;A3&quot;)"')
    path = ods(row("name"), row("Ruby", times=3), row("Snake", times=2), row("Total", 5, far))
    with refused("INDIRECT", ".xlsx"):
        check_save(market(path), "copy.ods", ["deck.ruby"], force=False, like=path)


def test_another_format_is_announced_before_a_search(caplog):
    path = ods(row("name", "count"), row("Ruby", 3))
    check_save(market(path), "new.xlsx", ["deck.ruby"], force=False, like=path)
    assert "new.xlsx will be a new sheet and not a copy of d.ods" in caplog.text


@pytest.mark.parametrize("name", ["new.ods", "new.xls"])
def test_no_format_is_written_under_the_suffix_of_another(name):
    workbook("d.xlsx", Deck=[["name", "count"], ["Ruby", 7]])
    with refused(name, ".xlsx"):
        balance.rules(MARKET, deck="d.xlsx", save=name)


def convert(path, suffix, folder):
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = [libreoffice.program(), profile, "--headless", "--convert-to", suffix]
    subprocess.run(
        [*command, "--outdir", folder, path], check=True, capture_output=True, timeout=120
    )
    return folder / Path(path).with_suffix(f".{suffix}").name


@pytest.fixture(scope="module")
def saved_by_libreoffice(tmp_path_factory):
    folder, book = tmp_path_factory.mktemp("formats") / "books", openpyxl.Workbook()
    deck, summary = book.active, book.create_sheet("Sum up")
    deck.title = "My deck"
    for each in (
        ["name", "count", "odds"],
        ["Ruby", 4, 0.9],
        ["Snake", "=B2+1"],
        ["Total", "=SUM(B2:B3)"],
    ):
        deck.append(each)
    deck["C2"].number_format = "0%"
    deck.merge_cells("C2:C3")
    summary.append(["='My deck'!B4*10", "=A1+1", "=6*7"])
    chart = BarChart()
    chart.add_data(Reference(deck, 2, 2, 2, 3))
    summary.add_chart(chart, "A3")
    for name, count in ("Error", "=1/0"), ("Date", datetime.date(2020, 3, 4)):
        tab = book.create_sheet(name)
        tab.sheet_state = "hidden"
        tab.append(["name", "count"])
        tab.append(["Ruby", count])
    book.save(folder.parent / "d.xlsx")
    return {each: convert(folder.parent / "d.xlsx", each, folder) for each in ("ods", "xls")}


@pytest.mark.xdist_group("formats")
@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_what_libreoffice_saves_is_read(saved_by_libreoffice, suffix):
    path = saved_by_libreoffice[suffix]
    scenario = market(path)
    assert counts(scenario) == {"ruby": 4, "snake": 5}
    assert [card.odds for card in scenario.settings.cards.values()] == [0.9, 0.9]
    for tab, words in ("Error", "#DIV/0!"), ("Date", "a date"):
        with refused("cell B2", words):
            market(f"{path}#{tab}")


@pytest.mark.xdist_group("formats")
def test_libreoffice_shows_the_new_deck_in_a_copy_of_an_ods(saved_by_libreoffice, tmp_path):
    changes = {
        "deck.ruby": 10,
        "cards.snake.odds": 0.25,
        "cards.opal": {"name": "=Opal", "number": 3},
    }
    changes["deck.opal"] = 2
    balance.rules(MARKET, deck=saved_by_libreoffice["ods"], settings=changes, save="copy.ods")
    with zipfile.ZipFile("copy.ods") as archive:
        first = archive.infolist()[0]
        assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)
        assert b"'My deck'.B2:'My deck'.B4" in archive.read("Object 1/content.xml")
    assert cells_of("copy.ods", 1) == [["", "", "42"]]
    opened = convert("copy.ods", "xlsx", tmp_path / "opened")
    assert [each[:3] for each in cells_of(opened)[1:]] == [
        ["Ruby", "10", "0.9"],
        ["Snake", "5", "0.25"],
        ["=Opal", "2", "0.5"],
        ["Total", "17"],
    ]
    assert cells_of(opened, 1) == [["170", "171", "42"]]


def test_a_stray_cell_on_the_last_row_costs_no_time(tmp_path):
    """Making a row of all 16,384 columns for each of the million would take hours."""
    book = openpyxl.Workbook()
    book.active.append(["Name", "Qty"])
    book.active.append(["Rope", 3])
    book.active["XFD1048576"] = "x"
    book.save(tmp_path / "d.xlsx")
    assert [card.count for card in read_sheet_cards(tmp_path / "d.xlsx").cards] == [3]
