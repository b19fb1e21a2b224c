"""The entry point: messages to standard error, and errors to exit statuses."""

import gc
import io
import logging
import os
import sys

import click

from balance.cli.commands import commands
from balance.cli.output import BAD_INPUT, FAILED, INTERRUPTED, say
from balance.errors import BalanceError, InputError


def main() -> None:
    # The threads are ours: the linear algebra library's would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a redirected stream a code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = run(sys.argv[1:])
    if status == INTERRUPTED:  # a thread may be stuck in a user's endless loop: do not wait for it
        sys.stderr.flush()
        os._exit(status)
    gc.freeze()  # or Python spends up to a second, as it ends, in looking through numba's objects
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Carry out one command, and return its exit status."""
    messages, logger = logging.StreamHandler(sys.stderr), logging.getLogger("balance")
    logger.addHandler(messages)
    try:
        return (
            commands.main(arguments, "balance", standalone_mode=False, windows_expand_args=False)
            or 0
        )
    except click.ClickException as error:
        usage = io.StringIO()
        error.show(usage)
        say(usage.getvalue().rstrip(), err=True)
        return BAD_INPUT
    except BalanceError as error:
        say(f"Error: {error}", err=True)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except OSError as error:
        say(f"Error: {error}", err=True)
        return FAILED
    except (click.Abort, KeyboardInterrupt):
        saves = arguments[:1] == ["batch"] or any(word.startswith("--out") for word in arguments)
        resume = " The same command goes on from here." if saves else ""
        say(f"Stopped.{resume}", err=True)
        return INTERRUPTED
    finally:
        logger.removeHandler(messages)
