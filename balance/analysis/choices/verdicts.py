"""What each decision and each option is worth, and in a word what it is to the game."""

from __future__ import annotations

import enum
import functools
from dataclasses import dataclass

from balance.analysis.choices.builds import Builds, Dominance, builds_in, dominance_in
from balance.analysis.choices.counts import Counts, Option
from balance.analysis.choices.record import Tried, Way
from balance.analysis.choices.trials import Trial, Trials, turned
from balance.analysis.estimates import UNKNOWN, Estimate

_USUALLY, _NEARLY_ALWAYS, _ALWAYS = 0.5, 0.9, 0.99
_UNSEEN_GAMES = 3
"""What came up in none of some games may yet do so in about this many of as many again."""


class Kind(enum.StrEnum):
    """Of a decision. These words are in the JSON."""

    MATTERS = "matters"
    LITTLE = "matters a little"
    OBVIOUS = "obvious"
    MISPLAYED = "can be played better"
    NO_DIFFERENCE = "no difference"
    FORCED = "always forced"
    UNASKED = "never comes up"
    CANNOT_TELL = "cannot tell"


class Use(enum.StrEnum):
    """Of an option, likewise."""

    DOMINANT = "always right"
    NEEDED = "needed"
    REPLACEABLE = "replaceable"
    SPARE = "not missed"
    HARMFUL = "better left"
    IGNORED = "ignored"
    AS_GOOD = "as good"
    DEAD = "dead"
    UNTRIED = "never taken"
    UNOFFERED = "never offered"
    CANNOT_TELL = "cannot tell"


@dataclass(frozen=True)
class Taker:
    """Another player, with an option that the baseline never takes."""

    name: str
    taken: float
    """In a game."""
    worth: Estimate
    """What that player loses by never taking it."""


@dataclass(frozen=True, eq=False)
class OptionFound:
    option: Option
    worth: Estimate
    use: Use
    takers: list[Taker]
    """The one that it is worth most to comes first."""
    forcing: Estimate
    """What the baseline gains by taking it whenever it can, if that was tried."""
    opening: Estimate
    """The same, at its first few chances only."""
    answered: str
    """Another option that it beats, if it was seen to."""
    is_essential: bool
    """Whether the game could not be played without it."""


