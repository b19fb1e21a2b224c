"""A cluster with another version of Dask.

Two versions cannot be installed here, so its processes are made to give another number, and to
fail as 2024.8 and later versions do with each other.
"""

import contextlib
import re

import pytest

import balance
from balance import InputError
from tests.running.local_cluster import Cluster
from tests.running.support import PIG, figures, start

distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.slow]

OTHER = """import os, distributed
distributed.__version__ = "2001.1.0"
"""
TURNS_CLIENTS_AWAY = """
identity, versions = distributed.Scheduler.identity, distributed.versions.get_package_info
distributed.versions.get_package_info = lambda names: versions(names) | {"distributed": "2001.1.0"}
def refuse(self, *arguments, **options):
    if os.path.exists("refusing"):
        raise TypeError("unexpected keyword argument")
    return identity(self, *arguments, **options)
distributed.Scheduler.identity = refuse
"""
DIES_OF_A_TASK = "distributed.Worker.execute = lambda *arguments, **options: os._exit(0)\n"


@pytest.fixture
def starting_with(tmp_path):
    def write(code):
        (tmp_path / "sitecustomize.py").write_text(OTHER + code, encoding="utf-8")
        return {"first_on_path": tmp_path}

    return write


def naming(who):
    return f"This machine has Dask {re.escape(distributed.__version__)}, but {who} has 2001.1.0"


@pytest.mark.filterwarnings("ignore:Mismatched versions")
def test_a_scheduler_that_turns_us_away_has_its_version_named(tmp_path, starting_with):
    with contextlib.ExitStack() as stack:
        other = Cluster(tmp_path, stack, **starting_with(TURNS_CLIENTS_AWAY))
        (tmp_path / "refusing").touch()
        command = start("simulate", PIG, "--scheduler", other.address)
        _, said = command.communicate()
    assert command.returncode == 2
    assert re.search(naming("the scheduler"), said)
    assert len(said.splitlines()) == 1


def test_a_worker_that_dies_of_a_task_has_its_version_named(cluster, starting_with, out):
    cluster.keep(0)
    address = cluster.keep(1, **starting_with(DIES_OF_A_TASK))
    with pytest.raises(InputError, match=naming(r"the worker tcp://\S+")):
        balance.simulate(PIG, scheduler=address, out=out)
    assert not out.exists()


def test_another_version_that_works_is_used(cluster, starting_with):
    cluster.keep(0)
    there = balance.simulate(PIG, games=100, scheduler=cluster.keep(1, **starting_with("")))
    assert figures(there) == figures(balance.simulate(PIG, games=100))
