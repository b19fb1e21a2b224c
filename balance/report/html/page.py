"""An outline as one HTML file, which holds its own scripts and fetches nothing."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from balance import files
from balance.report.html import dials, replay, vega
from balance.report.html.markup import macros
from balance.report.html.packing import Pack, encoded
from balance.report.html.parts import Parts
from balance.report.html.shortening import shortened
from balance.report.outline import FULL, Outline, Panel
from balance.report.words import phrases

MOST_BYTES = 3_000_000
_MOST_ROWS = (4000, 1500, 600, 200, 60, 16, 4)
"""What is tried in turn, when the whole is too large."""
_HERE = Path(__file__).parent
_LIBRARIES = ("vega.min.js", "vega-lite.min.js")
_SCRIPTS = ("tips", "tables", "figures", "dials", "replay", "start")
"""They share one scope, in this order."""


def save(outline: Outline, path: files.StrPath) -> None:
    files.write(path, as_page(outline))


def as_page(outline: Outline) -> bytes:
    """Under `MOST_BYTES`, if leaving things out can do it. One outline always gives the same."""
    page = _written(outline)
    for most in _MOST_ROWS:
        if len(page) < MOST_BYTES:
            break
        page = _written(shortened(outline, most))
    return page


def _written(outline: Outline) -> bytes:
    pack = Pack()
    pack.add(vega.CONFIG)
    parts, html = Parts(pack), macros("page")
    sections = [(each.heading, _panels(each.panels, parts)) for each in outline.sections]
    if outline.dials:
        sections.insert(0, ("Pick a scenario", dials.drawn(outline.dials, pack)))
    story = outline.narration
    if outline.opening:
        sections.insert(0, ("", _panels(outline.opening, parts)))
    if story:
        sections.insert(0, ("Turn by turn", replay.drawn(story, parts)))
    findings = outline.findings_to_tell([story.ending] if story else [])
    failure = findings.pop(0) if outline.failed else ""
    lead = [
        parts.chart(outline.headlines) if outline.headlines else "",
        html.messages("warnings", [failure] if failure else []),
        parts.placed("cautions", html.messages("findings", findings)),
        parts.placed("cautions", html.messages("warnings", outline.warnings, "Warning: ")),
        parts.placed("cautions", html.messages("notes", outline.notes)),
    ]
    scripts = _scripts()
    page = html.page(
        outline,
        kind=" · ".join(filter(None, [outline.kind, phrases.table_sizes(outline.seats)])),
        lead=lead,
        sections=[(heading, content) for heading, content in sections if content],
        packed=pack.as_text(),
        style=_read("report.css"),
        licence=_read("vendor/LICENSE.txt"),
        scripts=scripts,
        policy=_policy(scripts),
    )
    return encoded(page)


def _panels(panels: Sequence[Panel], parts: Parts) -> str:
    drawn = [(panel, panel.span < FULL, parts.chart(panel.chart)) for panel in panels]
    return macros("page").panels(drawn) if drawn else ""


def _read(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _scripts() -> list[str]:
    ours = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    return [*(_read(f"vendor/{name}") for name in _LIBRARIES), ours]


def _policy(scripts: Sequence[str]) -> str:
    """Nothing may be fetched, and only these scripts run. Vega compiles its expressions."""
    digests = (base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in scripts)
    allowed = " ".join(f"'sha256-{each.decode()}'" for each in digests)
    return (
        f"default-src 'none'; script-src {allowed} 'unsafe-eval'; style-src 'unsafe-inline'; "
        "base-uri 'none'; form-action 'none'"
    )
