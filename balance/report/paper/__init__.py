"""Draws an outline with matplotlib: as a PDF, as one picture, or as a picture a figure.

`layout` gives each chart a form that can be measured and drawn, and `pages` places them.
"""

from matplotlib.figure import Figure

from balance import files
from balance.report.forms import form_of, output_of
from balance.report.outline import Outline
from balance.report.paper import export, pages
from balance.report.paper.layout import lay_out


def figures(outline: Outline) -> dict[str, Figure]:
    """Each figure by itself, under a short name, in the report's order."""
    return pages.figures(lay_out(outline))


def save(outline: Outline, path: files.StrPath) -> None:
    """Write `x.pdf` as a document, `x.png` as one page, or a PNG a figure into a folder."""
    files.ledger().check(path, output_of(path))
    form = form_of(path)
    if form == "pdf":
        files.write(path, export.pdf(pages.pages(lay_out(outline)), outline.title))
    elif form == "png":
        files.write(path, export.png(pages.overview(lay_out(outline))))
    else:
        drawn = figures(outline)
        for name, figure in drawn.items():
            files.write(files.named(path) / f"{name}.png", export.png(figure))
        outdated = files.named(path) / f"{pages.WARNINGS}.png"
        if pages.WARNINGS not in drawn and export.is_our_png(files.peek(outdated)):
            files.remove(outdated)
