"""What a browser may give as a value: never a path, and no strategy but those on offer."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from balance.core.game import Game
from balance.errors import InputError
from balance.inputs.keys import side_of
from balance.inputs.names import split_key

_PATH = re.compile(r"[/\\]|^\s*~|^\s*[A-Za-z]:|^\s*\.\.\s*$|\w\.[A-Za-z]\w{0,7}\s*(?:$|#)")
_CODE = re.compile(r"\.(?:py|player)\b|\\|^[^:]*/|corrects", re.I)
_PARAMETER = re.compile(r"[\w */.%+-]*")
_SHOWN_ONLY = ("name", "aliases")
ON_THE_COMMAND_LINE = "The page cannot name a file: give that on the command line."


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        for key, each in value.items():
            if key not in _SHOWN_ONLY:
                yield from _texts(each)
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)


def names_a_file(key: str, value: Any) -> bool:
    """Whether it reads as a path, which a game's own code might open.

    A drawing does not, nor a name, nor what is printed on a card, such as `+1/+1` or its picture.
    """
    path = split_key(key)
    if len(path) > 1 and (path[0] == "cards" or path[-1] in _SHOWN_ONLY):
        return False
    return any("\n" not in text.strip() and _PATH.search(text) for text in _texts(value))


def check_parameter(key: str, text: str) -> None:
    """A comma or a colon would begin another strategy, where they are written in one line."""
    if not _PARAMETER.fullmatch(text):
        raise InputError(f"{key} cannot be '{text}'")


def check_rules_file(game: Game, data: Mapping[str, Any]) -> None:
    for key, value in data.items():
        if side_of(game, split_key(key)[0]) and any(map(_CODE.search, _texts(value))):
            raise InputError(f"this rules file names a file for {key}. {ON_THE_COMMAND_LINE}")
