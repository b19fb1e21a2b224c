"""A sweep's `Dials`: a control for each setting, and the scenario that they pick."""

from balance.report.html import plots
from balance.report.html.markup import macros
from balance.report.html.packing import Pack
from balance.report.outline import Dials

_STEPS = 2000
"""To which a dot's height is rounded, as the words have its value."""


def drawn(sweep: Dials, pack: Pack) -> str:
    """The data goes a column at a time, which packs far smaller."""
    readings, scale = sweep.readings, sweep.scale
    step = (scale.high - scale.low) / _STEPS
    data = {
        "values": [dial.values for dial in sweep.dials],
        "specs": [plots.along_a_dial(dial.values, scale) for dial in sweep.dials],
        "places": [",".join(map(str, each.place)) for each in readings],
        "step": step,
        "levels": [[round(each.level[at] / step, 0) for each in readings] for at in range(3)],
        "verdicts": [each.verdict for each in readings],
        "figures": [
            list(zip(*(each.figures[at] for each in readings), strict=True))
            for at in range(len(sweep.measures))
        ],
    }
    return macros("controls").dials(sweep, pack.add(data))
