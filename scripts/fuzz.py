"""Holds compiled code to plain Python on generated programs, for as long as asked.

python scripts/fuzz.py --minutes 30 --seed 1 --save findings

Each program that disagrees is saved with its input and both outcomes, and so is one program for
each cause of refusal, or of a stop at an input that takes no risk, which may be a false alarm.
`--again FILE` compares a saved program, which may have been edited.
The exit status is 1 if any program disagreed.
"""

import argparse
import contextlib
import sys
import time
from pathlib import Path
from textwrap import indent

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.generated.comparison import Verdict, gist
from tests.generated.isolation import Isolated
from tests.generated.programs import Program, seeded_programs
from tests.generated.rules import FEATURES
from tests.generated.search import Tally
from tests.generated.shrinking import shrink


def parse_options() -> argparse.Namespace:
    features = "\n".join(f"  {name:18}{meaning}" for name, meaning in FEATURES.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"features:\n{features}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--minutes", type=float, default=1, help="how long to search (default: 1)")
    add("--seed", type=int, default=0, help="the same seed gives the same programs (default: 0)")
    add("--save", type=Path, metavar="FOLDER", help="where to keep what is found")
    add(
        "--without",
        action="extend",
        nargs="+",
        default=[],
        choices=FEATURES,
        metavar="FEATURE",
        help="leave out these groups of constructs",
    )
    add("--shrink", type=float, default=0, metavar="SECONDS", help="time to cut each finding down")
    add("--again", type=Path, nargs="+", metavar="FILE", help="compare these instead of searching")
    return parser.parse_args()


def programs_for(options: argparse.Namespace):
    if options.again:
        for file in options.again:
            text = file.read_text(encoding="utf-8").partition("\n\n# Found: ")[0]
            yield Program(file.stem.rpartition("-")[2], text.rstrip() + "\n")
        return
    deadline = time.monotonic() + options.minutes * 60
    for program in seeded_programs(options.seed, options.without):
        if time.monotonic() > deadline:
            return
        yield program


def doubts(program: Program, verdict: Verdict):
    """What is allowed, but worth a look, as `(title, message)`."""
    if verdict.refusal:
        yield "refused", verdict.refusal
    for n, message in verdict.stops.items():
        if not program.takes_a_risk_at(n):
            yield "stopped", f"{message}\nfor n = {n}, which takes no risk"


def report(title: str, program: Program, account: str, folder: Path | None) -> None:
    """Print a finding, and save it below its program, whose lines then keep their numbers."""
    print(account, flush=True)
    if folder:
        file = folder / f"{title.replace(' ', '_')}-{program.name}.py"
        note = indent(f"Found: {account}", "# ")
        file.write_text(f"{program.text}\n\n{note}\n", encoding="utf-8")
        print(f"saved as {file}", flush=True)
    print(flush=True)


def main() -> int:
    options = parse_options()
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)
    tally, causes = Tally(), set()
    with Isolated() as isolated, contextlib.suppress(KeyboardInterrupt):
        for program in programs_for(options):
            verdict = isolated.compare(program)
            tally.add(verdict)
            if found := verdict.disagreement:
                report(found.kind, program, str(found), options.save)
                if options.shrink and found.n is not None:
                    small = shrink(found, options.shrink, isolated.compare)
                    report(f"{found.kind} shrunk", small.program, str(small), options.save)
            for title, message in doubts(program, verdict):
                if gist(message) not in causes:
                    causes.add(gist(message))
                    account = f"program {program.name}: {title}\n{message}"
                    report(title, program, account, options.save)
    print(tally)
    return 1 if tally.programs["disagreed"] else 0


if __name__ == "__main__":
    sys.exit(main())
