"""Names and dotted keys, and the ways in which people may spell them."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Iterable

from balance.core.ids import slug as slug

KeyPath = tuple[str, ...]

_PART = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^.]*?))\s*(?:\.|\Z)""")


def tidy(name: str) -> str:
    """A name fit to be shown: on one line, with no control characters, its accents composed."""
    return " ".join(re.sub(r"[\0-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", name)).split())


def same_name(word: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `word` is a spelling of."""
    names = list(names)
    if word in names:
        return word
    return next((name for name in names if slug(name) == slug(word)), None)


def near_name(word: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `word` looks like a slip for."""
    by_slug = {slug(name): name for name in names}
    near = difflib.get_close_matches(slug(word), by_slug, n=1, cutoff=0.78)
    return by_slug[near[0]] if near else None


@functools.lru_cache(maxsize=4096)
def split_key(key: str) -> KeyPath:
    """The parts of a dotted key. A part that holds a dot is quoted, as in TOML."""
    parts = [found[1] or found[2] or found[3] or "" for found in _PART.finditer(key) if found[0]]
    return tuple(parts) or ("",)


def join_key(path: Iterable[str]) -> str:
    return ".".join(f'"{part}"' if "." in part else part for part in path)


def singular(table: str) -> str:
    if table.endswith(("sses", "tches", "nches", "rches", "shes", "xes", "eroes")):
        return table.removesuffix("es")
    for ending, single in (("ies", "y"), ("ss", "ss"), ("us", "us"), ("s", "")):
        if table.endswith(ending):
            return table.removesuffix(ending) + single
    return table


def listed(words: Iterable[str], most: int = 12) -> str:
    words = list(words)
    more = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more
