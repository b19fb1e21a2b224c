"""Copies of a designer's sheet, as far as they can be judged with no spreadsheet."""

import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula

import balance
from balance.inputs import change, check_save, read_baseline, save
from tests.inputs.awkward_books import BOOKS, BRUTE, COPIES, COUNTED, column, patched
from tests.inputs.samples import DECKS, counts, refused, workbook

NEEDED = "Key,1\nPetrol can,1\n"


def copy_of(sheet, changes, target, **others):
    baseline = read_baseline("zombies", deck=sheet, **others).scenario
    tuned = change(baseline, changes)
    save(tuned, target, like=sheet, since=baseline)
    again = read_baseline("zombies", deck=target).scenario
    assert counts(again) == counts(tuned)
    assert again.settings.cards == tuned.settings.cards
    return target


def test_a_copy_differs_only_in_counts_and_total(tmp_path):
    sheet = DECKS / "russian-excel.csv"
    copy = copy_of(sheet, {"deck.zombie": 10}, tmp_path / "d.csv", settings="players=2")
    assert copy.read_bytes() == sheet.read_bytes().replace(b";14,0", b";10,0").replace(
        b";55,0", b";51,0"
    )
    sheet = DECKS / "layout-tool.csv"
    copy = copy_of(sheet, {"deck.zombie": 9}, tmp_path / "e.csv")
    assert copy.read_bytes() == sheet.read_bytes().replace(b"png,20", b"png,9")


def test_a_copy_with_a_row_for_each_card_gains_and_loses_rows(tmp_path):
    changes = {"deck.zombie": 19, "deck.grenade": 1, "deck.planks": 2}
    copy = copy_of(DECKS / "row-per-copy.tsv", changes, tmp_path / "d.tsv")
    lines = copy.read_text(encoding="utf-16").splitlines()
    assert lines[1:20] == ["Zombie\tmonsters"] * 19
    assert len(lines) == 1 + 47 + 2 - 3 + 2


@pytest.mark.parametrize("name", ["russian-excel.csv", "workbook.xlsx", "row-per-copy.tsv"])
def test_a_copy_takes_in_added_cards(tmp_path, name):
    copy_of(
        DECKS / name, {"cards.zombie.lives": 2}, tmp_path / name, add_cards=DECKS / "three-more.csv"
    )


def test_a_copied_workbook_keeps_all_else(tmp_path):
    copy = copy_of(DECKS / "workbook.xlsx", {"deck.zombie": 12}, tmp_path / "d.xlsx")
    old, new = (
        list(openpyxl.load_workbook(each)["Deck"].values)
        for each in (DECKS / "workbook.xlsx", copy)
    )
    assert new == [*old[:3], (None, "Zombie", 12, "monsters"), *old[4:]]
    with zipfile.ZipFile(DECKS / "workbook.xlsx") as before, zipfile.ZipFile(copy) as after:
        for part in ("xl/styles.xml", "xl/worksheets/sheet1.xml"):
            assert before.read(part) == after.read(part)


def test_formulas_follow_the_rows_of_a_copied_workbook(tmp_path):
    cards = [[name, f"{name}.png"] for name in ("Key", "Petrol can", "Axe", "Zombie")]
    rows = [["Name", "Art"], *cards, ["Total", "=COUNTA(B2:B5)"]]
    sheet = workbook(tmp_path / "a.xlsx", Deck=rows, Sums=[["=Deck!B6+B6"]])
    book = openpyxl.load_workbook(
        copy_of(sheet, {"deck.axe": 0, "deck.zombie": 3}, tmp_path / "b.xlsx")
    )
    assert list(book["Deck"].values)[3:] == [("Zombie", "Zombie.png")] * 3 + [
        ("Total", "=COUNTA(B2:B6)")
    ]
    assert book["Sums"]["A1"].value == "=Deck!B7+B6"


def test_rules_saved_over_their_own_workbook_keep_its_other_tabs(tmp_path):
    rows = [["Card", "Count", "Art"], ["Key", 1], ["Petrol can", 1], ["Zombie", 17, "z.png"]]
    sheet = workbook(tmp_path / "mine.xlsx", Deck=rows, Notes=[["Ask the printer"]])
    balance.rules("zombies", deck=sheet, settings="deck.zombie=10").save(sheet, force=True)
    book = openpyxl.load_workbook(sheet)
    assert list(book["Deck"].values)[3] == ("Zombie", 10, "z.png")
    assert book["Notes"]["A1"].value == "Ask the printer"


def saved(sheet, changes=None, **others):
    """The text that `rules --save` makes of a CSV file, which must give the same game."""
    rules = balance.rules("zombies", deck=sheet, settings=changes, save="out.csv", **others)
    again = balance.rules("zombies", deck="out.csv").settings
    assert again["cards"] == rules.settings["cards"]
    assert {k: n for k, n in again["deck"].items() if n} == {
        k: n for k, n in rules.settings["deck"].items() if n
    }
    return Path("out.csv").read_text(encoding="utf-8-sig")


