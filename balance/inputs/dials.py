"""Every setting of a scenario as a dial: what it is called, what it may hold and what it holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from balance.core.settings import deck_key
from balance.core.strategy import PLAYERS, Param
from balance.engine.bases import lineage
from balance.engine.scenario import Scenario
from balance.inputs.keys import Tree
from balance.inputs.names import KeyPath, join_key, singular
from balance.inputs.shapes import Shape
from balance.inputs.strategies import STRATEGY, label_of, players_of
from balance.inputs.values import choices
from balance.learning.adaptive import LEARNED

Kind = Literal["whole", "number", "switch", "choice", "text", "lines", "strategy"]

DECK, STRATEGIES, RULES = "Deck", "Strategy", "Rules"


@dataclass(frozen=True)
class Dial:
    key: str
    """As `--set` takes it."""
    group: str
    entry: str
    """Within the group: a card, a monster, a level. Empty if it has no entries."""
    label: str
    description: str
    kind: Kind
    value: Any
    """None for an optional setting that is left empty."""
    low: float | None = None
    high: float | None = None
    choices: tuple[Any, ...] = ()
    is_optional: bool = False
    in_force: Any = None
    """What the game uses while it is left empty, if it says."""
    is_count: bool = False
    """Whether it is a card's copies. Its entry is then its deck, if there are several."""


def dials_of(scenario: Scenario) -> list[Dial]:
    tree = Tree(scenario)
    found: list[Dial] = []
    for name, shape in tree.shape.fields.items():
        if tree.has_deck and name == "deck":
            found += _of_deck(tree, shape)
        elif name in tree.data and name not in scenario.game.sides.values():
            is_group = _has_parts(shape, tree.data[name])
            group = _readable(shape.title or name) if is_group else RULES
            found += _within(tree, (name,), shape, tree.data[name], group, "")
    return [*found, *_of_strategies(scenario)]


def _readable(word: str) -> str:
    return word[:1].upper() + word[1:].replace("_", " ")


def _has_parts(shape: Shape, held: Any) -> bool:
    if isinstance(held, list):
        return bool(shape.item and shape.item.model)
    return isinstance(held, dict) and shape.is_table


def _of_deck(tree: Tree, shape: Shape) -> Iterator[Dial]:
    count = shape.child("")
    for key, card in tree.data["cards"].items():
        figures = card if isinstance(card, dict) else {}
        name, deck = figures.get("name") or key, figures.get("deck")
        copies, entry = tree.data["deck"].get(key, 0), deck if isinstance(deck, str) else ""
        head = (deck_key(key), DECK, entry, name, "")
        yield Dial(*head, "whole", copies, count.low, count.high, is_count=True)


def _within(
    tree: Tree, path: KeyPath, shape: Shape, held: Any, group: str, entry: str, label: str = ""
) -> Iterator[Dial]:
    if not _has_parts(shape, held):
        yield _dial(tree, path, shape, held, group, entry, label or shape.title or path[-1])
        return
    parts = held if isinstance(held, dict) else {str(n): each for n, each in enumerate(held, 1)}
    for part, value in parts.items():
        child = shape.child(part)
        if part == "aliases":
            continue
        if not entry and _has_parts(child, value):
            yield from _within(tree, (*path, part), child, value, group, _entry(path, part, value))
        else:
            own = f"{label} {child.title or part}".strip()
            yield from _within(tree, (*path, part), child, value, group, entry, own)


def _entry(table: KeyPath, part: str, value: Any) -> str:
    name = value.get("name") if isinstance(value, dict) else None
    if name and isinstance(name, str):
        return name
    return _readable(f"{singular(table[-1])} {part}" if part.isdecimal() else part)


def _dial(
    tree: Tree, path: KeyPath, shape: Shape, held: Any, group: str, entry: str, label: str
) -> Dial:
    options = tuple(choices(shape))
    if held in shape.words:
        held = options[shape.words.index(held)]
    kind = _kind(shape, held)
    if kind == "text" and not shape.item and (entries := _referred_to(tree, path[-1])):
        options = tuple(dict.fromkeys([*options, *entries]))
        kind = "choice" if held in options else kind
    return Dial(
        key=join_key(path),
        group=group,
        entry=entry,
        label=_readable(label),
        description=shape.description or tree.find(join_key(path[:-1] or path))[1].description,
        kind=kind,
        value=held,
        low=shape.low,
        high=shape.high,
        choices=options,
        is_optional=shape.optional,
        in_force=tree.in_force(path, None) if held is None else None,
    )


def _referred_to(tree: Tree, name: str) -> list[str]:
    """A setting called `map` names one of the `maps`."""
    for table, shape in tree.shape.fields.items():
        if shape.entry and table != name and singular(table) == name:
            return list(tree.data.get(table) or ())
    return []


def _kind(shape: Shape, held: Any) -> Kind:
    if isinstance(held, str) and "\n" in held.strip():
        return "lines"
    if shape.item or shape.is_table or shape.anything:
        return "text"
    if shape.words:
        return "text" if shape.scalars else "choice"
    if shape.scalars == {bool} and not shape.optional:
        return "switch"
    if shape.scalars == {int}:
        return "whole"
    return "number" if shape.scalars <= {int, float} else "text"


def _of_strategies(scenario: Scenario) -> Iterator[Dial]:
    game = scenario.game
    for side, key in {PLAYERS: STRATEGY, **game.sides}.items():
        players = players_of(scenario, side)
        known = game.strategies_of(side)
        names = (*known, LEARNED) if side == PLAYERS else tuple(known)
        chosen = [each.path or each.strategy.name for each in players]
        value = chosen[0] if len(players) == 1 else str(label_of(players))
        about = players[0].strategy.description if len(players) == 1 else "One for each seat."
        entry = "" if side == PLAYERS else _readable(key)
        yield Dial(key, STRATEGIES, entry, _readable(key), about, "strategy", value, choices=names)
        seats = scenario.settings.seat_count()
        if side == PLAYERS and game.competitive:
            for seat in range(seats):
                own, label = chosen[seat % len(chosen)], f"Seat {seat + 1}"
                about = "This seat's strategy alone."
                at = f"{key}.{seat + 1}"
                yield Dial(at, STRATEGIES, "Seats", label, about, "strategy", own, choices=names)
        if len(players) == 1:
            for name, param in lineage(game, players[0].strategy).params.items():
                value = players[0].values.get(name, param.default)
                yield _of_parameter(f"{key}.{name}", entry, name, param, value)


def _of_parameter(key: str, entry: str, name: str, param: Param, value: Any) -> Dial:
    head = (key, STRATEGIES, entry, _readable(name), param.description)
    if isinstance(param.default, bool):
        return Dial(*head, "switch", value)
    if param.words:
        return Dial(*head, "text" if param.length else "choice", value, choices=tuple(param.words))
    low = None if param.low == Param.low else param.low
    high = None if param.high == Param.high else param.high
    return Dial(*head, "whole" if isinstance(param.default, int) else "number", value, low, high)
