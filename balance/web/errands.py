"""The longer things that the page can ask for. Each gives what the page is then to show."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import balance
from balance import inputs
from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.analysis.plans import Step
from balance.errors import InputError
from balance.experiments.request import whole
from balance.experiments.result import as_json
from balance.inputs.strategies import STRATEGY
from balance.web import asked, takeaways, tuning
from balance.web.bench import Bench
from balance.web.design import Design
from balance.web.folder import Folder
from balance.web.live import Live
from balance.web.shelf import Shelf

_MOST_GAMES_FOR_WORTH = 20_000
_LAST_INDEX = 10**15


@dataclass
class Errand:
    kind: str
    number: int
    stamp: str
    """Of the version that it is about."""
    work: Callable[[], dict[str, Any]]
    state: str = "waiting"
    """Then `running`; and at last `done`, `failed` or `stopped`."""
    found: dict[str, Any] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "running")

    def end(self, state: str, **found: Any) -> None:
        self.state, self.found = state, found


@dataclass(frozen=True)
class Errands:
    """For one design."""

    bench: Bench
    live: Live
    folder: Folder
    shelf: Shelf
    design: Design

    def work(self, kind: str, request: Any) -> Callable[[], dict[str, Any]]:
        """Refuses now what it can."""
        if kind == "tune":
            glance = self.live.answer(self.design, self.design.now).glance
            if glance is None:
                raise InputError("Wait for the first figures.")
            knobs = tuning.knobs_of(self.bench.dials(self.bench.scenario(self.design)), ())
            arguments = tuning.arguments(tuning.question_of(request), glance.aims, knobs)
            return lambda: self._tune(arguments)
        if kind == "replay":
            index = whole("the game's number", asked.field(request, "index", int), 0, _LAST_INDEX)
            return lambda: self._replay(index)
        if kind == "file":
            what, key = asked.field(request, "what", str), asked.field(request, "key", str)
            return lambda: self._file(what, key)
        if kind == "worth":
            return self._worth
        raise InputError(f"there is no errand '{kind}'")

    @property
    def _options(self) -> dict[str, Any]:
        return self.bench.options(self.design, self.design.now)

    def _shelved(self, write: Callable[[Path], Path]) -> str:
        with tempfile.TemporaryDirectory(dir=self.shelf.scratch) as place:
            try:
                file = write(Path(place))
            except InputError as error:
                raise InputError(str(error).replace(f"{place}{os.sep}", "")) from None
            return self.shelf.put(file.name, file.read_bytes())

    def _page(self, result: Any, name: str) -> str:
        """Its notes tell only of the files, and a reader would take those for the whole game."""
        bench, design = self.bench, self.design
        words = inputs.differences_in_words(bench.baseline(design), bench.scenario(design))
        if words:
            result._notes.insert(0, f"This is of the version on the dials: {'; '.join(words)}.")
        return self._report(result, name)

    def _report(self, result: Any, name: str) -> str:
        def write(place: Path) -> Path:
            result.report(place / name)
            return place / name

        return self._shelved(write)

    def _tune(self, arguments: dict[str, Any]) -> dict[str, Any]:
        result = tuning.tuned(self.bench, self.design, arguments)
        return {
            "reached": result.reached,
            "changes": as_json(result.changes),
            "findings": result.findings,
            "warnings": result.warnings,
            "report": self._page(result, "tuning.html"),
        }

    def _replay(self, index: int) -> dict[str, Any]:
        options: Any = self._options | {"games": None, "precision": None, "measure": None}
        result = balance.replay(self.bench.game, index, chances=False, **options)
        return {"report": self._page(result, f"game-{index}.html")}

    def _worth(self) -> dict[str, Any]:
        options: Any = self._options | {"precision": None, "measure": None}
        if not self.bench.start.game.competitive:
            options["games"] = min(self.bench.request.games or 10**9, _MOST_GAMES_FOR_WORTH)
        result: Any = balance.impact(self.bench.game, **options)
        cells: dict[str, list[dict[str, Any]]] = {}
        for variant in result._played.variants.values():
            if isinstance(variant.role, Step) and not variant.judges_fairness:
                cells.setdefault(variant.role.key, []).append(_worth_of(variant))
        report = self._page(result, "worth.html")
        return {"cells": cells, "findings": result.findings, "report": report}

    def _file(self, what: str, key: str) -> dict[str, Any]:
        bench, design = self.bench, self.design
        scenario, notes = bench.scenario(design), []
        if strategy := inputs.differences(inputs.published(scenario), scenario).get(STRATEGY):
            notes.append(f"The file does not say who plays: these figures are for {strategy}.")

        def sheet(place: Path) -> Path:
            file, said = takeaways.write_sheet(bench, self.folder, design, key, place)
            notes[:0] = [text.replace(str(file), file.name) for text in said]
            return file

        if what == "sheet":
            return {"file": self._shelved(sheet), "notes": notes}
        if what == "rules":
            file = self._shelved(lambda place: takeaways.write_rules(bench, design, place))
            return {"file": file, "notes": notes}
        if what == "pdf":
            result = self.live.final_result(design) or self.live.play(design, design.now)
            name = "before-and-after" if design.now.changes else "baseline"
            return {"file": self._report(result, f"{name}.pdf")}
        raise InputError(f"there is no file '{what}'")


def _worth_of(variant: Variant) -> dict[str, Any]:
    change, is_rate, step = variant.change(), variant.criterion.is_rate, variant.step.step
    if variant.unwinnable:
        return {"step": step, "change": "cannot be won", "interval": "", "is_clear": True}
    return {
        "step": step,
        "change": wording.change(change, is_rate),
        "interval": wording.change_interval(change, is_rate),
        "is_clear": bool(change.excludes_zero),
    }
