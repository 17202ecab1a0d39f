"""Imports a user's player apart from the others, checks it, and gives it its identity."""
