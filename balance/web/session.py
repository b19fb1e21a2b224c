"""All that one page holds: its design, the answers so far and its errands."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from balance import files, inputs
from balance.errors import InputError
from balance.experiments.result import as_json
from balance.web import dropping, editing, parts, tuning
from balance.web.asked import field
from balance.web.bench import Bench
from balance.web.bulletin import Bulletin
from balance.web.errands import Errand, Errands
from balance.web.folder import Folder
from balance.web.live import Live
from balance.web.shelf import Shelf


@dataclass(frozen=True)
class Job:
    do: Callable[[], None]
    is_wanted: Callable[[], bool]
    fail: Callable[[str], None]


class Session:
    _bench: Bench
    _live: Live

    def __init__(self, folder: Folder, shelf: Shelf) -> None:
        self.folder, self.shelf, self.bulletin = folder, shelf, Bulletin()
        self._history = folder.history()
        self._errands: dict[str, Errand] = {}
        self._numbers, self._readings = itertools.count(1), 0
        self._trouble = ""
        """Why the baseline's files cannot be read as they now are."""
        self._notices: list[str] = []
        self._command: tuple[str, str] = ("", "")
        """With the stamp of the version that it repeats."""

    @property
    def _stamp(self) -> str:
        design = self._history.design
        return f"{self._readings} {design.stamp(design.now)}"

    def begin(self, bench: Bench) -> None:
        """With the baseline as it has just been read."""
        self._bench, self._live, self._trouble = bench, Live(bench), ""
        self._readings += 1
        history, settings = self._history, as_json(inputs.settings_data(bench.start))
        if history.baseline not in ({}, settings):
            history.rewrite_named(lambda version: bench.as_it_was(version, history.baseline))
        history.baseline = settings
        self.bulletin.post(game=parts.of_the_game(bench))
        self._post_design()

    def halt(self, trouble: str) -> None:
        self._trouble = trouble
        self._readings += 1
        self.bulletin.post(trouble=trouble, stamp=self._stamp)

    def tell(self, text: str) -> None:
        """What is logged during long work, such as that it must first compile."""
        if text not in self._bench.request.notes:
            self.bulletin.post(aside=self.folder.without_place(text))

    def give_up(self, reason: str) -> None:
        for errand in self._errands.values():
            if errand.is_open:
                errand.end("stopped", message=reason)

    def act(self, action: str, asked: Any) -> None:
        """Anything that the browser asks for, but a drop."""
        history, kind = self._history, field(asked, "kind", str)
        self._check_readable()
        if action in editing.EDITS:
            editing.EDITS[action](self._bench, history, asked)
            self._notices = []
        elif action == "question":
            history.question = tuning.question_of(asked)
        elif action == "start":
            errands = Errands(self._bench, self._live, self.folder, self.shelf, history.design)
            work = errands.work(kind, asked)
            self._stop(kind)
            self._errands[kind] = Errand(kind, next(self._numbers), self._stamp, work)
        elif action == "stop":
            self._stop(kind)
        elif action == "apply":
            self._apply()
        else:
            raise InputError(f"there is no action '{action}'")
        self._post_design()

    def drop(self, about: Mapping[str, str], content: bytes) -> None:
        history = self._history
        self._check_readable()
        design, notes = dropping.dropped(self._bench, self.folder, history.design, about, content)
        history.go_to(design)
        history.refused, self._notices = {}, list(map(self.folder.without_place, notes))
        self._post_design()

    def _check_readable(self) -> None:
        if self._trouble:
            raise InputError("First mend the file that cannot be read, and save it.")

    def _stop(self, kind: str) -> None:
        if kind in self._errands and self._errands[kind].is_open:
            self._errands[kind].end("stopped", message="Stopped.")

    def _apply(self) -> None:
        tuned, design = self._errands.get("tune"), self._history.design
        if not (tuned and tuned.state == "done" and tuned.stamp == self._stamp):
            raise InputError("That answer was for another version: tune again.")
        scenario = inputs.change(self._bench.scenario(design), tuned.found["changes"])
        self._history.go_to(self._bench.settled(design, scenario))
        self._history.refused = {}
        tuned.found = tuned.found | {"applied_as": self._stamp}

    def next_job(self) -> Job | None:
        """An errand; or else more games."""
        design = self._history.design
        if self._trouble:
            return None
        if errand := self._waiting():
            return self._job_of(errand)
        version, stamp = self._live.next_version(design), self._stamp
        answer = self._live.answer(design, design.now)
        if self._command[0] != stamp and (answer.rounds > 1 or answer.is_final):
            self._command = stamp, ""
            return Job(self._find_command, lambda: True, lambda message: None)
        if version is None:
            return None
        return Job(
            do=lambda: self._live.play_a_round(design, version),
            is_wanted=lambda: self._stamp == stamp and not self._waiting(),
            fail=lambda message: self._live.fail(design, version, message),
        )

    def _find_command(self) -> None:
        with files.Ledger().in_force():
            self._command = self._stamp, self._bench.command(self._history.design)

    def _waiting(self) -> Errand | None:
        waiting = (each for each in self._errands.values() if each.state == "waiting")
        return min(waiting, key=lambda each: each.number, default=None)

    def _job_of(self, errand: Errand) -> Job:
        def do() -> None:
            errand.state = "running"
            self.post_results()
            with files.Ledger().in_force():
                found = errand.work()
            if errand.is_open:
                errand.end("done", **found)

        return Job(do, lambda: errand.is_open, lambda text: errand.end("failed", message=text))

    def _post_design(self) -> None:
        history = self._history
        fitted, reasons = self._bench.as_it_can_be(history.design)
        if reasons:
            history.go_to(fitted)
            self._notices = reasons
        for errand in self._errands.values():
            if errand.is_open and errand.stamp != self._stamp:
                errand.end("stopped", message="Stopped, as the game was changed meanwhile.")
        shown = parts.of_the_design(self._bench, history)
        self.bulletin.post(**shown, **self._results(), trouble="", notices=self._notices)
        self.folder.keep(history)

    def post_results(self) -> None:
        self.bulletin.post(**self._results())

    def _results(self) -> dict[str, Any]:
        found = parts.of_the_answers(self._bench, self._live, self._history.design)
        if "answer" in found:
            found["answer"] |= {"stamp": self._stamp}
        errands = {
            kind: {"state": each.state, "number": each.number, "stamp": each.stamp, **each.found}
            for kind, each in self._errands.items()
        }
        command = self._command[1] if self._command[0] == self._stamp else ""
        return found | {"stamp": self._stamp, "errands": errands, "command": command}
