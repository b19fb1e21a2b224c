"""What the text in a cell means, where it names the entries of another table."""

from typing import Any

from balance.inputs.keys import entry_named
from balance.inputs.sheets.cells import tags_in
from balance.inputs.tables.table import Table, tables_of


class Texts:
    def __init__(self, table: Table) -> None:
        self.table = table
        others = [each.entries for each in tables_of(table.tree) if each.key != table.key]
        present = list(map(table.figures, table.entries))
        self.references: dict[str, dict[str, Any]] = {}
        """For a figure whose every value is an id in another table, that table's entries."""
        for figure in table.fields:
            used = {text for each in present for text in _texts_in(each.get(figure)) if text}
            if found := next((each for each in others if used and used <= each.keys()), None):
                self.references[figure] = found

    def meant(self, figure: str, value: Any, old: Any) -> Any:
        """`Cave Troll` is the monster `cave_troll`, and `orc, spider` is two of them."""
        shape = self.table.fields[figure]
        if isinstance(value, str):
            value = value.replace("\r\n", "\n")
            if isinstance(old, str) and value == old.strip():  # A cell has no space at its ends.
                return old
            is_several = len(tags_in(value)) > 1 and self._id(figure, value) == value
            if not (is_several and shape.item and shape.item.scalars == {str}):
                return self._id(figure, value)
            value = tags_in(value)
        if isinstance(value, list):
            return [self._id(figure, each) if isinstance(each, str) else each for each in value]
        return value

    def _id(self, figure: str, text: str) -> str:
        return (text and entry_named(text, self.references.get(figure, {}))) or text


def _texts_in(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str)]
