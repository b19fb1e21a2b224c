"""Measuring, wrapping and shortening text, without a renderer."""

import functools
import unicodedata
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font, LoadFlags

from balance.report.paper.style import Type

_EM = 100
_UNITS_A_POINT = 65536
_ELLIPSIS = "…"
_MISSING = "\N{REPLACEMENT CHARACTER}"


def _file(family: str, weight: str) -> Path:
    name = family.replace(" ", "") + ("-Bold" if weight == "bold" else "")
    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")


@functools.cache
def font_of(kind: Type) -> FontProperties:
    """matplotlib's own copy of the font, whatever else is installed."""
    return FontProperties(fname=_file(kind.family, kind.weight), size=kind.size)


@functools.cache
def _face(family: str, weight: str) -> FT2Font:
    face = FT2Font(str(_file(family, weight)))
    face.set_size(_EM, 72)
    return face


@functools.cache
def _advance(letter: str, family: str, weight: str) -> float:
    face = _face(family, weight)
    glyph = face.load_char(ord(_drawn(letter, family, weight)), LoadFlags.NO_HINTING)
    return glyph.linearHoriAdvance / _UNITS_A_POINT / _EM


@functools.cache
def _drawn(letter: str, family: str, weight: str) -> str:
    if unicodedata.category(letter) in ("Cc", "Zl", "Zp"):
        return " "
    return letter if _face(family, weight).get_char_index(ord(letter)) else _MISSING


def printable(text: str, kind: Type) -> str:
    """One line, with a mark in place of each letter that the font lacks."""
    return "".join(_drawn(letter, kind.family, kind.weight) for letter in text)


def width(text: str, kind: Type) -> float:
    return kind.size * sum(_advance(letter, kind.family, kind.weight) for letter in text)


def widest(texts: list[str], kind: Type) -> float:
    return max((width(line, kind) for text in texts for line in text.split("\n")), default=0.0)


def _fitting(text: str, room: float, kind: Type) -> int:
    """How many of its letters fit."""
    for count, letter in enumerate(text):
        room -= width(letter, kind)
        if room < -0.001:
            return count
    return len(text)


def shorten(text: str, room: float, kind: Type) -> str:
    """With its middle left out, since names that begin alike often end differently."""
    if _fitting(text, room, kind) == len(text):
        return text
    room -= width(_ELLIPSIS, kind)
    head = text[: _fitting(text, 0.55 * room, kind)]
    kept = _fitting(text[::-1], room - width(head, kind), kind)
    return head.rstrip() + _ELLIPSIS + text[len(text) - kept :].lstrip()


def wrap(text: str, room: float, kind: Type, most: int = 0, indent: float = 0.0) -> list[str]:
    """Lines no wider than `room`, the first less its `indent`; with `most`, no more than that."""
    lines: list[str] = []
    while True:
        space = room if lines else room - indent
        if len(lines) + 1 == most:
            return [*lines, shorten(text.replace("\n", " "), space, kind)]
        line = text.partition("\n")[0]
        end = max(_fitting(line, space, kind), 1)
        if end < len(line) and (gap := line.rfind(" ", 0, end + 1)) > 0:
            end = gap
        lines.append(line[:end])
        text = text[len(lines[-1]) :]
        text = text[1:] if text[:1] in " \n" else text
        if not text:
            return lines
