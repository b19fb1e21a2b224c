"""Plays a scenario: wires strategies to decisions, loops over games and explains failures."""

ENGINE_VERSION = 1
"""Moves whenever a seed's games change for a reason outside any one game or strategy."""
