"""The stored format of a run, which docs/batches.md describes. Every later release must read it."""
