"""Slow, plain versions of both games, and the tests that hold the kernels to them.

`dungeon*.py` and `zombies*.py` were written from the rules of the games, without sight of the
kernels, and import nothing from `balance`. Keep them so: an error shared by both would pass.
A game takes its settings as a nested dict, and all chance and choice from a *table*: either one
that plays at random, or one from `follow_*.py`, which reads them from the kernel's log and
compares everything else. `drawn*.py` invent the settings to follow games under.

For a longer check than the tests make: `python -m tests.reference.sweep --help`.
"""
