"""What a user's whole search works with: its budget, its random numbers and a tree."""
