"""What a designer should be warned of."""

import math
from collections.abc import Iterable, Iterator, Sequence

from balance.analysis import estimates, stalls, wording
from balance.analysis.comparison import Variant
from balance.analysis.criterion import Criterion
from balance.analysis.slips import Slip
from balance.analysis.summary import Summary
from balance.analysis.unplayable import Unplayable
from balance.core.measures import Chance, Measure, Time
from balance.errors import plural
from balance.report.words import contrast, standings
from balance.report.words.phrases import listed, share

_EARLY_PART = 0.25
"""The opening part of a typical game in which an elimination is early."""
_EARLY_SHARE = 0.10
_VAGUE = 0.035
"""A win rate's half-width beyond which there are too few games."""
_FEWEST_GAMES = 200
_MOST_UNPLAYABLE = 30


def cautions(summary: Summary, criterion: Criterion | None = None) -> list[str]:
    """Each begins with what it warns of, then a colon."""
    parts = (_timeouts, _spikes, _unfair_wins, _unfair_deaths, _early_elimination)
    found = [sentence for part in parts for sentence in part(summary)]
    return [*too_few_games(summary, criterion), *found]


def slip_warnings(slips: Iterable[Slip]) -> list[str]:
    def told(slip: Slip) -> str:
        among = f"{plural(slip.among, 'game')} {slip.where}".strip()
        return f"{slip.sentence} This arose in {slip.games:,} of {among}."

    return list(map(told, slips))


def unplayable_warnings(unplayable: Sequence[Unplayable]) -> list[str]:
    warnings = []
    for each in unplayable[:_MOST_UNPLAYABLE]:
        replay = f"\nTo see that game: {each.replay}" if each.replay else ""
        warnings.append(f"Cannot be played: {each.name}. {each.reason}{replay}")
    if rest := len(unplayable[_MOST_UNPLAYABLE:]):
        warnings.append(f"Cannot be played: {rest:,} more, which --csv and --json list in full.")
    return warnings


def left_out(unplayable: Sequence[Unplayable]) -> list[str]:
    """For the findings, which speak only of the rest."""
    if not unplayable:
        return []
    names = listed(each.name for each in unplayable)
    return [f"Left out, because a game failed: {names}. The warnings say why."]


def too_few_games(summary: Summary, criterion: Criterion | None = None) -> Iterator[str]:
    yield from _trainings_differ(summary)
    summary = summary.by_luck_alone
    if criterion and criterion.is_measure:
        yield from _too_few_values(summary, criterion)
        return
    rate = summary.estimate("win_rate")
    if rate.half_width > _VAGUE or summary.games < _FEWEST_GAMES:
        low, high = wording.spoken_apart([rate.low, rate.high], True)
        yield (
            f"Too few games to tell: after {plural(summary.games, 'game')} the win rate "
            f"could be anywhere from {low} to {high}, and real problems may not "
            "show. 10,000 games would fix it to within a point."
        )


def _trainings_differ(summary: Summary) -> Iterator[str]:
    rates = [each.estimate("win_rate") for each in summary.trainings]
    if rates and max(each.low for each in rates) - min(each.high for each in rates) > _VAGUE:
        values = [each.value for each in rates]
        low, high = wording.spoken_apart([min(values), max(values)], True)
        yield (
            f"The trainings disagree: their win rates run from {low} to {high}, and more games "
            "will not settle that. Raise learned:training_games or, in a game of bluff, use "
            "learned:mixes=true."
        )


def _too_few_values(summary: Summary, criterion: Criterion) -> Iterator[str]:
    found = criterion.estimate(summary)
    if found.count < _FEWEST_GAMES or (criterion.is_rate and found.half_width > _VAGUE):
        yield (
            f"Too few games to tell: after {plural(summary.games, 'game')}, {criterion.noun} rests "
            f"on {plural(found.count, 'value')}, and real problems may not show. Raise -n."
        )


def _timeouts(summary: Summary) -> Iterator[str]:
    if count := summary.outcome_count("timeout"):
        rate = wording.spoken(summary.estimate("timeout_rate").value, True)
        yield (
            f"Timeouts: {plural(count, 'game')} ({rate}) reached the limit on turns, neither won "
            f"nor lost.{_cause(summary)} Replay one to see whether the rules or the strategy stall."
        )


