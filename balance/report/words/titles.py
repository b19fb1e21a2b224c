"""Figures' titles: what each shows to be so, and no more than its intervals allow."""

from collections.abc import Mapping, Sequence

import numpy as np

from balance.analysis import wording
from balance.analysis.summary import Summary
from balance.core.measures import Category, Measure, Number, Stage, Time
from balance.report.words import contrast, phrases
from balance.report.words.contrast import Measured
from balance.report.words.phrases import counted, listed, share
from balance.report.words.standings import parties, readings, who_wins

_COUNTS_A_CELL = 10
"""Fewer than this, on average, and a heat map is mostly chance."""
_FEW_CELLS = 0.25


def outcome(summary: Summary) -> str:
    if summary.scenario.game.competitive:
        seats = readings(parties(summary))
        if first := contrast.leader(seats):
            return f"{who_wins(first.label)} most often: {first.text} of games"
        if gap := contrast.widest_gap(seats):
            return f"{who_wins(gap[0].label)} more often than {gap[1].label}"
        return "No seat stands out" if any(seat.value for seat in seats) else "No game was won"
    if not summary.outcome_count("win"):
        return "No game was won"
    return f"{wording.spoken(summary.estimate('win_rate').value, True)} of games are won"


def length(summary: Summary) -> str:
    if not summary.estimate("turns").known:
        return "No game finished: all were cut off by the limit on turns"
    median, long = (round(summary.quantile("turns", at)) for at in (0.5, 0.9))
    games = "finished game" if phrases.any_timed_out(summary) else "game"
    if summary.estimate("turns").count == 1:
        return f"The one {games} took {counted(median, 'turn')}"
    title = f"Half of {games}s end within {counted(median, 'turn')}"
    return f"{title}, and nine in ten within {long:,}" if long > median else title


def reach(summary: Summary, stage: Stage) -> str:
    found = contrast.readings(summary, f"{stage.name}_reach")
    if not contrast.ranked(found):
        return f"{stage.title}: never recorded"
    halfway = [each for each in found[:-1] if each.value >= 0.5 > found[-1].value][-1:]
    parts = [f"{each.text} get as far as {each.label}" for each in halfway]
    return listed([*parts, f"{found[-1].text} reach {found[-1].label}"])


def across(measure: Measure, found: Sequence[Measured]) -> str:
    """A measure along its axis."""
    order = contrast.ranked(found)
    if not order:
        return f"{measure.title}: never came up"
    if len(order) == 1:
        return f"{measure.title}: {order[0].text} for {order[0].label}"
    if measure.role == "stage_death" and (spikes := contrast.spikes(found)):
        return f"The chance of dying jumps on {listed((each.label for each, _ in spikes), most=4)}"
    if first := contrast.leader(found):
        if measure.role == "stage_death":
            return f"{first.label} is the deadliest: {first.text} die there"
        return f"{measure.title}: highest for {first.label} ({first.text})"
    if gap := contrast.widest_gap(found):
        high, low = gap
        return f"{measure.title}: {high.text} for {high.label}, but {low.text} for {low.label}"
    if not any(each.value for each in order):
        return f"{measure.title}: {'never' if order[0].is_rate else 'always 0'}"
    return f"{measure.title}: no {measure.axis} stands out"


def category(measure: Category, found: Sequence[Measured]) -> str:
    if not contrast.ranked(found):
        return f"{measure.title}: never came up"
    if not (first := contrast.leader(found)):
        return f"{measure.title}: none is clearly the commonest"
    if measure.role == "killer":
        return f"{first.label} is behind {first.text} of deaths"
    return f"{measure.title}: most often “{first.label}” ({first.text})"


def mix(measure: Category, options: Mapping[str, Sequence[Measured]]) -> str:
    """A category along an axis, given each option's share at every position."""
    gaps = {name: gap for name, found in options.items() if (gap := contrast.widest_gap(found))}
    if not gaps:
        return f"{measure.title}: no clear difference by {measure.axis}"
    name = max(gaps, key=lambda each: gaps[each][0].value - gaps[each][1].value)
    high, low = gaps[name]
    return f"“{name}” is {high.text} for {high.label}, but {low.text} for {low.label}"


def distribution(summary: Summary, measure: Number | Time) -> str:
    """A number's or a time's values."""
    if not summary.histogram(measure.name)[1].sum():
        return "Nobody died" if "death" in measure.role else f"{measure.title}: never came up"
    median, unit = round(summary.quantile(measure.name, 0.5)), measure.unit or "turn"
    if measure.role == "death_turn":
        return f"Half of deaths come by {unit} {median:,}"
    if measure.role == "first_death":
        return f"Half of first deaths come by {unit} {median:,}"
    if measure.role == "time_out_of_play":
        return f"After a player's death, a typical game has {counted(median, 'turn')} to go"
    if isinstance(measure, Time):
        return f"{measure.title}: typically {median:,}"
    if measure.axis:
        return f"{measure.title}: typically {phrases.quantile(summary, measure, 0.5)}"
    return f"{measure.title}: {average(summary, measure.name)}"


def average(summary: Summary, name: str) -> str:
    """`12 on average`, or why that cannot be said."""
    statistic, found = summary.statistic(name), summary.estimate(name)
    shown, doubt = wording.spoken(found.value, statistic.is_rate), phrases.doubt(summary, statistic)
    if not found.known:
        return phrases.unmeasured(statistic)
    if doubt:
        return f"always {shown}" if doubt == "never varied" else doubt
    return shown if statistic.is_rate else f"{shown} on average"


def survival(summary: Summary, measure: Time) -> str:
    deaths = int(summary.histogram(measure.name)[1].sum())
    players = max(summary.at_risk(measure.name), deaths)
    if deaths == players:
        return "Nobody survives to the end"
    return f"{share(players - deaths, players)} of players are alive when their game ends"


def times(summary: Summary, measures: Sequence[Time]) -> str:
    """Events drawn together."""
    medians = [f"{m.title}: typically {summary.quantile(m.name, 0.5):,.0f}" for m in measures]
    if len(measures) <= 2:
        return ". ".join(medians)
    first, last = (pick(summary.quantile(m.name, 0.5) for m in measures) for pick in (min, max))
    return f"These typically come between {measures[0].unit} {first:,.0f} and {last:,.0f}"


def heat(measure: Measure, counts: np.ndarray) -> str:
    """`counts` has one for each cell that can be stood on."""
    total = int(counts.sum())
    if not total:
        return f"{measure.title}: it never happened"
    if total < _COUNTS_A_CELL * len(counts):
        return f"{measure.title}: only {total:,} counted, too few to show a pattern"
    running = np.cumsum(np.sort(counts)[::-1])
    busiest = int(np.searchsorted(running, total / 2)) + 1
    if busiest > _FEW_CELLS * len(counts):
        most = wording.percent(counts.max() / total)
        return f"{measure.title}: spread widely, with {most} on the busiest cell"
    part = share(int(running[busiest - 1]), total)
    return f"{measure.title}: {part} on just {busiest:,} of the {len(counts):,} cells"
