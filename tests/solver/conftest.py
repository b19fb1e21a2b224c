from dataclasses import replace

import pytest

from balance.games.dungeon.solver import store
from balance.games.dungeon.strategies import perfect


@pytest.fixture(autouse=True)
def shelf(tmp_path, monkeypatch):
    """An empty folder for solved levels. Compiled code stays where it is."""
    folder = tmp_path / "solved"
    monkeypatch.setattr(store, "CACHE", replace(store.CACHE, name=str(folder)))
    perfect._book.cache_clear()
    return folder
