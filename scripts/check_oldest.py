"""Installs the oldest version that pyproject.toml allows of every dependency, and tests on those.

python scripts/check_oldest.py [PYTEST ARGUMENTS]

Run it with the oldest Python that the project allows: old libraries have no wheels for a new one.
"""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def oldest_versions() -> list[str]:
    """A pin for each dependency that a user may install."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = []
    for requirement in project["dependencies"] + project["optional-dependencies"]["cluster"]:
        found = re.match(r"([\w.-]+)>=([\d.]+)", requirement)
        if not found:
            sys.exit(f"pyproject.toml must give the oldest version of {requirement}: NAME>=VERSION")
        pins.append(f"{found[1]}=={found[2]}")
    return pins


def main(pytest_arguments: list[str]) -> None:
    pins = oldest_versions()
    print("Testing on", *pins, flush=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        venv.create(folder / "env", with_pip=True)
        python = folder / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"

        def run(*arguments: str | Path) -> None:
            if status := subprocess.run([python, "-m", *arguments], cwd=ROOT).returncode:
                sys.exit(status)

        run("pip", "install", "--quiet", "--only-binary=:all:", *pins, "--editable", ".[test]")
        run("pytest", "--quiet", "--numprocesses=auto", "--dist=loadgroup", *pytest_arguments)
        for game in ("zombies", "dungeon"):
            reports = [f"--report={folder / game}.{kind}" for kind in ("pdf", "png")]
            run("balance", "simulate", game, "-n", "10000", *reports)
    print("On the oldest versions, it works.")


if __name__ == "__main__":
    main(sys.argv[1:])
