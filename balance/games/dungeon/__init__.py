"""One Card Dungeon."""
