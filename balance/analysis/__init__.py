"""From tallies to answers: estimates with their intervals, and pandas tables of them."""
