"""The options that every experiment shares, checked before any game is played."""

from __future__ import annotations

import contextlib
import functools
import logging
import numbers
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from balance import files, inputs, report
from balance.analysis.figures import Derived
from balance.core.game import Game
from balance.engine.scenario import Scenario
from balance.errors import InputError, UsageError, suggestion
from balance.experiments import commandline, goals, observed
from balance.experiments.measures import measure_named
from balance.inputs.reading import assignments
from balance.learning.adaptive import playing_for
from balance.learning.payoffs import aim_of
from balance.running.runner import Runner
from balance.running.saved.folder import has_no_companions

DEFAULT_GAMES = 100_000
_OTHER_NAMES = {
    "set": "settings",
    "n": "games",
    "tables": "table",
    "targets": "target",
    "measures": "measure",
    "compile": "no_compile",
}
COLUMNS = ("name_column", "count_column")
_MOST_THREADS = 1024
_MOST_GAMES_FOR_A_QUANTILE = 1_000_000
"""A median that lies between two values is known no better however many are played."""
_LARGEST_SEED = 10**18

File = files.StrPath
GameName = File | Game


class GameOptions(TypedDict, total=False):
    """What makes the baseline."""

    strategy: Any
    rules: File | None
    deck: File | None
    add_cards: File | None
    table: Mapping[str, File] | File | Sequence[File] | None
    name_column: str | None
    count_column: str | None
    settings: Any


class Options(GameOptions, total=False):
    games: int | float | str | None
    seed: int
    goal: str | None
    measure: str | Sequence[str] | None
    threads: int | None
    scheduler: str | None
    precision: float | str | None
    out: File | None
    no_compile: bool
    report: File | Sequence[File] | None
    csv: File | None


