"""The parts that a search is built from. Each built-in one is written as a user would write it."""
