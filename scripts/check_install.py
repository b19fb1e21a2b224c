"""Installs the package as a user would, outside the checkout, and has the command make reports.

python scripts/check_install.py          from a wheel
python scripts/check_install.py git      from this repository's git URL
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main(from_git: bool) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "мои игры 1"
        venv.create(folder / "env", with_pip=True)
        tools = folder / "env" / ("Scripts" if os.name == "nt" else "bin")

        def run(tool: str, *arguments: str | Path) -> None:
            subprocess.run(
                [tools / tool, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL
            )

        if from_git:
            run("python", "-m", "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")
        else:
            run("python", "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT)
            run("python", "-m", "pip", "install", "--quiet", *folder.glob("*.whl"))
        run("python", "-m", "balance", "--version")
        run("balance", "new", "моя игра")
        for game in ("zombies", "dungeon", "моя игра.py"):
            run("balance", "simulate", game, "-n", "1000", "--report", "отчёт 1.pdf")
            report = folder / "отчёт 1.pdf"
            if not report.read_bytes().startswith(b"%PDF"):
                sys.exit(f"{game}: the report is not a PDF")
            report.unlink()
        if not any((folder / "env").rglob("site-packages/balance/py.typed")):
            sys.exit("py.typed was not installed")
    print("Installed, it works.")


if __name__ == "__main__":
    main(from_git=sys.argv[1:] == ["git"])
