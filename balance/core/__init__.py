"""What every game is made of: records, chance, decisions, strategies, measures, compiling."""
