"""Sentences about the figures that were asked for with `--measure`."""

from collections.abc import Iterator

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.analysis.criterion import WIN_RATE
from balance.analysis.figures import Derived, is_length
from balance.analysis.summary import Summary
from balance.engine.schema import Statistic
from balance.report.words import phrases

_MOST_TOLD = 4


def told(summary: Summary, judged: str = WIN_RATE) -> list[Statistic]:
    """Those that get a sentence, but for the one `judged`. A family is left to a table."""
    singles = [s for s in summary.chosen if s.name not in (WIN_RATE, judged)]
    return [s for s in singles if not s.label or s.name in summary.asked][:_MOST_TOLD]


def _is(statistic: Statistic, figure: str, *summaries: Summary) -> str:
    if isinstance(statistic, Derived) and statistic.share and is_length(statistic):
        games = "finished games" if phrases.any_timed_out(*summaries) else "games"
        most = f"Half of {games}" if statistic.share == 0.5 else f"Nine in ten {games}"
        return f"{most} are over within {figure} {statistic.of}"
    is_mean = not statistic.is_rate and not isinstance(statistic, Derived)
    sentence = f"{phrases.title_of(statistic, *summaries)}: {figure}"
    return f"{sentence} on average" if is_mean else sentence


def alone(summary: Summary, judged: str) -> Iterator[str]:
    for each in told(summary, judged):
        found = summary.estimate(each.name)
        if not found.known:
            yield f"{phrases.title_of(each)}: {phrases.unmeasured(each)}."
        elif doubt := phrases.doubt(summary, each):
            yield f"{_is(each, wording.spoken(found.value, each.is_rate), summary)} ({doubt})."
        else:
            yield f"{_is(each, phrases.about(found, each.is_rate), summary)}."


def against_baseline(variant: Variant) -> Iterator[str]:
    both = variant.summary, variant.baseline
    for each in told(variant.summary, variant.criterion.name):
        now, before = (phrases.estimate_in(summary, each.name) for summary in both)
        change, figure = variant.difference(each.name), wording.spoken(now.value, each.is_rate)
        if not now.known:
            yield f"{phrases.title_of(each)}: {phrases.unmeasured(each)}."
        elif not before.known:
            yield f"{_is(each, figure, *both)}, with nothing to compare."
        elif change.excludes_zero:
            figure, was = wording.spoken_apart([now.value, before.value], each.is_rate)
            yield f"{_is(each, figure, *both)}, {'up' if change.value > 0 else 'down'} from {was}."
        else:
            doubt = phrases.doubt(variant.summary, each) or "no clear change"
            yield f"{_is(each, figure, *both)} ({doubt})."
