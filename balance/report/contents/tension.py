"""The report on tension: the fan of chances, when games are decided, and the forecast's check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.tension import Course, Tension
from balance.learning.forecast.courses import FAN_STEPS
from balance.report import palette
from balance.report.about import About
from balance.report.charts import (
    MOST_CURVES,
    Counts,
    Curve,
    Curves,
    Dot,
    Headlines,
    Histogram,
    Scatter,
    Table,
)
from balance.report.contents import chosen, common
from balance.report.outline import HALF, Outline, Panel, Section
from balance.report.scales import Scale
from balance.report.words import phrases

QUANTILES = {"p10": 0.1, "median": 0.5, "p90": 0.9}
_CHANCE = Scale(0, 1, True, "Chance of winning")
_FIGURES = {
    "decided_at": ("Decided at", "of a typical game", True),
    "foregone_share": ("Played after that", "of a game, on average", True),
    "comeback_rate": ("Comebacks", "of winners", True),
    "lead_changes": ("Changes of lead", "a game", False),
    "deal_share": ("Settled by the deal", "of the result", True),
}


def outline(tension: Tension, findings: Sequence[str], about: About) -> Outline:
    summary, title = tension.summary, tension.summary.scenario.game.title
    is_shown = tension.is_in_doubt and not tension.sums.is_poor
    panels = [*chosen.of_one(summary), _calibration(tension)]
    if is_shown:
        panels = [_fan(tension), _decided(tension), panels[-1], _table(tension), *panels[:-1]]
    who = phrases.who_plays(summary.scenario)
    return Outline(
        title=title,
        kind="Tension",
        footer=phrases.run_line(summary),
        heading=f"{title}: {summary.games:,} games, {who}, seed {summary.seed}",
        seats=[summary.scenario.seats],
        headlines=_headlines(tension) if is_shown else None,
        findings=findings,
        sections=[Section("", panels), common.closing(about)],
    )


def _known(tension: Tension) -> Iterator[tuple[str, str, str, str]]:
    """Each figure's title, value, unit and interval."""
    for name, (title, unit, is_share) in _FIGURES.items():
        if (each := tension.figures[name]).known:
            yield title, wording.value(each, is_share), unit, wording.interval(each, is_share)


def _headlines(tension: Tension) -> Headlines:
    shown = [each[:3] for each in _known(tension) if each[0] != _FIGURES["foregone_share"][0]]
    return Headlines(shown)


def _table(tension: Tension) -> Panel:
    table = Table(["Figure", "Value", "", "95% interval"], list(_known(tension)), [2])
    return common.brief(table, "The figures", "figures")


def _fan(tension: Tension) -> Panel:
    xs, curves = [each / FAN_STEPS for each in range(FAN_STEPS + 1)], []
    names = ("winners", "losers") if tension.details.parties > 1 else ("games won", "games lost")
    for side, name in enumerate(names):
        low, middle, high = (tension.sums.fan(side, each) for each in QUANTILES.values())
        curves.append(Curve(name, xs, list(zip(middle, low, high, strict=True))))
    note = (
        "The chance as a turn begins; 100% is the start of the last. Each line is the median, and "
        "its band holds eight games in ten. The sooner they part, the sooner games are decided."
    )
    chart = Curves(
        curves, Scale(0, 1, True, "Share of the game gone"), _CHANCE, band="Eight games in ten"
    )
    return Panel("fan", "Chances as the game goes on", note, chart, key=True)


def _decided(tension: Tension) -> Panel:
    values, counts = tension.decided
    layer = Counts("", palette.SKY, (100 * values).round(), counts)
    marks = {"median": 100 * tension.figures["decided_at"].value}
    chart = Histogram([layer], "Percent of the game gone", marks)
    note = "When the outcome passed 90% for good; 100 if it never did before the end."
    return Panel("decided", "When games are decided", note, chart, HALF, key=True)


def _calibration(tension: Tension) -> Panel:
    dots = [Dot("", each.said, each.came, palette.BLUE) for each in tension.sums.bins]
    said, came = replace(_CHANCE, title="Chance forecast"), replace(_CHANCE, title="Games then won")
    title = f"The forecast is {wording.points(tension.sums.error)} out, on average"
    note = f"On games that it never saw. A true forecast lies on the line. {common.INTERVALS}"
    chart = Scatter(dots, said, came, [(0, 0), (1, 1)])
    return Panel("calibration", title, note, chart, HALF, key=True)


def course(found: Course) -> Panel:
    """Of many seats, it shows those that came nearest to winning."""
    order = sorted(range(len(found.names)), key=lambda at: -max(found.chances[at]))
    xs = list(range(len(found.chances[0])))
    curves = [
        Curve(found.names[at], xs, [[each] * 3 for each in found.chances[at]])
        for at in sorted(order[:MOST_CURVES])
    ]
    ringed = None
    if (turn := found.turning_point) is not None:
        ringed = turn, max(found.chances, key=lambda each: each[-1])[turn]
    chart = Curves(curves, Scale(0, max(xs[-1], 1), title="Turns played", whole=True), _CHANCE)
    note = (
        "As an onlooker would put it, who sees what every player sees. Any turning point is ringed."
    )
    title = "The chance of winning, turn by turn"
    return Panel("chances", title, note, replace(chart, ringed=ringed, is_low=True), key=True)
