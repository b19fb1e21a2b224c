"""What `choices` found about the decisions and their options."""

from collections.abc import Iterator, Sequence

from balance.analysis.choices.trials import Trials
from balance.analysis.choices.verdicts import DecisionFound, Found, Kind, OptionFound, Use
from balance.analysis.estimates import Estimate
from balance.engine.restrictions import FIRST_CHANCES
from balance.learning.adaptive import LEARNED
from balance.report.words import builds, phrases
from balance.report.words.builds import amount, quoted

_OPENINGS = {
    Use.IGNORED: "Ignored, and not dead",
    Use.AS_GOOD: "Ignored, but as good as what is taken",
    Use.UNTRIED: "Ignored, and may not be dead",
}
_NEARLY_ALL = 0.95
_LOPSIDED, _TIMEOUTS_WORTH_SAYING = 0.02, 0.1


def findings(found: Found) -> list[str]:
    parts = (_carrying, builds.findings, _obvious, _misplayed, _ignored, _unused, _idle)
    return [_level(found.trials), *(text for part in parts for text in part(found))]


def subject(trials: Trials) -> str:
    scenario = trials.summary.scenario
    return scenario.players[0].label if scenario.game.competitive else scenario.strategy_label


def _level(trials: Trials) -> str:
    by, summary, who = trials.criterion, trials.summary, subject(trials)
    level = phrases.about(by.estimate(summary), by.is_rate)
    has = f"gets {level} in {by.noun}" if by.is_measure else f"wins {level}"
    if summary.scenario.game.competitive:
        if summary.outcome_count("tie") and not by.is_measure:
            has += ", if a tie is shared"
        return f"One seat tries each change, and is moved round the table. Unchanged, {who} {has}."
    return f"As it plays, {who} {has}{phrases.sides([summary.scenario])}."


def _names(decisions: Sequence[DecisionFound]) -> str:
    return phrases.listed((quoted(each.counts.name) for each in decisions), 12)


def _carrying(found: Found) -> Iterator[str]:
    trials, matter = found.trials, found.of_kind(Kind.MATTERS)
    for side in dict.fromkeys(each.counts.decision.side for each in matter):
        own = [each for each in matter if each.counts.decision.side == side]
        own.sort(key=lambda each: -each.worth.value)
        costs = (f"{quoted(e.counts.name)} costs {amount(trials, e.worth)}" for e in own)
        opening = "What carries the game" if own[0].counts.is_players else f"For the {side}"
        text = f"{opening}: made at random, {phrases.listed(costs, 8)}."
        whole = _NEARLY_ALL * trials.criterion.estimate(trials.summary).value
        if (
            trials.criterion.is_rate
            and sum(e.worth.value > whole for e in own if e.counts.is_players) > 1
        ):
            text += " That is nearly all its wins, so a stronger strategy may rank them better."
        yield text
    if small := found.of_kind(Kind.LITTLE):
        yield f"These matter, but only a little: {_names(small)}."


def _obvious(found: Found) -> Iterator[str]:
    for each in found.decisions:
        if not (dominance := each.dominance):
            continue
        name, option = quoted(each.counts.name), each.counts.by_label[dominance.option].label.title
        opening = f"{name} is obvious: {quoted(option)} is"
        if each.kind is not Kind.OBVIOUS:
            opening = f"In {name}, whenever {quoted(option)} is on offer it is"
        dead = [quoted(own.option.label.title) for own in each.options if own.use is Use.DEAD]
        rest = (
            f" That leaves {phrases.listed(dead)} dead."
            if dead and each.kind is Kind.OBVIOUS
            else ""
        )
        yield (
            f"{opening} the one right answer. No player that was tried does better than always "
            f"taking it, and one that has learned to do without loses "
            f"{amount(found.trials, dominance.without)}.{rest}"
        )


def _misplayed(found: Found) -> Iterator[str]:
    trials, who = found.trials, subject(found.trials)
    for each in found.decisions:
        name = quoted(each.counts.name)
        if each.learner and trials.is_real(each.learner.gain):
            gain = amount(trials, each.learner.gain)
            yield f"{name} can be played better: there alone, a learned player gains {gain}."
        elif each.kind is Kind.MISPLAYED and each.worth.high < 0:
            whose = who if each.counts.is_players else f"the {each.counts.decision.side}' strategy"
            yield f"Chance plays {name} better than {whose} does, by {amount(trials, each.worth)}."


def _options(found: Found, use: Use) -> list[tuple[DecisionFound, OptionFound]]:
    return [(each, own) for each in found.decisions for own in each.options if own.use is use]


def _by_decision(pairs: Sequence[tuple[DecisionFound, OptionFound]]) -> str:
    """`“a” and “b” in “buy”; “c” in “sell”`."""
    named: dict[str, list[str]] = {}
    for decision, each in pairs:
        named.setdefault(decision.counts.name, []).append(quoted(each.option.label.title))
    return "; ".join(f"{phrases.listed(own)} in {quoted(name)}" for name, own in named.items())


