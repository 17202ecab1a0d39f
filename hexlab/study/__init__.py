"""Players, pairings, studies and games, as plain data."""
