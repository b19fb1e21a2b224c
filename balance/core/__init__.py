"""What a game's author declares: the game, its decisions, strategies, settings and measures."""
