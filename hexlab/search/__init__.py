"""The searches. Each has `search(board, limit, rng) -> Decision`, and owns its workspace."""
