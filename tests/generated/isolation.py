"""Compares programs in another process, so that a crash or a hang is one more finding."""

import logging
import multiprocessing
import signal
import tempfile

from tests.generated.comparison import Disagreement, Verdict, compare
from tests.generated.expressions import INPUTS

PROGRAMS_PER_PROCESS = 50
"""Machine code is never unloaded, so a process is replaced before it grows large."""


class Isolated:
    """A context manager whose `compare` outlives whatever a program does."""

    def __init__(self, patience=180.0):
        self.patience = patience
        self._process = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._stop()

    def compare(self, program, inputs=INPUTS):
        if self._process is None:
            self._start()
        self._pipe.send((program, inputs))
        n, plain = None, "not run"
        try:
            while self._pipe.poll(self.patience):
                message = self._pipe.recv()
                if isinstance(message, Verdict):
                    self._compared += 1
                    if self._compared == PROGRAMS_PER_PROCESS:
                        self._stop()
                    return message
                n, plain = message
            kind, compiled = "hung", f"no answer in {self.patience:g} seconds"
        except (EOFError, ConnectionError):
            self._process.join()
            kind, compiled = "crashed", f"the process ended with status {self._process.exitcode}"
        self._stop()
        return Verdict(disagreement=Disagreement(program, kind, n, plain, compiled))

    def _start(self):
        context = multiprocessing.get_context("spawn")
        self._folder = tempfile.TemporaryDirectory()
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(theirs, self._folder.name), daemon=True
        )
        self._process.start()
        self._compared = 0
        theirs.close()

    def _stop(self):
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._folder.cleanup()
            self._process = None


def _serve(pipe, folder):
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this
    logging.getLogger("balance").setLevel(logging.ERROR)
    tempfile.tempdir = folder  # so that a crash leaves no files behind
    while True:
        program, inputs = pipe.recv()
        pipe.send(compare(program, inputs, lambda n, plain: pipe.send((n, plain))))
