"""Learning the weights of `rave` from its own games: `python -m hexlab.training --help`."""
