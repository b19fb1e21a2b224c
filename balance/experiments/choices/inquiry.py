"""Chooses what `choices` will try, from some short runs on other seeds than the last one's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from balance.analysis.choices.counts import Counts, Option, for_builds
from balance.analysis.choices.record import Tried
from balance.analysis.choices.trials import Trial, Trials
from balance.core.game import RANDOM
from balance.engine.builds import has_rivals
from balance.engine.scenario import Scenario
from balance.errors import InputError, RunError
from balance.experiments.choices.cast import Cast, lead_of, training_games
from balance.experiments.request import Request
from balance.learning.adaptive import LEARNED, train_for
from balance.learning.course import written
from balance.learning.minds import learnable
from balance.native import CompileError

Groups = list[tuple[Tried, list[Tried]]]
"""Each is led by the one that the others are held against."""
Play = Callable[[Groups, str], Trials]
"""Plays a short run, as the step of that name."""

OWN = lead_of("own")
_MOST_OPTIONS, _MOST_LEARNERS, _MOST_ADAPTED = 40, 6, 6
"""Of one decision, that are banned or forced; decisions that are learned; builds that are."""
_MOST_RETRAINED = 4
_USUALLY = 0.5


class Inquiry:
    def __init__(self, request: Request, cast: Cast, first: Trials, builds: Sequence[str]) -> None:
        """`first` has the baseline alone. `builds` names the decisions for those, if any does."""
        self._request, self._cast, self._first = request, cast, first
        is_one_sided = not cast.baseline.game.competitive
        self._open = [e for e in first.counts() if e.has_choice and (e.is_players or is_one_sided)]
        self._for_builds = [each for each in self._open if each.name in builds]
        if not builds and (usual := for_builds(self._open, first.details.seats)):
            self._for_builds = [usual]
        self.learned: list[str] = []
        """The decisions that have a learned player."""

    def groups(self, play: Play, threads: int) -> Groups:
        """For the last run."""
        own = [Tried("own", "random", each.name) for each in self._open]
        builds = [each for counts in self._for_builds for each in _builds(counts)]
        others = self._others()
        screened = [*own, *builds, *self._forced(), *(replace(e, question="own") for e in others)]
        screen = play([(OWN, screened), *((each, []) for each in others)], "screen")
        dominant = {each.name: _likeliest_dominant(screen, each) for each in self._open}
        if self._first.details.learns:
            self._choose_learners(screen, dominant, threads)
        learners = [lead_of("better", LEARNED, each) for each in self.learned]
        adapted = {each.name: self._to_adapt(screen, each, threads) for each in self._for_builds}
        free = [replace(each, question="own") for each in learners]
        groups: Groups = [(OWN, [*free, *(each for tried in adapted.values() for each in tried)])]
        second = play([*groups, *((each, []) for each in learners)], "learners") if free else screen

        own += [*self._bans(), *builds, *free]
        own += [e for e in self._forced() if not self._option_of(e).taken]
        takers = self._written_takers(screen)
        groups = [(OWN, own), *takers, *self._learned_takers(second, takers, threads)]
        for name, tried in adapted.items():
            groups += self._builds_group(second if tried else screen, name, tried)
        for name in self.learned:
            if (always := dominant[name]) and not _is_beaten(
                always, second.one("own", "free", name)
            ):
                groups += self._dominance_group(always.tried, threads)
        return groups

    def _option_of(self, tried: Tried) -> Option:
        return next(e for e in self._open if e.name == tried.decision).by_label[tried.option]

    def _bans(self) -> Iterator[Tried]:
        for counts in self._open:
            chosen = [each for each in counts.by_label.values() if each.is_ever_chosen]
            for each in chosen:
                yield Tried("own", "never", counts.name, each.label.id)

    def _forced(self) -> Iterator[Tried]:
        """Those that are never taken, and those that might nearly always be the right answer."""
        for counts in self._open:
            options = [each for each in counts.by_label.values() if each.presence]
            options = [each for each in options if not each.taken or each.presence > _USUALLY]
            for each in sorted(options, key=lambda each: -each.presence)[:_MOST_OPTIONS]:
                yield Tried("own", "always", counts.name, each.label.id)

    def _others(self) -> list[Tried]:
        """The other written strategies, if the baseline leaves any option untaken."""
        if not any(each.untaken for each in self._open if each.is_players):
            return []
        baseline = self._cast.baseline
        for player in written(baseline, self._request.compile)[0]:
            if player.label != RANDOM and player not in baseline.players:
                self._cast.written[player.label] = player
        return [lead_of("better", label) for label in self._cast.written]

    def _choose_learners(
        self, screen: Trials, dominant: dict[str, Trial | None], threads: int
    ) -> None:
        """For each decision that leaves a question open, and for at least one that matters."""
        summary, known = self._first.summary, [e.name for e in learnable(self._cast.baseline)]
        wanted, worths = [], {}
        for counts in (each for each in self._open if each.name in known):
            self._cast.training_games[counts.name] = training_games(
                summary.tally.decisions / summary.games, counts.per_game
            )
            at_random = screen.one("own", "random", counts.name)
            is_in_doubt = not (at_random and screen.is_real(at_random.loss))
            reasons = counts in self._for_builds, counts.untaken, dominant[counts.name], is_in_doubt
            if any(reasons):
                wanted.append(([not each for each in reasons], -counts.per_game, counts.name))
            if at_random and not is_in_doubt and counts.by_label:
                worths[counts.name] = at_random.loss.value
        names = [name for *_, name in sorted(wanted)]
        if worths and worths.keys().isdisjoint(names):
            names.append(max(worths, key=lambda name: worths[name]))
        if left := names[_MOST_LEARNERS:]:
            self._request.note(f"To save time, no player was trained for: {', '.join(left)}.")
        tried = [lead_of("better", LEARNED, name) for name in names[:_MOST_LEARNERS]]
        self.learned = [each.decision for each in self._trained(tried, threads)]

    def _trained(self, wanted: list[Tried], threads: int) -> list[Tried]:
        """Those whose training can be done. One that fails is noted, and the rest go on."""
        scenarios: list[Scenario] = [self._cast.scenario(each) for each in wanted]
        try:
            train_for(scenarios, threads)
        except CompileError:
            raise
        except (InputError, RunError) as error:
            if len(wanted) > 1:
                return [own for each in wanted for own in self._trained([each], threads)]
            reason = str(error).splitlines()[0]
            self._request.note(
                f"A player could not be trained for '{wanted[0].decision}': {reason}"
            )
            return []
        return wanted

    def _to_adapt(self, screen: Trials, counts: Counts, threads: int) -> list[Tried]:
        """The best builds, for a learned player. They are screened among the baseline's trials."""
        is_all_forced = counts.per_game <= self._first.details.seats  # so nothing is left to adapt
        if counts.name not in self.learned or is_all_forced:
            return []
        best = _ranked(screen.each("own", "first", counts.name))[:_MOST_ADAPTED]
        wanted = [replace(each.tried, question="builds", player=LEARNED) for each in best]
        return self._trained(wanted, threads)

    def _builds_group(self, trials: Trials, decision: str, adapted: list[Tried]) -> Groups:
        ranked = _ranked(trials.each("builds" if adapted else "own", "first", decision))
        if len(ranked) < 2:
            return []
        best, *others = (replace(each.tried, question="builds") for each in ranked)
        return [(best, [*others, lead_of("builds", best.player, decision)])]

    def _dominance_group(self, always: Tried, threads: int) -> Groups:
        """Among rivals, each other option is tried as the answer to it."""
        lead = replace(always, question="dominance", player=LEARNED)
        others = self._trained([replace(lead, way="never")], threads)
        if not others:
            return []
        others.append(lead_of("dominance", LEARNED, lead.decision))
        if has_rivals(self._cast.baseline):
            options = (e.option for e in self._forced() if e.decision == lead.decision)
            others += [replace(lead, option=each) for each in options if each != lead.option]
        return [(lead, others)]

    def _written_takers(self, screen: Trials) -> Groups:
        """For each option that the baseline leaves, the best other strategy that takes it."""
        weaker = [each.tried.player for each in screen.each("own", "free") if each.loss.low > 0]
        others = [e for e in _ranked(screen.each("better", "free")) if e.tried.player not in weaker]
        bans: dict[Tried, list[Tried]] = {}
        for trial in others:
            for decision, option in self._left_but_taken(screen, trial):
                ban = Tried("better", "never", decision, option.label.id)
                if ban not in (replace(e, player="") for own in bans.values() for e in own):
                    bans.setdefault(trial.tried, []).append(replace(ban, player=trial.tried.player))
        return list(bans.items())

    def _learned_takers(self, trials: Trials, settled: Groups, threads: int) -> Groups:
        """Each learned player that gains, and itself trained without what the baseline leaves."""
        groups: Groups = []
        known = {(each.decision, each.option) for _, bans in settled for each in bans}
        for trial in trials.each("better", "free"):
            own, name = trial.tried, trial.tried.decision
            against_baseline = trials.one("own", "free", name)
            if own.player != LEARNED or not (against_baseline and against_baseline.gain.value > 0):
                continue
            taken = [each for at, each in self._left_but_taken(trials, trial) if at == name]
            taken = [e for e in taken if e.is_often_taken and (name, e.label.id) not in known]
            bans = [
                replace(own, way="never", option=each.label.id)
                for each in sorted(taken, key=lambda each: -each.taken)[:_MOST_RETRAINED]
            ]
            if against_baseline.gain.low > 0 or against_baseline.gain.value > trials.small:
                groups.append((own, self._trained(bans, threads)))
        return groups

    def _left_but_taken(self, trials: Trials, other: Trial) -> Iterator[tuple[str, Option]]:
        """The options that the baseline never takes and this player does, with their decisions."""
        own = {each.name: each for each in trials.counts(other.variant.summary)}
        for counts in self._open:
            for each in counts.untaken if counts.is_players else ():
                if (option := own[counts.name].by_label[each.label.id]).is_ever_chosen:
                    yield counts.name, option


def _builds(counts: Counts) -> list[Tried]:
    options = sorted(counts.builds, key=lambda each: -each.presence)[:_MOST_OPTIONS]
    return [Tried("own", "first", counts.name, each.label.id) for each in options]


def _ranked(trials: Iterator[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda each: -each.variant.merit())


def _likeliest_dominant(screen: Trials, counts: Counts) -> Trial | None:
    """The best option to take always, if it is usually there and does as well as the baseline."""
    trials = screen.each("own", "always", counts.name)
    usual = (each for each in trials if counts.by_label[each.tried.option].presence > _USUALLY)
    ranked = _ranked(usual) if counts.is_players else []
    if not ranked or ranked[0].loss.low > 0:
        return None
    at_random = screen.one("own", "random", counts.name)
    changes = [each.loss for each in (*ranked, at_random) if each]
    return ranked[0] if any(each.excludes_zero for each in changes) else None


def _is_beaten(always: Trial, learner: Trial | None) -> bool:
    """Each is held against the baseline, on games of its own."""
    return learner is None or learner.gain.low > always.gain.high
