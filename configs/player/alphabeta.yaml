_target_: hexlab.players.alphabeta.AlphaBeta
depth: 3
time: null
cutoff: 0.25
max_candidates: null
evaluation: resistance
transpositions: true
