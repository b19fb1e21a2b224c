"""The `balance` command: it parses, calls the API and prints."""

from balance.cli.main import main

__all__ = ["main"]
