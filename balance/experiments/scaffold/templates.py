"""Fills in the text of a game's file."""

import json
import re
import string
from pathlib import Path
from typing import Any


def filled(template: str, path: Path, **parts: Any) -> str:
    text = Path(__file__).with_name(f"{template}.py.txt").read_text(encoding="utf-8")
    names = {"file": re.sub(r'[\\"]', "", path.name), "name": literal(path.stem)}
    return string.Template(text).substitute(names, **parts)


def literal(value: Any) -> str:
    """A value as Python would have it written."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
