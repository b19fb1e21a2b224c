import pytest

from balance.inputs import read_baseline


@pytest.fixture(scope="session")
def zombies():
    return read_baseline("zombies").scenario


@pytest.fixture(scope="session")
def dungeon():
    return read_baseline("dungeon").scenario


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a new working folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(
            content if isinstance(content, bytes) else content.encode(encoding)
        )
        return name

    return write
