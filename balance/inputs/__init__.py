"""Rules files, deck sheets, typed settings and users' code, turned into checked scenarios."""

from balance.inputs.changes import (
    change,
    changes_between,
    differences,
    published,
    settings_data,
    settings_from_data,
)
from balance.inputs.code import load_sources, sources_of
from balance.inputs.declared import data_of, game_from, load_game, sheets_of, strategy_from
from balance.inputs.differing import changes_in_words
from balance.inputs.keys import canonical_key, limits_of, matching_keys, value_of
from balance.inputs.phrasing import differences_in_words, setting_names
from balance.inputs.reading import Reading, is_sheet, read_baseline, read_variant
from balance.inputs.saving import check_save, file_to_save, output_of, rules_text, save
from balance.inputs.sheets.any_game import SheetCard, SheetCards, read_sheet_cards
from balance.inputs.sheets.choosing import chosen_columns
from balance.inputs.sheets.fields import SheetField
from balance.inputs.sheets.grid import as_text
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.strategies import label_of, read_players
from balance.inputs.tables.given import GivenTable, given_tables
from balance.inputs.typed import (
    parse_games,
    parse_range,
    parse_rate,
    parse_values,
    split_assignment,
)

__all__ = [
    "ChosenColumns",
    "GivenTable",
    "Reading",
    "SheetCard",
    "SheetCards",
    "SheetField",
    "as_text",
    "canonical_key",
    "change",
    "changes_between",
    "changes_in_words",
    "check_save",
    "chosen_columns",
    "data_of",
    "differences",
    "differences_in_words",
    "file_to_save",
    "game_from",
    "given_tables",
    "is_sheet",
    "label_of",
    "limits_of",
    "load_game",
    "load_sources",
    "matching_keys",
    "output_of",
    "parse_games",
    "parse_range",
    "parse_rate",
    "parse_values",
    "published",
    "read_baseline",
    "read_players",
    "read_sheet_cards",
    "read_variant",
    "rules_text",
    "save",
    "setting_names",
    "settings_data",
    "settings_from_data",
    "sheets_of",
    "sources_of",
    "split_assignment",
    "strategy_from",
    "value_of",
]
