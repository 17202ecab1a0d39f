"""From games to numbers: scores, differences and ratings."""
