"""The commands for saved runs."""

from typing import Any

import click

import balance
from balance.cli import options
from balance.cli.calling import call
from balance.cli.output import FAILED, Question


@click.command()
@click.argument("folder")
@options.outputs
def report(folder: str, as_json: bool, report: tuple[str, ...], csv: str | None) -> None:
    """Show a saved run or batch again, without playing."""

    def loaded(report: tuple[str, ...], csv: str | None) -> Any:
        from balance.experiments.request import Outputs

        outputs = Outputs(report, csv)
        outputs.claim()
        result = balance.load(folder)
        result._write(outputs)
        return result

    Question(loaded, {"report": report, "csv": csv}, as_json).answer()


@click.command()
@click.argument("file")
@options.single(
    "--out", metavar="DIR", help="Where to save; the same command resumes. Default: FILE-runs."
)
@options.machines
@options.outputs
def batch(**given: Any) -> int:
    """Check, then play, all the runs in a TOML file."""
    return 0 if call("batch", **given).reached else FAILED
