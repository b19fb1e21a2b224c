"""The solver's answer."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from balance.analysis import wording
from balance.core.solution import Solution
from balance.engine.scenario import Scenario
from balance.report.about import About
from balance.report.charts.grid import Grid, GridRow
from balance.report.charts.groups import Stack
from balance.report.charts.scales import Scale
from balance.report.charts.text import Headlines, table
from balance.report.contents import common
from balance.report.outline import Outline, Panel, Section
from balance.report.words import phrases

_PLACES = 10_000
_BLOCK = 15


def outline(scenario: Scenario, solution: Solution, about: About) -> Outline:
    if solution.low == solution.high:
        chance = wording.percent(solution.low, 2)
        figures = [("Best possible win rate", chance, "exact")]
        finding = f"A perfect player wins {chance} of games."
    else:  # rounded outwards, so that they are still bounds
        low = wording.percent(math.floor(solution.low * _PLACES) / _PLACES, 2)
        high = wording.percent(min(math.ceil(solution.high * _PLACES) / _PLACES, 1), 2)
        figures = [
            ("A perfect player wins at least", low, "proven"),
            ("And at most", high, "proven"),
        ]
        finding = f"A perfect player wins between {low} and {high} of games."
    headlines = Panel("best_play", "", "", Headlines(figures), key=True)
    tables = list(_tables(solution))
    return Outline(
        scenario.game.full_title,
        "Best possible play",
        "Perfect play · calculated, so there are no games and no seed",
        common.lead([finding, *solution.notes], about.warnings),
        [Section("", [headlines, *tables]), common.closing(about, simulated=False)],
    )


def _text(value: Any) -> str:
    if value is None:
        return wording.NOTHING
    return wording.percent(value, 2) if isinstance(value, float) else phrases.setting_text(value)


def _tables(solution: Solution) -> Iterator[Panel]:
    rows = solution.table[: common.MOST_ROWS]
    keys = list(dict.fromkeys(key for row in rows for key in row))
    chances = [key for key in keys if any(isinstance(row.get(key), float) for row in rows)]
    title, note = solution.table_title, common.left_out(len(solution.table)).strip()
    names = {key: phrases.capital(key.replace("_", " ")) for key in keys}
    plain = keys
    if len(chances) > 2 and keys[0] not in chances:
        values = [[row.get(key, math.nan) for key in chances] for row in rows]
        labels = [f"{names[keys[0]]} {_text(row.get(keys[0]))}" for row in rows]
        yield Panel(
            "chances", title, note, _grid(labels, [names[k] for k in chances], values), key=True
        )
        plain, title = [key for key in keys if key not in chances], "What each row assumes"
    if len(plain) > 1 or plain == keys != []:
        cells = [[_text(row.get(key)) for key in plain] for row in rows]
        chart = table([names[key] for key in plain], cells, common.WIDTH)
        yield Panel("table", title, note, chart, key=plain == keys)


def _grid(labels: Sequence[str], columns: Sequence[str], values: Sequence[Sequence[Any]]) -> Stack:
    """In blocks, so that a long campaign can run on to another page."""
    rows = [
        GridRow(label, [math.nan if v is None else v for v in row], [_text(v) for v in row])
        for label, row in zip(labels, values, strict=True)
    ]
    return Stack(
        [Grid(rows[at : at + _BLOCK], columns, Scale(0, 1)) for at in range(0, len(rows), _BLOCK)]
    )