def taker_name(name: str) -> str:
    return "a learned player" if name == LEARNED else name


def evidence(trials: Trials, option: OptionFound) -> str:
    """About one that the baseline never takes, as a clause."""
    at_first = f"taking it at its first {FIRST_CHANCES} chances"
    if option.use is Use.AS_GOOD:
        how = "taking it at every chance" if trials.is_nothing(option.forcing) else at_first
        return f"{how} does as well"
    is_gain_seen = option.forcing.low > 0 or option.opening.low > 0 or option.answered
    for taker in option.takers[:1]:
        takes = f"{taker_name(taker.name)} takes it {phrases.times(taker.taken)} a game"
        if taker.worth.low > 0:
            return f"{takes}, and loses {amount(trials, taker.worth)} without it"
        if not is_gain_seen:
            if not taker.worth.high > 0:
                return f"{takes}, but gains nothing by it" if taker.worth.known else takes
            most = trials.criterion.amount(taker.worth.high)
            return f"{takes}, but is not seen to gain by it ({most} at most)"
    if option.opening.low > 0 and not option.forcing.low > 0:
        return f"{at_first} gains {amount(trials, option.opening)}"
    if option.answered and not option.forcing.low > 0:
        return f"it is an answer to {quoted(option.answered)}"
    if option.forcing.excludes_zero:
        way = "gains" if option.forcing.low > 0 else "loses"
        return f"taking it at every chance {way} {amount(trials, option.forcing)}"
    return "taking it at every chance makes no clear difference" if option.forcing.known else ""


def _ignored(found: Found) -> Iterator[str]:
    for decision in found.decisions:
        counts, who = decision.counts, subject(found.trials)
        whose = who if counts.is_players else f"the {counts.decision.side}' strategy"
        for use, opening in _OPENINGS.items():
            own = [each for each in decision.options if each.use is use]
            if not own:
                continue
            best = max(own, key=_best_use)
            text = f"{opening}: {whose} never takes {_by_decision([(decision, e) for e in own])}."
            if clause := evidence(found.trials, best):
                lead = (
                    f"As for {quoted(best.option.label.title)}," if len(own) > 1 else "When tried,"
                )
                text += f" {lead} {clause}."
            yield text


def _best_use(option: OptionFound) -> float:
    known = [each.worth for each in option.takers] + [option.forcing, option.opening]
    return max((each.low for each in known if each.known), default=0.0)


def _unused(found: Found) -> Iterator[str]:
    who = subject(found.trials)
    dead = [pair for pair in _options(found, Use.DEAD) if pair[0].kind is not Kind.OBVIOUS]
    if dead:
        yield (
            f"Dead, as far as was seen: {_by_decision(dead)}. {who} never takes "
            f"{'them' if len(dead) > 1 else 'it'}, and no other player that was tried, written "
            "or learned, gains by doing so."
        )
    harmful = [
        pair
        for pair in _options(found, Use.HARMFUL)
        if -pair[1].worth.value > found.trials.small / 2
    ]
    if harmful:
        yield f"Better left, the way that {who} uses them: {_by_decision(harmful)}."


def _idle(found: Found) -> Iterator[str]:
    trials, who = found.trials, subject(found.trials)
    for is_checked in True, False:
        idle = [e for e in found.of_kind(Kind.NO_DIFFERENCE) if bool(e.learner) == is_checked]
        if idle:
            most = trials.criterion.amount(max(max(-e.worth.low, e.worth.high) for e in idle))
            tail = "and a learned player finds no gain" if is_checked else "as it is played here"
            yield (
                f"No difference: {_names(idle)}. Choosing at random changes the result by "
                f"{most} at most, {tail}."
            )
    if unsure := found.of_kind(Kind.CANNOT_TELL):
        yield f"Cannot tell whether these matter: {_names(unsure)}."
    if forced := found.of_kind(Kind.FORCED):
        yield f"No choice at all, as only one answer was ever legal: {_names(forced)}."
    if unasked := found.of_kind(Kind.UNASKED):
        yield f"Never came up, under these settings and {who}: {_names(unasked)}."


def cautions(found: Found) -> Iterator[str]:
    trials, summary = found.trials, found.trials.summary
    level: Estimate = trials.criterion.estimate(summary)
    if not trials.spread:
        yield (
            "Every game ended alike, whatever was chosen, so nothing can be told. If the game is "
            "played for a score, name that with --goal."
        )
    elif trials.criterion.is_rate and level.value < _LOPSIDED:
        yield (
            f"{subject(trials)} wins too seldom to have much to lose, so a decision may matter "
            "more than it shows. Try a stronger --strategy, or --goal."
        )
    usual = summary.estimate("timeout_rate").value
    stalled = [
        each.variant.label
        for each in trials.all
        if each.variant.summary.estimate("timeout_rate").value > usual + _TIMEOUTS_WORTH_SAYING
    ]
    if stalled:
        how = "are left out" if summary.scenario.game.competitive else "count as not won"
        yield f"Many games time out, and {how}, with: {phrases.listed(stalled)}."