def test_rules_and_tune_save_the_same_copy(tmp_path):
    changes = {"deck.zombie": 10}
    tuned = copy_of(BOOKS / "summary.xlsx", changes, tmp_path / "tuned.xlsx")
    balance.rules(
        "zombies", deck=BOOKS / "summary.xlsx", settings=changes, save=tmp_path / "r.xlsx"
    )
    with zipfile.ZipFile(tuned) as one, zipfile.ZipFile(tmp_path / "r.xlsx") as other:
        assert list(map(one.read, one.namelist())) == list(map(other.read, other.namelist()))


def test_with_no_change_a_copy_is_the_same_file(tmp_path):
    copy = copy_of(BOOKS / "count-from-count.xlsx", {}, tmp_path / "d.xlsx")
    assert copy.read_bytes() == (BOOKS / "count-from-count.xlsx").read_bytes()


def test_a_tuned_copy_holds_the_figures_that_were_set_for_the_tuning(write):
    sheet = write("d.csv", "Card,Count\nZombie,9\n" + NEEDED)
    copy_of(sheet, {"deck.zombie": 8}, "out.csv", settings="cards.zombie.lives=2")
    assert Path("out.csv").read_text() == "Card,Count,lives\nZombie,8,2\n" + NEEDED


def test_a_copy_needs_no_rules_file_though_the_sheet_did(write):
    rules = '[cards.brute]\nname = "Big one"\nkind = "kit"\n[cards.zombie]\naliases = ["Z"]'
    sheet = write("d.csv", "Card,Count,Art\nBig one,2,b.png\nZ,9,z.png\n" + NEEDED)
    lines = saved(sheet, rules=write("r.toml", rules)).splitlines()
    assert [line.split(",")[:3] for line in lines[1:3]] == [
        ["brute", "2", "b.png"],
        ["zombie", "9", "z.png"],
    ]


@pytest.mark.parametrize("heading", ["Card", "Name", "Название", "id"])
@pytest.mark.parametrize(
    "changes",
    [
        {"cards.zombie.name": "Walker"},
        {"cards.brute.name": "Ogre"},
        {"cards.x1": {"name": "Medic", "kind": "kit"}, "deck.x1": 1},
        {"cards.brute": None, "deck.brute": None},
        {"cards.zombie": {"kind": "kit", "lives": None, "bite": None, "speed_bonus": None}},
    ],
)
def test_cards_may_be_renamed_remade_and_removed(write, heading, changes):
    rows = "Zombie,9,,z.png\nBrute,2,monster,b.png\n"
    text = saved(write("d.csv", f"{heading},Count,Kind,Art\n{rows}{NEEDED}"), changes)
    assert text.startswith(f"{heading},Count,Kind,Art") and "z.png" in text


def test_a_name_that_the_encoding_lacks_makes_it_utf8(write, caplog):
    sheet = write("d.csv", "Карта,Количество\nЗомби,9\n" + NEEDED, "cp1251")
    changes = {"cards.żółw": {"name": "Żółw", "kind": "kit"}, "deck.żółw": 1}
    assert "Зомби,9" in saved(sheet, changes)
    assert "UTF-8" in caplog.text


def test_what_stands_beside_the_list_is_neither_lost_nor_repeated(write, caplog):
    sheet = write("d.csv", "Card,,\nAxe,,Ask Ann\nKey,,\nPetrol can,,\nZombie,,Print by May\n")
    assert saved(sheet, {"deck.axe": 0, "deck.zombie": 2}) == (
        "Card,,\n,,Ask Ann\nKey,,\nPetrol can,,\nZombie,,Print by May\nZombie,,\n"
    )
    assert "emptied, and not removed: 2" in caplog.text


def test_the_row_that_describes_a_card_is_the_last_to_go(write):
    sheet = write("d.csv", "Card,Kind\nKey,\nPetrol can,\nBrute,\nBrute,monster\nBrute,\n")
    assert saved(sheet, {"deck.brute": 1}) == "Card,Kind\nKey,\nPetrol can,\nBrute,monster\n"


def test_numbered_copies_are_not_left_to_be_taken_for_counts(write, caplog):
    cards = ["Key", "Petrol can", "Axe", "Knife", "Zombie"]
    rows = "".join(f"{card},{number}\n" for number, card in enumerate(cards, 1))
    text = saved(write("d.csv", "Card,Number\n" + rows), {"deck.axe": 2})
    assert text.startswith("Card,Number,count\nKey,1,1\n")
    assert "new column 'count'" in caplog.text


def test_a_card_that_must_be_listed_keeps_a_row_with_no_copies(write):
    sheet = write("d.csv", "Card\nKey\nKey\nPetrol can\nZombie\n")
    assert saved(sheet, {"deck.key": 0, "deck.zombie": 2}) == (
        "Card,count\nKey,0\nPetrol can,1\nZombie,1\nZombie,1\n"
    )


def test_formulas_made_into_values_are_named(tmp_path, caplog):
    copy_of(BOOKS / "count-from-count.xlsx", {"deck.zombie": 9}, tmp_path / "d.xlsx")
    assert "now their values: Deck!B3." in caplog.text


