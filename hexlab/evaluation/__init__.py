"""What a position is worth: by the circuit, a distance, a network or a user's function."""
