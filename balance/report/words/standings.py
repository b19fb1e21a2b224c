"""Sentences about who wins a competitive game, beyond the seats: teams, turn order, characters."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.standings import By, Record, Wins
from balance.analysis.summary import Summary
from balance.engine import scoring
from balance.report.words import contrast, phrases
from balance.report.words.contrast import Measured
from balance.report.words.phrases import listed

UNFAIR = 0.05
"""The least gap, in the chance of winning or of dying, that is called unfair."""
GAPS: dict[By, str] = {
    "seat": "the best seat and the worst",
    "order": "the best place in the turn order and the worst",
    "character": "the best character and the worst",
}
_LOPSIDED = 0.65
_MOST_NAMED = 6


def seats_named(seats: Sequence[int]) -> str:
    """From 0."""
    numbers = listed((str(seat + 1) for seat in seats), len(seats))
    return f"Seats {numbers}" if len(seats) > 1 else f"Seat {numbers}"


def readings(records: Sequence[Record]) -> list[Measured]:
    return [
        Measured(
            each.name.partition(".")[2],
            each.label,
            True,
            each.rate(),
            each.rate(len(records)),
            wording.spoken(each.rate().value, True),
        )
        for each in records
    ]


def parties(summary: Summary) -> list[Record]:
    """The seats' records, with a team's as one."""
    standings = summary.standings
    teams = {team[0]: team for team in standings.teams}
    partners = {seat for team in standings.teams for seat in team[1:]}
    return [
        each._replace(label=seats_named(teams[seat])) if seat in teams else each
        for seat, each in enumerate(standings.by_seat.records)
        if seat not in partners
    ]


def who_wins(label: str) -> str:
    return f"{label} win" if label.startswith("Seats ") else f"{label} wins"


def outcomes(summary: Summary) -> str:
    """`Seat 1 wins 44%, Seat 2 wins 28% and 28% are tied`."""
    parts = [f"{who_wins(each.label)} {each.text}" for each in readings(parties(summary))]
    for outcome, words in {"tie": "are tied", "timeout": "time out"}.items():
        if share := summary.estimate(f"{outcome}_rate").value:
            parts.append(f"{wording.spoken(share, True)} {words}")
    return listed(parts, len(parts))


def unequal(wins: Wins) -> tuple[Measured, Measured] | None:
    """The pair that surely differ most, if by enough among the games that somebody won."""
    return contrast.widest_gap(readings(wins.records), UNFAIR * wins.decided)


def findings(summary: Summary) -> Iterator[str]:
    if summary.scenario.game.competitive:
        for part in (_shared, _order, _characters, _matchups, _finishes):
            yield from part(summary)


def _shared(summary: Summary) -> Iterator[str]:
    standings = summary.standings
    games = sum(n for seats, n in standings.shared.items() if seats not in standings.teams)
    if games:
        share = phrases.of_games(games / summary.games)
        yield f"{share} end in a shared win, which counts as a win for each who shares it."


def _order(summary: Summary) -> Iterator[str]:
    if summary.standings.is_by_lot:
        first, *rest = readings(summary.standings.by_order.records)
        others = listed(f"the {each.label.split()[0].lower()} {each.text}" for each in rest)
        yield f"The seat that begins varies. Whoever plays first wins {first.text}; {others}."


def _characters(summary: Summary) -> Iterator[str]:
    standings = summary.standings
    found = contrast.ranked(readings(standings.by_character.records))
    if len(found) < 2:
        return
    if standings.characters_keep_seats:
        yield (
            f"{listed(each.label for each in found)} always sit in the same seats, so their wins "
            "cannot be told from the seats'. To have every line-up played, name the settings that "
            "seat them in Game(characters=...)."
        )
        return
    told = listed(f"{each.label} {each.text}" for each in found[1:])
    if len(found) > _MOST_NAMED:
        told = f"and the last of {len(found)}, {found[-1].label}, {found[-1].text}"
    games = "games that it plays"
    if standings.by_character.decided == 1 > standings.by_seat.decided:
        games = "its games that somebody wins"
    where = "Over all line-ups and seats" if standings.characters_are_set else "By character"
    yield f"{where}, {found[0].label} wins {found[0].text} of {games}; {told}."


def _matchups(summary: Summary) -> Iterator[str]:
    standings = summary.standings
    pairs = list(standings.matchups.values())
    sure = [each for each in pairs if each.rate(len(pairs)).low > _LOPSIDED]
    if sure and len(pairs) > 2:
        worst = max(sure, key=lambda each: each.rate().value)
        share = wording.spoken(worst.rate().value, True)
        yield f"The most one-sided match-up seen is {worst.label}: {share} go to the first."


def _finishes(summary: Summary) -> Iterator[str]:
    if not has_scores(summary) or not summary.estimate(scoring.CLOSE.name).known:
        return
    margin = phrases.quantile(summary, summary.measure(scoring.MARGIN), 0.5)
    close = wording.spoken(summary.estimate(scoring.CLOSE.name).value, True)
    sentence = (
        f"The typical winning margin is {margin}, and {close} of finishes are close: the runner-up "
        f"is within {scoring.CLOSE_WITHIN}% of the best score."
    )
    if summary.has(scoring.TIE_BROKEN.name):
        broken = wording.spoken(summary.estimate(scoring.TIE_BROKEN.name).value, True)
        sentence += f" A tie-break decides {broken}."
    yield sentence


def has_scores(summary: Summary) -> bool:
    """Whether balance ranked them, and no measure of the author's has taken a name of its own."""
    own = {each.name for each in summary.scenario.game.measures}
    names = (scoring.PLACE.name, scoring.MARGIN, scoring.CLOSE.name)
    return all(summary.schema.columns_of(name) and name not in own for name in names)


