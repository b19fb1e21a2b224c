"""Generated programs, on which compiled code is held to plain Python.

`expressions`, `statements` and `definitions` are the grammar, in the notation of `rules`, and
`writer` follows it. `programs` is the strategy, `comparison` runs a program both ways, and `search`
joins the two. `scripts/fuzz.py` searches for as long as it is asked to.
"""
