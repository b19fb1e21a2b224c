"""The options that commands share. Each becomes the API's argument of the same name."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _once(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """Click would keep the last of several in silence."""
    if len(values) > 1:
        raise click.BadParameter("give it only once")
    return values[0] if values else None


def single(*names: str, metavar: str, help: str) -> Decorator:
    return click.option(*names, metavar=metavar, help=help, multiple=True, callback=_once)


def repeated(*names: str, metavar: str, help: str) -> Decorator:
    return click.option(*names, metavar=metavar, help=f"{help} May be repeated.", multiple=True)


game = click.argument("game")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead.")
seed = click.option(
    "--seed", type=int, default=0, metavar="N", help="Default 0, so that runs repeat."
)
strategy = single(
    "--strategy",
    metavar="NAME",
    help="A name, `learned`, or a .py or .player file, with any parameters: expert:mistakes=0.05. "
    "For one in each seat: expert,greedy,greedy.",
)
no_compile = click.option(
    "--no-compile", is_flag=True, help="Run as plain Python: slow, but print and a debugger work."
)
watch = click.option(
    "--watch", is_flag=True, help="Stay, and answer again whenever a file that was read is saved."
)
columns = together(
    single(
        "--name-column", metavar="COLUMN", help="A sheet's column of names: its heading or letter."
    ),
    single("--count-column", metavar="COLUMN", help="Its column of counts, likewise."),
)
settings = together(
    single("--rules", metavar="FILE", help="A rules file, laid over the published game."),
    single("--deck", metavar="FILE", help="A sheet that replaces the deck; FILE#Tab picks a tab."),
    single("--add-cards", metavar="FILE", help="A sheet of cards to add to the deck."),
    repeated(
        "--table",
        metavar="KEY=FILE",
        help="A sheet to lay over a table of the settings: monsters=monsters.csv.",
    ),
    columns,
    repeated("--set", "settings", metavar="KEY=VALUE", help="Change a setting, after the files."),
)
outputs = together(
    repeated(
        "--report",
        metavar="PATH",
        help="x.pdf is a document, x.html a page for a browser, x.png a one-page overview; "
        "a folder gets one PNG a figure.",
    ),
    single("--csv", metavar="FILE", help="Write the main table, as .csv or .xlsx."),
    as_json,
)
saving = together(
    single(
        "--save",
        metavar="FILE",
        help="Write the settings as rules (.toml), or a sheet; KEY=FILE says of which table.",
    ),
    click.option("--force", is_flag=True, help="Let --save replace a file."),
)
machines = together(
    click.option("--threads", type=int, metavar="N", help="Default: every core."),
    single("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
)
goal = single(
    "--goal",
    metavar="MEASURE",
    help="Judge by this in place of winning: score, or turns:low if less is better.",
)
across = repeated("--across", metavar="KEY=VALUES", help="Answer at each of these: players=2..5.")
baseline = together(
    game,
    single(
        "-n",
        "--games",
        metavar="N",
        help="Games for each scenario: 1M, 1e6. Default 100,000; fewer where seats are rotated.",
    ),
    seed,
    strategy,
    settings,
    goal,
    repeated("--measure", metavar="NAME", help="Show this too: minutes.p90, death_turn.by_3."),
    single(
        "--precision",
        metavar="MARGIN",
        help="Play until the win rate or the goal, or each difference in it, is known to within "
        "this; -n is a cap.",
    ),
    machines,
)
experiment = together(
    baseline,
    single("--out", metavar="DIR", help="Save the run; the same command resumes or extends it."),
    no_compile,
    outputs,
    watch,
)
