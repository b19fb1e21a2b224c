"""Plays a scenario: wires strategies to decisions, loops over games and explains failures."""
