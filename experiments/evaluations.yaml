description: "Does the circuit beat the two distances, at equal depth and at equal time? (5 min)"
a: {player: alphabeta, label: resistance}
seed: 17
games: 200
sweep:
  b:
    - {player: alphabeta, evaluation: distance, label: distance}
    - {player: alphabeta, evaluation: two_distance, label: two_distance}
  limit:
    depth 1: {a.depth: 1, b.depth: 1}
    depth 2: {a.depth: 2, b.depth: 2}
    depth 3: {a.depth: 3, b.depth: 3, games: 50}
    0.02 s: {a.time: 0.02, b.time: 0.02, games: 100}
