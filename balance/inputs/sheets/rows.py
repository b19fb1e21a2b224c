"""What the rows of a table turn out to be."""

from dataclasses import dataclass, field

from balance.errors import InputError
from balance.inputs.names import slug
from balance.inputs.sheets.grid import SheetRow
from balance.inputs.sheets.opening import Opened


@dataclass(eq=False)
class CardRow:
    """A row that is a card, or an entry of some other table."""

    sheet: Opened
    row: SheetRow
    name: str
    """Empty if it has none."""
    count: int
    deck: str | None = None
    """Its tab, the heading of its group, or a cell further up: whichever names its deck."""

    @property
    def label(self) -> str:
        return f"'{self.name}'" if self.name else "this card"

    def refusal(self, cause: str) -> InputError:
        return self.sheet.grid.refusal(self.row, cause)

    def refusal_of(self, figure: str, cause: str) -> InputError:
        """Names the figure's column too, if that is headed otherwise."""
        columns, where = self.sheet.columns, ""
        column = columns.figures.get(figure)
        if column is not None and slug(columns.header[column]) != slug(figure):
            where = f", in column {columns.title(column)},"
        return self.refusal(f"{figure} of {self.label}{where} {cause}")


@dataclass
class Total:
    row: SheetRow
    column: int
    of: list[CardRow]
    """The rows that it adds up."""


@dataclass(eq=False)
class Listing:
    sheet: Opened
    earlier: list[CardRow]
    """Those of the tables above this one."""
    entries: list[CardRow] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    asides: list[SheetRow] = field(default_factory=list)
    """Rows with neither a count nor figures, such as a group's heading."""
    uncounted: list[CardRow] = field(default_factory=list)
    """The entries whose count is blank."""
    notes: list[str] = field(default_factory=list)

    def cells(self, column: int) -> list[str]:
        return [entry.row[column] for entry in self.entries]
