"""Edits a designer's workbook in its own XML, so that all that is not edited stays as it was.

Saving through openpyxl would drop pictures, charts and every formula's result.
"""
