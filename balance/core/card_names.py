"""Finds the texts in an author's code that nearly name a card, or an option.

Play would stop at one when it came to it, which in a rare branch might be never.
"""

import ast
import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from types import FunctionType
from typing import Any

from balance.core import authored
from balance.core.cards import CardId
from balance.core.decision import Decision
from balance.core.hands import Hand
from balance.core.piles import Pile
from balance.errors import InputError, suggestion
from balance.native.cards import CardNames, texts_within
from balance.native.records import Layout
from balance.native.rows import Counted, Fixed, Table
from balance.native.sources import definition_of
from balance.native.storage import Kind, Maybe
from balance.native.words import Word

_SAY = re.compile(r"(.*\.)?(tell|print|\w*(Error|Exception))")
NEAR = 0.8
"""How like a known word a text must be, to be taken for a slip."""


def is_of_kit(kind: Kind) -> bool:
    """Whether it is or holds a pile, a hand, a card, or a row with a place for each card."""
    if isinstance(kind, Layout):
        inner = (each.kind for each in kind.fields.values())
        return issubclass(kind.cls, Pile | Hand) or any(map(is_of_kit, inner))
    if isinstance(kind, Fixed):
        return (isinstance(kind, Counted) and kind.of == "cards") or is_of_kit(kind.element)
    if isinstance(kind, Maybe):
        return is_of_kit(kind.inner)
    return kind is CardId._layout


def words_in(kind: Kind) -> set[str]:
    """Those of every `Literal` that it holds, and the keys of its tables."""
    if isinstance(kind, Layout):
        return {word for each in kind.fields.values() for word in words_in(each.kind)}
    if isinstance(kind, Table):
        return words_in(kind.element) | set(kind.keys.words if kind.keys else ())
    if isinstance(kind, Fixed):
        return words_in(kind.element)
    if isinstance(kind, Maybe):
        return words_in(kind.inner)
    return set(kind.words) if isinstance(kind, Word) else set()


def check_spelling(
    functions: Iterable[FunctionType], ids: CardNames, titles: Iterable[str], words: Collection[str]
) -> None:
    """`titles` are the cards' names; `words` are the texts that mean something else."""
    by_title = {title.casefold(): ids.spellings(at)[-1] for at, title in enumerate(titles)}
    for function in functions:
        definition = definition_of(function.__code__)
        if definition is None:
            continue
        constants = authored.values_read(function)
        tables = [texts_within(each) for each in constants.values() if not isinstance(each, str)]
        unrelated = {text for texts in tables if ids.known.isdisjoint(texts) for text in texts}
        for line, text in _texts(definition, constants, ids.known):
            if text in ids.known or text in words or text in unrelated:
                continue
            named = by_title.get(text.casefold())
            is_near = difflib.get_close_matches(text.casefold(), ids.positions, 1, NEAR)
            if named or is_near:
                hint = f"Its id is '{named}'." if named else suggestion(text, ids.positions)
                where = f"{function.__code__.co_filename}, line {line}"
                raise InputError(f"{where}: there is no card '{text}'. {hint}")


def check_options(decision: Decision, function: FunctionType) -> None:
    """Of a strategy's function for a decision: each text that it returns must be an option."""
    options, definition = decision._offer.names, definition_of(function.__code__)
    if not options or definition is None:
        return
    if isinstance(definition, ast.Lambda):
        answers = [definition.body]
    else:
        inner = [each for each in ast.walk(definition) if isinstance(each, ast.FunctionDef)][1:]
        others = {node for each in inner for node in ast.walk(each)}
        returns = [each for each in ast.walk(definition) if isinstance(each, ast.Return)]
        answers = [each.value for each in returns if each.value and each not in others]
    for answer in answers:
        for text in set(written_texts(answer, {})).difference(options):
            raise InputError(
                f"{function.__code__.co_filename}, line {answer.lineno}: the decision "
                f"'{decision.name}' has no option '{text}'. {suggestion(text, options)}"
            )


def _texts(
    definition: ast.AST, constants: Mapping[str, Any], cards: Collection[str]
) -> Iterator[tuple[int, str]]:
    """Each text that stands where a card might, with its line."""
    for node in ast.walk(definition):
        places: list[ast.expr] = []
        if isinstance(node, ast.Call) and not _SAY.fullmatch(ast.unparse(node.func)):
            places = [*node.args, *(each.value for each in node.keywords if each.arg != "deck")]
        elif isinstance(node, ast.Return) and node.value:
            places = [node.value]
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
            places = [node.left]
        elif isinstance(node, ast.Tuple | ast.List | ast.Set | ast.Dict | ast.Name):
            texts = written_texts(node, constants)
            if any(text in cards for text in texts):
                yield from ((node.lineno, text) for text in texts)
        for place in places:
            yield from ((place.lineno, text) for text in written_texts(place, constants))


def written_texts(node: ast.AST, constants: Mapping[str, Any]) -> list[str]:
    """Those that an expression spells out, or that are in the global which it names."""
    if isinstance(node, ast.Constant):
        return texts_within(node.value)
    if isinstance(node, ast.Name):
        return texts_within(constants.get(node.id))
    if isinstance(node, ast.IfExp):
        parts: Iterable[ast.AST] = (node.body, node.orelse)
    elif isinstance(node, ast.Tuple | ast.List | ast.Set | ast.Dict):
        parts = ast.iter_child_nodes(node)
    else:
        return []
    return [text for part in parts for text in written_texts(part, constants)]
