"""A real scheduler and real workers, started here on the loopback address."""

import json
import os
import subprocess
import sys

import pytest

from tests.running.support import wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """Its processes have a folder of their own, so they cannot find a test's files by name."""

    def __init__(self, folder, stack, **options):
        distributed = pytest.importorskip("distributed")
        self.folder, self._stack, self.workers = folder, stack, []
        file = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "--port", "0", "--scheduler-file", file, **options
        )
        wait_until(
            lambda: file.exists() and file.read_bytes().strip().endswith(b"}"), self.scheduler
        )
        self.address = json.loads(file.read_bytes())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def _start(self, *arguments, first_on_path=None):
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        if first_on_path:
            paths = [str(first_on_path), os.environ.get("PYTHONPATH")]
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, cwd=self.folder, env=environment, **quiet)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def keep(self, count, **options):
        """Start or kill workers until there are this many."""
        self.workers = [each for each in self.workers if each.poll() is None]
        while len(self.workers) > count:
            self.workers.pop().kill()
        own = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        while len(self.workers) < count:
            self.workers.append(self._start("worker", self.address, *own, **options))
        wait_until(lambda: len(self.client.nthreads()) == count, *self.workers)
        return self.address
