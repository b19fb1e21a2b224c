"""Workbooks as designers keep them, each with a change to its deck and what it should then show."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field

import openpyxl
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.table import Table
from PIL import Image as Picture

from tests.inputs.samples import DECKS

BOOKS = DECKS.parent / "workbooks"
BRUTE = {"cards.brute": {"name": "Brute", "kind": "monster", "lives": 2}, "deck.brute": 3}
FIGURES = ["kind", "lives", "bite", "speed_bonus"]
"""The columns that a monster needs."""
COUNTED = [["Zombie", 12], ["Hell hound", 4], ["Axe", 2], ["Key", 1], ["Petrol can", 1]]
COPIES = ["Zombie"] * 3 + ["Hell hound"] * 2 + ["Axe"] * 2 + ["Key", "Petrol can"]
"""Rows 2 to 4, 5 and 6, 7 and 8, 9, and 10."""
PRICES = {"Zombie": 2, "Hell hound": 3, "Axe": 5, "Key": 7, "Petrol can": 11}


@dataclass
class Case:
    changes: dict
    shows: dict
    """The values of cells in the copy, by `Tab!A1`."""
    formulas: dict = field(default_factory=dict)
    """What some of the copy's cells should have been given."""
    tab: str = ""
    make: Callable | None = None
    """Fills a new workbook, for LibreOffice to save. With none, the file is in `BOOKS`."""
    patch: Callable | None = None
    """Then turns the XML of its parts into what another program would have written."""


CASES = {
    "summary": Case({"deck.zombie": 10}, {"Print!B1": 10, "Print!B2": 48, "Deck!F2": 20.8}),
    "row-per-copy": Case(
        {"deck.zombie": 20}, {"My deck!E59": 5, "Print costs!B1": 58, "Print costs!B2": 1}
    ),
    "count-from-count": Case({"deck.zombie": 9}, {"Deck!B3": 6, "Deck!C2": 3}),
    "pivot": Case(BRUTE | {"deck.zombie": 10}, {"Pivot!B3": 14, "Pivot!B5": 21, "Sums!A1": 28}),
    "table": Case(BRUTE, {"Deck!A18": "Brute", "Deck!C1": "kind", "Deck!D18": 2}),
}


def case(changes, shows, formulas=None, **more):
    def register(make):
        CASES[make.__name__] = Case(changes, shows, formulas or {}, make=make, **more)
        return make

    return register


def tab(book, title, rows):
    sheet = book.create_sheet(title)
    for row in rows:
        sheet.append(row)
    return sheet


def column(*cells):
    return [[cell] for cell in cells]


def name(book, word, text):
    book.defined_names[word] = DefinedName(word, attr_text=text)


