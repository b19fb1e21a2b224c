"""Forecasts: each outcome's chance at the start of every turn, as a network learns to guess it.

It sees what an onlooker does: the state, every seat's private record and the measures so far, but
nothing `hidden`.
"""
