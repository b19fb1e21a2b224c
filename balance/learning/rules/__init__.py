"""A few readable rules that say what a learned player does, and how much of its gain they keep."""
