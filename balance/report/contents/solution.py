"""The solver's answer."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from balance.analysis import wording
from balance.core.solution import Solution
from balance.report.about import About
from balance.report.charts import (
    Headlines,
    HeatMap,
    HeatRow,
    Stack,
    Table,
)
from balance.report.contents import common
from balance.report.outline import Outline, Panel, Section
from balance.report.scales import Scale
from balance.report.words import phrases

_DECIMALS = 3
_PLACES = 10 ** (_DECIMALS + 2)
_BLOCK = 15


def outline(title: str, seats: int, solution: Solution, about: About) -> Outline:
    if solution.low == solution.high:
        exact = wording.percent(solution.low, _DECIMALS)
        figures, chance = [("Best possible win rate", exact, "exact")], f"exactly {exact}"
    else:  # rounded outwards, so that they are still bounds
        low = wording.percent(math.floor(solution.low * _PLACES) / _PLACES, _DECIMALS)
        high = wording.percent(min(math.ceil(solution.high * _PLACES) / _PLACES, 1), _DECIMALS)
        figures = [
            ("A perfect player wins at least", low, "proven"),
            ("And at most", high, "proven"),
        ]
        chance = f"between {low} and {high}"
    finding = f"perfect player wins {chance} of games"
    headlines = Panel("best_play", f"A {finding}", "", Headlines(figures), key=True)
    return Outline(
        title=title,
        kind="Best possible play",
        footer="Perfect play · calculated, so there are no games and no seed",
        heading=f"{title}: a {finding}",
        seats=[seats],
        findings=solution.notes,
        sections=[
            Section("", [headlines, *_tables(solution)], may_be_cut=True),
            common.closing(about, simulated=False),
        ],
    )


def _text(value: Any) -> str:
    if value is None:
        return wording.NOTHING
    return wording.percent(value, 2) if isinstance(value, float) else phrases.setting_text(value)


def _tables(solution: Solution) -> Iterator[Panel]:
    rows = solution.table
    keys = list(dict.fromkeys(key for row in rows for key in row))
    chances = [key for key in keys if any(isinstance(row.get(key), float) for row in rows)]
    title = solution.table_title
    names = {key: phrases.capital(key.replace("_", " ")) for key in keys}
    plain = keys
    if len(chances) > 2 and keys[0] not in chances:
        values = [[row.get(key, math.nan) for key in chances] for row in rows]
        labels = [f"{names[keys[0]]} {_text(row.get(keys[0]))}" for row in rows]
        chart = _heat_maps(labels, [names[key] for key in chances], values)
        yield Panel("chances", title, "", chart, key=True, brief=True)
        plain, title = [key for key in keys if key not in chances], "What each row assumes"
    if len(plain) > 1 or plain == keys != []:
        cells = [[_text(row.get(key)) for key in plain] for row in rows]
        table = Table([names[key] for key in plain], cells)
        yield Panel("table", title, "", table, key=plain == keys, brief=True)


def _heat_maps(
    labels: Sequence[str], columns: Sequence[str], values: Sequence[Sequence[Any]]
) -> Stack:
    """In blocks, so that a long campaign can run on to another page."""
    rows = [
        HeatRow(label, [math.nan if v is None else v for v in row], [_text(v) for v in row])
        for label, row in zip(labels, values, strict=True)
    ]
    return Stack(
        [
            HeatMap(rows[at : at + _BLOCK], columns, Scale(0, 1))
            for at in range(0, len(rows), _BLOCK)
        ]
    )
