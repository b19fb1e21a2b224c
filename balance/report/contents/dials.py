"""A sweep's scenarios, each with its figures, for a reader to pick from."""

from collections.abc import Sequence

from balance.analysis import wording
from balance.analysis.comparison import Compared, Variant
from balance.analysis.estimates import Estimate
from balance.analysis.rivalry import spread
from balance.engine.schema import Statistic
from balance.report import scales
from balance.report.contents import chosen, room, side_effects, sweep
from balance.report.outline import Dial, Dials, Reading
from balance.report.words import comparison as words
from balance.report.words import phrases

_SEAT_GAP = "seat_gap"


def of(comparison: Compared) -> Dials | None:
    """None but for a sweep on a screen."""
    if comparison.kind != "sweep" or not room.is_screen() or not words.swept(comparison.variants):
        return None
    grid = sweep.read(comparison)
    dials = [
        Dial(phrases.capital(grid.name(key)), grid.labels(at), sweep.is_numeric(values))
        for at, (key, values) in enumerate(grid.axes.items())
    ]
    places = [{value: at for at, value in enumerate(dial.values)} for dial in dials]
    statistics = _statistics(comparison.variants, grid.criterion.name)
    readings = [
        _reading(variant, [places[at][value] for at, value in enumerate(point)], statistics)
        for point, variant in sorted(grid.points.items(), key=lambda pair: not pair[1].is_same)
    ]
    summaries = [each.summary for each in comparison.variants]
    ends = (end for each in readings for end in each.level[:3])
    rivalry = comparison.variants[0].rivalry
    note = "The seats' figures are with" if rivalry else "With"
    note += f" {phrases.who(*(each.scenario for each in summaries))}. "
    note += "A change is from the baseline, on the same games."
    if (count := comparison.variants[0].comparisons) > 1:
        note += f" The changes' intervals are widened so that all {count:,} hold together."
    titles = [phrases.title_of(each, *summaries) for each in statistics]
    is_rate = statistics[0].is_rate
    if rivalry:
        titles[:0] = ["Gap between the rivals", *(f"Rival {each}" for each in rivalry.after.names)]
        is_rate = True
    return Dials(dials, titles, readings, scales.level(ends, is_rate), note)


def _reading(variant: Variant, place: Sequence[int], statistics: Sequence[Statistic]) -> Reading:
    """Led by the rivals, if the verdict rests on them."""
    level = phrases.estimate_in(variant.summary, statistics[0].name)
    figures = [_figures(variant, each) for each in statistics]
    if rivalry := variant.rivalry:
        level, closing = spread(rivalry.after.strengths), rivalry.closing
        widening = Estimate(-closing.value, -closing.high, -closing.low, closing.count)
        pairs = zip([level, *rivalry.after.strengths], [widening, *rivalry.changes], strict=True)
        figures[:0] = [_rate(*pair) for pair in pairs]
    return Reading(place, level, variant.verdict_for_table.told, figures)


def _rate(level: Estimate, change: Estimate) -> list[str]:
    own = [show(level, True) for show in (wording.value, wording.interval)]
    return own + [show(change, True) for show in (wording.change, wording.change_interval)]


def _statistics(variants: Sequence[Variant], judged: str) -> list[Statistic]:
    main = next(each.summary.statistic(judged) for each in variants if each.summary.has(judged))
    asked = [*words.gaps_judged(words.swept(variants)), *chosen.among(variants)]
    if variants[0].judges_fairness and variants[0].summary.has(_SEAT_GAP):
        asked.insert(0, variants[0].summary.statistic(_SEAT_GAP))
    every = [main, *asked, *side_effects.main_statistics(variants, asked)]
    return list({each.name: each for each in every}.values())


def _figures(variant: Variant, statistic: Statistic) -> list[str]:
    is_paired = variant.baseline.has(statistic.name)
    change = chosen.change(variant, statistic) if is_paired else [wording.NOTHING] * 2
    return [*phrases.figures(variant.summary, statistic), *change]
