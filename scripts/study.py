"""What the studies share: writing one's PDF, key picture and findings into `reports/`."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from pypdf import PdfWriter

from balance.report.paper import export

REPORTS = Path(__file__).parent.parent / "reports"


def rate(result: Any) -> str:
    low, high = result.win_rate_ci
    if not result.wins:
        return f"under {high:.2%}"
    return f"{result.win_rate:.1%} ± {50 * (high - low):.1f}"


def points(variant: Any) -> str:
    low, high = variant.difference_ci
    if low == high:
        return ""
    return f"{100 * variant.difference:+.1f} ± {50 * (high - low):.1f}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def publish(
    name: str, title: str, findings: Sequence[str], key: Figure, results: Sequence[Any]
) -> None:
    """The PDF is the results' own reports, one after another."""
    REPORTS.mkdir(exist_ok=True)
    document = PdfWriter()
    with tempfile.TemporaryDirectory() as folder:
        for number, result in enumerate(results):
            result.report(part := Path(folder) / f"{number}.pdf")
            document.append(part)
        document.add_metadata({"/Title": title})
        document.write(REPORTS / f"{name}.pdf")
    (REPORTS / f"{name}.png").write_bytes(export.png(key))
    script = f"scripts/study_{name.replace('-', '_')}.py"
    source = (
        f"Written by `{script}`. After ± comes the half-width of a 95% interval, in points. "
        f"[The full report]({name}.pdf) gives the command behind each part."
    )
    text = "\n\n".join([f"# {title}", *findings, f"![The key figure]({name}.png)", source])
    (REPORTS / f"{name}.md").write_text(text + "\n", encoding="utf-8", newline="\n")


def span(figures: Mapping[str, Any], name: str) -> str:
    """A share among a result's JSON, in points."""
    low, high = figures[f"{name}_ci"]
    return f"{100 * figures[name]:z.1f} ± {50 * (high - low):.1f}"


def decisions_table(choices: Sequence[Any]) -> str:
    """Of the decisions that came up, under each result's strategy."""
    header, rows = ["Decision"], {}
    for result in choices:
        header += [f"`{result.strategy}`: lost at random", "Verdict"]
        for each in result.decisions:
            cells = [span(each, "worth"), each["verdict"]] if each["per_game"] else ["", ""]
            rows.setdefault(each["name"], []).extend(cells)
    return table(header, [[f"`{name}`", *cells] for name, cells in rows.items() if any(cells)])


def tension_table(tensions: Sequence[Any]) -> str:
    shares = {
        "win_rate": "Games won, %",
        "decided_at": "Decided at, % of a typical game",
        "foregone_share": "Played after that, % on average",
        "comeback_rate": "Comebacks, % of wins",
        "deal_share": "Settled by the deal, %",
    }
    found = [each.to_dict() for each in tensions]
    rows = [[title, *(span(each, name) for each in found)] for name, title in shares.items()]
    rows.append(["Changes of lead in a game", *(f"{each['lead_changes']:.1f}" for each in found)])
    errors = (f"{100 * each['calibration_error']:.1f}" for each in found)
    rows.append(["The forecast is out by, in points", *errors])
    return table(["", *(f"`{each.strategy}`" for each in tensions)], rows)


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {each}" for each in lines)
