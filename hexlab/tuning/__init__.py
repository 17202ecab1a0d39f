"""`hexlab tune`: searching a player's settings."""
