"""Which rows are one card, and the id of a card that its name alone does not give."""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from balance.inputs.names import slug
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.figures import CardData, Said
from balance.inputs.sheets.vocabulary import TEXTS, is_about

_LONGEST_WORD, _LONGEST_SUFFIX = 24, 60


@dataclass(eq=False)
class Variant:
    """Those rows of one name, or of none, that are one card."""

    rows: list[Said]
    values: CardData
    """What they say, with the default for a blank."""
    id: str = ""
    """The one that it would have in a new game."""


def variants_of(name: str, rows: list[Said], defaults: CardData, *, apart: bool) -> list[Variant]:
    """A named card's rows may leave blank what another says, unless they must be kept `apart`."""
    figures = list(dict.fromkeys(figure for row in rows for figure in row.values))
    blank = {figure: defaults.get(figure) for figure in figures}
    agree = all(
        len({_token(f, row.values[f]) for row in rows if f in row.values}) == 1 for f in figures
    )
    if name and agree and not apart:
        said = {figure: value for row in rows for figure, value in row.values.items()}
        return [Variant(rows, said, name)]
    found: dict[tuple[str, ...], Variant] = {}
    for row in rows:
        values = blank | row.values
        signature = tuple(_token(figure, values[figure]) for figure in figures)
        found.setdefault(signature, Variant([], values)).rows.append(row)
    variants = [found[signature] for signature in sorted(found)]
    telling = _telling(variants, [*defaults, *sorted(figures)], at_least=0 if name else 1)
    for variant in variants:
        shown = [f for f in telling if variant.values[f] or len(telling) < 3]
        suffix = "_".join(filter(None, (_part(f, variant.values[f]) for f in shown)))
        variant.id = "_".join(filter(None, (name, suffix[:_LONGEST_SUFFIX].strip("_")))) or "card"
    return variants


def _token(figure: str, value: Any) -> str:
    if isinstance(value, list):
        return repr(sorted(map(repr, value)))
    if type(value) is int:
        value = float(value)
    return slug(value) if figure == "name" and value else repr(value)


def _telling(variants: list[Variant], order: list[str], at_least: int) -> list[str]:
    """A few figures that tell them apart: their deck, or words, or numbers, or codes, or text."""

    def kinds(figures: list[str]) -> int:
        return len({tuple(_token(f, each.values[f]) for f in figures) for each in variants})

    def rank(figure: str) -> int:
        values = [each.values[figure] for each in variants]
        if figure == DECK:
            return 0
        if is_about(figure, TEXTS) or any(len(str(each)) > _LONGEST_WORD for each in values):
            return 4
        if all(isinstance(each, int | float) and not isinstance(each, bool) for each in values):
            return 2
        return 3 if any(character.isdigit() for character in repr(values)) else 1

    figures = sorted((f for f in dict.fromkeys(order) if f in variants[0].values), key=rank)
    telling: list[str] = []
    for figure in figures:
        if kinds([*telling, figure]) > kinds(telling):
            telling.append(figure)
    for figure in reversed(telling):
        rest = [each for each in telling if each != figure]
        # A suit is worth having in an id, even where some numbers would do without it.
        is_telling = figure == DECK or (rank(figure) == 1 and {rank(each) for each in rest} == {2})
        if not is_telling and kinds(rest) == len(variants):
            telling = rest
    return telling or figures[:at_least]


def _part(figure: str, value: Any) -> str:
    name = figure.strip("_")
    if isinstance(value, bool):
        return name if value else ""
    if isinstance(value, int | float):
        return slug(f"{name} {'minus' if value < 0 else ''} {abs(value):.15g}")
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return slug(text[:_LONGEST_WORD]) if text.strip() else ""


def new_ids(variants: Collection[Variant], taken: Collection[str]) -> dict[Variant, str]:
    """Their own ids; but those that would clash are told apart by a digest of their figures."""
    uses = Counter(variant.id for variant in variants)
    ids = {}
    for variant in variants:
        name = slug(variant.rows[0].entry.name)
        namesakes = (each for each in variants if slug(each.rows[0].entry.name) == name)
        is_its_own = uses[variant.id] == 1 or (
            variant.id == name and sum(each.id == name for each in namesakes) == 1
        )
        is_free = is_its_own and variant.id not in taken
        ids[variant] = variant.id if is_free else marked_id(variant)
    return ids


def marked_id(variant: Variant) -> str:
    said = sorted((figure, _token(figure, value)) for figure, value in variant.values.items())
    text = repr((slug(variant.rows[0].entry.name), said))
    return f"{variant.id}_{hashlib.sha256(text.encode()).hexdigest()[:6]}"
