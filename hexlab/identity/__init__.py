"""What a player is made of: the fingerprint of its code, and the files that its settings name."""
