"""The ids that names are turned into."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from balance.native.words import Aliases


@functools.lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """The id for a name. Letter case, punctuation and the dots of `ё` make no difference."""
    text = unicodedata.normalize("NFKC", name).casefold().replace("ё", "е")
    text = re.sub(r"['’\u00ad\u200b-\u200f\ufeff]", "", text).replace("+", " plus ")
    kept = (c if unicodedata.category(c).startswith(("L", "M", "N", "So")) else " " for c in text)
    return "_".join("".join(kept).split()) or "_".join(f"u{ord(c):x}" for c in text.strip())


def aliases_of(names: Mapping[str, str]) -> Aliases:
    """Where a card's id is a number or a code, play knows it by its name too, in an id's form."""
    slugs = [slug(name) for name in names.values()]
    uses = Counter([*names, *slugs])
    return tuple(
        (alias, position)
        for position, (card, alias) in enumerate(zip(names, slugs, strict=True))
        if uses[alias] == 1 and any(map(str.isdigit, card))
    )
