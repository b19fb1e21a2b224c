"""How two sets of settings differ, as data and in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from balance.inputs.names import KeyPath, join_key
from balance.inputs.values import shown


def changes_in_words(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    return [described(path, before, value) for path, value in differing((), before, after)]


def differing(path: KeyPath, before: Any, after: Any) -> Iterator[tuple[KeyPath, Any]]:
    if before == after:
        return
    if _are_tables(before) and _are_tables(after) and len(before) == len(after):
        before, after = ({str(n): x for n, x in enumerate(each, 1)} for each in (before, after))
    if not (isinstance(before, dict) and isinstance(after, dict)):
        yield path, after
        return
    for key in before | after:
        if key in before and key in after:
            yield from differing((*path, key), before[key], after[key])
        else:
            yield (*path, key), after.get(key)


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def described(path: KeyPath, before: Any, value: Any) -> str:
    """One change to the data `before`, in a few words."""
    for part in path:
        before = child_of(before, part)
    key = join_key(path)
    if value is None:
        return f"{key} removed"
    if isinstance(value, dict) or (len(shown(value)) > 30 or "\n" in str(value)):
        return f"{key} {'new' if before is None else 'changed'}"
    return f"{key} {'set to' if before is None else f'{shown(before)} →'} {shown(value)}"


def child_of(held: Any, part: str) -> Any:
    if isinstance(held, list):
        return held[int(part) - 1]
    return held.get(part) if isinstance(held, dict) else None
