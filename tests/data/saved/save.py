"""Saves `study.toml` in the present format: `python tests/data/saved/save.py`.

Once a format has been released, its folder is never made again: it proves that old runs still open.
"""

import json
from pathlib import Path

import balance
from balance.running.saved.folder import FORMAT_VERSION

if __name__ == "__main__":
    here = Path(__file__).parent
    folder = here / f"format-{FORMAT_VERSION}"
    if folder.exists():
        raise SystemExit(f"{folder} exists. Delete it only if that format was never released.")
    result = balance.batch(here / "study.toml", out=folder / "runs")
    printed = json.dumps(result.to_dict()) + "\n"
    (folder / "printed.json").write_text(printed, encoding="utf-8")
    for lock in folder.rglob(".lock"):
        lock.unlink()
