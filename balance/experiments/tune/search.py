"""The search: move each knob alone, then play what the model proposes until one point is sure.

Games go only to points that might be the answer and are still in doubt, in rounds that grow.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from balance import inputs
from balance.analysis import figures
from balance.analysis.played import Played
from balance.analysis.shapes import Relation, relations
from balance.analysis.slips import SlipCount
from balance.analysis.summary import Summary
from balance.analysis.targets import EQUAL, RISING, Target
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.experiments.experiment import none_playable
from balance.experiments.tune import levelling, stages
from balance.experiments.tune.evidence import Evidence, Goal, Standing
from balance.experiments.tune.failures import Failed, to_avoid
from balance.experiments.tune.proposal import MISS_COST, OFF_CENTRE_COST, Aim, Bond, Limits, propose
from balance.experiments.tune.scouting import scout
from balance.experiments.tune.space import Knob, Point, Space
from balance.running.tally import Failure

Play = Callable[[Sequence[Scenario], int, frozenset[int]], Played]
"""Plays some scenarios for so many games each, on seeds not used before. Some of them may fail."""

# All in games for each 100 of the last measurement.
_SCREENING = 4
_CHECKING = 60
_ROUNDS = (5, 5, 10, 10, 10, 20, 20, 20, 20, 30, 30, 30, 40, 40, 40, 40)
_ALTERNATIVE_ROUNDS = (10, 10, 20, 20)
_MENDING_ROUNDS = (20, 20, 40, 40)
"""For a curve that was built by stages, and misses."""
_SCOUTING, _CONFIRMING = 10, 40
_MOST_FOR_A_POINT = 120
_FEWEST_FINAL_GAMES = 20_000

_ALTERNATIVES = 3
_LARGEST_ALTERNATIVE = 2.5
"""In times the size of the best change."""
_PROPOSALS_A_ROUND = 2
_EXPLORING_ROUNDS, _SCOUTED, _CONFIRMED = 12, 20, 3
_ROUNDS_WITH_NO_BETTER = 5
_COST_WHEN_EXPLORING = 0.005
"""Of a change, as a part of its usual cost."""
_NEAR_MISS = 5.0
"""In units. A search that ends further off than this explores no more."""
_WORTH_TRYING = 0.1
"""How much cheaper than the best so far a proposal must look."""
_CLEARLY_NEARER = 0.8
_MOST_REFUSALS = 20
_TIMEOUTS, _MORE_TIMEOUTS = "timeout_rate", 0.02


@dataclass(frozen=True)
class Question:
    """Which goals are to be met, in which groups, and within what limits."""

    groups: Sequence[int]
    goals: Sequence[Goal | Relation]
    limits: Limits
    ceiling: float = np.inf
    """The cost beyond which an answer is of no interest."""


@dataclass(frozen=True)
class Answer:
    best: Point
    alternatives: Sequence[Point]
    set_ups: dict[int, Point]
    """For each group that `best` misses, where one game cannot serve them all."""
    tried: int
    games: int


class Search:
    def __init__(
        self,
        space: Space,
        baselines: Sequence[Scenario],
        targets: Sequence[Sequence[Target]],
        final_games: int,
        play: Play,
        may_explore: bool = True,
    ) -> None:
        self._may_explore = may_explore
        self._space, self._baselines, self._play = space, baselines, play
        every = [Goal(group, each) for group, listed in enumerate(targets) for each in listed]
        self._goals = every
        self._bands = [goal for goal in every if not goal.target.shape]
        self._relations = relations(targets)
        timeouts = [Goal(group, _timeouts_up_to(1)) for group in range(len(baselines))]
        self._evidence = Evidence([*timeouts, *every, *self._bands], final_games)
        self._guards: list[Goal] = []
        """Goals that nobody asked for, and that no answer may miss."""
        self._tried: set[Point] = set()
        self._games = 0
        self._is_staged = False
        self._hundredth = max(final_games, _FEWEST_FINAL_GAMES) // 100
        self._refused: dict[Point, InputError] = {}
        self.failed: dict[Point, Failed] = {}
        """Never played again, and never an answer. Whoever finds another such may add it."""
        self.slips = SlipCount()

    def run(self) -> Answer:
        """Run again, it goes on from all that it has played."""
        if not self._games:
            self._measure([*self._single_moves()], range(len(self._baselines)), _SCREENING)
            if levelled := self._level_apart():
                return Answer(levelled, [], {}, len(self._tried), self._games)
            self._build_curve()
        while True:  # a point may fail after it was chosen, in the search for the others
            answer = self._answer()
            chosen = [answer.best, *answer.alternatives, *answer.set_ups.values()]
            if self.failed.keys().isdisjoint(chosen):
                return answer

    def _guard_lengths(self) -> None:
        """Lengths leave out timeouts, so a search could shorten them by cutting off long games."""
        self._guards = []
        for group, baseline in enumerate(self._baselines):
            names = [goal.target.measure for goal in self._bands if goal.group == group]
            found = [figures.find(baseline.schema, name) for name in names]
            if _TIMEOUTS in names or not any(each and figures.is_length(each) for each in found):
                continue
            most = self._evidence.value(self._space.home, group, _TIMEOUTS) + _MORE_TIMEOUTS
            points = self._evidence.points([group])
            if any(self._evidence.value(point, group, _TIMEOUTS) > most for point in points):
                self._guards.append(Goal(group, _timeouts_up_to(most)))

    def _level_apart(self) -> Point | None:
        """If one figure is asked of several groups, and each has settings of its own."""
        if not self._may_explore:
            return None
        found = levelling.level(self._space, self._goals, self._evidence, self._measure)
        return found if found and self._scenarios(found, range(len(self._baselines))) else None

    def _build_curve(self) -> None:
        """If one is to rise, and can be built by stages. The search goes on from there."""
        groups = range(len(self._baselines))
        rising = [each for each in self._relations if each.shape == RISING]
        curves = [next(c for c in rising if group in c.groups) for group in groups if rising]

        def play(points: Sequence[Point], hundredths: int) -> list[tuple[Point, int, Summary]]:
            return self._played(points, groups, hundredths)

        if curves and self._evidence.games(self._space.home, groups):
            built = stages.build(self._space, curves, self._bands, self._evidence, play)
            self._measure(built, groups, _CHECKING)
            self._is_staged = bool(built)

    def _answer(self) -> Answer:
        space, groups = self._space, range(len(self._baselines))
        costs = [knob.costs(knob.present) for knob in space.knobs]
        goals: list[Goal | Relation] = [*self._bands, *self._relations]
        question = Question(groups, goals, Limits(costs, {}))
        best = self._best(question) if self._is_staged else None
        if best is None or not self._meets(best, question):
            best = self._converge(question, _MENDING_ROUNDS if self._is_staged else _ROUNDS)
        if best is None:
            if first := next(iter(self.failed.values()), None):
                failure = first.failure
                raise none_playable(failure.reason, first.seed, failure.index, first.scenario)
            reason = next(iter(self._refused.values()), "")
            raise InputError(f"none of the settings tried can be played: {reason}")
        if self._may_explore and not self._meets(best, question) and not self._is_staged:
            best = self._explore(best, question)
        if not self._meets(best, question) and not self._is_staged:
            best = self._meeting_most(best, question)
        if self._relations and self._space.may_stay and not self._meets(best, question):
            best = self._unless_no_nearer(best, question)
        others, set_ups = [], {}
        if not self._meets(best, question):
            set_ups = dict(self._set_ups(best)) if len(groups) > 1 else {}
        elif not self._is_staged:
            found = [best, *self._alternatives(question, best)]
            best, *others = sorted(found, key=lambda point: self._cost(point, question))
        return Answer(best, others, set_ups, len(self._tried), self._games)

    def _explore(self, best: Point, question: Question) -> Point:
        """After a near miss, try whatever looks nearest, however large a change it is.

        Several targets may leave only a few answers, such as one for each scale of the characters'
        figures, which no small step from the best so far leads to.
        """
        if min(len(self._space.knobs), len(self._bands) + 2 * len(self._relations)) < 2:
            return best
        cheap = [_COST_WHEN_EXPLORING * each for each in question.limits.costs]
        wide = dataclasses.replace(question, limits=Limits(cheap, {}))
        random = np.random.default_rng(0)
        leaders: list[Point] = []
        for _ in range(_EXPLORING_ROUNDS):
            leaders.append(best := self._best(wide) or best)
            if leaders.count(best) > _ROUNDS_WITH_NO_BETTER:
                break
            standings = self._standings(best, wide)
            is_sure = not any(each.risk for each in standings)
            if is_sure or max(each.miss for each in standings) > _NEAR_MISS:
                break
            played = sorted(self._allowed(wide), key=lambda each: self._cost(each, wide))
            anchors = [best, *(played[at] for at in random.choice(len(played[:_SCOUTED]), 3))]
            barred = {*played, *self._refused, *self.failed}
            found = scout(
                self._space, self._aims(wide, best), self._limits(wide), anchors, barred, random
            )
            self._measure(found[:_SCOUTED], wide.groups, _SCOUTING)
            doubtful = [each for each in self._allowed(wide) if not self._is_settled(each, wide)]
            doubtful.sort(key=lambda each: self._cost(each, wide))
            self._measure(doubtful[:_CONFIRMED], wide.groups, _CONFIRMING)
            if not (found or doubtful):
                break
        return self._best(question) or best

    def _meeting_most(self, best: Point, question: Question) -> Point:
        """A goal that is out of reach must not drag the others off their bands."""
        allowed = self._allowed(question)
        within_reach = [
            goal
            for goal in question.goals
            if any(not self._evidence.standing(point, goal).miss for point in allowed)
        ]
        if len(within_reach) in (0, len(question.goals)):
            return best
        other = self._converge(dataclasses.replace(question, goals=within_reach), _ROUNDS)
        if other and self._missed(other, question) < self._missed(best, question):
            return other
        return best

    def _unless_no_nearer(self, best: Point, question: Question) -> Point:
        """A relation's miss is a sum of noisy ones, so some change always looks a little nearer."""
        home = self._space.home
        self._measure(list(dict.fromkeys([home, best])), question.groups, _CHECKING)
        before, after = (sum(s.miss for s in self._standings(p, question)) for p in (home, best))
        meets_more = self._missed(best, question) < self._missed(home, question)
        return best if meets_more or after < _CLEARLY_NEARER * before else home

    def _single_moves(self) -> Iterator[Point]:
        home = self._space.home
        yield home
        each_side = 2 if len(home) > 1 else 4
        for at, knob in enumerate(self._space.knobs):
            for position in _spread(knob, each_side):
                yield (*home[:at], position, *home[at + 1 :])

    def _scenarios(self, point: Point, groups: Sequence[int]) -> list[Scenario]:
        """Empty if the game refuses these settings."""
        try:
            return [inputs.change(self._baselines[g], self._space.changes(point)) for g in groups]
        except InputError as error:
            self._refused[point] = error
            return []

    def _measure(self, points: Sequence[Point], groups: Sequence[int], hundredths: int) -> None:
        for each in self._played(points, groups, hundredths):
            self._evidence.add(*each)
        self._guard_lengths()

    def _played(
        self, points: Sequence[Point], groups: Sequence[int], hundredths: int
    ) -> list[tuple[Point, int, Summary]]:
        """Those that could be."""
        found = []
        wanted = [
            (point, group, scenario)
            for point in points
            for group, scenario in zip(groups, self._scenarios(point, groups), strict=False)
        ]
        if not wanted:
            return []
        scenarios = [scenario for *_, scenario in wanted]
        changed = [at for at, (point, *_) in enumerate(wanted) if self._space.changes(point)]
        played = self._play(scenarios, hundredths * self._hundredth, frozenset(changed))
        for at, (point, group, scenario) in enumerate(wanted):
            if isinstance(result := played.totals.results[at], Failure):
                seed = played.totals.schedule.seed
                self.failed.setdefault(point, Failed(group, scenario, seed, result))
            else:
                found.append((point, group, played.summaries[at]))
                self.slips.add(result)
                self._tried.add(point)
                self._games += result.games
        return found

    def _guards_of(self, question: Question) -> list[Goal]:
        return [guard for guard in self._guards if guard.group in question.groups]

    def _standings(self, point: Point, question: Question) -> list[Standing]:
        return [self._evidence.standing(point, goal) for goal in question.goals]

    def _missed(self, point: Point, question: Question) -> int:
        return sum(each.miss > 0 for each in self._standings(point, question))

    def _meets(self, point: Point, question: Question) -> bool:
        return not self._missed(point, question)

    def _cost(self, point: Point, question: Question) -> float:
        """As a proposal is costed, but from the games played, and fearing the worst of them."""
        standings = self._standings(point, question)
        risks = [each.risk for each in standings]
        size = _size(point, question.limits.costs)
        off_centre = OFF_CENTRE_COST * sum(each.off_centre for each in standings)
        return size + off_centre + MISS_COST * (sum(risks) + max(risks))

    def _is_settled(self, point: Point, question: Question) -> bool:
        """Whether more games at this point would decide nothing."""
        games = self._evidence.games(point, question.groups)
        standings = self._standings(point, question) if games else []
        sure = games > _SCREENING * self._hundredth and not any(each.risk for each in standings)
        out = any(each.surely_out for each in standings)
        return sure or out or games >= _MOST_FOR_A_POINT * self._hundredth

    def _allowed(self, question: Question) -> list[Point]:
        return [
            point
            for point in self._evidence.points(question.groups)
            if point not in self.failed
            and self._space.keeps_size(point)
            and all(point[knob] == at for knob, at in question.limits.held.items())
        ]

    def _best(self, question: Question) -> Point | None:
        """One that is sure to meet the goals, however large a change, before any that is not.

        Never one that misses more of them than the game does where the question begins.
        """
        guards = dataclasses.replace(question, goals=self._guards_of(question))
        allowed = [point for point in self._allowed(question) if self._meets(point, guards)]
        start = min(allowed, key=lambda point: _size(point, question.limits.costs), default=None)
        if start and not _size(start, question.limits.costs):
            most = self._missed(start, question)
            allowed = [point for point in allowed if self._missed(point, question) <= most]

        def rank(point: Point) -> tuple[bool, float]:
            at_risk = any(each.risk for each in self._standings(point, question))
            return at_risk, self._cost(point, question)

        return min(allowed, key=rank, default=None)

    def _converge(self, question: Question, rounds: Sequence[int]) -> Point | None:
        groups = question.groups
        for hundredths in rounds:
            best = self._best(question)
            points = dict.fromkeys([*filter(None, [best]), *self._proposals(question, best)])
            doubtful = [point for point in points if not self._is_settled(point, question)]
            if not doubtful:
                break
            self._measure(doubtful, groups, hundredths)
        return self._best(question)

    def _aims(self, question: Question, near: Point) -> list[Aim | Bond]:
        most_games = _MOST_FOR_A_POINT * self._hundredth
        aimed = [
            self._evidence.bond(self._space, goal, near, most_games)
            if isinstance(goal, Relation)
            else self._evidence.aim(self._space, goal, near, most_games)
            for goal in (*question.goals, *self._guards_of(question))
        ]
        return [each for each in aimed if each]

    def _limits(self, question: Question) -> Limits:
        played = [
            each for each in self._evidence.points(question.groups) if each not in self.failed
        ]
        avoided = to_avoid(self._space, self.failed, played)
        return dataclasses.replace(question.limits, avoided=avoided)

    def _proposals(self, question: Question, best: Point | None) -> list[Point]:
        space, groups, near = self._space, question.groups, best or self._space.home
        aims, limits = self._aims(question, near), self._limits(question)
        to_beat = min(self._cost(best, question) if best else np.inf, question.ceiling)
        settled = [point for point in self._allowed(question) if self._is_settled(point, question)]
        found: list[Point] = []
        for _ in range(_MOST_REFUSALS):
            proposed = propose(
                space, aims, limits, near, [*settled, *self._refused, *self.failed, *found]
            )
            if proposed is None or proposed[1] > to_beat - _WORTH_TRYING:
                break
            if self._scenarios(proposed[0], groups):
                found.append(near := proposed[0])  # the next is judged from here, where it is truer
            if len(found) == _PROPOSALS_A_ROUND:
                break
        return found

    def _alternatives(self, question: Question, best: Point) -> list[Point]:
        """Each leaves alone a knob that those before it moved: the most moved, if it can."""
        home, costs, found = self._space.home, question.limits.costs, [best]
        if len(home) == 1 or best == home:
            others = [p for p in self._allowed(question) if p != best and best != home]
            sure = [p for p in others if not any(s.risk for s in self._standings(p, question))]
            return sorted(sure, key=lambda point: self._cost(point, question))[:_ALTERNATIVES]
        held: dict[int, int] = {}
        ceiling = _LARGEST_ALTERNATIVE * max(_size(best, costs), 2)
        for last in found:  # which grows
            changed = [knob for knob in range(len(home)) if last[knob] != home[knob]]
            for knob in sorted(changed, key=lambda k: costs[k][home[k]] - costs[k][last[k]]):
                limits = dataclasses.replace(question.limits, held=held | {knob: home[knob]})
                without = Question(question.groups, question.goals, limits, ceiling)
                other = self._converge(without, _ALTERNATIVE_ROUNDS)
                is_new = other is not None and other not in found and _size(other, costs) <= ceiling
                if other and is_new and self._meets(other, question):
                    found.append(other)
                    held = dict(limits.held)
                    break
            if len(found) > _ALTERNATIVES:
                break
        return found[1:]

    def _set_ups(self, best: Point) -> Iterator[tuple[int, Point]]:
        """The least further change for each group that misses. `equal` becomes a band for each."""
        goals: list[Goal | Relation] = [*self._bands]
        for relation in self._relations:
            if relation.shape == EQUAL:
                values = [self._evidence.value(best, g, t.measure) for g, t in relation.members]
                banded = zip(relation.members, relation.bands(values), strict=True)
                goals += [Goal(group, band) for (group, _), band in banded]
            else:
                goals.append(relation)
        knobs, present = self._space.knobs, self._space.values(best)
        costs = [knob.costs(value) for knob, value in zip(knobs, present, strict=True)]
        for group in range(len(self._baselines)):
            own = [goal for goal in goals if group in goal.groups]
            question = Question([group], own, Limits(costs, {}))
            if not self._meets(best, question):
                yield group, self._converge(question, _ROUNDS) or best


def _timeouts_up_to(share: float) -> Target:
    return Target(_TIMEOUTS, high=share, is_rate=True)


def _size(point: Point, costs: Sequence[np.ndarray]) -> float:
    return sum(knob[at] for knob, at in zip(costs, point, strict=True))


def _spread(knob: Knob, each_side: int) -> list[int]:
    """Positions to try first: the ends, and a few evenly between them and home."""
    if not knob.is_number:
        return [at for at in range(len(knob.values)) if at != knob.home]
    sides = (np.linspace(knob.home, end, each_side + 1) for end in (0, len(knob.values) - 1))
    return sorted({round(at) for side in sides for at in side} - {knob.home})
