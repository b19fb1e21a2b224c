"""Runs a program as plain Python and compiled, and judges the two outcomes."""

import contextlib
import importlib.util
import math
import os
import re
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from balance import native
from balance.native.records import Record
from balance.native.rows import Row
from balance.native.words import WordValue
from tests.generated.expressions import INPUTS
from tests.generated.programs import Program


@dataclass(frozen=True)
class Outcome:
    """What one run raised, or else its result and each field of its state, by path."""

    error: Exception | None = None
    values: dict = field(default_factory=dict)

    def shown(self, paths):
        if self.error:
            last = traceback.extract_tb(self.error.__traceback__)[-1]
            place = f"{Path(last.filename).name}:{last.lineno}"
            return f"{type(self.error).__name__} from {place}: {self.error}"
        return ", ".join(f"{path} = {self.values[path]!r}" for path in paths)


@dataclass(frozen=True)
class Disagreement:
    """A run that broke the rule: compiled code does what Python does, or stops at a line."""

    program: Program
    kind: str
    n: int | None
    plain: str
    compiled: str

    def __str__(self):
        return (
            f"program {self.program.name}, n = {self.n}: {self.kind}\n"
            f"plain:    {self.plain}\ncompiled: {self.compiled}"
        )


@dataclass
class Verdict:
    """How one program fared. Its runs end at a refusal, or at the first disagreement."""

    runs: Counter = field(default_factory=Counter)
    """Counts of "same", "both raised" and "stopped"."""
    stops: dict[int, str] = field(default_factory=dict)
    """The message for each input at which compiled code alone stopped."""
    refusal: str | None = None
    disagreement: Disagreement | None = None


@contextlib.contextmanager
def imported(program):
    """The program as a module, with a file and a cache of compiled code that go when it does."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder).resolve() / f"program_{program.name}.py"
        path.write_text(program.text, encoding="utf-8")
        spec = importlib.util.spec_from_file_location(path.stem, path)
        module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
        try:
            with mock.patch.dict(os.environ, BALANCE_CACHE=folder), warnings.catch_warnings():
                warnings.simplefilter("ignore")  # NumPy warns of the overflows that are meant
                spec.loader.exec_module(module)
                yield module
        finally:
            del sys.modules[path.stem]


def run(main, state, n):
    try:
        result = main(state, n)
    except Exception as error:
        return Outcome(error)
    return Outcome(values={"result": result, **dict(_fields("s", state))})


def compare(program, inputs=INPUTS, before_compiled_run=lambda n, plain: None):
    """The verdict on one program, which is compiled once and run for each input."""
    verdict = Verdict()
    with imported(program) as module:
        compiled_main = native.compiled(module.main, checked=True)
        for n in inputs:
            plain = run(module.main, module.State(), n)
            before_compiled_run(n, plain.shown(["result"]))
            compiled = run(compiled_main, module.State(), n)
            kind = _judge(plain, compiled, module.__file__)
            if kind == "refused":
                verdict.refusal = _text(compiled, module)
                break
            if kind not in ("same", "both raised", "stopped"):
                paths = _differing(plain, compiled) or ["result"]
                shown = plain.shown(paths), compiled.shown(paths)
                verdict.disagreement = Disagreement(program, kind, n, *shown)
                break
            verdict.runs[kind] += 1
            if kind == "stopped":
                verdict.stops[n] = f"program, line {compiled.error.line}: {_text(compiled, module)}"
    return verdict


def gist(message):
    """A message's first line, less what differs between two that have the same cause."""
    first = message.partition("\n")[0]
    return re.sub(r"\d+", "N", re.sub(r"^.*, line \d+: ", "", first))[:160]


def _text(outcome, module):
    return str(outcome.error).replace(module.__file__, "program")


def _judge(plain, compiled, file):
    error = compiled.error
    if isinstance(error, native.CompileError):
        place = re.search(rf"{re.escape(Path(file).name)}\"?, line (\d+)", str(error))
        return "refused" if place and _has_line(file, int(place[1])) else "refused with no line"
    if isinstance(error, getattr(native, "Unfaithful", ())):
        if Path(error.file or "").resolve() != Path(file) or not _has_line(file, error.line):
            return "stopped with no line"
        return "both raised" if plain.error else "stopped"
    if plain.error:
        return "both raised" if error else "only plain raised"
    if error:
        return "only compiled raised"
    return "values differ" if _differing(plain, compiled) else "same"


def _has_line(file, line):
    return line in range(1, len(Path(file).read_text(encoding="utf-8").splitlines()) + 1)


def _differing(plain, compiled):
    if plain.error or compiled.error:
        return []
    return [path for path, value in plain.values.items() if not _same(value, compiled.values[path])]


def _same(first, second):
    if isinstance(first, float) and isinstance(second, float) and math.isnan(first):
        return math.isnan(second)
    return first == second and isinstance(first, float) == isinstance(second, float)


def _fields(path, value):
    if isinstance(value, Record):
        for name in value._layout.fields:
            try:
                inner = getattr(value, name)
            except IndexError:  # compiled code stored a position that no word or member has
                inner = "unreadable"
            yield from _fields(f"{path}.{name}", inner)
    elif isinstance(value, Row):
        for index, inner in enumerate(value):
            yield from _fields(f"{path}[{index}]", inner)
    else:
        yield path, value.word if isinstance(value, WordValue) else value
