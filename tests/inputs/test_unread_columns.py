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


def test_figures_of_new_cards_under_any_other_heading_are_warned_of(write):
    rows = "Pit;3;trap;2;;5\nSpiked shield;2;melee;;yes;4\nZombie;1;;;;6\n"
    sheet = write("c.csv", f"Card;Qty;Kind;Lose turns;Sturdy;Page\n{rows}")
    [warning] = balance.rules("zombies", add_cards=sheet).warnings
    assert all(text in warning for text in ("'Lose turns', 'Sturdy' is", "'Pit'", "absorbs"))
    sheet = write("who.csv", "Name,Lives,As a friend,Sturdy\nOlga,4,3,2\n")
    rules = balance.rules("zombies", table={"characters": sheet})
    assert rules.settings["characters"]["olga"]["lives_when_rescued"] == 3
    assert ["'Sturdy'" in text for text in rules.warnings] == [True]


def test_a_column_of_moves_is_taken_for_the_holders_and_not_a_monsters(write):
    sheet = write("c.csv", "Card,Qty,Kind,Move\nBoots,1,gear,1\n")
    assert any(
        "'move_bonus'" in text for text in balance.rules("zombies", add_cards=sheet).warnings
    )


def test_a_class_goes_by_the_name_in_its_sheet(write):
    sheet = write("classes.csv", "Class,Defence\nShield maiden,1\n")
    chosen = {"hero.class": "Shield maiden"}
    rules = balance.rules("dungeon", table={"classes": sheet}, settings=chosen)
    assert rules.settings["hero"]["class"] == "shield_maiden"
