"""What a user's search works with: `search`, its tree and its empty cells."""