def patched(content, patch):
    """The workbook with `patch(part, text)` for each part."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for part in old.namelist():
            data = old.read(part)
            new.writestr(part, patch(part, data.decode()) if part.endswith(".xml") else data)
    return stream.getvalue()


@case(
    {"deck.zombie": 6},
    {"Deck!B3": 4, "Deck!B9": 2, "Deck!B10": 25, "Deck!D3": 2, "Sums!A1": 2, "Sums!A2": 25},
    {"Deck!B3": 4, "Deck!B4": "=Sums!A3+1", "Deck!B7": 3, "Deck!B8": 2, "Deck!B9": "=B8"}
    | {"Deck!D3": 2, "Deck!D2": "=1+0"},
)
def counts_that_follow_the_long_way_round(book):
    rows = [["Zombie", 12, None, "=1+0"], ["Hell hound", "=Sums!A1", None, "=Horde/6"]]
    rows += [["Axe", "=Sums!A3+1"], ["Key", '=INDIRECT("B"&2)/12'], ["Petrol can", 1]]
    rows += [
        ["Planks", "=OFFSET(A1,1,1)/4"],
        ["Grenade", "=SUMIF(A2:A3,A3,B2)/2"],
        ["Knife", "=B8"],
    ]
    tab(book, "Deck", [["Card", "Count", "Art", "Lives"], *rows, ["Total", "=SUM(B2:B9)"]])
    tab(book, "Sums", column("=Horde/3", "=Deck!B10", 5, "=A3*0"))
    name(book, "Zombies", "Deck!$B$2")
    name(book, "Horde", "Zombies")


ODD_TAB = 'Bob\'s <R&D> "v2"'
ODD = "'Bob''s <R&D> \"v2\"'!"


@case(
    {"deck.zombie": 5, "deck.axe": 1},
    {"A1!A1": 10, "A1!A2": 1, "A1!A3": "Key", "A1!A4": 11, "A1!A5": "A9 & more", "A1!A6": 7}
    | {"A1!A7": "Key", "A1!A8": 2, "A1!A10": 39, "A1!A11": 10},
    tab=ODD_TAB,
)
def odd_names_and_whole_columns(book):
    prices = [[each, PRICES[each]] for each in COPIES]
    tab(book, ODD_TAB, [["Card", "Price"], *prices])
    sums = [f"=COUNTA({ODD}A2:A10)", f'=COUNTIF({ODD}A:A,"Key")', f"={ODD}$A$9"]
    sums += [f"=SUM({ODD}10:10)", '="A9 & more"', "=A9", "=Last", "=LOG10(100)", 7]
    tab(book, "A1", column(*sums, f"=SUM({ODD}B:B)", f"=ROW({ODD}A9)"))
    name(book, "Last", f"{ODD}$A$9")


def share_formulas(part, text):
    """As Excel writes a column of formulas: in full only in its first cell."""
    if part != "xl/worksheets/sheet1.xml":
        return text
    text = re.sub(r"<f[^>]*>B2\*2</f>", '<f t="shared" ref="C2:C10" si="0">B2*2</f>', text)
    return re.sub(r"<f(?! t=)[^>]*>B\d+\*2</f>", '<f t="shared" si="0"/>', text)


@case(
    {"deck.zombie": 5, "deck.hell_hound": 0, "deck.axe": 3, "deck.petrol_can": 2},
    {"Deck!C6": 4, "Deck!C7": 10, "Deck!D9": 15, "Deck!E6": 5, "Deck!E7": 1, "Deck!E9": 3}
    | {"Deck!F12": 11, "Deck!C13": 108, "Deck!G7": 6, "Deck!G12": 11},
    {"Deck!C6": "=B6*2", "Deck!D4": "=SUM(B4:C4)"},
    patch=share_formulas,
)
def formulas_in_every_row(book):
    formulas = [
        "=B{n}*2",
        "=SUM(B{n}:C{n})",
        "=COUNTIF(A$2:A{n},A{n})",
        "=ROW()-1",
        "=N(G{above})+1",
    ]
    rows = [
        [card, PRICES[card], *(each.format(n=n, above=n - 1) for each in formulas)]
        for n, card in enumerate(COPIES, 2)
    ]
    header = ["Card", "Price", "Double", "Both", "Copy", "Line", "Place"]
    tab(book, "Deck", [header, *rows, ["Total", None, "=SUM(C2:C10)"]])


def prefix_tags(part, text):
    """As Microsoft's Open XML SDK writes, with no addresses where they can be counted."""
    if not part.startswith("xl/worksheets/sheet"):
        return text
    text = re.sub(r"<(/?)(\w+[ />])", r"<\1x:\2", text).replace('xmlns="', 'xmlns:x="', 1)
    return re.sub(r' r="[A-Z]*\d+"', "", text)


@case(BRUTE | {"deck.axe": 5}, {"Deck!B8": 26, "Print!A1": 26}, patch=prefix_tags)
def prefixed_tags(book):
    tab(book, "Deck", [["Card", "Count"], *COUNTED, ["Total", "=SUM(B2:B6)"]])
    tab(book, "Print", column("=Deck!B7"))


