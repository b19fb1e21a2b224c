"""Which tables the sheet that `--save` names is to hold."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from balance.errors import InputError, UsageError
from balance.files import StrPath
from balance.inputs.keys import Tree, table_paths
from balance.inputs.names import join_key, listed, near_name
from balance.inputs.sheets.formats import split_tab
from balance.inputs.sheets.vocabulary import heading_word, is_about
from balance.inputs.tables.given import names_a_sheet
from balance.inputs.tables.table import CardTable, Table, table_if_any, table_named, tables_of
from balance.inputs.text_files import is_file, is_same_file


def split_destination(tree: Tree, typed: StrPath) -> tuple[Table | None, StrPath]:
    """The table and the file in `KEY=FILE`. A file's own name may have a `=` in it."""
    if not isinstance(typed, str) or "=" not in typed or is_file(typed):
        return None, typed
    key, _, file = (each.strip() for each in typed.partition("="))
    is_a_key = table_if_any(tree, key) is not None
    if is_a_key and file.lower().endswith(".toml"):
        raise UsageError(f"a rules file holds every setting, so give it no key: --save {file}")
    if names_a_sheet(file) and (is_a_key or near_name(key, map(join_key, table_paths(tree.shape)))):
        return table_named(tree, key), file
    return None, typed


def tables_to_save(
    tree: Tree,
    named: Table | None,
    path: StrPath,
    keys: Sequence[str],
    sources: Mapping[str, StrPath],
    deck: StrPath | None,
) -> list[Table]:
    """Empty for a deck sheet.

    `keys` are the settings that change, and `sources` the sheets that tables were given.
    """
    given = [table_named(tree, key) for key in sources]
    tables = given + [each for each in tables_of(tree) if each.key not in sources]
    changed = [table for table in tables if any(map(table.covers, keys))]
    replaced = [each for each in given if is_same_file(split_tab(sources[each.key])[0], path)]
    is_the_deck = deck is not None and is_same_file(split_tab(deck)[0], path)
    if is_the_deck and named is None and not set(changed) & set(replaced):
        return []
    chosen = [named] if named else replaced
    is_about_cards = deck is not None or any(isinstance(each, CardTable) for each in changed)
    if not chosen and (given or not is_about_cards):
        chosen = _by_name(tree, tables, path)
    chosen = chosen or _by_changes(tree, given, changed)
    is_of_cards = all(isinstance(each, CardTable) and each.key not in sources for each in chosen)
    if tree.has_deck and is_of_cards:
        return []
    suffix = Path(path).suffix.lower()
    is_text = suffix in (".csv", ".tsv")
    chosen = chosen or (changed if is_text and changed else tables)
    if (file := _file_of(chosen, sources)) and Path(file).suffix.lower() == suffix:
        # A copy of a file has every table that was read from it.
        return [table for table in given if _file_of([chosen[0], table], sources)]
    if len(chosen) > 1 and is_text:
        raise InputError(
            f"{path} can hold one table, and could be any of {listed(t.key for t in chosen)}. Say "
            f"which, as in --save {chosen[0].key}={path}; or save as .xlsx, with a tab for each; "
            "or as .toml, with every setting."
        )
    return chosen


def _by_name(tree: Tree, tables: list[Table], path: StrPath) -> list[Table]:
    """A game with a deck saves that, unless the file has the very name of another table."""
    stem = Path(path).stem
    if tree.has_deck:
        return [table for table in tables if heading_word(stem) in table.titles][:1]
    found = [table for table in tables if is_about(stem, table.titles)]
    return found if len(found) == 1 else []


def _by_changes(tree: Tree, given: list[Table], changed: list[Table]) -> list[Table]:
    """What changes, if a sheet was given for any of that."""
    if not changed:
        return given
    if tree.has_deck:
        return changed if set(changed) <= set(given) else []
    return changed if set(changed) & set(given) else []


def _file_of(tables: list[Table], sources: Mapping[str, StrPath]) -> str | None:
    """The one that they all came from, if they did."""
    if not tables or not all(table.key in sources for table in tables):
        return None
    first, *others = (split_tab(sources[table.key])[0] for table in tables)
    return first if all(is_same_file(first, each) for each in others) else None
