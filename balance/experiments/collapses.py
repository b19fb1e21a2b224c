"""Warns that a result has collapsed, with the command that shows if the strategy is to blame."""

from balance import report
from balance.analysis import stalls
from balance.analysis.played import Played
from balance.experiments.commandline import change_flags, join

_KINDS = ("compare", "sweep", "impact")


def among_variants(played: Played) -> list[str]:
    """One warning for them all, with the command for the first."""
    if played.plan.kind not in _KINDS:
        return []
    figures = {at: stalls.collapse_against_baseline(each) for at, each in played.variants.items()}
    found = [(at, figure) for at, figure in figures.items() if figure]
    if not found:
        return []
    (first, figure), *others = found
    variant = played.variants[first]
    replay = played.plan.entries[first].replay
    if not replay:
        flags = change_flags({**variant.across, **variant.changes})
        replay = f"{played.plan.replay} {join(flags)}"
    more = [played.variants[at] for at, _ in others]
    return [report.collapse_of_variant(variant, figure, more, _ladder(replay))]


def of_simulation(played: Played) -> list[str]:
    if played.plan.kind != "simulate":
        return []
    summary = played.summaries[0]
    figure = stalls.collapse_alone(summary)
    if figure is None or (figure == stalls.WINS and played.plan.goal):
        return []
    return [report.collapse(summary, figure, _ladder(played.plan.replay))]


def _ladder(replay: str) -> str:
    return replay.replace("balance replay", "balance ladder", 1)
