"""The best possible play, by dynamic programming over positions: see docs/solver.md."""
