"""A deck sheet's columns that look meant for a figure, under the designer's own headings."""

import balance
from tests.inputs.samples import DECKS, refused

SHEET = (DECKS / "new-effects.csv").read_text()
MEANT = {"Type": "kind", "Peek": "peeks", "No flee": "no_flight", "Damage": "bite"}


def with_headings(write, *changed):
    header, rows = SHEET.split("\n", 1)
    headings = [MEANT[each] if each in changed else each for each in header.split(",")]
    return write("new.csv", f"{','.join(headings)}\n{rows}")


def test_one_refusal_gives_every_heading(write):
    with refused("line 1", "skips", *(f"'{MEANT[each]}' for '{each}'" for each in MEANT)):
        balance.rules("zombies", add_cards=with_headings(write))


def test_with_those_headings_it_goes_in(write):
    rules = balance.rules("zombies", add_cards=with_headings(write, *MEANT))
    for card, figures in {
        "armour": {"kind": "gear", "absorbs": 1},
        "torch": {"kind": "gear", "peeks": 1},
        "crawler": {"kind": "monster", "no_flight": True},
        "running_shoes": {"kind": "gear", "move_bonus": 1},
        "bear_trap": {"kind": "trap", "bite": 1},
    }.items():
        assert rules.settings["cards"][card].items() >= figures.items()
        assert rules.settings["deck"][card] == 2
    assert not any("ignored" in text for text in rules.warnings)


def test_half_edited_it_is_refused_or_warned_of(write):
    for changed in ["Type"], ["Type", "Peek"]:
        with refused("'no_flight' for 'No flee'", "'bite' for 'Damage'"):
            balance.rules("zombies", add_cards=with_headings(write, *changed))
    with refused("no card 'Armour'", "'Type'", "Did you mean 'kind'"):
        balance.rules("zombies", add_cards=with_headings(write, "Peek", "No flee", "Damage"))
    rules = balance.rules("zombies", add_cards=with_headings(write, "Type", "Peek", "No flee"))
    assert any("'Damage'" in text and "'Bear trap'" in text for text in rules.warnings)


def test_the_designers_own_columns_stay_theirs_on_cards_that_the_game_has(write):
    sheet = write("more.csv", "Name,Qty,Type,Damage,No flee\nZombie,2,monster,3,yes\n")
    rules = balance.rules("zombies", add_cards=sheet)
    assert rules.settings["deck"]["zombie"] == 19 and not rules.warnings


def test_a_sheet_from_before_a_figure_existed_still_opens_with_a_warning(write):
    sheet = write("old.csv", "Name,Qty,Kind,Peek,No flee\nKnife,1,,2,\nBrute,2,monster,,yes\n")
    rules = balance.rules("zombies", add_cards=sheet)
    assert (rules.settings["deck"]["knife"], rules.settings["deck"]["brute"]) == (2, 2)
    peek, flight = rules.warnings
    assert "'Knife'" in peek and "'peeks'" in peek
    assert "'Brute'" in flight and "'no_flight'" in flight
