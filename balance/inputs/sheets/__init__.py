"""Deck sheets: from a CSV file or a workbook to cards and counts, and back."""
