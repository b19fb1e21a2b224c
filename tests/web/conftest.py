import pytest

from tests.web.served import Served


@pytest.fixture(scope="module")
def wall_page(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("wall"), "wall.py -n 40000") as served:
        yield served


@pytest.fixture
def wall(wall_page):
    return wall_page.reset()
