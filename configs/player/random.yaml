# Plays a uniformly random legal move.
_target_: hexlab.players.random.Random