@case(
    BRUTE | {"deck.zombie": 10},
    {"Deck!C2": 20, "Deck!C7": 6, "Deck!B8": 21, "Sums!A1": 21, "Sums!A2": 42, "Sums!A3": 2}
    | {"Sums!A4": 3 + len(FIGURES), "Deck!B3": 4},
)
def table_with_totals(book):
    rows = [[*row, "=Cards[[#This Row],[Count]]*2"] for row in COUNTED]
    rows[1][1] = "=INDEX(Cards[Sides],1)/6"
    deck = tab(book, "Deck", [["Card", "Count", "Sides"], *rows])
    deck.append(["Total", "=SUBTOTAL(109,Cards[Count])"])
    deck.add_table(Table(displayName="Cards", ref="A1:C7", totalsRowCount=1))
    sums = ["=SUM(Cards[Count])", "=SUM(Cards[Sides])", "=SUM(Deck!B5:B6)", "=COLUMNS(Cards[])"]
    tab(book, "Sums", column(*sums))


@case(
    BRUTE | {"deck.zombie": 10},
    {"Deck!C2": 100, "Deck!C7": 30, "Print!A1": 10, "Print!A6": 3, "Print!C1": 210}
    | {"Print!D1": 10, "Deck!B3": 4},
)
def arrays(book):
    deck = tab(book, "Deck", [["Card", "Count", "Cost"], *COUNTED])
    deck["C2"] = ArrayFormula("C2:C6", "=B2:B6*10")
    deck["B3"] = ArrayFormula("B3", "=SUM(B2:B2/3)")
    out = tab(book, "Print", [])
    out["A1"] = ArrayFormula("A1:A5", "=Deck!B2:B6")
    out["C1"] = ArrayFormula("C1", "=SUM(Deck!B2:B6*10)")
    out["D1"] = "=C1-C1+A1"


@case({"deck.zombie": 1, "deck.key": 2}, {"Deck!C2": 4, "Deck!C8": 14, "Deck!C9": 22})
def array_down_the_copies(book):
    deck = tab(book, "Deck", [["Card", "Price", "Cost"], *([c, PRICES[c]] for c in COPIES)])
    deck["C2"] = ArrayFormula("C2:C10", "=B2:B10*2")


@case({"deck.axe": 5}, {"Deck!B2": 12, "Deck!B3": 4, "Deck!B4": 5}, {"Deck!B2": 12})
def counts_from_an_array(book):
    deck = tab(book, "Deck", [["Card", "Count"], *([card] for card, _ in COUNTED)])
    deck["B2"] = ArrayFormula("B2:B6", "=Plan!A1:A5")
    tab(book, "Plan", column(*(count for _, count in COUNTED)))


@case(
    {"deck.zombie": 1, "deck.hell_hound": 0, "deck.axe": 4},
    {"Sums!A1": "Zombie", "Sums!A2": 0, "Sums!A3": 4, "Sums!A4": 28, "Sums!A5": 2}
    | {"Deck!D3": "Price"},
)
def rows_that_others_need(book):
    deck = tab(book, "Deck", [["Card"], *column(*COPIES)])
    deck["D6"], deck["E6"], deck["D8"] = "Price", 4, "only once"
    sums = [
        "=Deck!A4",
        "=COUNTA(Deck!A5:A6)",
        "=COUNTA(Deck!A7:A8)",
        "=Deck!E6*COUNTA(Deck!A2:A10)",
    ]
    tab(book, "Sums", column(*sums, "=COUNTA(Deck!D:D)"))


@case({"deck.hell_hound": 0}, {"Deck!B5": 3, "Deck!B6": 3}, {"Deck!B5": 3, "Deck!B6": "=B5"})
def ditto_of_a_dropped_row(book):
    deck = tab(book, "Deck", [["Card", "Price"], *([c, PRICES[c]] for c in COPIES)])
    deck["B7"], deck["B8"] = "=B6", "=B7"


