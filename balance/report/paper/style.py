"""The look of paper: its type, its lines and matplotlib's settings."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.colors import LinearSegmentedColormap

from balance.report.palette import BLUE, GREY, INK, MUTED, RAMPS, RULE

COOL = LinearSegmentedColormap.from_list("cool", RAMPS["cool"])
WARM = LinearSegmentedColormap.from_list("warm", RAMPS["warm"])

SANS, MONO = "DejaVu Sans", "DejaVu Sans Mono"
"""Both come with matplotlib, and have Cyrillic and Greek."""


@dataclass(frozen=True)
class Type:
    size: float
    colour: str = INK
    weight: str = "normal"
    family: str = SANS

    @property
    def leading(self) -> float:
        return 1.4 * self.size


TITLE = Type(21, weight="bold")
KICKER = Type(9, BLUE, "bold")
HEADING = Type(12, BLUE, "bold")
FINDING = Type(9, weight="bold")
BODY = Type(9)
BIG = Type(18, BLUE, "bold")
LABEL = Type(7.5)
STRONG = Type(7.5, weight="bold")
NOTE = Type(7, MUTED)
FOOT = Type(6.5, MUTED)
CODE = Type(7.5, family=MONO)

_SETTINGS: dict[Any, Any] = {
    "font.family": SANS,
    "font.size": NOTE.size,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "pdf.fonttype": 42,
    "pdf.compression": 9,
    "axes.facecolor": "none",
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": RULE,
    "grid.linewidth": 0.4,
    "xtick.color": GREY,
    "xtick.labelcolor": MUTED,
    "xtick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "xtick.major.pad": 2.5,
    "ytick.labelcolor": MUTED,
    "ytick.major.size": 0,
}


@contextlib.contextmanager
def styled() -> Iterator[None]:
    """Our settings over matplotlib's defaults; the user's own come back afterwards."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        yield
