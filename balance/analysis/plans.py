"""An experiment's plan: what its result needs to know beside the games themselves.

A plan is stored with a saved run, under the names of these fields, so those names must stay.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, Literal

from balance.analysis.choices.record import ChoicesDetails, Tried
from balance.analysis.pairs.record import PairsDetails, Raced
from balance.analysis.slips import Slip
from balance.analysis.targets import Target
from balance.analysis.unplayable import Unplayable
from balance.inputs.playtests import Playtests
from balance.learning.course import Curve, Point

Kind = Literal[
    "simulate",
    "compare",
    "sweep",
    "impact",
    "pairs",
    "ladder",
    "tune",
    "fit",
    "tournament",
    "learn",
    "choices",
    "tension",
]
Purpose = Literal["tuned", "alternative", "set-up"]
BEST: Final = "tuned"
ALTERNATIVE: Final = "alternative"
SET_UP: Final = "set-up"


@dataclass(frozen=True)
class GridPoint:
    """A scenario of a sweep."""

    point: Mapping[str, Any]
    """Each varied key's value."""


@dataclass(frozen=True)
class Step:
    """A scenario of `impact`: one copy of a card, or one point of a figure, more or fewer."""

    key: str
    name: str
    step: int
    instead_of: str = ""
    """The name of the card taken out to make room."""


@dataclass(frozen=True)
class Trial:
    """A scenario of `impact`: one seat alone is favoured with a card, or may not take it."""

    handicap: str
    card: str
    name: str
    cost: float | None


@dataclass(frozen=True)
class Control:
    """The scenario that some `Trial`s are held against, and how they were set up."""

    favour: str
    """The handicap by which a seat gains a card."""
    is_own_gift: bool
    decisions: Sequence[str]
    """Those that take a card."""
    is_declared: bool
    cost_field: str
    goal: str = ""
    """One by seat; empty for winning."""
    only: str = ""
    """The id of the card in question, if there is one."""


@dataclass(frozen=True)
class Rung:
    """A scenario of a ladder."""

    rung: bool = True


@dataclass(frozen=True)
class Finalist:
    """A scenario of `tune`: one of its `candidates`, in one of the `--across` groups."""

    candidate: int
    group: int


@dataclass(frozen=True)
class Contender:
    """A scenario of `fit`: one candidate, at one of the log's table sizes."""

    family: str
    """Its strategy, whatever its mistakes."""
    mistakes: float | None
    """None if its seats differ."""
    options: Sequence[str]
    """The game and the flags that play it."""


Role = GridPoint | Step | Trial | Control | Raced | Rung | Finalist | Contender | Tried


@dataclass(frozen=True)
class SweepDetails:
    axes: Mapping[str, Sequence[Any]]
    present: Mapping[str, Any]
    """Each varied key's value in the baseline."""


@dataclass(frozen=True)
class ImpactDetails:
    card: str
    """The key of the card in question."""
    familiar: Sequence[str]
    """The keys of the cards in which its worth may be given."""


@dataclass(frozen=True)
class LadderDetails:
    warnings: Sequence[str]
    """About the strategies that would not play."""
    newcomer: str = ""
    """The label of the game's default strategy."""


@dataclass(frozen=True)
class TournamentDetails:
    names: Sequence[str]
    """The entrants, as they were typed."""


@dataclass(frozen=True)
class Proposal:
    """What a search puts forward for the last measurement."""

    role: Purpose
    changes: Mapping[str, Any]
    words: str


@dataclass(frozen=True)
class TuneQuestion:
    """What `tune` was asked, which is known before its search."""

    seed: int
    sheet: str | None
    """The `--deck`, of which `--save` makes a copy."""
    not_across: Mapping[str, Any]
    """The baseline's own values of the `--across` keys."""
    targets: Sequence[Sequence[Target]]
    """For each group."""
    present: Mapping[str, Any]
    ranges: Sequence[str]
    names: Mapping[str, str]

    def stored(self) -> dict[str, Any]:
        return dataclasses.asdict(self, dict_factory=_stored_fields)


@dataclass(frozen=True)
class TuneDetails(TuneQuestion):
    candidates: Sequence[Proposal]
    tried: int
    games_searched: int
    unplayable: Sequence[Unplayable] = ()
    slips: Sequence[Slip] = ()
    """Those of the search's games."""
    may_stay: bool = False
    """Whether the game as it is lies within what `--vary` and `--keep` allow."""


@dataclass(frozen=True)
class LearnDetails:
    games: int
    seconds: float
    """Both of training."""
    curve: Curve
    start: str
    """The strategy that it must beat, to have learned anything."""
    was_stopped: bool = False
    notes: Sequence[str] = ()
    strategy: str = ""
    """What a search of parameters found. The rest are for a player."""
    base: str = ""
    decisions: Sequence[str] = ()
    goes_on: bool = False
    """Whether `start` is an earlier self."""
    corrects: bool = False
    mixes: bool = False
    player: str = ""
    """Its file, in base 64."""

    @staticmethod
    def restored(curve: Mapping[str, Any], **others: Any) -> LearnDetails:
        points = [Point(**each) for each in curve["points"]]
        return LearnDetails(curve=Curve(points, curve["rivals"], curve["kept"]), **others)