def _cause(summary: Summary) -> str:
    found = stalls.commonest_cause(summary)
    if found is None:
        return ""
    label, count = found
    if count == summary.outcome_count("timeout"):
        return f" The cause is “{label}”."
    return f" The commonest cause is “{label}”, in {count:,} of them."


def collapse(summary: Summary, figure: str, ladder: str) -> str:
    """`figure` is the one that collapsed, and `ladder` the command that checks why."""
    return f"Collapse: {_state(summary, figure)}. {_check(summary, ladder)}"


def collapse_of_variant(
    variant: Variant, figure: str, others: Sequence[Variant], ladder: str
) -> str:
    def name(each: Variant) -> str:
        return f"“{each.name}” with {each.group_name}" if each.group else f"“{each.name}”"

    before = wording.spoken(variant.baseline.estimate(figure).value, True)
    told = f"Collapse: under {name(variant)}, {_state(variant.summary, figure)}, against {before}."
    if figure == stalls.TIMEOUTS:
        told += _cause(variant.summary)
    if others:
        told += f" So it is under {listed(map(name, others), most=3)} too."
    return f"{told} {_check(variant.summary, ladder)}"


def _state(summary: Summary, figure: str) -> str:
    rate = wording.spoken(summary.estimate(figure).value, True)
    return f"{rate} of games {'are won' if figure == stalls.WINS else 'time out'}"


def _check(summary: Summary, ladder: str) -> str:
    return (
        f"The strategy {summary.scenario.strategy_label} may be the cause, if its habits do not "
        "suit these rules. See if another does better, or one trained for them with --strategy "
        f"learned.\nTo check: {ladder}"
    )


def _spikes(summary: Summary) -> Iterator[str]:
    for measure in contrast.with_role(summary, "stage_death", Chance):
        found = contrast.spikes(contrast.readings(summary, measure.name))
        if found:
            each = (f"{at.label} ({at.text}, against {by.text} on {by.label})" for at, by in found)
            yield f"Difficulty spike: the chance of dying jumps on {listed(each, most=5)}."


def _seats_play_alike(summary: Summary) -> bool:
    """If they do not, a gap between them may be their strategies' and not the game's."""
    return len({player.label for player in summary.scenario.players}) == 1


def _unfair_wins(summary: Summary) -> Iterator[str]:
    yield from standings.warnings(summary, _seats_play_alike(summary))
    yield from standings.unmeasured(summary)


def _unfair_deaths(summary: Summary) -> Iterator[str]:
    if not _seats_play_alike(summary):
        return
    alike: dict[tuple[estimates.Sums, ...], list[Measure]] = {}
    for measure in contrast.with_role(summary, "player_death", Chance):
        sums = (summary.sums(each.name) for each in summary.family(measure.name))
        alike.setdefault(tuple(sorted(each for each in sums if each.p)), []).append(measure)
    for measures in alike.values():  # characters who keep their seats give the same figures twice
        measure = min(measures, key=lambda each: each.axis == "seat")
        if gap := contrast.widest_gap(contrast.readings(summary, measure.name), standings.UNFAIR):
            worst, best = gap
            what = listed((str(each.axis) for each in measures), last="or")
            yield (
                f"Unfair {what}: {worst.label} dies in {worst.text} of games, and {best.label} "
                f"in only {best.text}."
            )


def _early_elimination(summary: Summary) -> Iterator[str]:
    if summary.scenario.seats == 1 or not summary.estimate("rounds").known:
        return
    rounds = summary.quantile("rounds", 0.5)
    early = math.floor(rounds * _EARLY_PART)
    for measure in contrast.with_role(summary, "death_turn", Time):
        turns, counts = summary.histogram(measure.name)
        players = max(summary.at_risk(measure.name), int(counts.sum()), 1)
        rate = int(counts[turns <= early].sum()) / players
        # One game's players do not die independently, so each game counts once.
        if estimates.wilson(rate, summary.games, estimates.z_score())[0] > _EARLY_SHARE:
            yield (
                f"Early elimination: {share(rate)} of players are out by their own turn {early}, "
                f"in a game that typically lasts {plural(round(rounds), 'round')}."
            )
