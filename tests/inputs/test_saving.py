import csv
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import balance
from balance.inputs import as_text, change, check_save, read_baseline, save
from balance.inputs.sheets.grid import from_text
from tests.inputs.samples import DECKS, MARKET, counts, refused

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


def test_a_sheet_in_another_format_is_said_to_be_no_copy(tmp_path, caplog):
    sheet = DECKS / "workbook.xlsx"
    for name in ("rules.toml", "copy.xlsx"):
        balance.rules("zombies", deck=sheet, save=tmp_path / name)
    assert "not a copy" not in caplog.text
    balance.rules("zombies", deck=f"{sheet}#Deck", save=tmp_path / "new.csv")
    assert f"not a copy of {sheet}, which is in another format" in caplog.text


def test_a_file_is_of_the_format_that_it_holds(write):
    write("named-wrongly.csv", (DECKS / "workbook.xlsx").read_bytes())
    balance.rules("zombies", deck="named-wrongly.csv", save="d.csv")
    assert Path("d.csv").read_text().startswith("card,count")


def test_rules_outlive_their_sheet_but_replace_nothing_blindly(write, caplog):
    rules = balance.rules("zombies", deck=write("d.csv", "Card,Count\nKey,1\nPetrol can,2\n"))
    Path("d.csv").rename("moved.csv")
    with refused("d.csv: no such file"):
        rules.save("moved.csv", force=True)
    rules.save("new.csv")
    assert "no longer there" in caplog.text
    assert counts(read_baseline("zombies", deck="new.csv").scenario) == {"key": 1, "petrol_can": 2}
