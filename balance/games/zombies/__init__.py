"""Zombies in the House."""
