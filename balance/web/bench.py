"""The baseline, and from it the scenario, the dials and the API's options for any version."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from balance import inputs
from balance.core.strategy import PLAYERS
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.experiments import commandline
from balance.experiments.request import GameName, Request
from balance.experiments.result import as_json
from balance.inputs.dials import Dial, dials_of
from balance.inputs.keys import side_of
from balance.inputs.names import split_key
from balance.inputs.reading import assignments
from balance.web import vetting
from balance.web.design import Design, Version

TABLE_SIZE = "players"


class Bench:
    def __init__(self, game: GameName, options: Mapping[str, Any]) -> None:
        self.game, self._options = game, options
        self.request = Request(game, **options)
        self.start = self.request.baseline
        self._as_given = {each.key: each for each in dials_of(self.start)}

    def side_of(self, key: str) -> str | None:
        return side_of(self.start.game, split_key(key)[0])

    def is_condition(self, key: str) -> bool:
        return key == TABLE_SIZE or self.side_of(key) == PLAYERS

    def baseline(self, design: Design) -> Scenario:
        return inputs.change(self.start, design.conditions)

    def scenario(self, design: Design, version: Version | None = None) -> Scenario:
        return inputs.change(self.start, design.conditions | (version or design.now).changes)

    def as_it_can_be(self, design: Design) -> tuple[Design, list[str]]:
        """Less the changes that the baseline's files no longer allow; and why each is left out."""
        with contextlib.suppress(InputError):
            self.baseline(design), self.scenario(design)
            return design, []
        scenario, reasons = self.start, []
        for key, value in (design.conditions | design.now.changes).items():
            try:
                scenario = inputs.change(scenario, {key: value})
            except InputError as error:
                reasons.append(f"Your change to {key} no longer fits, and is left out: {error}")
        return self.settled(design, scenario), reasons

    def as_it_was(self, version: Version, old_baseline: Mapping[str, Any]) -> Version:
        """The same game, as changes to this baseline. If it cannot be had, the same changes."""
        now = inputs.settings_data(self.start)
        shared = {key: each for key, each in old_baseline.items() if key in now}
        drift = inputs.changes_between(now, now | shared)
        way_back = {key: each for key, each in drift.items() if not self.is_condition(key)}
        try:
            own = inputs.change(inputs.change(self.start, way_back), version.changes)
        except InputError:
            return version
        return replace(version, changes=self._differences(own))

    def _differences(self, scenario: Scenario) -> dict[str, Any]:
        """A strategy's label is made plain text, as the objects that it holds do not last."""
        found = as_json(inputs.differences(self.start, scenario))
        return {key: str(each) if isinstance(each, str) else each for key, each in found.items()}

    def options(self, design: Design, version: Version | None = None) -> dict[str, Any]:
        """For a function of the API, whose baseline is then that version, or else the page's."""
        changes = design.conditions | (version.changes if version else {})
        sides = {self.side_of(key) for key in changes} - {None}
        given = assignments(self._options.get("settings"))
        kept = {
            key: value
            for key, value in given
            if key not in changes and self.side_of(key) not in sides
        }
        return {**self._options, "settings": kept | changes}

    def settled(self, design: Design, scenario: Scenario) -> Design:
        """The design whose present version is `scenario`."""
        found = self._differences(scenario)
        for key, value in found.items():
            if not self.side_of(key) and (vetting.names_a_file(key, value) or self.is_locked(key)):
                raise InputError(f"{key}: {vetting.ON_THE_COMMAND_LINE}")
        conditions = {key: value for key, value in found.items() if self.is_condition(key)}
        changes = {key: value for key, value in found.items() if key not in conditions}
        settled = replace(design, conditions=conditions, now=replace(design.now, changes=changes))
        try:
            self.baseline(settled)
        except InputError as error:
            raise InputError(f"the baseline cannot be played so: {error}") from None
        return settled

    def is_locked(self, key: str) -> bool:
        """Whether the setting holds a path as it was given."""
        dial = self._as_given.get(key)
        return bool(dial and not self.side_of(key) and vetting.names_a_file(key, dial.value))

    def dials(self, scenario: Scenario) -> list[Dial]:
        """A strategy that the command line gave stays on offer."""
        found = dials_of(scenario)
        for at, dial in enumerate(found):
            if dial.kind == "strategy":
                given = self._as_given.get(dial.key) or self._as_given[split_key(dial.key)[0]]
                own = [given.value] if dial.key == given.key or "," not in given.value else []
                offered = tuple(dict.fromkeys([*dial.choices, *own, dial.value]))
                found[at] = replace(dial, choices=offered)
        return found

    def turned(self, design: Design, typed: Mapping[str, str]) -> Design:
        """With some dials set to what was typed, all at once."""
        scenario = self.scenario(design)
        dials = {each.key: each for each in self.dials(scenario)}
        values: dict[str, Any] = {}
        for key, text in typed.items():
            if key not in dials:
                raise InputError(f"there is no dial '{key}'")
            if dials[key].kind == "strategy" and text not in dials[key].choices:
                raise InputError(f"{key} must be one of those listed")
            if dials[key].kind == "number" and not re.search(r"[1-9],\d{3}\b", text):
                text = text.replace(",", ".")
            if dials[key].kind != "strategy" and self.side_of(key):
                vetting.check_parameter(key, text)
            values[key] = None if dials[key].is_optional and not text.strip() else text
        return self.settled(design, inputs.change(scenario, values))

    def command(self, design: Design) -> str:
        """Repeats the final figures of the present version."""
        request = Request(self.game, **self.options(design))
        if not design.now.changes:
            return request.command("simulate")
        return request.command("compare", ["--variant", commandline.variant(design.now.changes)])
