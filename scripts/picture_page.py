"""Takes the README's picture of the page with dials. It needs Chromium on the PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "page.png"
SERVE = [sys.executable, "-m", "balance", "serve", "zombies", "--no-browser", "--out"]


def take(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 830})
        page.goto(address)
        page.get_by_label("Increase Zombie").click(click_count=3)
        page.get_by_text("Verdict:").wait_for(timeout=300_000)
        page.wait_for_timeout(500)
        page.screenshot(path=PICTURE)


with (
    tempfile.TemporaryDirectory() as folder,
    subprocess.Popen([*SERVE, folder], stdout=subprocess.PIPE, text=True) as server,
):
    try:
        take(server.stdout.readline().strip())
    finally:
        server.terminate()
