import json
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from balance.cli.main import run

# Seeded, and with no deadline, since a first call may compile.
settings.register_profile(
    "balance",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
)
settings.load_profile("balance")

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give each game's tests to one worker, so that the two games compile side by side, once."""
    for item in items:
        name = item.nodeid.replace("solver", "dungeon")
        games = [game for game in ("zombies", "dungeon") if game in name]
        if games and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(games[0]))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Runs `balance ...` in this process, in a folder that has the manual's examples."""
    for example in EXAMPLES.glob("*.*"):
        shutil.copy(example, tmp_path)
    monkeypatch.chdir(tmp_path)

    def call(line):
        capfd.readouterr()
        status = run(shlex.split(line))
        return Ran(status, *capfd.readouterr())

    return call
