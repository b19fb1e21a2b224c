"""Checks what `choices` was asked, looks at the game, and plays each trial on the same deals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Unpack

from balance import files, progress
from balance.analysis.choices.record import Asked, ChoicesDetails
from balance.analysis.choices.trials import Trials
from balance.analysis.judging import could_be_goals
from balance.analysis.played import Played
from balance.core.goal import Goal
from balance.core.strategy import ALWAYS_CHOOSES, FIRST_CHOOSES, Player
from balance.engine.builds import has_rivals
from balance.engine.cores import core_count
from balance.engine.counting import counted_seats
from balance.engine.restrictions import restrictions_in
from balance.errors import InputError, UsageError
from balance.experiments import commandline, entrants
from balance.experiments.choices.cast import Cast
from balance.experiments.choices.inquiry import OWN, Groups, Inquiry
from balance.experiments.choices.result import Choices
from balance.experiments.experiment import Experiment, job_of
from balance.experiments.observed import decision_for_builds
from balance.experiments.request import DEFAULT_GAMES, GameName, Options, Request, several
from balance.learning.adaptive import Adaptive, one_of
from balance.learning.minds import Networked
from balance.learning.payoffs import aim_of, is_to_win
from balance.learning.rules.describing import Described, describe
from balance.running.job import Job, Totals
from balance.running.runner import Runner

_FIRST_GAMES, _SCREENED_GAMES = 5000, 5000
_OTHER_SEEDS = 1_000_000
"""Added to the seed, so that what looked best is measured again on fresh games."""
BUDGET = entrants.Budget(300_000_000, DEFAULT_GAMES)
"""In decisions, and not in games, as those of one game may be a hundred times another's."""
_FEWEST_DEALS = 5000


@files.command
def choices(
    game: GameName,
    *,
    builds: str | Sequence[str] | None = None,
    no_learning: bool = False,
    **options: Unpack[Options],
) -> Choices:
    """Which decisions matter, which options are dead, and whether one build beats the rest.

    `builds` names the decisions whose options are compared as builds; by default one is chosen.
    With `no_learning`, no player is trained: that is quicker, but no option is then called dead.
    """
    return plan_choices(game, builds=builds, no_learning=no_learning, **options).run()


def plan_choices(
    game: GameName,
    *,
    builds: str | Sequence[str] | None = None,
    no_learning: bool = False,
    **options: Unpack[Options],
) -> Experiment[Choices]:
    asking = _Asking(Request(game, **options), builds, no_learning, options)
    return Experiment(asking.request, asking.play, Choices, {"command": asking.command})