def warnings(summary: Summary, play_alike: bool) -> Iterator[str]:
    """`play_alike` is whether every seat has the same strategy."""
    standings = summary.standings
    if not summary.scenario.game.competitive:
        return
    seats = Wins("seat", parties(summary), standings.by_seat.decided)
    if gap := play_alike and unequal(seats):
        best, worst = gap
        figures = f"{who_wins(best.label)} {best.text} of games and {worst.label} only {worst.text}"
        if standings.characters_are_set:
            yield f"Unfair line-up: {figures}, whether by the characters set there or by the seats."
        else:
            yield f"Unfair seat: {figures}, though they play the same way."
    yield from beside_seats(summary)


def beside_seats(summary: Summary) -> Iterator[str]:
    """The warnings about turn order and characters."""
    standings = summary.standings
    if gap := standings.is_by_lot and unequal(standings.by_order):
        best, worst = gap
        yield (
            f"Unfair turn order: the {best.label.lower()} wins {best.text} of games and the "
            f"{worst.label.lower()} only {worst.text}."
        )
    if gap := "character" in standings.ways() and unequal(standings.by_character):
        best, worst = gap
        yield (
            f"Unequal characters: {best.label} wins {best.text} of its games and {worst.label} "
            f"only {worst.text}. To level them, give tune --target "
            f"{standings.character_measure}=equal."
        )


def unmeasured(summary: Summary) -> Iterator[str]:
    """Of characters that were declared."""
    records = summary.standings.by_character.records
    if records and summary.standings.decided_games and not any(each.games for each in records):
        yield (
            "No characters were recorded: `play` must write each seat's to the measure that "
            "Game(characters=...) names."
        )
    if summary.scenario.game.competitive and summary.standings.line_ups_did_nothing:
        yield (
            "Line-ups changed nothing: the settings named in Game(characters=...) made no "
            "difference to any game, so win_rate_by_character says nothing of the characters. "
            "Either they are all alike, or the game chooses them in another way."
        )