@dataclass(frozen=True)
class TensionDetails:
    stake: str
    par: float
    """What counts as winning: see `Stake`."""
    parties: int
    """That play against each other; 1 against the game."""
    examples: Mapping[str, int]


Details = (
    SweepDetails
    | ChoicesDetails
    | TensionDetails
    | LearnDetails
    | ImpactDetails
    | PairsDetails
    | LadderDetails
    | TournamentDetails
    | TuneDetails
    | Playtests
)


@dataclass(frozen=True)
class Planned:
    """One scenario."""

    label: str
    changes: Mapping[str, Any]
    """Dotted keys, against the command's own baseline."""
    across: Mapping[str, Any] = field(default_factory=dict)
    details: Role | None = None
    replay: str = ""
    """If the rest may go on without it: what replays one of its games, given `--index`."""
    name: str = ""
    """The one given, or its file's."""
    words: Sequence[str] = ()
    """How it differs from its baseline; and a baseline, from the game as it comes."""


@dataclass(frozen=True)
class Plan:
    kind: Kind
    command: str
    """Repeats the run."""
    replay: str
    """Replays a game of the first scenario, given `--index`."""
    notes: Sequence[str]
    """What was read from files, and what was not tried."""
    precision: float | None
    comparisons: int
    """How many intervals are made to hold together."""
    details: Details | None
    entries: Sequence[Planned]
    measures: Sequence[str] = ()
    """Those given with `--measure`."""
    cautions: Sequence[str] = ()
    """Warnings about what was asked."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What a designer would call each key that is varied."""
    goal: str = ""
    """As `--goal` takes it, whether it was typed or is the game's own."""
    is_relative: bool = False
    """Whether `precision` is a share of the goal's size, and not in its units."""

    def stored(self) -> dict[str, Any]:
        return dataclasses.asdict(self, dict_factory=_stored_fields)

    @staticmethod
    def restored(data: Mapping[str, Any]) -> Plan:
        details_of, role_of = _READERS[data["kind"]]
        entries = [_with_details(Planned, each, role_of) for each in data["entries"]]
        return _with_details(Plan, {**data, "entries": entries}, details_of)


_ONLY_IF_ANY = (
    "instead_of",
    "replay",
    "unplayable",
    "slips",
    "measures",
    "cautions",
    "shape",
    "may_stay",
    "newcomer",
    "goal",
    "is_relative",
)
_OF_SCENARIOS_IF_ANY = ("name", "words", "names")


def _stored_fields(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """No details are stored as an empty table, and some fields are left out when empty."""
    stored = {name: value for name, value in fields if value or name not in _ONLY_IF_ANY}
    if "details" in stored:
        stored = {name: v for name, v in stored.items() if v or name not in _OF_SCENARIOS_IF_ANY}
    if stored.get("details", {}) is None:
        stored["details"] = {}
    return stored


def _with_details(cls: Any, data: Mapping[str, Any], read: Any) -> Any:
    details = read(**data["details"]) if data["details"] else None
    return cls(**{**data, "details": details})


def _tune_details(
    targets: list[list[Any]],
    candidates: list[Any],
    unplayable: Sequence[Any] = (),
    slips: Sequence[Any] = (),
    **others: Any,
) -> TuneDetails:
    return TuneDetails(
        targets=[[_target(each) for each in group] for group in targets],
        candidates=[Proposal(**each) for each in candidates],
        unplayable=[Unplayable(**each) for each in unplayable],
        slips=[Slip(**each) for each in slips],
        **others,
    )


def _impact_role(**stored: Any) -> Role:
    if "favour" in stored:
        return Control(**stored)
    return Trial(**stored) if "handicap" in stored else Step(**stored)


def _target(stored: Mapping[str, Any]) -> Target:
    """JSON has no infinity, so an open end was stored as None."""
    return Target(**{name: value for name, value in stored.items() if value is not None})


_READERS: dict[str, tuple[Any, Any]] = {
    "simulate": (None, None),
    "compare": (None, None),
    "sweep": (SweepDetails, GridPoint),
    "impact": (ImpactDetails, _impact_role),
    "pairs": (PairsDetails.restored, Raced.restored),
    "ladder": (LadderDetails, Rung),
    "tune": (_tune_details, Finalist),
    "fit": (Playtests, Contender),
    "tournament": (TournamentDetails, None),
    "learn": (LearnDetails.restored, Rung),
    "choices": (ChoicesDetails.restored, Tried),
    "tension": (TensionDetails, None),
}
"""For each kind, what reads its own details and what reads a scenario's."""
