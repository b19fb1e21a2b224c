"""Settings, and the differences between two scenarios, as a designer would say them."""

from collections.abc import Iterable, Iterator
from typing import Any

from balance.core.game import Game
from balance.core.strategy import PLAYERS, Player
from balance.engine.bases import handicaps_of
from balance.engine.scenario import Scenario
from balance.inputs.differing import differing
from balance.inputs.keys import Tree, child_of, side_of, value_of
from balance.inputs.names import KeyPath, join_key, singular, split_key
from balance.inputs.strategies import STRATEGY, in_each_seat, label_of, names_seat, players_of

_LONGEST_VALUE = 40


def setting_names(scenario: Scenario, keys: Iterable[str]) -> dict[str, str]:
    """For the middle of a sentence: `Zombie cards`, `level 2 attack`, `hero health`."""
    tree = Tree(scenario)
    return {key: " ".join(_name(tree, split_key(key))) for key in keys}


def differences_in_words(before: Scenario, after: Scenario) -> list[str]:
    """`3 more zombies`, `level 2: attack from 5 to 4, health from 3 to 2`. The deck comes first."""
    old, new = Tree(before), Tree(after)
    paths = [path for path, _ in differing((), old.data, new.data)]
    sides = after.game.sides.values()
    own: list[str] = []
    by_subject: dict[str, list[str]] = {}
    for path in sorted(paths, key=lambda path: path[0] != "deck"):
        if path[0] in sides or path[-1] == "aliases":
            continue
        words = after.settings.change_in_words(join_key(path), before.settings)
        if words is not None:
            own.append(str(words))
            continue
        was, now = (tree.in_force(path, _held(tree.data, path)) for tree in (old, new))
        if was != now:
            *subject, name = _name(old if now is None else new, path)
            by_subject.setdefault(" ".join(subject), []).append(_change(name, was, now))
    plain = by_subject.pop("", [])
    for whose, changes in by_subject.items():
        plain.append(f"{whose}{':' if len(changes) > 1 else ''} {', '.join(changes)}")
    return list(dict.fromkeys(filter(None, [*own, *plain, *_strategies(before, after)])))


def _held(data: Any, path: KeyPath) -> Any:
    for part in path:
        if isinstance(data, list) and not (part.isdecimal() and 0 < int(part) <= len(data)):
            return None
        data = child_of(data, part)
    return data


def _readable(word: str) -> str:
    return word.replace("_", " ")


def _name(tree: Tree, path: KeyPath) -> list[str]:
    """From the outside in. An entry stands for its table too, where that leaves no doubt."""
    cards = tree.data["cards"] if tree.has_deck else {}
    if tree.has_deck and path[0] == "deck" and len(path) == 2:
        return [f"{_held(cards, (path[1], 'name')) or path[1]} cards"]
    if side_of(tree.game, path[0]) == PLAYERS and len(path) > 1 and names_seat(path[1]):
        return [f"seat {path[1]}'s {STRATEGY}", *map(_readable, path[2:])]
    words: list[str] = []
    shape = tree.shape
    for depth, part in enumerate(path, 1):
        is_entry, shape = bool(shape.entry or shape.item), shape.child(part)
        if not is_entry:
            words.append(shape.title or _readable(part))
            continue
        named = _held(tree.data, (*path[:depth], "name")) or _held(cards, (part, "name"))
        entry, table = named if isinstance(named, str) and named else _readable(part), words[-1]
        is_clear = shape.model and singular(table) != table and not entry.isdecimal()
        others = [each for key, each in tree.data.items() if key not in (path[0], "deck")]
        if path[0] != "cards" and any(isinstance(each, dict) and part in each for each in others):
            is_clear = False
        words[-1] = entry if is_clear else f"{singular(table)} {entry}"
    return words


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]" if value else "none"
    if isinstance(value, str) and (not value or " " in value):
        return f"“{value}”"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _is_short(value: Any) -> bool:
    text = _value(value)
    return not isinstance(value, dict) and len(text) <= _LONGEST_VALUE and "\n" not in text


def _change(name: str, was: Any, now: Any) -> str:
    if now is None:
        return f"{name} removed"
    if isinstance(now, bool):
        return f"“{name}” turned {'on' if now else 'off'}"
    if was is None and isinstance(now, dict):
        figures = ", ".join(
            f"{_readable(key)} {_value(value)}"
            for key, value in now.items()
            if key not in ("name", "aliases") and value is not None and _is_short(value)
        )
        return f"{name} is new ({figures})" if figures else f"{name} is new"
    if not _is_short(now):
        return f"{name} {'added' if was is None else 'changed'}"
    if was is None or not _is_short(was):
        return f"{name} set to {_value(now)}"
    return f"{name} from {_value(was)} to {_value(now)}"


def _strategies(before: Scenario, after: Scenario) -> Iterator[str]:
    for side, key in {PLAYERS: STRATEGY, **after.game.sides}.items():
        old, new = players_of(before, side), players_of(after, side)
        if old == new:
            continue
        seats = after.settings.seat_count()
        if len(old) == len(new) == 1 and _is_akin(after.game, old[0], new[0]):
            yield from _parameters(before, after, key, _readable(key), old[0], new[0])
        elif len(new) > 1 and seats == before.settings.seat_count() and side_of(after.game, key):
            for seat, (was, now) in enumerate(zip(in_each_seat(old, seats), new, strict=True), 1):
                if _is_akin(after.game, was, now):
                    whose = f"seat {seat}'s {key}"
                    yield from _parameters(before, after, f"{key}.{seat}", whose, was, now)
                else:
                    yield f"seat {seat} follows {now.label}"
        else:
            yield f"the {side} follow {label_of(new)}"


def _is_akin(game: Game, old: Player, new: Player) -> bool:
    """Whether they differ at most in the strategy's own parameters."""
    return old.strategy is new.strategy and handicaps_of(game, old) == handicaps_of(game, new)


def _parameters(
    before: Scenario, after: Scenario, key: str, whose: str, old: Player, new: Player
) -> Iterator[str]:
    handicaps = handicaps_of(after.game, new)
    for name in (each for each in {**old.values, **new.values} if each not in handicaps):
        was, now = (value_of(each, f"{key}.{name}") for each in (before, after))
        if was != now:
            yield _change(f"{whose} {_readable(name)}", was, now)
