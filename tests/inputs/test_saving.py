import csv
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import balance
from balance.inputs import as_text, change, check_save, read_baseline, save
from balance.inputs.sheets.grid import from_text
from tests.inputs.samples import DECKS, MARKET, counts, refused, workbook

ODD_CARDS = {
    "cards.sum": {"name": "=SUM(A1)", "kind": "kit", "heals": 2},
    "cards.brute": {"name": 'Big, "bad" Ёж', "kind": "monster", "aliases": ["Ogre", "a,b"]},
    "cards.zombie": {"name": "Walker", "kind": "kit", "speed_bonus": None},
    "deck": {"sum": 1, "brute": 2, "planks": 0},
}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("zombies", {}),
        ("zombies", ODD_CARDS),
        ("zombies", {"cards.total": {"name": "Total", "kind": "kit"}, "deck.total": 2}),
        (MARKET, {"cards.ruby": {"odds": 0.125, "cursed": True, "number": 1000}}),
    ],
)
def test_a_saved_sheet_reads_back(tmp_path, game, changes, suffix):
    scenario = read_baseline(game, settings=changes).scenario
    save(scenario, path := tmp_path / "new folder" / f"deck{suffix}")
    assert read_baseline(game, deck=path).scenario.settings == scenario.settings
    assert list(path.parent.iterdir()) == [path]


def test_names_are_never_formulas(tmp_path, zombies):
    scenario = change(zombies, ODD_CARDS)
    save(scenario, tmp_path / "d.csv")
    save(scenario, tmp_path / "d.xlsx")
    with open(tmp_path / "d.csv", encoding="utf-8-sig", newline="") as stream:
        assert "'=SUM(A1)" in [row["name"] for row in csv.DictReader(stream)]
    cells = openpyxl.load_workbook(tmp_path / "d.xlsx").active["B"]
    assert [cell.data_type for cell in cells if cell.value == "=SUM(A1)"] == ["s"]


@given(st.text(st.sampled_from("'=+-@ \ta"), max_size=5))
def test_safe_text_reads_back(text):
    assert not as_text(text).lstrip().startswith(tuple("=+-@"))
    assert from_text(as_text(text)) == text


def test_refusals(write, zombies):
    with refused("--force"):
        save(zombies, write("old.toml", "mine"))
    with refused("players", ".toml"):
        save(change(zombies, {"players": 2}), "d.csv")
    with refused("players"):
        check_save(zombies, "d.xlsx", ["deck.zombie", "players"], force=False)
    with refused("--strategy"):
        check_save(zombies, "d.toml", ["strategy.mistakes"], force=False)
    with refused(".toml"):
        save(zombies, "d.json")
    with refused("planks"):
        save(change(zombies, {"cards.planks": None, "deck.planks": None}), "d.csv")
    with refused("folder"):
        save(zombies, "old.toml/d.csv")
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [("old.toml", "mine")]
    save(change(zombies, {"players": 2}), "old.toml", force=True)
    assert read_baseline("zombies", rules="old.toml").scenario.settings.players == 2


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
