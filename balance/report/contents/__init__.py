"""What goes into each kind of outline, chosen by the kinds, axes and roles of measures.

Where an `outline` takes `whole`, it leaves out without it what only a full report has: a summary
should not wait for that. The warnings and notes are the result's own, and it adds them.
"""
