"""One scenario's results as pandas tables. `low` and `high` bound a 95% interval."""

import numpy as np
import pandas as pd

from balance.analysis import estimates
from balance.analysis.summary import Summary
from balance.core.measures import Category, Cells, Time
from balance.engine.schema import OUTCOMES
from balance.errors import InputError


def outcomes(summary: Summary) -> pd.DataFrame:
    """Games, rate and interval for wins, losses, ties and timeouts."""
    rows = [(summary.outcome_count(o), *summary.estimate(f"{o}_rate")[:3]) for o in OUTCOMES]
    index = pd.Index(OUTCOMES, name="outcome")
    return pd.DataFrame(rows, index, ["games", "rate", "low", "high"])


def lengths(summary: Summary) -> pd.DataFrame:
    """Mean, median and 90th percentile of a game's turns, rounds and estimated minutes."""
    names = ("turns", "rounds", "minutes")
    rows = [
        (*summary.estimate(name)[:3], summary.quantile(name, 0.5), summary.quantile(name, 0.9))
        for name in names
    ]
    return pd.DataFrame(
        rows, pd.Index(names, name="unit"), ["mean", "low", "high", "median", "p90"]
    )


def measures(summary: Summary) -> pd.DataFrame:
    """Every statistic, under the name that `--target` takes."""
    statistics = list(map(summary.statistic, summary.names))
    rows = [(each.title, each.label, *summary.estimate(each.name)) for each in statistics]
    index = pd.Index([each.name for each in statistics], name="measure")
    return pd.DataFrame(rows, index, ["title", "label", "value", "low", "high", "count"])


def breakdown(summary: Summary, name: str) -> pd.DataFrame:
    """A measure by its axis: `death_chance` by level, `killer` by monster, `level_reach`."""
    if not summary.family(name):
        families = {each.family for each in summary.schema.statistics if "." in each.name}
        raise InputError(f"'{name}' has no breakdown. These do: {', '.join(sorted(families))}.")
    rows = {
        each.name.partition(".")[2]: (each.label, *summary.estimate(each.name))
        for each in summary.family(name)
    }
    columns = ["label", "value", "low", "high", "count"]
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name=name), columns)


def distribution(summary: Summary, name: str) -> pd.DataFrame:
    """How often each value came up. A category with an axis gives a column for each position."""
    if name == "minutes":
        turns, scale = distribution(summary, "turns"), summary.statistic(name).scale
        return turns.set_axis(pd.Index(turns.index * scale, name=name))
    measure = summary.measure(name)
    if isinstance(measure, Cells):
        return _cells(summary, measure)
    if isinstance(measure, Category):
        return _categories(summary, name)
    values, counts = summary.histogram(name)
    frame = pd.DataFrame({"count": counts, "share": counts / max(counts.sum(), 1)}, values)
    return frame.rename_axis(name)


def _categories(summary: Summary, name: str) -> pd.DataFrame:
    columns = [c for c in summary.schema.columns if name in (c.name, c.measure.name)]
    options = list(columns[0].options.values()) if columns else []

    def counted(column: str) -> np.ndarray:
        values, counts = summary.histogram(column)
        full = np.zeros(len(options), np.int64)
        full[values] = counts
        return full

    total = counted(name)
    parts = [("count", total), ("share", total / max(total.sum(), 1))]
    parts += [(column.label, counted(column.name)) for column in columns if len(columns) > 1]
    index = pd.Index(options, name=name)
    return pd.concat([pd.Series(values, index, name=label) for label, values in parts], axis=1)


def _cells(summary: Summary, measure: Cells) -> pd.DataFrame:
    boards = summary.scenario.boards()
    rows = [
        (board.title, x, y, counts[y * board.width + x])
        for board, counts in zip(boards, summary.tally.cells[measure.name], strict=True)
        for y in range(board.height)
        for x in range(board.width)
    ]
    return pd.DataFrame(rows, columns=["board", "x", "y", "count"])


def survival(summary: Summary, name: str) -> pd.DataFrame:
    """The share to whom a timed event, such as death, had not happened by the end of each turn.

    Someone whose game ended first is a survivor at every later turn. Pooled over an axis, the
    interval treats the players of one game as one, which errs on the wide side.
    """
    measure = summary.measure(name)
    if not isinstance(measure, Time):
        raise InputError(f"'{name}' is not the time of an event, so it has no survival curve")
    values, counts = summary.histogram(name)
    at_risk = summary.at_risk(name)
    if not len(values) or values[0] > 0:
        values, counts = np.append(0, values), np.append(0, counts)
    alive = 1 - np.cumsum(counts) / at_risk if at_risk else np.full(len(values), np.nan)
    trials, z = max(min(at_risk, summary.games), 1), estimates.z_score()
    bounds = [estimates.wilson(share, trials, z) for share in alive]
    frame = pd.DataFrame(bounds, pd.Index(values, name=measure.unit), ["low", "high"])
    return frame.assign(share=alive)[["share", "low", "high"]]
