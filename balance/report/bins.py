"""A `Histogram`'s bars. A long thin tail is gathered into one bar apart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.report.charts import Histogram
from balance.report.scales import Scale

MOST_BINS = 60


@dataclass(frozen=True)
class Bins:
    edges: np.ndarray
    shares: Sequence[np.ndarray]
    """For each layer: in each bin, and last in the tail."""
    tail: float
    """Where the tail's bar stands."""
    tail_label: str
    """Empty if there is no tail."""
    x: Scale

    @property
    def size(self) -> float:
        return float(self.edges[1] - self.edges[0])

    @property
    def middles(self) -> np.ndarray:
        return np.append(self.edges[:-1] + self.size / 2, self.tail)

    def place(self, value: float) -> float:
        return value if value < self.edges[-1] else self.tail


def binned(chart: Histogram, most: int = MOST_BINS) -> Bins:
    edges, has_tail = _edges(chart, most)
    size, total = edges[1] - edges[0], sum(int(layer.counts.sum()) for layer in chart.layers)
    bins = np.append(edges, np.inf)
    shares = [np.histogram(e.values, bins, weights=e.counts)[0] / total for e in chart.layers]
    tail = edges[-1] + max(1.5 * size, 0.07 * (edges[-1] - edges[0]))
    title, decimals = chart.title, chart.decimals
    if round(size * 10**decimals) > 1:
        title = f"{title}, in steps" if title else "In steps"
        title += f" of {round(size, decimals):,.10g}"
    spare = max(6 - len(edges), 0) * size / 2
    end = tail + size if has_tail else edges[-1]
    x = Scale(edges[0] - spare, end + spare, title=title, whole=not decimals)
    label = f"{edges[-1] + 0.5 / 10**decimals:,.{decimals}f}+" if has_tail else ""
    return Bins(edges, shares, tail, label, x)


def _edges(chart: Histogram, most: int) -> tuple[np.ndarray, bool]:
    """The bins' edges, and whether values lie beyond them."""
    main = [layer for layer in chart.layers if not layer.may_stand_apart] or chart.layers
    steps = 10**chart.decimals
    values = np.rint(steps * np.concatenate([layer.values for layer in main]))
    order = np.argsort(values)
    running = np.cumsum(np.concatenate([layer.counts for layer in main])[order])
    bulk = int(values[order][np.searchsorted(running, 0.99 * running[-1])])
    low = min(round(steps * float(layer.values.min())) for layer in chart.layers)
    high = highest = max(round(steps * float(layer.values.max())) for layer in chart.layers)
    if high - low > 1.5 * (bulk - low) + 10:
        high = bulk
    most = min(most, max(int(2 * math.sqrt(running[-1])), 10))
    sizes = (size * 10**power for power in range(8) for size in (1, 2, 5))
    size = next(each for each in sizes if high // each - low // each < most)
    edges = np.arange(low // size, high // size + 2) * size - 0.5
    return edges / steps, bool(highest > edges[-1])
