"""What the tests of the inputs share: the box's deck, and a designer's own game."""

import contextlib
from pathlib import Path
from typing import Literal

import openpyxl
import pytest

import balance
from balance import InputError, setting

DECKS = Path(__file__).parent.parent / "data" / "decks"
PIG = Path(__file__).parent.parent.parent / "docs" / "examples" / "pig.py"
BOX = {
    "zombie": 17, "hell_hound": 5, "mutant_spider": 5, "swamp_horror": 1, "knife": 1, "axe": 1,
    "crossbow": 1, "pistol": 1, "assault_rifle": 1, "shotgun": 1, "grenade": 4,
    "rocket_launcher": 1, "first_aid_kit": 6, "planks": 8, "petrol_can": 1, "key": 1,
}  # fmt: skip


class Ware(balance.Card):
    type: Literal["gem", "trap"] = setting("gem", "What it is.")
    number: int = setting(1, "Printed in its corner.", 0, 5000)
    odds: float = setting(0.5, "The chance that it works.", 0, 1)
    cursed: bool = setting(False, "Whether it is cursed.")


class Stall(balance.Section):
    rent: int = setting(1, "Paid each round.", 0, 9)
    tax: int | None = setting(2, "Paid once.", 0, 9)


class MarketSettings(balance.with_deck({"ruby": (3, Ware()), "snake": (2, Ware(type="trap"))})):
    format: str = setting("draft", "A setting with the name of a rules file's own key.")
    stalls: list[Stall] = setting([Stall(), Stall(rent=2)], "In order.")
    prices: dict[str, int] = setting({"sword": 3, "shield": 2}, "By item.")


class State(balance.Record):
    score: int


MARKET = balance.Game(name="market", settings=MarketSettings, state=State, play=lambda game: 0)


@contextlib.contextmanager
def refused(*words):
    with pytest.raises(InputError) as caught:
        yield
    for word in words:
        assert word in str(caught.value)


def counts(scenario):
    return {key: count for key, count in scenario.settings.deck.items() if count}


def workbook(path, hidden=(), **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        tab.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            tab.append(row)
    book.save(path)
    return path
