"""The commands. Nothing heavy is imported until one runs, so `--help` is immediate."""

from typing import Any

import click

import balance
from balance.cli import options, output, saved
from balance.cli.calling import call
from balance.cli.output import FAILED, INTERRUPTED
from balance.cli.questions import ByQuestion
from balance.experiments.commandline import join

rivals = options.repeated(
    "--player",
    metavar="NAME",
    help="A rival strategy, as --strategy takes it. The rivals meet in every version, so -n is "
    "smaller by default.",
)


@click.group(
    cls=ByQuestion,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(balance.__version__, prog_name="balance")
def commands() -> None:
    """Monte Carlo balance analysis for tabletop games.

    GAME is zombies, dungeon, or the path of your own game's .py file.
    """


@commands.command()
@options.experiment
def simulate(**given: Any) -> None:
    """Play a game many times: how often it is won, and how."""
    call("simulate", **given)


@commands.command()
@options.repeated(
    "--variant",
    metavar="CHANGE",
    help='A rules file, sheet or strategy file, or "a=1 b=2"; to name it, "NAME: CHANGE".',
)
@rivals
@options.across
@options.experiment
def compare(**given: Any) -> None:
    """Show what a change would do, on the same games."""
    call("compare", **given)


@commands.command()
@options.repeated("--vary", metavar="KEY=VALUES", help="Values to try: 10..25, 10..30:5 or 2,4.")
@rivals
@options.across
@options.experiment
def sweep(**given: Any) -> None:
    """Try every combination of some settings."""
    call("sweep", **given)


@commands.command()
@options.single("--card", metavar="CARD", help="Say what this card is worth in a familiar one.")
@options.single("--instead-of", metavar="CARD", help="Take one of these out for each card added.")
@click.option("--pairs", is_flag=True, help="Find the pairs worth more or less than their sum.")
@options.across
@options.experiment
def impact(**given: Any) -> None:
    """Rank the cards, or figures, by what one more or fewer does; find cards too strong."""
    call("impact", **given)


@commands.command()
@options.repeated(
    "--vary", metavar="KEY[=VALUES]", help='What may change: deck.zombie=10..25, or "deck.*".'
)
@options.repeated(
    "--target",
    metavar="MEASURE=BAND",
    help="What is wanted: win_rate=55%..70%, minutes.p90=..45, death_chance=rising, "
    "win_rate=equal.",
)
@options.repeated(
    "--keep",
    metavar="deck_size[=RANGE]",
    help='Hold the deck\'s size; of several, deck_size.loot or "deck_size.*".',
)
@rivals
@options.across
@options.saving
@click.option("--nearest", is_flag=True, help="Let --save write the nearest answer after a miss.")
@options.experiment
def tune(**given: Any) -> int:
    """Find the smallest change that meets your targets."""
    return 0 if call("tune", **given).reached else FAILED


@commands.command()
@options.repeated(
    "--player", metavar="NAME", help="A rung, as --strategy takes it. Default: every strategy."
)
@options.across
@options.experiment
def ladder(**given: Any) -> None:
    """Play every strategy, to show what skill is worth."""
    call("ladder", **given)


@commands.command()
@options.repeated(
    "--player", metavar="NAME", help="An entrant, as --strategy takes it. Default: every strategy."
)
@options.across
@options.experiment
def tournament(**given: Any) -> None:
    """Play strategies against each other, to show what beats what.

    Here -n counts the deals for each pair, and is smaller by default when the pairs are many.
    """
    call("tournament", **given)


@commands.command()
@options.repeated(
    "--player",
    metavar="NAME",
    help="A candidate, as --strategy takes it. Default: every strategy, with and without mistakes.",
)
@options.experiment
@click.argument("log")
def fit(**given: Any) -> None:
    """Find the strategy that plays as your playtesters do.

    LOG is a sheet with a row for each real game. Here -n is at most 2,000 by default.
    """
    call("fit", **given)


@commands.command()
@options.single("--save", metavar="FILE", help="Write the player, as NAME.player.")
@click.option("--force", is_flag=True, help="Let --save replace a file.")
@click.option("--seconds", type=float, metavar="N", help="How long to train. Default 30.")
@options.repeated(
    "--decisions", metavar="NAMES", help="Learn only these, and leave the rest to --strategy."
)
@click.option("--correct", is_flag=True, help="Learn corrections to --strategy in those decisions.")
@click.option("--mix", is_flag=True, help="Mix its choices, for a game of bluff.")
@click.option("--params", is_flag=True, help="Search the parameters of --strategy instead.")
@options.experiment
def learn(**given: Any) -> int:
    """Train a good player, with no strategy written.

    With --strategy it learns corrections to that strategy, or goes on from that player's file.
    Here -n counts the games of training; with it, a seed always gives the same player.
    """
    return INTERRUPTED if call("learn", **given).stopped else 0


@commands.command()
@options.repeated(
    "--builds", metavar="DECISION", help="Compare its options as builds. Default: one that suits."
)
@click.option("--no-learning", is_flag=True, help="Train no player: quicker, but it tells less.")
@options.experiment
def choices(**given: Any) -> None:
    """Find which decisions matter, which options are dead, and whether one build beats the rest.

    Here -n counts the games of each trial, and is smaller by default for a long game.
    """
    call("choices", **given)


@commands.command()
@options.experiment
def tension(**given: Any) -> None:
    """Find when games are decided: comebacks, changes of lead, and the luck of the deal.

    Here -n is 20,000 by default.
    """
    call("tension", **given)


@commands.command()
@options.game
@click.option("--seconds", type=float, metavar="N", help="Time allowed for tightening the bounds.")
@options.settings
@options.outputs
@options.watch
def solve(**given: Any) -> None:
    """Work out the best possible chance of winning."""
    call("solve", **given)


@commands.command()
@options.game
@click.option("--index", type=int, default=0, metavar="N", help="Which game of the run, from 0.")
@click.option(
    "--chances/--no-chances",
    default=None,
    help="Give the chance of winning at each turn. By default only a report does.",
)
@options.goal
@options.seed
@options.strategy
@options.settings
@options.no_compile
@options.outputs
@options.watch
def replay(**given: Any) -> int:
    """Tell one game of a run, turn by turn."""
    return FAILED if call("replay", **given).outcome == "error" else 0


@commands.command()
@options.game
@options.settings
@options.saving
@options.no_compile
@options.outputs
@options.watch
def rules(**given: Any) -> None:
    """Print a game's settings as a rules file; --report draws its board."""
    call("rules", printer=output.nothing if given["save"] else output.rules_file, **given)


@commands.command()
@options.game
@options.strategy
@options.as_json
@options.watch
def strategies(**given: Any) -> None:
    """List a game's strategies, their parameters and its decisions."""
    call("strategies", **given)


@commands.command()
@click.argument("name")
@options.single("--deck", metavar="FILE", help="A sheet whose columns become the cards' fields.")
@options.single(
    "--like",
    metavar="KIND",
    help="Start from a push-your-luck, deck-builder or co-op game, which reads that sheet.",
)
@options.columns
def new(name: str, **given: Any) -> None:
    """Write NAME.py: a small card game to make your own."""
    path = balance.new(name, **given)
    output.say(f"Wrote {path}. Play it with: {join(['balance', 'simulate', str(path)])}")


@commands.command()
@options.game
@options.strategy
@options.settings
@options.no_compile
@options.watch
def check(**given: Any) -> None:
    """Test that a game ends, repeats and measures what it says."""
    call("check", **{key: value for key, value in given.items() if value})


@commands.command()
@click.option("--port", type=int, default=0, metavar="N", help="Default 0: any that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@options.baseline
@options.single("--out", metavar="DIR", help="Keep the page's versions and sheets in this folder.")
@options.no_compile
def serve(**given: Any) -> None:
    """Open a page with dials: turn one, and see the answer.

    The options make its baseline. Here -n is where the figures stop narrowing.
    """
    balance.serve(**{key: value for key, value in given.items() if value not in (None, ())})


commands.add_command(saved.report)
commands.add_command(saved.batch)
