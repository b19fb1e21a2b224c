"""Page one's sentences about one scenario."""

from collections.abc import Iterator

from balance.analysis import wording
from balance.analysis.criterion import Criterion, outcomes_differ
from balance.analysis.summary import Summary
from balance.core.measures import Category, Chance, Stage, Time
from balance.errors import plural
from balance.report.words import chosen, contrast, goals, phrases, standings
from balance.report.words.phrases import about, counted, listed, share


def findings(summary: Summary, criterion: Criterion | None = None) -> list[str]:
    """Any goal, who wins, how long it takes, where players die and what stands out."""
    criterion = criterion or Criterion.usual(summary)
    if criterion.is_measure:
        opening = list(_goal(summary, criterion))
    else:
        opening = [*_wins(summary), *goals.all_won(summary)]
    parts = (_length, _stages, _deaths, _killer, _ending)
    rest = [sentence for part in parts for sentence in part(summary)]
    return [*opening, *chosen.alone(summary, criterion.name), *rest]


def _goal(summary: Summary, criterion: Criterion) -> Iterator[str]:
    """Who won is told only if that is news."""
    yield f"With {phrases.who(summary.scenario)}, {goals.stands_at(criterion, summary)}."
    yield from goals.explained(criterion, [summary])
    if outcomes_differ([summary]):
        yield from _wins(summary)
    else:
        yield _stalled(summary)


def _wins(summary: Summary) -> Iterator[str]:
    scenario, games = summary.scenario, plural(summary.games, "game")
    rate = summary.estimate("win_rate")
    if scenario.game.competitive:
        seats = standings.readings(standings.parties(summary))
        rest = listed(f"{standings.who_wins(seat.label)} {seat.text}" for seat in seats[1:])
        won = f"{standings.who_wins(seats[0].label)} {about(rate)} of {games}"
        if rest:
            won += f"; {rest}"
    elif summary.outcome_count("win"):
        won = f"{about(rate)} of {games} are won"
    else:
        won = f"there was no win in {games}"
        if not scenario.unwinnable:
            most = wording.spoken(rate.high, True)
            won += f"; the win rate is probably under {most}"
    yield f"With {phrases.who(scenario)}, {won}. {_undecided(summary)}"
    yield from standings.findings(summary)


def _undecided(summary: Summary) -> str:
    ties = summary.estimate("tie_rate")
    tied = f"{phrases.of_games(ties.value)} are tied. " if ties.value else ""
    return tied + _stalled(summary)


def _stalled(summary: Summary) -> str:
    timeouts = summary.estimate("timeout_rate")
    cut = f"{phrases.of_games(timeouts.value)} time out." if timeouts.value else ""
    if summary.cut_off:
        cut = f"{cut} {phrases.cut_off(summary.cut_off)}".strip()
    return cut or "No game timed out."


def _length(summary: Summary) -> Iterator[str]:
    def length(at: float) -> str:
        turns, minutes = (summary.quantile(name, at) for name in ("turns", "minutes"))
        lasts = counted(turns, "turn")
        return f"{lasts} ({phrases.minutes(minutes)})" if seconds else lasts

    seconds = summary.scenario.seconds_per_turn
    if not summary.estimate("turns").known:
        yield "No game finished, so there is no length to give."
        return
    sentence = f"A typical game lasts {length(0.5)}"
    if phrases.any_timed_out(summary):
        sentence = f"Of the games that finish, a typical one lasts {length(0.5)}"
    if length(0.9) != length(0.5):
        sentence += f", and nine in ten are over within {length(0.9)}"
    if seconds:
        sentence += f". Minutes are an estimate, at {seconds:g} seconds a turn"
    yield f"{sentence}."


def _stages(summary: Summary) -> Iterator[str]:
    for stage in (each for each in summary.scenario.game.measures if isinstance(each, Stage)):
        reach = contrast.ranked(contrast.readings(summary, f"{stage.name}_reach"))
        halfway = [each for each in reach if each.value >= 0.5]
        parts = [f"{each.text} of games reach {each.label}" for each in halfway[-1:]]
        if len(halfway) < len(reach):
            last = reach[-1].text if parts else f"{reach[-1].text} of games"
            parts.append(f"{last} reach the last, {reach[-1].label}")
        if len(reach) > 1:
            yield f"{', and '.join(parts)}."
    for measure in contrast.with_role(summary, "stage_death", Chance):
        found = contrast.readings(summary, measure.name)
        if len(contrast.ranked(found)) > 1 and (worst := contrast.leader(found)):
            yield f"{worst.label} is the deadliest: {worst.text} of those who get there die on it."


def _deaths(summary: Summary) -> Iterator[str]:
    for measure in contrast.with_role(summary, "death_turn", Time):
        deaths = int(summary.histogram(measure.name)[1].sum())
        if not deaths:
            yield "Nobody died."
            continue
        turn = round(summary.quantile(measure.name, 0.5))
        dying = share(deaths, max(summary.at_risk(measure.name), deaths))
        if summary.scenario.seats == 1:
            yield f"The player dies in {dying} of games, half the time by turn {turn:,}."
        else:
            yield f"{dying} of players die, half of them by their own turn {turn:,}."


def _killer(summary: Summary) -> Iterator[str]:
    for measure in contrast.with_role(summary, "killer", Category):
        found = contrast.readings(summary, measure.name)
        if len(found) > 1 and (first := contrast.leader(found)):
            yield f"The commonest killer is {first.label}, with {first.text} of deaths."


def _ending(summary: Summary) -> Iterator[str]:
    for measure in contrast.with_role(summary, "ending", Category):
        found = contrast.readings(summary, measure.name)
        if contrast.says_more_than_outcome(summary, found) and (first := contrast.leader(found)):
            yield f"The commonest ending is “{first.label}” ({first.text})."
