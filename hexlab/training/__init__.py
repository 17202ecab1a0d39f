"""Learning the weights of `zero` and of `rave` from their own games."""