class _Asking:
    def __init__(self, request: Request, builds: Any, no_learning: bool, options: Options) -> None:
        self.request, self._options, baseline = request, options, request.baseline.alone
        if not baseline.game.decisions:
            raise InputError(f"{baseline.game.name} has no decisions, so nothing is ever chosen")
        for player in baseline.players:
            if restrictions_in(baseline.game, player).keys() & {FIRST_CHOOSES, ALWAYS_CHOOSES}:
                raise UsageError(f"choices forces each option itself, and so cannot {player.label}")
        names = ",".join(map(str, several(builds))).replace(",", " ").split()
        self._builds = [decision_for_builds(baseline, name).name for name in names]
        self._flags = commandline.repeated("--builds", self._builds)
        if no_learning:
            self._flags.append("--no-learning")
        self._details = ChoicesDetails(
            [Asked.of(baseline, each) for each in baseline.game.decisions],
            len(counted_seats(baseline)),
            learns=request.compile and not no_learning,
        )
        self._check_goal()
        if len(counted_seats(baseline)) < baseline.settings.seat_count():
            request.note(f"Only the choices of {baseline.players[0].label} are counted and tried.")
        self.command = request.command("choices", self._flags)

    def _check_goal(self) -> None:
        request, goal = self.request, self.request.goal
        if goal and not is_to_win(goal) and not aim_of(request.baseline, goal):
            reason = f"the goal {goal} is not a measure of which each seat has its own"
            if self._options.get("goal") is not None:
                raise UsageError(f"{reason}, so no seat can gain or lose by it")
            request.note(f"The choices are judged by wins, as {reason}.")
            request.goal = None
        if request.goal and is_to_win(request.goal):
            request.goal = Goal("win_rate")

    def play(self, runner: Runner) -> Totals:
        request = self.request
        threads = request.threads or core_count()

        def short(groups: Groups, step: str, games: int = _SCREENED_GAMES) -> Trials:
            seed = request.seed + (_OTHER_SEEDS if step != "start" else 0)
            job = self._job(groups, self._details, seed)
            games = min(games, request.games or games) if not request.compile else games
            return Trials(Played(runner.play(replace(job, games=games, enough=None), step)))

        with progress.task("Trying the choices", progress.GAMES):
            self._cast = Cast(request.baseline, aim_of(request.baseline, request.goal))
            first = short([(OWN, [])], "start", _FIRST_GAMES)
            self._guess_goal(first)
            inquiry = Inquiry(request, self._cast, first, self._builds)
            groups = inquiry.groups(short, threads)
            self._limit_deals(groups, first)
            described = list(self._described(inquiry.learned, first, threads))
            return runner.play(self._job(groups, replace(self._details, described=described)))

    def _guess_goal(self, first: Trials) -> None:
        """If every game ends alike, as a game for points may, its one headline is taken for it."""
        numbers = could_be_goals([first.summary])
        if self.request.goal or len(numbers) != 1 or not numbers[0].headline:
            return
        has_lost = first.summary.outcome_count("loss") > 0
        if not has_lost and (aim := aim_of(self.request.baseline, Goal(numbers[0].name))):
            self.request.goal, self._cast = Goal.read(aim), Cast(self.request.baseline, aim)
            self.request.note(
                f"Every game ends alike, so the choices are judged by {aim}, taking more to be "
                "better. To judge by another measure, give --goal."
            )

    def _job(self, groups: Groups, details: ChoicesDetails, seed: int | None = None) -> Job:
        entries = [self._cast.group(*each) for each in groups]
        comparisons = max(sum(len(others) for _, others in groups), 1)
        own: Any = {"details": details, "comparisons": comparisons, "seed": seed}
        return replace(
            job_of(self.request, "choices", entries, self._flags, **own), on_failure=None
        )

    def _limit_deals(self, groups: Groups, first: Trials) -> None:
        request, summary = self.request, first.summary
        if self._options.get("games") is None and not request.precision:
            games = sum(1 + len(others) for _, others in groups)
            if has_rivals(request.baseline):
                games *= request.baseline.settings.seat_count()
            deals = BUDGET.games / games / max(summary.tally.decisions / summary.games, 1)
            request.games = min(max(entrants.rounded(deals), _FEWEST_DEALS), BUDGET.most_deals)

    def _described(self, learned: list[str], first: Trials, threads: int) -> Iterator[Described]:
        """Each learned player in rules: the baseline, if it is one, and those for one decision."""
        baseline = self._cast.baseline
        own = baseline.players[0]
        players: list[Player] = []
        if self._details.learns and isinstance(own.strategy, Adaptive | Networked):
            players.append(own)
        if not isinstance(own.strategy, Adaptive):
            players += [self._cast.learner(own, each) for each in learned]
        decisions = max(first.summary.tally.decisions / first.summary.games, 1)
        deals = min(max(int(BUDGET.games / 20 / decisions), _FEWEST_DEALS), BUDGET.most_deals)
        aim = aim_of(baseline, self.request.goal)
        for player in players:
            one = one_of(baseline, player) if isinstance(player.strategy, Adaptive) else player
            if found := describe(baseline, aim, one, deals, threads):
                yield found