@dataclass(frozen=True, eq=False)
class DecisionFound:
    trials: Trials
    counts: Counts

    @functools.cached_property
    def worth(self) -> Estimate:
        """What its side loses by making it at random."""
        tried = Tried("own", "random", self.counts.name)
        return self._loss(tried, self.counts.per_game if self.counts.has_choice else 0)

    def _loss(self, tried: Tried, per_game: float) -> Estimate:
        """One that was too rare to be worth a trial can change only the games that it is in."""
        trials = self.trials
        if trial := trials.one(tried.question, tried.way, tried.decision, tried.option):
            return turned(trial.loss, 1 if self.counts.is_players else -1)
        if trials.has_failed(tried):
            return UNKNOWN
        reach = 1.0 if trials.criterion.is_rate else 4 * trials.spread
        most = reach * min(per_game + _UNSEEN_GAMES / trials.summary.games, 1)
        return Estimate(0.0, -most, most, trials.summary.games)

    @functools.cached_property
    def learner(self) -> Trial | None:
        """A learned player that corrects this decision alone, against the baseline."""
        return self.trials.one("own", "free", self.counts.name)

    @functools.cached_property
    def dominance(self) -> Dominance | None:
        found = dominance_in(self.trials, self.counts.name)
        if found is None:
            return None
        others = (each for id, each in self.counts.by_label.items() if id != found.option)
        return None if any(map(self._is_of_use, others)) else found

    @functools.cached_property
    def kind(self) -> Kind:
        trials, counts, worth = self.trials, self.counts, self.worth
        if not counts.has_choice:
            return Kind.FORCED if counts.per_game else Kind.UNASKED
        if self.dominance and counts.by_label[self.dominance.option].presence > _NEARLY_ALWAYS:
            return Kind.OBVIOUS
        if worth.low > 0 and worth.value >= trials.small:
            return Kind.MATTERS
        is_bettered = self.learner is not None and trials.is_real(self.learner.gain)
        if is_bettered or trials.is_real(turned(worth, -1)):
            return Kind.MISPLAYED
        if worth.low > 0:
            return Kind.LITTLE
        if any(map(self._is_of_use, counts.untaken)):
            return Kind.MISPLAYED
        is_small = -trials.small < worth.low and worth.high < trials.small
        return Kind.NO_DIFFERENCE if is_small else Kind.CANNOT_TELL

    @functools.cached_property
    def options(self) -> list[OptionFound]:
        found = []
        for id, each in self.counts.by_label.items():
            tried = Tried("own", "never", self.counts.name, id)
            worth = self._loss(tried, each.taken if each.is_ever_chosen else 0)
            use, is_essential = self._use(each, worth), self.trials.has_failed(tried)
            gains = self._forcing(each), self._forcing(each, "first")
            own = self._takers(each), *gains, self._answered(each), is_essential
            found.append(OptionFound(each, worth, Use.NEEDED if is_essential else use, *own))
        return found

    def _use(self, option: Option, worth: Estimate) -> Use:
        trials = self.trials
        if not option.offered:
            return Use.UNOFFERED
        if self.dominance and self.dominance.option == option.label.id:
            return Use.DOMINANT
        if not option.taken and self._is_of_use(option):
            return Use.IGNORED
        if not option.taken and self._may_be_of_use(option):
            return Use.UNTRIED
        if self.kind is Kind.NO_DIFFERENCE and trials.is_nothing(worth):
            return Use.SPARE
        if self.kind is Kind.OBVIOUS and option.presence and not worth.low > 0:
            return Use.DEAD
        if not option.taken and self._is_as_good(option):
            return Use.AS_GOOD
        if not option.taken:
            return Use.DEAD if self._is_of_no_use(option) else Use.UNTRIED
        if worth.low > 0:
            return Use.REPLACEABLE if self.stand_in else Use.NEEDED
        if worth.high < 0:
            return Use.HARMFUL
        return Use.SPARE if trials.is_nothing(worth) else Use.CANNOT_TELL

    @functools.cached_property
    def stand_in(self) -> Option | None:
        """One that the baseline never takes, and that does as well when it takes nothing else."""
        for each in self.counts.untaken:
            gain = self._forcing(each)
            if each.presence > _ALWAYS and (gain.low > 0 or self.trials.is_nothing(gain)):
                return each
        return None

    def _takers(self, option: Option) -> list[Taker]:
        """Those that were tried without it, and any learned player that often takes it."""
        trials, name, id, found = self.trials, self.counts.name, option.label.id, []
        for lead in trials.each("better", "free") if not option.taken else ():
            player, summary = lead.tried.player, lead.variant.summary
            bans = trials.each("better", "never", name, id)
            worth = next((e.loss for e in bans if e.variant.baseline is summary), UNKNOWN)
            own = next(each for each in trials.counts(summary) if each.name == name).by_label[id]
            if worth.known or (lead.tried.decision == name and own.is_often_taken):
                found.append(Taker(player, own.taken, worth))
        return sorted(found, key=lambda each: (not each.worth.low > 0, -each.taken))

    def _answered(self, option: Option) -> str:
        """The title of another option that this one beats, when the other seats play that."""
        for trial in self.trials.all:
            own = trial.tried
            is_it = (own.decision, own.option) == (self.counts.name, option.label.id)
            if is_it and own.question in ("builds", "dominance") and own.way != "never":
                if trial.gain.low > 0:
                    lead = next(self.trials.each(own.question, own.way, own.decision)).tried
                    return self.counts.by_label[lead.option].label.title
        return ""

    def _forcing(self, option: Option, way: Way = "always") -> Estimate:
        trial = self.trials.one("own", way, self.counts.name, option.label.id)
        return turned(trial.gain, 1 if self.counts.is_players else -1) if trial else UNKNOWN

    def _is_of_use(self, option: Option) -> bool:
        """Whether it was seen to do some player good."""
        gains = [self._forcing(option), self._forcing(option, "first")]
        gains += [each.worth for each in self._takers(option)]
        return any(each.low > 0 for each in gains) or bool(self._answered(option))

    def _may_be_of_use(self, option: Option) -> bool:
        """Whether another player takes it, and is not known to gain next to nothing by that."""
        return any(not each.worth.high < self.trials.small / 4 for each in self._takers(option))

    def _is_as_good(self, option: Option) -> bool:
        """Whether forcing it costs nothing, where a poor option would have shown."""
        trials = self.trials
        gains = [self._forcing(option)]
        if any(trials.is_real(each.loss) for each in trials.each("own", "first", self.counts.name)):
            gains.append(self._forcing(option, "first"))
        return option.presence > _USUALLY and any(map(trials.is_nothing, gains))

    def _is_of_no_use(self, option: Option) -> bool:
        """Forcing it must surely lose, and a learned player have had the chance to find one."""
        return self.learner is not None and self._forcing(option).high < 0


@dataclass(frozen=True, eq=False)
class Found:
    trials: Trials

    @functools.cached_property
    def decisions(self) -> list[DecisionFound]:
        return [DecisionFound(self.trials, each) for each in self.trials.counts()]

    @functools.cached_property
    def builds(self) -> list[Builds]:
        return builds_in(self.trials, [each.counts for each in self.decisions])

    def of_kind(self, *kinds: Kind) -> list[DecisionFound]:
        return [each for each in self.decisions if each.kind in kinds]
