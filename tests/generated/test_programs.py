"""Generated programs give the same compiled as plain, and the search notices when they do not."""

import ast
import contextlib
import itertools
from collections import Counter

import pytest
from hypothesis import given, settings

from balance import native
from tests.generated.comparison import compare, imported, run
from tests.generated.expressions import INPUTS
from tests.generated.isolation import Isolated
from tests.generated.programs import FEATURES, Program, program_named, programs, seeded_programs
from tests.generated.search import Tally, first_disagreement
from tests.generated.shrinking import shrink

pytestmark = pytest.mark.slow


def test_compiled_programs_do_what_plain_ones_do():
    tally = Tally()
    found = first_disagreement(seed=0, most=10, tally=tally)
    assert found is None, f"{found.program.text}\n{found}"
    assert tally.programs["refused"] <= 1, str(tally)
    assert tally.runs["same"] >= 0.8 * tally.runs.total(), str(tally)


@pytest.mark.parametrize(
    ("cure", "without_it", "features"),
    [
        ("passes.nothing_dropped", contextlib.nullcontext, {"aliases", "comprehensions"}),
        ("lifetimes._reaching", lambda *given: set(), {"records"}),
    ],
    ids=["a lost write", "a record made in a loop"],
)
def test_the_search_finds_a_fault_once_its_cure_is_taken_out(
    cure, without_it, features, monkeypatch, tmp_path
):
    monkeypatch.setenv("BALANCE_CACHE", str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(f"balance.native.{cure}", without_it)
        for remembered in ("compiler._helpers", "entries._loaded"):
            patch.setattr(f"balance.native.{remembered}", {})
        patch.setattr("balance.native.store.keep", lambda key, payload: None)
        found = first_disagreement(seed=1, most=12, without=FEATURES.keys() - features)
    assert found.kind == "values differ"
    assert compare(found.program).disagreement is None


def test_programs_are_large_and_mostly_run_to_the_end():
    endings = Counter()
    for program in itertools.islice(seeded_programs(0), 30):
        main = ast.parse(program.text).body[-1]
        assert sum(isinstance(node, ast.stmt) for node in ast.walk(main)) >= 24
        with imported(program) as module:
            errors = [run(module.main, module.State(), n).error for n in INPUTS]
        assert errors.count(None) > len(INPUTS) / 2, program.text
        endings.update(error is None for error in errors)
    assert 0.9 < endings[True] / endings.total() < 1


@settings(max_examples=20)
@given(programs(without=["comprehensions", "generators", "match"]))
def test_features_can_be_left_out(program):
    kinds = {type(node) for node in ast.walk(ast.parse(program.text))}
    assert not kinds & {ast.ListComp, ast.GeneratorExp, ast.Match}


def test_a_seed_or_a_name_gives_the_same_program_again():
    first = next(seeded_programs(1))
    assert first == next(seeded_programs(1)) == program_named(first.name)
    assert first != next(seeded_programs(2))


def small_program(*lines):
    head = "import balance\nclass State(balance.Record):\n    x: int\n    rate: float\n"
    return Program("small", head + "\n    ".join(("def main(s, n):", *lines)) + "\n")


class Stop(Exception):
    def __init__(self, file, line):
        self.file, self.line = file, line


def pretend_compiler(monkeypatch, fault):
    """Compiled code becomes plain code, but for `fault(s, file)` in its place when `n` is 5."""

    def compiled(main, checked):
        return lambda s, n: fault(s, main.__code__.co_filename) if n == 5 else main(s, n)

    monkeypatch.setattr(native, "compiled", compiled)
    monkeypatch.setattr(native, "Unfaithful", Stop)


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("line", "fault", "kind"),
    [
        ("s.x = n", lambda s, file: 0, "values differ"),
        ("s.rate = n * 1e-300", lambda s, file: 0, "values differ"),
        ("pass", lambda s, file: 1, "values differ"),
        ("s.rate = float('nan')", lambda s, file: setattr(s, "rate", float("nan")) or 0, None),
        ("1 // (n - 5)", lambda s, file: 0, "only plain raised"),
        ("1 // (n - 5)", lambda s, file: throw(IndexError()), None),
        ("pass", lambda s, file: throw(IndexError()), "only compiled raised"),
        ("pass", lambda s, file: throw(Stop(file, 6)), None),
        ("pass", lambda s, file: throw(Stop(file, 99)), "stopped with no line"),
        ("pass", lambda s, file: throw(Stop(__file__, 6)), "stopped with no line"),
        ("pass", lambda s, file: throw(native.CompileError(f"{file}, line 6: no")), None),
        ("pass", lambda s, file: throw(native.CompileError("no")), "refused with no line"),
    ],
)
def test_only_the_allowed_outcomes_pass(monkeypatch, line, fault, kind):
    pretend_compiler(monkeypatch, fault)
    found = compare(small_program(line, "return 0")).disagreement
    assert (found and (found.kind, found.n)) == (kind and (kind, 5))


def test_shrinking_keeps_only_what_the_fault_needs(monkeypatch):
    pretend_compiler(monkeypatch, lambda s, file: 0)
    program = small_program("k = 0", "while k < 3:", "    k += 1", "s.x = n", "k = 2", "return 0")
    small = shrink(compare(program).disagreement, seconds=60).program
    assert small.text.endswith("def main(s, n):\n    s.x = n\n    return 0\n")


def test_a_process_that_dies_is_a_finding_and_the_search_goes_on():
    with Isolated() as isolated:
        fatal = Program("fatal", "import os\nos._exit(3)\n")
        found = isolated.compare(fatal).disagreement
        assert (found.kind, found.program) == ("crashed", fatal)
        assert isolated.compare(small_program("return n"), inputs=[]).disagreement is None
