"""`--watch`: answers a command, and again whenever a file that it read is saved."""

from __future__ import annotations

import os
import time
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from balance import files, native
from balance.cli.abandoning import Stale, unless_saved
from balance.cli.output import Answer, Question, say
from balance.cli.saves import Saves
from balance.errors import BalanceError, UsageError
from balance.experiments.request import Outputs
from balance.experiments.result import Result
from balance.experiments.since import Gist, what_moved
from balance.inputs.afresh import afresh
from balance.report.words.phrases import listed
from balance.running import kept


def watch(question: Question) -> Any:
    """Until Ctrl-C. It returns, with the one result, only if the command reads no file."""
    if "out" in question.given:
        raise UsageError(
            "--watch cannot be given with --out, as a saved run belongs to one version of its "
            "files. When you are content with them, run it once more with --out alone."
        )
    return _Watch(question).run()


class _Watch:
    def __init__(self, question: Question) -> None:
        # These are written from here, so that a file which is locked does not cost the answer.
        self._question = question.without("report", "csv")
        self._outputs = Outputs(question.given.get("report", ()), question.given.get("csv"))
        with files.Ledger().in_force():
            self._outputs.claim()
        self._saved_by_us: dict[Path, bytes | None] = {}
        self._saves = Saves(self._saved_by_us)
        self._last_files: dict[Path, bytes | None] = {}
        """With `_last_gist`, of the last run that gave an answer."""
        self._last_gist: Gist | None = None
        self._has_trouble = False
        """Whether a run is owed after any save, even one that changes nothing."""

    def run(self) -> Any:
        while True:
            earlier, self._saves = self._saves, Saves(self._saved_by_us)
            self._has_trouble = False
            try:
                with (
                    afresh(earlier.contents),
                    unless_saved(self._saves),
                    native.noting_chores() as chores,
                ):
                    result = self._run_once()
            except Stale:
                self._complain("That run is given up, as a file was saved after it began.")
                self._saves.end_run()
            else:
                if not self._saves.needed and not earlier.contents:
                    say("There is nothing to watch, as this command reads no file.", err=True)
                    return result
                self._saves.end_run(also=self._last_files)
                say(f"Watching {listed(_names(self._saves.needed))}. Ctrl-C stops.", err=True)
                for chore in chores:
                    if not self._saves.are_stale():
                        chore()
            saved = self._saves.wait(even_if_unchanged=self._has_trouble)
            say(f"\n--- {time.strftime('%H:%M:%S')}  {listed(_names(saved))} ---", err=True)

    def _run_once(self) -> Any:
        try:
            with self._saves.in_force(), kept.wanted():
                answer = self._question.ask()
            self._give_up_if_stale()
            self._show(answer)
        except (Stale, KeyboardInterrupt, BrokenPipeError):
            raise
        except BaseException as error:  # a user's code may raise anything, or exit
            self._give_up_if_stale()
            is_hopeless = isinstance(error, UsageError) or not self._saves.needed
            if is_hopeless and not self._last_files:
                raise
            self._complain(error_in_words(error))
            return None
        return answer.result

    def _give_up_if_stale(self) -> None:
        if self._saves.are_stale():
            raise Stale

    def _show(self, answer: Answer) -> None:
        """A person is answered before any report is drawn; a program, once its files are there."""
        result, gist = answer.result, None
        if isinstance(result, Result):
            gist = result._gist()
            if self._last_gist:
                changed = _names(self._saves.changed_since(self._last_files))
                result._moved = what_moved(self._last_gist, gist, changed)
        if self._question.as_json:
            self._write(result)
        elif self._last_files:
            say("")
        self._question.show(answer, on_one_line=True)
        self._last_files, self._last_gist = self._saves.contents, gist
        if not self._question.as_json:
            self._write(result)

    def _write(self, result: Result) -> None:
        tables = [(self._outputs.csv, result.to_csv)] if self._outputs.csv else []
        for path, write in [*tables, *((each, result.report) for each in self._outputs.reports)]:
            try:
                with self._question.quiet():
                    write(path)
            except BalanceError as error:
                self._complain(f"Error: {error} It will be tried again at the next save.")
            else:
                say(f"Wrote {path}", err=True)

    def _complain(self, text: str) -> None:
        self._has_trouble = True
        say(text, err=True)


def error_in_words(error: BaseException) -> str:
    if isinstance(error, BalanceError | OSError):
        return f"Error: {error}"
    if isinstance(error, SystemExit):
        last = traceback.extract_tb(error.__traceback__)[-1]
        return f"Error: {last.filename}, line {last.lineno}: your code exits here."
    return "".join(traceback.format_exception(error)).rstrip()


def _names(paths: Iterable[Path]) -> list[str]:
    """From the working folder, for those that are in it."""
    here = Path.cwd()
    return [os.fspath(p.relative_to(here) if p.is_relative_to(here) else p) for p in paths]
