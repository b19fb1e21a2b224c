from pathlib import Path

import pytest

import balance

HERE = Path(__file__).parent
DOORS = HERE / "doors.py"


@pytest.fixture(scope="session")
def doors_player(tmp_path_factory):
    """The file of a player who opens the best door, and what `learn` said of it."""
    path = tmp_path_factory.mktemp("players") / "дверь 1.player"
    return path, balance.learn(DOORS, games=30_000, save=path)