@case(
    BRUTE | {"deck.zombie": 10},
    {"Deck!A1": "Deck of 21", "Deck!B6": 14, "Deck!B12": 7, "Deck!B13": 21, "Deck!A14": "Most: 10"},
)
def groups_titles_and_captions(book):
    header = ["Card", "Count"]
    rows = [['="Deck of "&B12'], [], header, *COUNTED[:2], ["Subtotal", "=SUM(B4:B5)"], header]
    rows += [*COUNTED[2:], ["Subtotal", "=SUM(B8:B10)"], ["Total", "=B6+B11"]]
    tab(book, "Deck", [*rows, ['="Most: "&MAX(B4:B5)']])


def calculate_by_hand(part, text):
    return text.replace("<calcPr ", '<calcPr calcMode="manual" ')


@case({"deck.zombie": 10}, {"Print!A1": 20}, patch=calculate_by_hand)
def manual_calculation(book):
    tab(book, "Deck", [["Card", "Count"], *COUNTED])
    tab(book, "Print", column("=Deck!B2*2"))


@case({"deck.zombie": 10}, {"Deck!B7": 18})
def total_with_no_label(book):
    tab(book, "Deck", [["Card", "Count"], *COUNTED, [None, "=B2+B3+B4+B5+B6"]])


@case({"deck.zombie": 10}, {"v1!B2": 12, "v2!B2": 10, "v2!B3": 4, "v1!C2": 2}, tab="v2")
def two_versions(book):
    tab(book, "v1", [["Card", "Count", "Cut"], ["Zombie", 12, "=B2-'v2'!B2"], *COUNTED[1:]])
    rows = [[card, f"='v1'!B{n}"] for n, (card, _) in enumerate(COUNTED, 2)]
    tab(book, "v2", [["Card", "Count"], *rows])


@case(
    BRUTE | {"deck.zombie": 6, "deck.hell_hound": 0},
    {"Deck!C2": "Monsters", "Deck!A12": "Brute", "Sums!A1": "Key", "Sums!A2": 13},
)
def dressed(book):
    deck = tab(book, "Deck", [["Card", "Price", "Group"], *([c, PRICES[c]] for c in COPIES)])
    deck["C2"], deck["C7"] = "Monsters", "Items"
    for cells in ("C2:C6", "C7:C10", "A12:C12"):
        deck.merge_cells(cells)
    bold = Font(bold=True)
    deck.conditional_formatting.add("A2:B10", FormulaRule(["$B2>$B$9"], font=bold))
    deck.conditional_formatting.add("A5:A6 A9", FormulaRule(['A5="Key"'], font=bold))
    deck.add_data_validation(DataValidation("whole", "0", "$B$10", sqref="B2:B10"))
    deck.add_data_validation(DataValidation("list", '"a,b"', sqref="E5:E6"))
    deck.auto_filter.ref, deck.print_area, deck.print_title_rows = "A1:C10", "A1:C10", "1:1"
    deck["A8"].comment = Comment("Too strong?", "Ann")
    deck["A7"].hyperlink = "https://example.com/axe"
    deck["A5"].hyperlink = "https://example.com/hound"
    deck.row_breaks.append(Break(4))
    Picture.new("RGB", (8, 8)).save(art := io.BytesIO(), "png")
    deck.add_image(Image(art), "H7")
    chart = BarChart()
    chart.add_data(Reference(deck, min_col=2, min_row=1, max_row=10), titles_from_data=True)
    sums = tab(book, "Sums", column('=INDIRECT("Deck!A9")', "=COUNTA(Deck!A2:A10)"))
    sums.add_chart(chart, "C1")


def build(make, path):
    book = openpyxl.Workbook()
    book.remove(book.active)
    make(book)
    book.save(path)
