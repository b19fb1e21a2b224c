"""The manual's commands run, its links lead somewhere, and its generated pages are current."""

import re
from pathlib import Path

import pytest

from balance.experiments import request
from balance.experiments.fit import plan as fit_plan
from balance.experiments.tune import plan, search
from scripts import write_reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "reports" / "README.md"]
RUN = ["README.md", "docs/walkthrough.md", "docs/questions.md", "docs/own-game.md"]
RUN += ["docs/strategies.md", "docs/python.md", "docs/playtests.md", "docs/cards.md"]
RUN += ["docs/competitive.md", "docs/learning.md", "docs/choices.md"]


def blocks(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```(console|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", RUN)
def test_the_commands_and_the_code_run(page, cli, monkeypatch):
    """As written, but for the default number of games."""
    monkeypatch.setattr(request, "DEFAULT_GAMES", 1000)
    monkeypatch.setattr(plan, "DEFAULT_GAMES", 1000)
    monkeypatch.setattr(fit_plan, "DEFAULT_GAMES", 100)
    monkeypatch.setattr(search, "_FEWEST_FINAL_GAMES", 10_000)
    ran = 0
    for language, text in blocks(page):
        if language == "python":
            exec(compile(text, page, "exec"), {"__name__": "__main__"})
        for line in re.findall(r"^(?:balance|scripts/run) (\w[^#\n]*)", text, re.MULTILINE):
            if line.startswith("serve"):  # it would never end
                continue
            is_narrow = re.search(r"--target \w+=[\d.]+%?( |$)", line)  # too narrow for 1,000 games
            result = cli(line + f" -n {100 if '.py' in line else 10}k" * bool(is_narrow))
            assert result.status == 0, f"{line}\n{result.out}\n{result.err}"
        ran += 1
    assert ran


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [
        page.name for page in (ROOT / "docs").glob("*.md") if f"docs/{page.name}" not in readme
    ] == []


def test_the_generated_pages_are_current():
    for path, text in write_reference.pages().items():
        assert path.read_text(encoding="utf-8") == text, "run scripts/write_reference.py"
