import contextlib

import pytest

from balance.engine.playing import Engine
from tests.running.local_cluster import Cluster


@pytest.fixture
def played(monkeypatch):
    """The first game and the count of each chunk played in this process."""
    chunks, play = [], Engine.play

    def noted(self, seed, first, count, stop=None):
        chunks.append((first, count))
        return play(self, seed, first, count, stop)

    monkeypatch.setattr(Engine, "play", noted)
    return chunks


@pytest.fixture
def out(tmp_path):
    return tmp_path / "мой run"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)
