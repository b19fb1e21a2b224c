"""What is written, where, and what is refused."""

import os
import subprocess
import sys
from dataclasses import replace

import matplotlib
import pypdf
import pytest

from balance import report
from balance.core.measures import ABSENT
from balance.errors import InputError, RunError
from balance.report import paper
from tests.report import outlines
from tests.report.planted import ABOUT, LOSS, RACE, TIMEOUT, WIN, runs, scenario, summary

PNG = b"\x89PNG"
NAME = "Склеп $1 or $2"


@pytest.fixture(scope="module")
def outline():
    columns = {"outcome": runs(WIN, 3, LOSS, 5, TIMEOUT, 2), "winner": runs(0, 3, 1, 5, ABSENT, 2)}
    about = replace(ABOUT, version="0.0.9")
    return replace(
        outlines.of_simulation(summary(10, columns, scenario(RACE)), about), warnings=[NAME]
    )


@pytest.fixture(scope="module")
def pdf(outline, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "new folder" / "отчёт.PDF"
    paper.save(outline, path)
    return path


def test_the_pdf_is_selectable_text_and_no_pictures(pdf):
    pages = pypdf.PdfReader(pdf).pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    assert NAME in texts[0]
    assert all("Strategy bold · 10 games · seed 7" in text for text in texts)
    assert not any(page.images for page in pages)
    for words in (ABOUT.command, "players = 2", "balance 0.0.9", "true figure"):
        assert words in texts[-1]
    assert all(f"balance replay crypt.py --index {first}" in texts[-1] for first in (0, 3, 8))


def test_the_same_bytes_whatever_the_users_settings_which_are_kept(outline, pdf, tmp_path):
    own = {"text.usetex": True, "font.size": 30, "savefig.bbox": "tight", "pdf.fonttype": 3}
    with matplotlib.rc_context(own):
        paper.save(outline, tmp_path / "again.pdf")
        assert {key: matplotlib.rcParams[key] for key in own} == own
    assert (tmp_path / "again.pdf").read_bytes() == pdf.read_bytes()
    assert "/CreationDate" not in pypdf.PdfReader(pdf).metadata


def test_a_png_a_folder_and_a_notebook(outline, tmp_path):
    paper.save(outline, tmp_path / "one.png")
    paper.save(outline, f"{tmp_path}/v1.2/")
    written = {path.relative_to(tmp_path).as_posix(): path for path in tmp_path.rglob("*.png")}
    assert set(written) == {"one.png", "v1.2/outcome.png", "v1.2/length.png", "v1.2/warnings.png"}
    assert all(path.read_bytes().startswith(PNG) for path in written.values())
    assert paper.figures(outline)["length"]._repr_png_() == written["v1.2/length.png"].read_bytes()


def test_a_game_with_no_board_gets_its_deck_or_a_sentence():
    with_deck, without = (outlines.of_boards(scenario(RACE, cards=n), ABOUT) for n in (3, 0))
    assert "3 cards, of 3 kinds" in [
        text.get_text() for text in paper.figures(with_deck)["deck"].texts
    ]
    assert "no board" in paper.figures(without)["board"].texts[0].get_text()


def test_a_failed_write_leaves_the_old_file_and_no_scraps(outline, tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    old = tmp_path / "old.png"
    old.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(RunError, match="No space left"):
        paper.save(outline, old)
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(old, b"old")]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("report.svg", r"cannot be a '\.svg' file"),
        ("file/report.pdf", "is not a folder"),
        ("file", "is not a folder"),
        ("folder.pdf", "it is a folder"),
        ("x" * 300 + ".pdf", "cannot be written"),
        ("new/" + "x" * 300 + ".pdf", "cannot be written"),
    ],
)
def test_a_place_that_will_not_do_is_refused(tmp_path, name, reason):
    (tmp_path / "file").touch()
    (tmp_path / "folder.pdf").mkdir()
    with pytest.raises(InputError, match=reason):
        report.claim_report(tmp_path / name)


def test_checking_a_place_creates_nothing(tmp_path):
    for name in ("a/b/report.pdf", "report.png", "figures"):
        report.claim_report(tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_the_words_load_without_matplotlib_or_pandas():
    code = "import sys, balance.report; print({'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
