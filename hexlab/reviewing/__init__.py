"""Judging the moves of players and games."""
