"""Holds a log of real games against simulated ones. `docs/playtests.md` explains the method."""
