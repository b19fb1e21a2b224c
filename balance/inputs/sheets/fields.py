"""The narrowest type that holds what a column's cells say."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from balance.core.dice import Dice
from balance.inputs.names import slug
from balance.inputs.shapes import Shape, shape_of
from balance.inputs.sheets.cells import (
    TICKS,
    is_blank,
    is_dice,
    is_number,
    is_placeholder,
    number_in,
    tags_in,
)
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.units import unit_of, without_unit
from balance.inputs.sheets.vocabulary import FIGURES, TAGS, TEXTS, heading_word, is_about

_TRUTHS = ("yes", "true", "да", "no", "false", "нет")
_FEW_WORDS, _MOST_WORDS, _LONGEST_WORD, _LONGEST_PHRASE = 12, 40, 24, 40
_SENTENCE = re.compile(r".* .*[.!。]", re.DOTALL)
_LARGEST = 10**15


@dataclass(frozen=True)
class SheetField:
    name: str
    heading: str
    annotation: Any
    source: str
    """The annotation as a game's file has it."""
    default: Any

    @property
    def shape(self) -> Shape:
        return shape_of(self.annotation)


def field_of(name: str, heading: str, cells: Sequence[str]) -> SheetField:
    """`cells` has each card's cell once, however many rows the card has."""
    filled = [cell for cell in cells if not is_blank(cell)]
    if name == "aliases" or (name != DECK and _are_tags(heading, filled)):
        return SheetField(name, heading, tuple[str, ...], "tuple[str, ...]", ())
    if not filled:
        kind: type = str if is_about(heading, TEXTS + TAGS) or name == DECK else int
        return SheetField(name, heading, kind, kind.__name__, kind())
    if unit_of(filled) and len(set(filled)) > 1 and name != DECK and not is_about(heading, TEXTS):
        filled = list(map(without_unit, filled))
    numbers = [cell for cell in filled if is_number(cell)]
    if _are_most(numbers, filled) and not any(map(_has_a_die, filled)):
        values = [number_in(cell) for cell in numbers if not _may_be_thousands(cell, numbers)]
        if all(abs(value) < _LARGEST for value in values):
            is_whole = all(value.is_integer() for value in values) and "%" not in "".join(numbers)
            kind = int if is_whole else float
            return SheetField(name, heading, kind, kind.__name__, kind())
    if _are_dice(filled):
        return SheetField(name, heading, Dice, "balance.Dice", "0")
    are_ticks = len(filled) < len(cells) and all(cell.lower() in TICKS for cell in filled)
    if are_ticks or all(cell.lower() in _TRUTHS for cell in filled):
        return SheetField(name, heading, bool, "bool", False)
    if name == DECK or _are_words(heading, cells, filled):
        spellings = {cell.casefold(): cell for cell in sorted(filled, reverse=True)}
        words = sorted([*spellings.values(), *([""] if len(filled) < len(cells) else [])])
        source = f"Literal[{', '.join(json.dumps(word, ensure_ascii=False) for word in words)}]"
        return SheetField(name, heading, Literal[tuple(words)], source, words[0])
    return SheetField(name, heading, str, "str", "")


def _may_be_thousands(cell: str, column: list[str]) -> bool:
    """As `1.200` may beside `800`. In a field of whole numbers, it is asked about."""
    return bool(re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", cell)) and any(map(str.isdecimal, column))


def _has_a_die(cell: str) -> bool:
    return is_dice(cell) and "d" in Dice(cell)


def _are_dice(filled: list[str]) -> bool:
    """Codes that count up from `d1` are not."""
    dice = list(filter(is_dice, filled))
    are_codes = {"1d1", "1d2"} <= set(map(Dice, dice))
    return any(map(_has_a_die, dice)) and not are_codes and _are_most(dice, filled)


def _are_most(usual: list[str], filled: list[str]) -> bool:
    """Whether the other cells are few enough to be odd ones, and not what the column is for."""
    odd = list((Counter(filled) - Counter(usual)).elements())
    strange = [cell for cell in odd if not is_placeholder(cell)]
    allowed = max(len(filled) // 10, 1) if len(usual) >= 3 else 0
    return len(odd) <= len(usual) and len(strange) <= allowed


def _are_words(heading: str, cells: Sequence[str], filled: list[str]) -> bool:
    """A few short ones that are kinds, or of which any recurs; or more, if they recur as a rule."""
    words = {cell.casefold() for cell in filled}
    if 2 * sum(bool(_SENTENCE.fullmatch(word)) for word in words) > len(words):
        return False
    options, longest = len(words) + (len(filled) < len(cells)), max(map(len, words))
    if options <= _FEW_WORDS and longest <= _LONGEST_WORD:
        are_kinds = heading_word(heading) in FIGURES and not any(map(is_number, words))
        return are_kinds or len(words) < len(filled)
    fit = options <= _MOST_WORDS and longest <= _LONGEST_PHRASE
    return fit and 2 * len(words) <= len(filled) and not is_about(heading, TEXTS)


def _are_tags(heading: str, filled: list[str]) -> bool:
    """Short words in lists, which the heading calls tags or which recur from card to card."""
    lists = [tags_in(cell) for cell in set(filled) if not is_number(cell)]
    tags = [tag for each in lists for tag in each]
    if all(len(each) < 2 for each in lists) or any("\n" in cell for cell in filled):
        return False
    if is_about(heading, TAGS):
        return max(map(len, tags)) <= _LONGEST_PHRASE
    is_tag = re.compile(r"(?=.*[^\W\d])[^\s.:!?]+( [^\s\d.:!?]+){0,2}").fullmatch
    are_short = all(len(tag) <= _LONGEST_WORD and is_tag(tag) for tag in tags)
    recur = len(set(map(slug, tags))) < len(tags)
    may_be_prose = is_about(heading, TEXTS) and any(" " in cell for cell in filled)
    return are_short and recur and not may_be_prose
