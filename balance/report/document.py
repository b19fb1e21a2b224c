"""The documents. matplotlib is imported inside the functions, so importing this is quick."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from balance import files
from balance.report.forms import form_of, output_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from balance.analysis.comparison import Comparison
    from balance.analysis.story import Story
    from balance.analysis.summary import Summary
    from balance.analysis.tuning import Tuning
    from balance.core.solution import Solution
    from balance.engine.scenario import Scenario
    from balance.report.about import About
    from balance.report.outline import Outline


@dataclass(frozen=True)
class Document:
    """A report, ready to be drawn."""

    outline: Outline = field(repr=False)

    def figures(self) -> dict[str, Figure]:
        """Each figure by itself, under a short name, in the document's order."""
        from balance.report import pages

        return pages.figures(self.outline)

    def save(self, path: files.StrPath) -> None:
        """Write `x.pdf` as a document, `x.png` as one page, or a PNG a figure into a folder."""
        from balance.report import export, pages

        files.ledger().check(path, output_of(path))
        form, place = form_of(path), files.named(path)
        if form == "pdf":
            files.write(place, export.pdf(pages.pages(self.outline), self.outline.title))
        elif form == "png":
            files.write(place, export.png(pages.overview(self.outline)))
        else:
            for name, figure in self.figures().items():
                files.write(place / f"{name}.png", export.png(figure))


def simulation_document(summary: Summary, about: About) -> Document:
    from balance.report.contents import simulation

    return Document(simulation.outline(summary, about))


def comparison_document(comparison: Comparison, about: About) -> Document:
    from balance.report.contents import comparison as contents

    return Document(contents.outline(comparison, about))


def tuning_document(tuning: Tuning, about: About) -> Document:
    from balance.report.contents import tuning as contents

    return Document(contents.outline(tuning, about))


def story_document(story: Story, about: About) -> Document:
    from balance.report.contents import story as contents

    return Document(contents.outline(story, about))


def boards_document(scenario: Scenario, about: About) -> Document:
    from balance.report.contents import boards

    return Document(boards.outline(scenario, about))


def solution_document(scenario: Scenario, solution: Solution, about: About) -> Document:
    from balance.report.contents import solution as contents

    return Document(contents.outline(scenario, solution, about))
