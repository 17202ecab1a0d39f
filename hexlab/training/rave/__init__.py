"""Learning the weights of `rave` from its own games: `hexlab train rave`."""
