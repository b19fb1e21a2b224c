"""Compares one program after another, and keeps count of how they fared."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

from tests.generated.comparison import compare, gist
from tests.generated.programs import seeded_programs


@dataclass
class Tally:
    """The counts of a search. One that is mostly refused or stopped proves little."""

    programs: Counter = field(default_factory=Counter)
    runs: Counter = field(default_factory=Counter)
    reasons: Counter = field(default_factory=Counter)

    def add(self, verdict):
        self.runs += verdict.runs
        self.reasons.update(f"stopped: {gist(message)}" for message in verdict.stops.values())
        if verdict.disagreement:
            self.programs["disagreed"] += 1
            self.reasons[f"disagreed: {verdict.disagreement.kind}"] += 1
        elif verdict.refusal:
            self.programs["refused"] += 1
            self.reasons[f"refused: {gist(verdict.refusal)}"] += 1
        else:
            self.programs["agreed"] += 1

    def __str__(self):
        lines = [
            _shares("programs", self.programs, ("agreed", "refused", "disagreed")),
            _shares("runs", self.runs, ("same", "both raised", "stopped")),
        ]
        return "\n".join(lines + [f"{n:6} {why}" for why, n in self.reasons.most_common()])


def _shares(title, counts, kinds):
    total = counts.total()
    parts = (f"{counts[kind]} {kind} ({counts[kind] / max(total, 1):.1%})" for kind in kinds)
    return f"{total} {title}: {', '.join(parts)}"


def first_disagreement(seed, most, without=(), tally=None):
    """The first disagreement among `most` programs, or None. `tally` gets the counts.

    It compiles in this process, so it tries the compiler as a test has patched it. A process
    remembers what it has compiled, so give each differently patched compiler its own seed.
    """
    for program in itertools.islice(seeded_programs(seed, without), most):
        verdict = compare(program)
        if tally is not None:
            tally.add(verdict)
        if verdict.disagreement:
            return verdict.disagreement
    return None
