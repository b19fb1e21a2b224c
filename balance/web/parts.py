"""The parts of the bulletin, as the page's scripts read them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from balance import inputs
from balance.errors import InputError
from balance.experiments.commandline import typed
from balance.experiments.result import as_json
from balance.inputs.dials import Dial
from balance.inputs.strategies import STRATEGY
from balance.inputs.text_files import MOST_BYTES
from balance.report import charts, palette
from balance.report.contents.glance import Glance
from balance.report.html import plots, vega
from balance.report.words.phrases import capital
from balance.web import dropping, takeaways, tuning
from balance.web.bench import TABLE_SIZE, Bench
from balance.web.design import Design, History, Version
from balance.web.live import Live

_CURVE_HEIGHT = 140


def _text(value: Any) -> str:
    return "" if value is None else typed(value)


def of_the_game(bench: Bench) -> dict[str, Any]:
    game = bench.start.game
    return {
        "title": game.title or game.name,
        "is_competitive": game.competitive,
        "notes": bench.request.notes,
        "uses": dropping.uses(bench.start),
        "sheets": takeaways.sheets(bench),
        "most_bytes": MOST_BYTES,
    }


def of_the_design(bench: Bench, history: History) -> dict[str, Any]:
    """`dials` changes seldom, and `values` with every edit."""
    design = history.design
    scenario = bench.scenario(design)
    dials = bench.dials(scenario)
    baseline = {each.key: _text(each.value) for each in bench.dials(bench.baseline(design))}
    values = {each.key: _text(each.value) for each in dials}
    return {
        "dials": [_dial(bench, each) for each in dials],
        "knobs": list(tuning.knobs_of(dials, scenario.settings.impact_keys()).items()),
        "values": {
            "now": values,
            "was": {key: baseline.get(key) for key in values if values[key] != baseline.get(key)},
            "hints": {each.key: _text(each.in_force) for each in dials if each.value is None},
            "about": {each.key: each.description for each in dials if each.kind == "strategy"},
            "refused": dict(history.refused),
            "can_undo": bool(history.earlier or history.refused),
            "can_redo": bool(history.later),
            "changes": _words(bench, design, design.now),
        },
        "question": history.question,
    }


def _dial(bench: Bench, dial: Dial) -> dict[str, Any]:
    fixed = ("key", "group", "entry", "label", "kind", "low", "high", "is_optional")
    return {name: getattr(dial, name) for name in fixed} | {
        "description": "" if dial.kind == "strategy" else dial.description,
        "choices": list(map(_text, dial.choices)),
        "is_fraction": dial.kind == "number" and dial.high is not None and dial.high <= 1,
        "is_locked": bench.is_locked(dial.key),
        "is_deck": dial.is_count,
        "is_at_top": dial.key == TABLE_SIZE or (dial.key == STRATEGY and dial.kind == "strategy"),
        "is_of_strategy": bool(bench.side_of(dial.key)),
    }


def _words(bench: Bench, design: Design, version: Version) -> Sequence[str]:
    try:
        found = inputs.differences_in_words(bench.baseline(design), bench.scenario(design, version))
    except InputError:  # a named version that the baseline's files no longer allow
        return list(version.changes)
    return list(map(capital, found))


def of_the_answers(bench: Bench, live: Live, design: Design) -> dict[str, Any]:
    """With nothing yet for the present version, the last answer stays, and its stamp is old."""
    named = [
        {"name": name, "changes": _words(bench, design, version)}
        | {"is_now": version.changes == design.now.changes}
        | _brief(live, design, version)
        for name, version in design.named.items()
    ]
    parts: dict[str, Any] = {"versions": named}
    answer = live.answer(design, design.now)
    if answer.rounds:
        shown = _in_full(answer.glance) if answer.glance else {}
        parts["answer"] = {"error": answer.error, **shown}
    return parts


def _brief(live: Live, design: Design, version: Version) -> dict[str, Any]:
    answer = live.answer(design, version)
    if answer.glance is None:
        return {"error": answer.error}
    figures = [asdict(each) for each in answer.glance.figures]
    return {"figures": figures, "is_final": answer.is_final, "verdict": answer.glance.verdict}


def _in_full(glance: Glance) -> dict[str, Any]:
    own = ("games", "is_final", "who", "verdict", "examples")
    return {name: getattr(glance, name) for name in own} | {
        "figures": [asdict(each) for each in glance.figures],
        "cautions": [asdict(each) for each in glance.cautions],
        "aims": [asdict(each) | {"id": tuning.aim_id(each)} for each in glance.aims],
        "curve": _curve(glance),
    }


def _curve(glance: Glance) -> dict[str, Any] | None:
    panel = glance.curve
    if panel is None or not isinstance(panel.chart, charts.Multiples):
        return None
    [key], [(_, chart)] = panel.chart.keys, panel.chart.charts
    assert isinstance(key, charts.LineKey) and isinstance(chart, charts.Curves)
    named = [replace(each, label=name) for each, name in zip(chart.curves, key.names, strict=True)]
    plot = plots.curves(replace(chart, curves=named))
    lines = zip(key.names, palette.LINES, strict=False)
    return {
        "title": panel.title,
        "note": panel.note,
        "x_title": plot.x_title,
        "key": [[name, colour, vega.DASHES[dash]] for name, (colour, dash) in lines],
        "spec": as_json(plot.spec | {"config": vega.CONFIG, "height": _CURVE_HEIGHT}),
        "headings": plot.values.headings,
        "rows": plot.values.rows,
    }
