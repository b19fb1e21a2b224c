"""Sentences computed from results. Nothing here imports matplotlib or pandas."""
