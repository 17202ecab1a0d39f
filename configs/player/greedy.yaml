# Plays the move with the best evaluation, without a search.
_target_: hexlab.players.greedy.Greedy
evaluation: resistance  # The others are distance, two_distance and connections.
