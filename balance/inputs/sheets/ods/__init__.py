"""OpenDocument spreadsheets, read and edited in their own XML.

The libraries for them read an error as a blank, or leave out formulas and merged cells, or run out
of memory on the million blank rows that a tab may end with.
"""
