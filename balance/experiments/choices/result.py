"""What `choices` returns."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from balance import report
from balance.analysis.choices.builds import Builds
from balance.analysis.choices.trials import Trials
from balance.analysis.choices.verdicts import DecisionFound, Found, Kind, OptionFound
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.played import Played
from balance.analysis.slips import Slip, SlipCount
from balance.engine.counting import sums_name
from balance.experiments.result import Result, about_run, chosen_data
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import choices as contents
from balance.report.words import choices as words

if TYPE_CHECKING:
    import pandas as pd


class Choices(Result):
    """`decisions`, `builds` and `rules` are as in the JSON."""

    def __init__(self, played: Played) -> None:
        super().__init__(played.plan.notes)
        self._played, self._found = played, Found(Trials(played))
        summary = self._found.trials.summary
        self.game, self.strategy = summary.scenario.game.name, summary.scenario.strategy_label
        self.seed, self.games = summary.seed, summary.games
        self.decisions = list(map(_decision, self._found.decisions))
        self.builds = list(map(_builds, self._found.builds))
        self.rules = [
            {"rules": {name: list(own) for name, own in each.rules.items()}, "base": each.base}
            | {"gain": each.gain, "kept": each.kept[0], "kept_ci": list(each.kept[1:])}
            for each in self._found.trials.details.described
            if each.keeps_most
        ]
        self.compute_seconds = played.totals.seconds

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """A row for each decision, with no `option`, and then one for each of its options."""
        import pandas as pd

        rows = []
        for each in self.decisions:
            names = {"strategy": self.strategy, "decision": each["name"], "side": each["side"]}
            for own in each, *each["choices"]:
                low, high = own["worth_ci"]
                rows.append(own | names | {"option": own.get("label"), "low": low, "high": high})
        names_ = ["strategy", "decision", "side", "option", "per_game", "options", "forced"]
        columns = [*names_, "offered", "taken", "worth", "low", "high", "verdict"]
        frame = pd.DataFrame(rows, columns=columns)
        return frame.rename(columns={"low": "worth_low", "high": "worth_high"})

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return words.findings(self._found)

    @property
    def warnings(self) -> list[str]:
        trials = self._found.trials
        found = [*trials.summary.scenario.warnings, *report.slip_warnings(self._slips())]
        found += report.too_few_games(trials.summary, trials.criterion)
        found += report.unplayable_warnings(list(self._played.unplayable.values()))
        return [*found, *words.cautions(self._found), *self._played.warnings]

    @property
    def _verdict(self) -> str:
        """For a batch's table."""
        if best := [each["best"] for each in self.builds if each["best"]]:
            return f"{best[0]} first beats the rest"
        return f"{len(self._found.of_kind(Kind.MATTERS))} of {len(self.decisions)} decisions matter"

    def _slips(self) -> list[Slip]:
        return SlipCount([self._found.trials.summary.tally]).slips()

    def _data(self) -> dict[str, Any]:
        trials = self._found.trials
        summary, by = trials.summary, trials.criterion
        own = ("game", "strategy", "seed", "games", "compute_seconds", "findings")
        data = {name: getattr(self, name) for name in (*own, "decisions", "builds", "rules")}
        data |= _figure("win_rate", summary.estimate("win_rate"))
        if by.is_measure:
            level = by.estimate(summary)
            data |= {
                "goal": self._played.plan.goal,
                "goal_value": level.value,
                "goal_ci": level[1:3],
            }
        return data | chosen_data(summary)

    def _gist(self) -> Gist:
        facts = {f"“{each.counts.name}”": each.kind.value for each in self._found.decisions}
        return Gist(self._found.trials.summary.scenario.settings(), facts)

    def _contents(self, whole: bool) -> Outline:
        return contents.outline(self._found, self.findings, about_run(self._played))


def _figure(name: str, estimate: Estimate) -> dict[str, Any]:
    return {name: estimate.value, f"{name}_ci": [estimate.low, estimate.high]}


def _decision(found: DecisionFound) -> dict[str, Any]:
    counts, summary = found.counts, found.trials.summary
    data: dict[str, Any] = {"name": counts.name, "side": counts.decision.side}
    data |= {"per_game": counts.per_game, "options": counts.options, "forced": counts.forced}
    data |= {**_figure("worth", found.worth), "verdict": found.kind.value}
    data["choices"] = list(map(_option, found.options))
    if found.learner:
        data |= _figure("learned_gain", found.learner.gain)
    if dominance := found.dominance:
        data["dominant"] = counts.by_label[dominance.option].label.title
        data |= _figure("dominant_worth", dominance.without)
    if len(cells := summary.tally.cells.get(sums_name("board", counts.name), ())):
        data["boards"] = [
            (own[: each.width * each.height] / summary.games).reshape(each.height, -1).tolist()
            for each, own in zip(summary.scenario.boards(), cells, strict=True)
        ]
    return data


def _option(found: OptionFound) -> dict[str, Any]:
    option = found.option
    data: dict[str, Any] = {"label": option.label.title, "id": option.label.id}
    data |= {"offered": option.offered, "taken": option.taken, **_figure("worth", found.worth)}
    data["verdict"] = found.use.value
    if found.forcing.known:
        data |= _figure("forced_gain", found.forcing)
    if found.takers:
        data["other_players"] = [
            {"strategy": each.name, "taken": each.taken, **_figure("worth", each.worth)}
            for each in found.takers
        ]
    return data


def _builds(builds: Builds) -> dict[str, Any]:
    options = []
    for each in builds.all:
        adapted = each.trial.level if each.trial and builds.is_adapted else UNKNOWN
        own = {"label": each.label.title, "id": each.label.id, **_figure("value", each.plain)}
        loss = each.trial.loss if each.trial else UNKNOWN
        options.append(own | _figure("adapted", adapted) | _figure("gives_up", loss))
    best = builds.compared[0][0].title if builds.has_one_best else None
    own = {"decision": builds.counts.name, "best": best, "options": options}
    return own | _figure("build_gap", builds.gap)
