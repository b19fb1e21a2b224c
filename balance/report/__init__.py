"""Every report is one `Outline` of plain data.

`words` computes its sentences and `contents` chooses its charts. `terminal`, `html` and `paper`
draw it, and only `paper` loads matplotlib.
"""

from balance.report.about import About
from balance.report.forms import claim_report
from balance.report.outline import Outline
from balance.report.spreadsheet import claim_table
from balance.report.text_boards import board_text
from balance.report.words.comparison import comparison_findings
from balance.report.words.simulation import findings
from balance.report.words.trouble import (
    cautions,
    collapse,
    collapse_of_variant,
    slip_warnings,
    too_few_games,
    unplayable_warnings,
)
from balance.report.words.tuning import tuning_findings

__all__ = [
    "About",
    "Outline",
    "board_text",
    "cautions",
    "claim_report",
    "claim_table",
    "collapse",
    "collapse_of_variant",
    "comparison_findings",
    "findings",
    "slip_warnings",
    "too_few_games",
    "tuning_findings",
    "unplayable_warnings",
]