def whole(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise UsageError(f"{name} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        raise UsageError(f"{name} must be from {low:,} to {high:,}, not {value}")
    return int(value)


def several(given: Any) -> list[Any]:
    """An option that may be given once, or as a list."""
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def reads_a_sheet(options: Mapping[str, Any], variants: Sequence[Any] = ()) -> bool:
    """Whether there is one for the chosen columns to be in."""
    has_file = bool(options.get("deck") or options.get("add_cards") or options.get("table"))
    return has_file or any(map(inputs.is_sheet, variants))


@dataclass(frozen=True)
class Outputs:
    """What `--report` and `--csv` ask for."""

    reports: Sequence[File]
    csv: File | None

    def claim(self, out: File | None = None) -> None:
        """Refuse now whatever could not be written later. `out` is the folder of a saved run."""
        if out is not None:
            files.ledger().note_run(out)
        for path in self.reports:
            report.claim_report(path)
        if self.csv is not None:
            report.claim_table(self.csv)


class Request:
    """A game and the shared options, read and checked."""

    def __init__(
        self,
        game: GameName,
        plays: bool = True,
        variants: Sequence[Any] = (),
        /,
        **options: Unpack[Options],
    ) -> None:
        """Unless it `plays`, a Python file that only a rules file names is not run.

        `variants` are read later, and any sheet among them shares the chosen columns.
        """
        for name in options.keys() - Options.__annotations__.keys():
            meant = _OTHER_NAMES.get(name)
            hint = (
                f"Did you mean '{meant}'?" if meant else suggestion(name, Options.__annotations__)
            )
            raise InputError(f"no option '{name}'. {hint}")
        self._options = options
        given: Any = {name: options.get(name) for name in GameOptions.__annotations__}
        self.columns = inputs.chosen_columns(*map(given.pop, COLUMNS))
        if self._column_flags() and not reads_a_sheet(options, variants):
            raise UsageError(
                f"{self._column_flags()[0]} needs a sheet: give one with --deck, --add-cards or "
                "--table. For a sheet that a game reads itself, give the column to with_deck."
            )
        self.notes: list[str] = []
        self._announce = self.note if plays else None
        reading = inputs.read_baseline(game, **given, announce=self._announce, chosen=self.columns)
        self.baseline: Scenario = reading.scenario
        self.name = reading.name
        self.deck, self.tables = options.get("deck"), inputs.given_tables(options.get("table"))
        self.note(*reading.notes)
        self.cautions = list(reading.cautions)
        self.seed = whole("the seed", options.get("seed", 0), 0, _LARGEST_SEED)
        asked = several(options.get("measure"))
        self.compile, typed = not options.get("no_compile", False), options.get("goal")
        is_played_for = typed is not None and not observed.is_extra(self.baseline, typed)
        self._played_for = goals.goal_of(self.baseline, typed if is_played_for else None)
        if self._played_for and is_played_for:
            self.baseline = playing_for(self.baseline, self._played_for)
        self.observe([*asked, typed])
        self.measures = list(dict.fromkeys(measure_named(self.baseline, each) for each in asked))
        self.goal = goals.goal_of(self.baseline, typed)
        """As typed, or else the game's own. It is `win_rate` if that was typed."""
        figure = goals.statistic_of(self.baseline, self.goal) if self.goal else None
        self.precision: float | None = None
        self.is_relative = False
        self.games: int | None = DEFAULT_GAMES
        if (precision := options.get("precision")) is not None:
            self.precision, self.is_relative = goals.read_precision(precision, figure)
            is_quantile = isinstance(figure, Derived) and figure.share > 0
            self.games = _MOST_GAMES_FOR_A_QUANTILE if is_quantile else None
        games = options.get("games")
        if games is not None:
            self.games = inputs.parse_games(games)
        threads, out = options.get("threads"), options.get("out")
        self.threads = None if threads is None else whole("threads", threads, 1, _MOST_THREADS)
        self.out = None if out is None else files.named(out)
        self._slow_by_default = not self.compile and games is None
        self.outputs = Outputs(several(options.get("report")), options.get("csv"))
        self.outputs.claim(self.out)

    @property
    def aim(self) -> str:
        """What the players play for; empty for winning."""
        return aim_of(self.baseline, self._played_for)

    def observe(self, measures: Sequence[object]) -> None:
        """Have the baseline work out any of these that it would not otherwise."""
        if any(observed.is_extra(self.baseline, each) for each in measures):
            self.baseline = observed.with_measures(self.baseline, measures, self.aim, self.compile)

    def claim_save(self, save: File, force: bool) -> File:
        """Returns the file, without the key of any table that it is for."""
        file = inputs.file_to_save(self.baseline, save)
        files.ledger().claim(file, inputs.output_of(force), "--save")
        added, is_rules = self._options.get("add_cards"), os.fspath(file).lower().endswith(".toml")
        if added and not is_rules and file == save:
            self.note(
                "A saved deck is the whole deck: give it back with --deck, and without "
                f"--add-cards. For a copy of your own sheet, give that as --table cards={added}."
            )
        return file

    def note(self, *notes: str) -> None:
        """Tell the user now, unless they have been told, and keep it for the result."""
        for text in notes:
            if text not in self.notes:
                logging.getLogger("balance").warning("%s", text)
                self.notes.append(text)

    def caution(self, text: str) -> None:
        """Keep it for the result's warnings."""
        if text not in self.cautions:
            self.cautions.append(text)

    @functools.cached_property
    def typed(self) -> list[str]:
        """The keys of the settings that were given with `--set`."""
        keys = []
        for pattern, _ in assignments(self._options.get("settings")):
            with contextlib.suppress(InputError):  # it removed what it names
                keys += inputs.matching_keys(self.baseline, pattern)
        return keys

    @property
    def resumes_first_layout(self) -> bool:
        """Whether `--out` holds a run from before seats were rotated, which goes on without."""
        return self.out is not None and has_no_companions(self.out)

    def runner(self, **more: Any) -> Runner:
        if self._slow_by_default:
            advice = "Plain Python is slow: to try something out, add -n 100."
            logging.getLogger("balance").warning(advice)
        return Runner(self.threads, self._options.get("scheduler"), self.out, self.compile, **more)

    def _files(self) -> dict[str, Any]:
        given: Any = self._options
        return {name: given[name] for name in ("rules", "deck", "add_cards") if given.get(name)}

    @functools.cached_property
    def _from_files(self) -> Scenario:
        game = self.baseline.game
        return inputs.read_baseline(
            game, **self._files(), table=self.tables, announce=self._announce, chosen=self.columns
        ).scenario

    def _column_flags(self) -> list[str]:
        chosen = {"--name-column": self.columns.name, "--count-column": self.columns.count}
        return [word for flag, column in chosen.items() if column for word in (flag, column)]

    def _flags(self, scenario: Scenario) -> list[str]:
        """The game's name and the flags that make `scenario`: the user's files, then changes."""
        flags = [self.baseline.path or self.baseline.game.name]
        for name, path in self._files().items():
            flags += [f"--{name.replace('_', '-')}", os.fspath(path)]
        flags += commandline.repeated("--table", map(str, self.tables))
        if reads_a_sheet(self._options):
            flags += self._column_flags()
        flags += commandline.change_flags(inputs.differences(self._from_files, scenario))
        return flags + ([] if self.compile else ["--no-compile"])

    def command(self, name: str, flags: Sequence[str] = (), *, plays: bool = True) -> str:
        length = ["-n", str(self.games)] if self.games else []
        if self.precision:
            precision = f"{100 * self.precision:.10g}%" if self.is_relative else str(self.precision)
            length += ["--precision", precision]
        playing = [*length, "--seed", str(self.seed)] if plays else []
        flags = [*flags, *commandline.repeated("--measure", self.measures)]
        if (typed := self._options.get("goal")) is not None:
            is_turned = ":" in typed and ":" not in str(self.goal)
            flags += ["--goal", f"{self.goal}:high" if is_turned else str(self.goal)]
        if not reads_a_sheet(self._options):  # so they are for a variant, if any were given
            flags += self._column_flags()
        return commandline.join(["balance", name, *self._flags(self.baseline), *flags, *playing])

    def options_for(self, scenario: Scenario) -> list[str]:
        """What follows a command's name, to have `scenario` as its baseline."""
        return self._flags(scenario)

    def replay_command(self, scenario: Scenario, seed: int) -> str:
        """Lacks only `--index`."""
        return commandline.join(["balance", "replay", *self._flags(scenario), "--seed", str(seed)])
