"""Draws an outline as HTML."""
