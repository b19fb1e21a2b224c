"""Sheets as the bytes of a file. The same report always gives the same bytes."""

import io
from collections.abc import Iterable

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from balance.report.paper.style import styled

_DOTS_AN_INCH = 170


def pdf(sheets: Iterable[Figure], title: str) -> bytes:
    content = io.BytesIO()
    metadata = {"Title": title, "Creator": "balance", "CreationDate": None}
    with styled(), PdfPages(content, metadata=metadata) as document:
        for sheet in sheets:
            document.savefig(sheet)
    return content.getvalue()


def png(sheet: Figure) -> bytes:
    content = io.BytesIO()
    with styled():
        sheet.savefig(content, format="png", dpi=_DOTS_AN_INCH, metadata={"Software": "balance"})
    return content.getvalue()


def is_our_png(content: bytes) -> bool:
    return b"tEXtSoftware\0balance" in content
