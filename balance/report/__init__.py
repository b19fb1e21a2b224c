"""Findings in words, and documents of figures. Only making a document loads matplotlib.

`words` computes the sentences, `contents` chooses each document's figures, `charts` draws them,
and `pages` lays them out.
"""

from balance.report.about import About
from balance.report.document import (
    Document,
    boards_document,
    comparison_document,
    simulation_document,
    solution_document,
    story_document,
    tuning_document,
)
from balance.report.forms import claim_report
from balance.report.spreadsheet import claim_table
from balance.report.terminal import board_text
from balance.report.words.comparison import comparison_findings
from balance.report.words.simulation import findings
from balance.report.words.trouble import cautions
from balance.report.words.tuning import tuning_findings

__all__ = [
    "About",
    "Document",
    "board_text",
    "boards_document",
    "cautions",
    "claim_report",
    "claim_table",
    "comparison_document",
    "comparison_findings",
    "findings",
    "simulation_document",
    "solution_document",
    "story_document",
    "tuning_document",
    "tuning_findings",
]
