_target_: hexlab.players.greedy.Greedy
evaluation: resistance