def test_a_cell_that_repeats_a_dropped_one_takes_its_value(tmp_path):
    rows = [["Card", "Art"], ["Axe", "item.png"], ["Key", "=B2"], ["Petrol can", "=B3"]]
    copy = copy_of(workbook(tmp_path / "a.xlsx", Deck=rows), {"deck.axe": 0}, tmp_path / "b.xlsx")
    kept = list(openpyxl.load_workbook(copy)["Deck"].values)[1:]
    assert kept == [("Key", "item.png"), ("Petrol can", "=B2")]


def test_addresses_that_cannot_follow_the_rows_are_named(tmp_path, caplog):
    sums = column('=INDIRECT("Deck!A"&9)', "=OFFSET(Deck!A1,8,0)", "=OFFSET(B1,1,1)")
    sheet = workbook(tmp_path / "a.xlsx", Deck=column("Card", *COPIES), Sums=sums)
    copy_of(sheet, {"deck.zombie": 4}, tmp_path / "b.xlsx")
    assert "Check Sums!A1, Sums!A2." in caplog.text


def test_a_reference_through_several_tabs_is_refused_before_any_game(tmp_path):
    deck = column("Card", *COPIES)
    sheet = workbook(tmp_path / "a.xlsx", Deck=deck, Old=[[1]], Sums=[["=COUNTA(Deck:Old!A9)"]])
    baseline = read_baseline("zombies", deck=sheet).scenario
    with refused("Sums!A1", "several tabs"):
        check_save(baseline, tmp_path / "b.xlsx", ["deck.zombie"], force=False, like=sheet)
    check_save(baseline, tmp_path / "b.xlsx", ["deck.petrol_can"], force=False, like=sheet)


def test_an_array_is_not_grown_over_other_cells(tmp_path, caplog):
    names = [ArrayFormula("A1:A9", "=Deck!A2:A10"), *[None] * 8, "Mine"]
    sheet = workbook(tmp_path / "a.xlsx", Deck=column("Card", *COPIES), Print=column(*names))
    baseline = read_baseline("zombies", deck=sheet).scenario
    check_save(baseline, tmp_path / "b.xlsx", ["deck.zombie"], force=False, like=sheet)
    assert "Some answers could not be saved" in caplog.text
    with refused("Print!A1", "no room"):
        copy_of(sheet, {"deck.zombie": 4}, tmp_path / "b.xlsx")
    assert list(tmp_path.iterdir()) == [sheet]


def test_damage_that_reading_passes_over_is_refused(tmp_path):
    sheet = tmp_path / "a.xlsx"
    content = (BOOKS / "summary.xlsx").read_bytes()
    sheet.write_bytes(patched(content, lambda part, text: text[:99] if "chart" in part else text))
    with refused("damaged"):
        copy_of(sheet, {"deck.zombie": 4}, tmp_path / "b.xlsx")


EXTENSIONS = (
    '<extLst><ext uri="{05C60535-1F16-4fd2-B633-F4F36F0B64E0}" xmlns:x14="urn:x14">'
    '<x14:sparklineGroups xmlns:xm="urn:xm"><x14:sparklineGroup><x14:sparklines>'
    "<x14:sparkline><xm:f>Deck!B9:C9</xm:f><xm:sqref>D9</xm:sqref></x14:sparkline>"
    "</x14:sparklines></x14:sparklineGroup></x14:sparklineGroups></ext></extLst>"
)


def test_what_only_excel_writes_stays_as_excel_needs_it(tmp_path):
    marks = 'xmlns:mc="urn:mc" xmlns:xr="urn:xr" mc:Ignorable="xr"'

    def as_excel(part, text):
        text = text.replace("<worksheet ", f"<worksheet {marks} ")
        return text.replace("</worksheet>", f"{EXTENSIONS}</worksheet>")

    sheet = workbook(tmp_path / "a.xlsx", Deck=column("Card", *COPIES))
    sheet.write_bytes(patched(sheet.read_bytes(), as_excel))
    with zipfile.ZipFile(copy_of(sheet, {"deck.zombie": 5}, tmp_path / "b.xlsx")) as copy:
        text = copy.read("xl/worksheets/sheet1.xml").decode()
    assert marks in text
    assert EXTENSIONS.replace("B9:C9", "B11:C11").replace("D9", "D11") in text


def test_new_columns_go_beside_the_cards_if_there_is_room(tmp_path, caplog):
    for gap, start in (5, "C"), (1, "F"):
        rows = [["Card", "Count", *[None] * gap, "Notes"], *COUNTED]
        sheet = workbook(tmp_path / f"{gap}.xlsx", Deck=rows)
        assert "no room" not in caplog.text
        copy = copy_of(sheet, BRUTE, tmp_path / f"{gap}-copy.xlsx")
        assert openpyxl.load_workbook(copy)["Deck"][f"{start}1"].value == "kind"
    assert "from F on" in caplog.text
