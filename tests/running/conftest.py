import pytest

from balance.engine.playing import Engine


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
